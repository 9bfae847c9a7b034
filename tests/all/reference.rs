//! Other people's files, and what other programs make of them. `PEGBAR_REFERENCE` names their folder.

use std::path::{Path, PathBuf};

use pegbar::motion::presets::*;
use pegbar::motion::{Action, Change, Easing, Leaf, Rest, Value as Set, duration_of, flatten};
use pegbar::{Film, Model, PoseValue};
use serde_json::Value;

use crate::support::assert_near;

pub fn reference(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("PEGBAR_REFERENCE").expect("PEGBAR_REFERENCE is set")).join(path)
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn listed(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

/// A vector's spelling of an argument. `None` is one that the library's types cannot even hold.
trait Spelled: Sized {
    fn read(value: &Value) -> Option<Self>;
}

macro_rules! spelled {
    ($($type:ty => $read:expr,)*) => {$(
        impl Spelled for $type {
            fn read(value: &Value) -> Option<Self> {
                ($read as fn(&Value) -> Option<Self>)(value)
            }
        }
    )*};
}

spelled! {
    f64 => Value::as_f64,
    u32 => |value| Some(value.as_u64()? as u32),
    String => |value| value.as_str().map(str::to_owned),
    [f64; 2] => |value| Vec::read(value)?.try_into().ok(),
    Side => |value| [("left", Side::Left), ("right", Side::Right)].into_iter().find(|(name, _)| value == name).map(|(_, side)| side),
    Gait => |value| Gait::ALL.iter().copied().find(|gait| value == gait.name()),
    Easing => |value| (value == "linear").then_some(Easing::Linear),
}

impl<T: Spelled> Spelled for Vec<T> {
    fn read(value: &Value) -> Option<Self> {
        value.as_array()?.iter().map(T::read).collect()
    }
}

impl<T: Spelled> Spelled for Option<T> {
    fn read(value: &Value) -> Option<Self> {
        if value.is_null() { Some(None) } else { T::read(value).map(Some) }
    }
}

/// The struct with the named fields filled from `$json`, which may have no others but the figure's.
macro_rules! filled {
    ($json:expr => $type:ident: $($field:ident)*) => {{
        let mut filled = $type::default();
        for (key, value) in $json.as_object().into_iter().flatten() {
            match key.as_str() {
                $(stringify!($field) => filled.$field = Spelled::read(value)?,)*
                other => assert!(["rest", "parts", "scale"].contains(&other), "`{other}` was not read"),
            }
        }
        filled
    }};
}

fn rest(json: &Value) -> Option<Rest> {
    Some(filled!(json => Rest: x y rotation scale_x scale_y alpha))
}

fn expand(preset: &str, target: &str, args: &Value) -> Option<Action> {
    let at = &rest(&args["rest"])?;
    let action = match preset {
        "pop_in" => pop_in(target, at, &filled!(args => PopIn: duration easing)),
        "hop" => hop(target, at, &filled!(args => Hop: height duration)),
        "shake" => shake(target, at, &filled!(args => Shake: amplitude duration cycles)),
        "slide_in" => slide_in(target, at, &filled!(args => SlideIn: from_side distance duration easing)),
        "slide_out" => slide_out(target, at, &filled!(args => SlideOut: to_side distance duration easing)),
        "squash_stretch" => squash_stretch(target, at, &filled!(args => SquashStretch: amount duration)),
        "crawl" => crawl(target, at, &filled!(args => Crawl: distance duration start tilt perspective fade y easing)),
        "nod" => nod(target, at, &filled!(args => Nod: part angle duration count)),
        "point" => point(target, at, &filled!(args => Point: angle raise_duration hold easing)),
        "speech_pulse" => speech_pulse(target, at, &filled!(args => SpeechPulse: beats strength part attack release)),
        "waddle" => waddle(target, at, &filled!(args => Waddle: steps step_duration angle lift travel)),
        "turn" => turn(target, at, &filled!(args => Turn: to direction from_direction duration view_set step_hz)),
        "walk" => {
            let mut figure = Figure::default().rest(at.clone());
            figure.parts = args["parts"]
                .as_object()
                .map(|parts| parts.iter().map(|(path, own)| (path.clone(), rest(own).unwrap())).collect());
            figure.scale = args["scale"].as_f64();
            walk(
                target,
                &figure,
                &filled!(args => Walk: distance to_x direction steps gait view legs arms step_s step_length lift bob arm_swing),
            )
        }
        other => panic!("no preset {other}"),
    };
    action.ok()
}

fn is_same(leaf: &Leaf, expected: &Value) -> bool {
    let near = |number: f64, key: &str| expected[key].as_f64().is_some_and(|wanted| (number - wanted).abs() <= 1e-9);
    let same_change = match &leaf.change {
        Change::Set(Set::Number(value)) => near(*value, "value"),
        Change::Set(Set::Key(key)) => expected["value"] == *key,
        Change::Tween { from, to, easing, .. } => {
            let same_easing = expected["easing"] == easing.to_string()
                || matches!(easing, Easing::Bezier(points) if expected["easing"] == Value::from(&points[..]));
            near(*from, "from") && near(*to, "to") && near(leaf.end(), "end") && same_easing
        }
        _ => false,
    };
    expected["target"] == leaf.target
        && expected["property"] == leaf.property
        && near(leaf.start, "start")
        && same_change
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn all_129_preset_vectors() {
    let text = std::fs::read_to_string(reference("presets/vectors.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 129);
    for (line, vector) in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).enumerate() {
        let action = expand(vector["preset"].as_str().unwrap(), vector["target"].as_str().unwrap(), &vector["args"]);
        assert_eq!(action.is_none(), vector["refused"] == true, "line {}", line + 1);
        let Some(action) = action else { continue };
        assert_near([duration_of(&action)], [vector["duration"].as_f64().unwrap()], 1e-9);
        let mut leaves = flatten(&action);
        for expected in vector["leaves"].as_array().unwrap() {
            let found = leaves.iter().position(|leaf| is_same(leaf, expected));
            leaves.remove(found.unwrap_or_else(|| panic!("line {}: {expected} is missing from {leaves:?}", line + 1)));
        }
        assert_eq!(leaves, [], "line {}", line + 1);
    }
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn an_projects_give_ans_poses_and_frames() {
    // The other four have text.
    let wanted = ["01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "12", "15"];
    let cases: Vec<_> = listed(&reference("cutout"))
        .filter(|case| wanted.contains(&&case.file_name().unwrap().to_string_lossy()[..2]))
        .collect();
    assert_eq!(cases.len(), wanted.len());
    for case in cases {
        let (film, expected) = (Film::open(&case).unwrap(), read_json(&case.join("expected/poses.json")));
        assert_eq!(expected["frame_count"], film.frame_count());
        for (frame, nodes) in film.poses(&Default::default(), None).unwrap() {
            for (path, values) in expected["frames"][frame.to_string()].as_object().into_iter().flatten() {
                let node = nodes.iter().find(|node| node.path == *path).unwrap();
                for (property, wanted) in values.as_object().unwrap() {
                    let agrees = match node.get(property) {
                        Some(PoseValue::Number(number)) => (number - wanted.as_f64().unwrap()).abs() < 1e-5,
                        Some(PoseValue::Key(key)) => wanted == key,
                        _ => false,
                    };
                    assert!(
                        agrees,
                        "{case:?} frame {frame}: {path} {property} is {:?}, not {wanted}",
                        node.get(property)
                    );
                }
            }
        }
        for png in listed(&case.join("expected/frames")) {
            let theirs = image::open(&png).unwrap().into_rgba8();
            let ours = film.frame(png.file_stem().unwrap().to_string_lossy().parse().unwrap()).unwrap();
            let ours = image::RgbaImage::from_raw(theirs.width(), theirs.height(), ours.rgba().to_vec()).unwrap();
            // `an` enlarges bitmaps where pegbar draws vectors, so edges are blurred away.
            let [ours, theirs] = [ours, theirs].map(|image| image::imageops::blur(&image, 1.5));
            let differing = ours
                .pixels()
                .zip(theirs.pixels())
                .filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 48))
                .count();
            assert!(differing * 500 <= ours.pixels().len(), "{png:?}: {differing} pixels differ");
        }
    }
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn models_deform_as_other_programs_have_them() {
    let files =
        listed(&reference("models")).flat_map(|path| if path.is_dir() { listed(&path).collect() } else { vec![path] });
    let models: Vec<String> =
        files.filter_map(|path| path.to_str()?.strip_suffix(".expected.json").map(str::to_owned)).collect();
    assert_eq!(models.len(), 28);
    for path in models {
        let (model, expected) = (Model::open(&path).unwrap(), read_json(Path::new(&format!("{path}.expected.json"))));
        let tolerance = 2e-3 * expected["diagonal"].as_f64().unwrap() as f32;
        let is_near = |ours: [f32; 3], theirs: &Value| {
            glam::Vec3::from(ours).distance([0, 1, 2].map(|axis| theirs[axis].as_f64().unwrap() as f32).into())
                <= tolerance
        };
        for sample in expected["samples"].as_array().unwrap() {
            let pose = model.pose_at(sample["clip"].as_str().unwrap(), sample["time"].as_f64().unwrap()).unwrap();
            let (joints, vertices) = (pose.joints(), pose.vertices());
            for (name, position) in sample["joints"].as_object().unwrap() {
                assert!(joints.iter().any(|(joint, ours)| joint == name && is_near(*ours, position)), "{path}: {name}");
            }
            for point in sample["points"].as_array().into_iter().flatten() {
                assert!(vertices.iter().any(|&vertex| is_near(vertex, point)), "{path}: {point}");
            }
        }
    }
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn a_real_walk_is_a_travelling_cycle_and_a_real_fall_is_not() {
    let travels = |file: &str, name: &str| {
        Model::open(reference(file)).unwrap().clips().iter().find(|clip| clip.name == name).unwrap().is_travelling_cycle
    };
    assert!(travels("models/pab_walk.fbx", "walk") && !travels("models/KayKit_Knight.glb", "Death_A"));
}
