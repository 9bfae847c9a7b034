//! However a model is damaged, it is either refused or can be posed and drawn.

use std::path::Path;

use pegbar::{ErrorKind, Film, Model};
use serde_json::{Value, json};

use super::ARM;
use crate::humanoids::{assert_finite, fleshed_figure};
use crate::support::glb::{join, split};
use crate::support::seeded::{Rng, for_each_damage};
use crate::support::{Project, crab};

const NUMBERS: [&str; 24] = [
    "0",
    "0",
    "1",
    "-1",
    "2",
    "3",
    "4",
    "0.5",
    "255",
    "256",
    "5121",
    "5125",
    "65535",
    "65536",
    "2147483648",
    "4294967295",
    "18446744073709551615",
    "1e-44",
    "1e-20",
    "1e-7",
    "1e6",
    "-1e11",
    "3e38",
    "1e39",
];
const FLOATS: [f32; 10] = [0.0, -1.0, 1e-44, 1e-20, 1e-7, 1e6, -1e11, f32::MAX, f32::INFINITY, f32::NAN];
const WORDS: [&str; 13] = [
    "",
    "SCALAR",
    "VEC3",
    "VEC4",
    "MAT4",
    "STEP",
    "CUBICSPLINE",
    "translation",
    "rotation",
    "scale",
    "weights",
    "BLEND",
    "MASK",
];
/// What the files leave to its default, each with the list whose items may have it.
const EXTRAS: [(&str, &str, &str); 14] = [
    ("nodes", "scale", "[0, 0, 0]"),
    ("nodes", "scale", "[1, 0, 1]"),
    ("nodes", "scale", "[-1, 1e-12, 1e5]"),
    ("nodes", "rotation", "[0, 0, 0, 0]"),
    ("nodes", "translation", "[0, 0, 0]"),
    ("nodes", "matrix", "[1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]"),
    ("nodes", "mesh", "0"),
    ("nodes", "skin", "0"),
    ("nodes", "weights", "[1e9]"),
    ("accessors", "normalized", "true"),
    ("accessors", "byteOffset", "2"),
    (
        "accessors",
        "sparse",
        r#"{"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}"#,
    ),
    ("bufferViews", "byteStride", "16"),
    ("materials", "alphaMode", r#""BLEND""#),
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A value somewhere under `value`, most often a leaf. Each of a file's lists is as likely as another.
fn descend<'a>(rng: &mut Rng, value: &'a mut Value) -> &'a mut Value {
    let inside = value.as_array().map(Vec::len).or(value.as_object().map(|map| map.len())).unwrap_or(0);
    if inside == 0 || rng.u8(..20) == 0 {
        return value;
    }
    let child = rng.usize(..inside);
    let child = if value.is_array() {
        &mut value[child]
    } else {
        value.as_object_mut().unwrap().values_mut().nth(child).unwrap()
    };
    descend(rng, child)
}

fn damage_json(rng: &mut Rng, json: &mut Value) {
    if rng.u8(..4) == 0 {
        let (list, key, value) = pick(rng, &EXTRAS);
        let items = json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        if let Some(item) = rng.choice(items.filter_map(Value::as_object_mut).collect::<Vec<_>>()) {
            item.insert(key.into(), value.parse().unwrap());
        }
        return;
    }
    match descend(rng, json) {
        Value::Array(items) if !items.is_empty() => match (rng.usize(..items.len()), rng.bool()) {
            (index, true) => items.push(items[index].clone()),
            (index, false) => drop(items.remove(index)),
        },
        Value::Object(map) => {
            let (dropped, mut at) = (rng.usize(..=map.len()), 0..);
            map.retain(|_, _| at.next() != Some(dropped));
        }
        Value::String(word) => *word = pick(rng, &WORDS).into(),
        value => {
            *value = match value.as_u64().filter(|_| rng.bool()) {
                Some(index) => json!(index.saturating_add_signed(rng.i64(-3..=3))),
                None => pick(rng, &NUMBERS).parse().unwrap(),
            }
        }
    }
}

fn damage_bytes(rng: &mut Rng, bytes: &mut [u8]) {
    let Some(last) = bytes.len().checked_sub(8) else { return };
    let at = rng.usize(..=last);
    match rng.u8(..4) {
        0 => bytes[at] = rng.u8(..),
        1 => bytes[at..][..8].copy_from_slice(&f64::from(pick(rng, &FLOATS)).to_le_bytes()),
        _ => bytes[at & !3..][..4].copy_from_slice(&pick(rng, &FLOATS).to_le_bytes()),
    }
}

/// Changes a number of an ASCII FBX, or drops or repeats a line.
fn damage_text(rng: &mut Rng, text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(Into::into).collect();
    let line = rng.usize(1..lines.len());
    let mut pieces: Vec<&str> = lines[line].split_inclusive([',', ' ']).collect();
    let numeric = (0..pieces.len()).filter(|&at| pieces[at].trim_end_matches([',', ' ']).parse::<f64>().is_ok());
    match rng.choice(numeric.collect::<Vec<_>>()) {
        Some(at) if rng.u8(..8) > 0 => {
            let (small, ending) = (rng.u8(..17).to_string(), if pieces[at].ends_with(',') { "," } else { " " });
            let (usual, odd) = (pick(rng, &NUMBERS), pick(rng, &["nan", "inf", "-inf"]));
            let number = format!("{}{ending}", pick(rng, &[usual, usual, usual, &small, odd]));
            pieces[at] = &number;
            lines[line] = pieces.concat();
        }
        _ if lines[line].contains('{') != lines[line].contains('}') => {}
        _ if rng.bool() => lines.insert(line, lines[line].clone()),
        _ => drop(lines.remove(line)),
    }
    lines.join("\n")
}

