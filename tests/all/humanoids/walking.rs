//! Walks, and feet on the ground.

use super::*;
use crate::support::assert_holds;

fn walk(args: &str) -> String {
    format!("{{kind: play, target: m, animation: walk, start: 0.5, args: {{{args}}}}}")
}

#[test]
fn a_walk_follows_its_points_turns_into_them_and_does_not_slide() {
    for keys in ["", "mannequin: {build: squat}", "step_hz: 12"] {
        let m = track(9.0, keys, "", &walk("to: [[3, 0, 0], [3, 0, -3]]"));
        assert_eq!((m.position(m.last()), m.number(m.last(), "yaw")), (Vec3::new(3.0, 0.0, -3.0), 180.0));
        assert!((0..m.last()).any(|frame| m.position(frame).distance(Vec3::X * 3.0) < 0.12));
        assert_eq!([0, 60, m.last()].map(|frame| m.clip(frame)), ["Idle", "Walk", "Idle"]);
        assert!(m.worst_slide() < 0.02, "{keys}: {}", m.worst_slide());
    }
}

#[test]
fn a_walk_in_a_hurry_runs() {
    let m = track(4.0, "", "", &walk("distance: 8, speed: 3.2"));
    assert_eq!(m.clip(36), "Run");
    assert!((m.position(48).z - m.position(24).z - 3.2).abs() < 1e-3 && m.worst_slide() < 0.02, "{}", m.worst_slide());
}

#[test]
fn a_walk_that_is_interrupted_carries_on_from_where_it_was() {
    let back = "{kind: play, target: m, animation: walk, start: 2, args: {to: [0, 0, 0]}}";
    let m = track(8.0, "", "", &format!("{back}, {}", walk("to: [0, 0, 7]")));
    assert!((1..m.last()).all(|frame| m.position(frame).distance(m.position(frame - 1)) < 0.06));
    assert_eq!((m.position(m.last()), m.clip(m.last())), (Vec3::ZERO, "Idle"));
}

#[test]
fn any_model_can_walk_and_one_on_the_flat_stage_does_so_in_pixels() {
    let crab = track(9.0, "file: art/crab.glb", "", &walk("to: [1, 0, 0]"));
    assert_eq!(crab.position(crab.last()), Vec3::X);
    let m = track(4.0, "at: [-50, 40], height: 80px", "", &walk("distance: 100"));
    assert_eq!((m.position(m.last()), m.number(m.last(), "yaw")), (Vec3::new(50.0, 40.0, 0.0), 90.0));
}

#[test]
fn mistaken_walks_are_refused() {
    for (args, words) in [
        ("to: [1, 2]", "three numbers"),
        ("to: [1, 0, 2], distance: 3", "only one"),
        ("gait: hop", "no argument `gait`"),
        ("clip: Wlak", "Walk"),
    ] {
        assert_holds(&refusal("{id: m, kind: model}", &walk(args)), &[words]);
    }
    assert_holds(&refusal("{id: m, kind: character}", &walk("clip: Run")), &["only for models"]);
}

#[test]
fn on_stairs_no_foot_is_ever_inside_a_step() {
    let steps = (0..5).map(|step| {
        format!(
            "{{id: s{step}, kind: box, size: [2, {}, 4], position: [0, 0, {}]}}",
            0.36 * f64::from(step + 1),
            3.0 + 0.3 * f64::from(step)
        )
    });
    let m = track(
        7.0,
        "ik: {feet: true}",
        &format!("{FLOOR}, {}", steps.collect::<Vec<_>>().join(", ")),
        &walk("to: [0, 0, 3.2]"),
    );
    assert!((m.position(m.last()).y - 0.9).abs() < 1e-4 && m.bounds(m.last())[0].y > 0.89);
    for side in ["l", "r"] {
        let [hips, knees, ankles] = ["thigh", "shin", "foot"].map(|role| m.path(&format!("{role}_{side}")));
        for (frame, ankle) in ankles.iter().enumerate() {
            let tread = 0.18 * ((ankle.z - 1.0) / 0.3 + 1.0).floor().clamp(0.0, 5.0);
            assert!(ankle.y > tread + 0.06, "frame {frame}: {ankle}");
            assert!(
                (knees[frame] - hips[frame]).cross(ankle - knees[frame]).x > -1e-4,
                "a knee bends backwards at {frame}"
            );
        }
        assert!(ankles.windows(2).all(|pair| (pair[1].y - pair[0].y).abs() < 0.13));
    }
}

#[test]
fn a_kerb_lifts_one_foot_up_to_max_step_and_a_ditch_lowers_the_hips() {
    let ground = |left: f32, right: f32, ik: &str| {
        let half = |id, x, top| format!("{{id: {id}, kind: box, size: [2, 2, 2], position: [{x}, {}, 0]}}", top - 1.0);
        let m = track(0.5, &format!("ik: {{{ik}}}"), &format!("{}, {}", half("a", 1, left), half("b", -1, right)), "");
        Vec3::from(["foot_l", "foot_r", "hips"].map(|role| m.role(6, role).y))
    };
    let flat = ground(0.0, 0.0, "feet: true");
    for (left, right, ik, rise) in [
        (0.2, 0.0, "feet: true", [0.2, 0.0, 0.0]),
        (0.0, -0.3, "feet: true", [0.0, -0.3, -0.3]),
        (0.2, 0.0, "feet: true, max_step: 0.1", [0.0; 3]),
        (0.2, 0.0, "", [0.0; 3]),
    ] {
        let found = ground(left, right, ik) - flat;
        assert!(found.abs_diff_eq(rise.into(), 0.005), "{left} {right} {ik}: {found}");
    }
}

#[test]
fn feet_lie_along_a_slope() {
    let m = track(0.5, "ik: {feet: true}", "{id: ramp, kind: box, size: [4, 0.001, 4], pitch: -20}", "");
    let Some(PoseValue::Points(joints)) = m.0[6].get("joints") else { panic!() };
    let toes = joints.iter().find(|(name, _)| name == "toes_l").unwrap().1;
    let above_slope = toes[1] - toes[2] * libm::tan(20f64.to_radians());
    assert!((0.0..0.03).contains(&above_slope), "{above_slope}");
}

#[test]
fn a_seated_figure_stays_on_its_seat_while_its_feet_find_the_floor() {
    let m = track(0.5, "clip: Sit, position: [0, -0.45, 0], ik: {feet: true}", FLOOR, "");
    let free = track(0.5, "clip: Sit, position: [0, -0.45, 0]", FLOOR, "");
    assert!(
        m.role(3, "hips").distance(free.role(3, "hips")) < 1e-4 && m.bounds(3)[0].y.abs() < 0.01,
        "{:?}",
        m.bounds(3)
    );
}
