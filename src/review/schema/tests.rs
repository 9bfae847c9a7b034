//! The schema against the readers, whose errors list the keys and choices that they know.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Definitions, definitions};
use crate::diagnostic::{Diagnostic, Place, Report};
use crate::film::Film;
use crate::input::{Node, read_document};

/// Each map but the scene, as the map that holds it and a way to write it there, with `@` for more keys.
const PLACES: &[(&str, &str, &str)] = &[
    ("Shot", "Scene", "shots: [{duration: 1, @}]"),
    ("Set", "Scene", "shots: [{duration: 1}], sets: {a: {@}}"),
    ("Gesture", "Scene", "shots: [{duration: 1}], gestures: {a: {actions: [], @}}"),
    ("Voice", "Scene", "shots: [{duration: 1}], voices: {a: {@}}"),
    ("Subtitles", "Scene", "shots: [{duration: 1}], subtitles: {@}"),
    ("AutoDuration", "Scene", "shots: [{duration: {@}}]"),
    ("Transition", "Shot", "transition: {@}"),
    ("Style", "Shot", "style: {@}"),
    ("Outline", "Style", "outline: {@}"),
    ("Shadow", "Style", "shadow: {@}"),
    ("Grain", "Style", "grain: {@}"),
    ("Camera", "Shot", "camera: {@}"),
    ("CameraKey", "Camera", "keys: [{@}]"),
    ("Shake", "Camera", "shake: {@}"),
    ("Camera3d", "Shot", "camera3d: {@}"),
    ("Camera3dKey", "Camera3d", "keys: [{@}]"),
    ("Line", "Shot", "dialogue: [{@}]"),
    ("Sound", "Shot", "sounds: [{@}]"),
    ("Entity", "Shot", "entities: [{id: a, @}]"),
    ("Action", "Shot", "actions: [{@}]"),
    ("EntityStyle", "Entity.character", "style: {@}"),
    ("Puppet", "Entity.character", "puppet: {@}"),
    ("Mannequin", "Entity.model", "mannequin: {@}"),
    ("Humanoid", "Entity.model", "humanoid: {@}"),
    ("Ik", "Entity.model", "ik: {@}"),
    ("ClipFile", "Entity.model", "clips: [{@}]"),
    ("Plane", "Entity.environment", "planes: [{@}]"),
    ("Art", "Plane", "name: a, art: {@}"),
    ("Gradient", "Art.gradient", "gradient: {@}"),
    ("Stop", "Gradient", "stops: [{@}, {offset: 1, color: red}]"),
    ("Axes", "Action.expression", "axes: {@}"),
];

/// A scene in which the map `name` has `keys`.
fn scene_with(name: &str, keys: &str) -> String {
    match name.split_once('.') {
        _ if name == "Scene" => format!("{{pegbar: 1, {keys}}}"),
        Some(("Args", preset)) => scene_with("Action.play", &format!("animation: {preset}, args: {{{keys}}}")),
        Some((family, kind)) => scene_with(family, &format!("kind: {kind}, {keys}")),
        None => {
            let (_, holder, text) = PLACES.iter().find(|place| place.0 == name).unwrap_or_else(|| panic!("{name}"));
            scene_with(holder, &text.replace('@', keys))
        }
    }
}

fn complaints(name: &str, keys: &str) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.yaml"), scene_with(name, keys)).unwrap();
    Film::open(folder.path().join("s.yaml")).err().map_or(Vec::new(), |error| error.diagnostics().to_vec())
}

/// What the reader offers in place of `zzzz`.
fn offered(name: &str, keys: &str) -> Option<BTreeSet<String>> {
    let found = complaints(name, keys).into_iter().find(|found| found.message.contains("`zzzz`"))?;
    Some(found.help.split_once("choices are: ")?.1.split(", ").map(Into::into).collect())
}

fn resolved<'a>(schema: &'a Value, all: &'a Definitions) -> &'a Value {
    let name = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str());
    name.map_or(schema, |name| resolved(&all[name.rsplit('/').next().unwrap()], all))
}

