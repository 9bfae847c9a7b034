//! BVH motion capture, written here in the ways that programs differ.

use glam::EulerRot;

use super::*;
use crate::support::seeded::for_each_damage;
use crate::support::{Inspect, assert_holds, mutation::mutated, open};

/// Each joint's depth, name and offset in metres. The figure is in a T-pose.
const JOINTS: [(usize, &str, [f32; 3]); 18] = [
    (0, "Hips", [0.0, 0.0, 0.0]),
    (1, "LeftUpLeg", [0.1, -0.05, 0.0]),
    (2, "LeftLeg", [0.0, -0.42, 0.0]),
    (3, "LeftFoot", [0.0, -0.42, 0.0]),
    (4, "LeftToe", [0.0, -0.07, 0.14]),
    (1, "RightUpLeg", [-0.1, -0.05, 0.0]),
    (2, "RightLeg", [0.0, -0.42, 0.0]),
    (3, "RightFoot", [0.0, -0.42, 0.0]),
    (4, "RightToe", [0.0, -0.07, 0.14]),
    (1, "Spine", [0.0, 0.15, 0.0]),
    (2, "mocap:Left Arm", [0.18, 0.3, 0.0]),
    (3, "LeftForeArm", [0.28, 0.0, 0.0]),
    (4, "LeftHand", [0.25, 0.0, 0.0]),
    (2, "mocap:Right Arm", [-0.18, 0.3, 0.0]),
    (3, "RightForeArm", [-0.28, 0.0, 0.0]),
    (4, "RightHand", [-0.25, 0.0, 0.0]),
    (2, "Neck", [0.0, 0.36, 0.0]),
    (3, "Head", [0.0, 0.1, 0.0]),
];

#[derive(Clone, Copy)]
struct Dialect {
    order: (&'static str, EulerRot),
    /// Of the file's units in a metre.
    unit: f32,
    fps: u16,
    /// From y up to the file's axes.
    axes: Quat,
}

const USUAL: Dialect = Dialect { order: ("ZXY", EulerRot::ZXY), unit: 100.0, fps: 30, axes: Quat::IDENTITY };

/// How the left arm is turned, which takes all three axes.
fn swing(seconds: f32) -> Quat {
    Quat::from_axis_angle(Vec3::new(0.3, -0.8, 0.5).normalize(), 1.2 * seconds)
}

/// A second in which the figure, far from the origin and on a raised floor, swings its left arm.
fn capture(Dialect { order, unit, fps, axes }: Dialect) -> String {
    let written = |vector: Vec3| format!("{} {} {}", vector.x, vector.y, vector.z);
    let turns: String = order.0.chars().map(|axis| format!(" {axis}rotation")).collect();
    let mut text = String::from("HIERARCHY\n");
    for (index, &(depth, name, offset)) in JOINTS.iter().enumerate() {
        let (keyword, channels) = if depth == 0 { ("ROOT", "6 Xposition Yposition Zposition") } else { ("JOINT", "3") };
        let offset = written(axes * Vec3::from(offset) * unit);
        text += &format!("{keyword} {name}\n{{\nOFFSET {offset}\nCHANNELS {channels}{turns}\n");
        let next = JOINTS.get(index + 1).map_or(0, |next| next.0);
        if next <= depth {
            text += "End Site\n{\nOFFSET 0 0 0\n}\n";
            text += &"}\n".repeat(depth + 1 - next);
        }
    }
    text += &format!("MOTION\nFrames: {}\nFrame Time: {}\n", fps + 1, 1.0 / f32::from(fps));
    for frame in 0..=fps {
        text += &written(axes * Vec3::new(3.0, 1.5, -2.0) * unit);
        for (_, name, _) in JOINTS {
            let turn = if name == "mocap:Left Arm" { swing(f32::from(frame) / f32::from(fps)) } else { Quat::IDENTITY };
            let angles = Vec3::from((axes * turn * axes.inverse()).to_euler(order.1));
            text += &format!(" {}", written(angles.map(f32::to_degrees)));
        }
        text += "\n";
    }
    text
}

fn play(file: impl AsRef<[u8]>) -> Result<Film, String> {
    let project = Project::new();
    project.write("take.bvh", file);
    let scene = scene(0.9, "{id: m, kind: model, clips: [take.bvh], clip: take}", "");
    open(project.write("scene.yaml", scene)).map_err(|error| error.to_string())
}

#[test]
fn every_dialect_gives_the_same_motion_on_the_floor_at_the_origin() {
    let usual = capture(USUAL);
    let files = [
        capture(Dialect { order: ("XYZ", EulerRot::XYZ), unit: 1.0, fps: 120, ..USUAL }),
        capture(Dialect { order: ("YZX", EulerRot::YZX), unit: 39.37, fps: 25, ..USUAL }),
        capture(Dialect { axes: Quat::from_rotation_x(std::f32::consts::FRAC_PI_2), ..USUAL }),
        format!("\u{feff}{}\u{1a}", usual.replace('\n', "\r\n")),
        usual.replace('\n', "\r").replace("OFFSET", "offset").replace("\r{", " {"),
        usual.replace('.', ","),
        usual,
    ];
    for (index, file) in files.iter().enumerate() {
        let film = play(file).unwrap();
        assert_eq!(film.warning_text(), "");
        let m = Track::of(&film);
        for frame in [0, 9, 20] {
            let arm = (m.role(frame, "forearm_l") - m.role(frame, "upper_arm_l")).normalize();
            assert!(arm.distance(swing(frame as f32 / 24.0) * Vec3::X) < 0.01, "file {index}: {arm}");
            assert!(m.bounds(frame)[0].y.abs() < 0.01 && m.role(frame, "hips").with_y(0.0).length() < 0.02, "{index}");
        }
    }
}

#[test]
fn a_fault_is_given_with_its_line_and_a_wrong_count_is_a_warning() {
    let usual = capture(USUAL);
    let last_line = format!("line {}", usual.lines().count());
    let first_frame = format!("line {}", usual.lines().count() - 30);
    for (file, words) in [
        (usual.replacen("Zrotation", "Wrotation", 1), ["line 5", "`Wrotation`"]),
        (usual.replacen("OFFSET 0", "OFFSET nan", 1), ["line 4", "a number"]),
        (usual.replacen("}\n", "", 1), ["`}`", "found `MOTION`"]),
        (usual[..usual.len() - 20].into(), [&last_line, "the last frame has only"]),
        (usual.replacen("\n300 ", "\n", 1), [&first_frame, "57 channels"]),
        (usual.replace("Time: ", "Time: -"), ["`Frame Time`", "above 0"]),
        (format!("HIERARCHY\nROOT a {{\n{}", "JOINT b {\n".repeat(2000)), ["limit", "levels"]),
        (String::new(), ["`HIERARCHY`", "the file ends"]),
    ] {
        assert_holds(&play(file).err().expect("it is refused"), &words);
    }
    let miscounted = play(usual.replace("Frames: 31", "Frames: 4000000000")).unwrap();
    assert_holds(&miscounted.warning_text(), &["4000000000", "there are 31"]);
}

#[test]
fn a_damaged_capture_is_refused_or_gives_sound_poses() {
    let whole = capture(Dialect { fps: 2, ..USUAL });
    for_each_damage(40, 0, |rng| {
        let film = play(mutated(whole.as_bytes(), rng));
        film.inspect(|film| assert_finite(film, "a damaged capture")).is_ok()
    });
}