fn damaged(rng: &mut Rng, whole: &[u8]) -> Vec<u8> {
    let (mut bytes, blows) = (whole.to_vec(), 0..rng.usize(1..5));
    match (whole[0], rng.u8(..20)) {
        (_, 0) => bytes.truncate(rng.usize(..whole.len())),
        (b'g', 2..) => {
            let (mut json, mut data) = split(whole);
            blows.for_each(
                |_| if rng.u8(..3) == 0 { damage_bytes(rng, &mut data) } else { damage_json(rng, &mut json) },
            );
            bytes = join(&json, &data);
        }
        (b';', 2..) => {
            bytes = blows.fold(String::from_utf8_lossy(whole).into_owned(), |text, _| damage_text(rng, &text)).into()
        }
        _ => blows.for_each(|_| damage_bytes(rng, &mut bytes)),
    }
    bytes
}

/// Whether the model opens. If it does, it acts a little, and is posed and drawn.
fn survives(rng: &mut Rng, project: &Project, bytes: &[u8]) -> bool {
    let model = match Model::open(project.write("m.glb", bytes)) {
        Ok(model) => model,
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Scene, "{error}");
            return false;
        }
    };
    let clip = rng.choice(model.clips()).map_or("none".into(), |clip| clip.source_name);
    // The bounds in a scene's poses pass over a vertex that is NaN.
    let pose = model.pose_at(&clip, rng.f64()).unwrap_or_else(|_| model.rest_pose());
    assert!(pose.vertices().as_flattened().iter().all(|number| number.is_finite()));
    let mut actions = vec![
        format!("{{kind: play, target: m, clip: {}, in_place: {}, start: 0.2}}", json!(clip), rng.bool()),
        "{kind: play, target: m, animation: walk, duration: 0.6, args: {distance: 1}}".into(),
    ];
    if model.humanoid().is_some() {
        actions.extend([
            "{kind: look_at, target: m, toward: camera3d}".into(),
            "{kind: ragdoll, target: m, start: 0.5}".into(),
        ]);
    }
    actions.retain(|_| rng.bool());
    let keys = pick(rng, &["", "height: 2", "shading: toon, shadow_floor: true", "at: [0, 10], height: 20px"]);
    let shot = format!(
        "{{duration: 1, entities: [{{id: m, kind: model, file: m.glb, {keys}}}], actions: [{}]}}",
        actions.join(", ")
    );
    match Film::open(project.write("scene.yaml", format!("{{pegbar: 1, fps: 4, size: [32, 32], shots: [{shot}]}}"))) {
        Ok(film) => {
            assert_finite(&film, &shot);
            assert_eq!(film.frame(rng.u32(..4)).unwrap().size(), [32, 32]);
        }
        Err(error) => assert_eq!(error.kind(), ErrorKind::Scene, "{error}"),
    }
    true
}

fn damage_any_of(files: &[Vec<u8>], cases: u64) {
    let project = Project::new();
    assert!(files.iter().all(|file| survives(&mut Rng::with_seed(0), &project, file)));
    for_each_damage(cases, 25, |rng| {
        let whole = &files[rng.usize(..files.len())];
        let bytes = damaged(rng, whole);
        survives(rng, &project, &bytes)
    });
}

#[test]
fn a_damaged_gltf_is_refused_or_drawn() {
    damage_any_of(&[crab::build(), fleshed_figure().bytes(), super::packed_triangle().bytes()], 300);
}

#[test]
fn a_damaged_fbx_is_refused_or_drawn() {
    damage_any_of(&[ARM.into()], 300);
}

/// A `.gltf` and its one buffer, as a GLB.
fn bundled(path: &Path) -> Vec<u8> {
    let mut json: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let uri = json["buffers"][0].as_object_mut().unwrap().remove("uri").unwrap();
    join(&json, &std::fs::read(path.with_file_name(uri.as_str().unwrap())).unwrap())
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn other_programs_damaged_files_are_refused_or_drawn() {
    let folder = Path::new(&std::env::var_os("PEGBAR_REFERENCE").expect("PEGBAR_REFERENCE is set")).join("models");
    let whole = [
        "RiggedFigure.glb",
        "Kenney_character.glb",
        "RobotExpressive_compressed.glb",
        "max_transformed_skin_7500_binary.fbx",
        "maya_blend_inbetween_7500_binary.fbx",
        "maya_game_sausage_7500_ascii_combined.fbx",
        "maya_pivot_offset_7700_binary.fbx",
    ];
    let parted = [
        "CesiumMan-Draco/CesiumMan.gltf",
        "InterpolationTest/interpolation_test.gltf",
        "AnimatedMorphCube/AnimatedMorphCube.gltf",
    ];
    let files = whole.map(|name| std::fs::read(folder.join(name)).unwrap());
    damage_any_of(&[&files[..], &parted.map(|name| bundled(&folder.join(name)))].concat(), 100);
}