#[test]
fn the_schema_and_the_readers_know_the_same_keys_and_choices() {
    let (all, mut lists_compared) = (definitions(), 0);
    // Included files are read before any map is.
    for (name, map) in all.iter().filter(|(name, _)| *name != "Include") {
        let Some(properties) = map["properties"].as_object() else { continue };
        let (hidden, suggested): (Vec<_>, Vec<_>) = properties.iter().partition(|(_, own)| own["doNotSuggest"] == true);
        if map["additionalProperties"] == false {
            let keys = suggested.iter().map(|(key, _)| key.to_string()).collect();
            assert_eq!(offered(name, "zzzz: 1"), Some(keys), "the reader's keys, then the schema's, of {name}");
        }
        for (key, _) in hidden {
            let found = complaints(name, &format!("{key}: 1"));
            assert!(found.iter().all(|found| !found.message.contains("unknown key")), "{name} {key}");
        }
        for (key, own) in suggested {
            let own = if own["anyOf"][1]["$ref"] == "#/definitions/Parameter" { &own["anyOf"][0] } else { own };
            let Some(words) = resolved(own, &all)["enum"].as_array() else { continue };
            // Some are read only once their neighbours are sound.
            let Some(offered) = offered(name, &format!("{key}: zzzz")) else { continue };
            assert_eq!(offered, words.iter().map(|word| word.as_str().unwrap().into()).collect(), "{name} {key}");
            lists_compared += 1;
        }
    }
    assert!(lists_compared >= 30, "{lists_compared}");
}

/// As much of JSON Schema as the schema uses. YAML's scalars are all text here, so they are judged by their look.
fn fault(node: &Node, schema: &Value, all: &Definitions) -> Option<String> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let text = node.text().ok().filter(|_| !node.is_null());
    let is_typed = match schema["type"].as_str() {
        Some("object") => node.is_map(),
        Some("array") => node.is_list(),
        Some("null") => node.is_null(),
        Some("number" | "integer") => node.number().is_ok(),
        Some("boolean") => node.boolean().is_ok(),
        Some(_) => text.is_some_and(|text| schema["pattern"].is_null() || text.contains('$')),
        None => true,
    };
    let is_listed = ["enum", "const"].iter().all(|key| schema[key].is_null())
        || list("enum").chain([&schema["const"]]).any(|word| text.is_some() && word.as_str() == text);
    if !is_typed || !is_listed || list("required").any(|key| node.get_nullable(key.as_str().unwrap()).is_none()) {
        return Some(format!("{} does not fit {schema}", node.place));
    }
    let alternatives: Option<Vec<String>> = list("anyOf").map(|own| fault(node, own, all)).collect();
    let branch = if schema.get("if").is_some_and(|test| fault(node, test, all).is_none()) { "then" } else { "else" };
    let named = schema["$ref"].as_str().map(|name| &all[name.rsplit('/').next().unwrap()]);
    let mut whole = list("allOf").chain(schema.get(branch)).chain(named);
    let entry = |(key, value): &(crate::input::Named, Node)| {
        match schema["properties"].get(&key.name).or(schema.get("additionalProperties"))? {
            Value::Bool(false) => Some(format!("{}: the schema has no key `{}`", key.place, key.name)),
            own => fault(value, own, all),
        }
    };
    (alternatives.filter(|faults| !faults.is_empty()).map(|faults| faults.join("\n")))
        .or_else(|| whole.find_map(|own| fault(node, own, all)))
        .or_else(|| node.entries().ok()?.iter().find_map(entry))
        .or_else(|| schema.get("items").and_then(|own| node.list().ok()?.iter().find_map(|item| fault(item, own, all))))
}

fn fault_in(path: &Path) -> Option<String> {
    let (all, document) = (definitions(), read_document(path, &Place::start_of(path), &Report::default()).unwrap());
    fault(&document, &all["Scene"], &all)
}

#[test]
fn every_scene_fits_the_schema_and_a_slip_does_not() {
    let scenes = Path::new("scenes").read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|own| own.is_file());
    for scene in scenes.chain([PathBuf::from("src/cli/review/new/film.yaml")]) {
        assert_eq!(fault_in(&scene), None);
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, keys) in [("Puppet", "hair: mop"), ("Args.hop", "hieght: 3"), ("Entity", "scael: 2")] {
        let scene = scene_with(name, keys).replace("kind: play", "kind: play, target: a");
        std::fs::write(folder.path().join("s.yaml"), scene).unwrap();
        assert!(fault_in(&folder.path().join("s.yaml")).is_some(), "{keys}");
    }
}
