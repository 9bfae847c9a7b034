//! The schema against the readers, whose errors list the keys and choices that they know.

use std::collections::{BTreeSet, HashMap};

use granit_parser::{Event, Parser, ScalarStyle};
use pegbar::{Diagnostic, Film};
use serde_json::{Map, Value};

use super::scenes;
use crate::support::own;

type Definitions = Map<String, Value>;

fn definitions() -> Definitions {
    let mut scene: Map<String, Value> = serde_json::from_str(&pegbar::review::scene_schema()).unwrap();
    let mut all = scene.remove("definitions").unwrap().as_object().unwrap().clone();
    all.insert("Scene".into(), scene.into());
    all
}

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
    ("Line", "Shot", "dialogue: [{speaker: a, text: b, @}]"),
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
    let (all, mut compared) = (definitions(), Vec::new());
    // Included files are read before any map is.
    for (name, map) in all.iter().filter(|(name, _)| *name != "Include") {
        let Some(properties) = map["properties"].as_object() else { continue };
        let (hidden, suggested): (Vec<_>, Vec<_>) = properties.iter().partition(|(_, own)| own["doNotSuggest"] == true);
        if map["additionalProperties"] == false {
            compared.push((
                name.clone(),
                offered(name, "zzzz: 1"),
                suggested.iter().map(|(key, _)| key.to_string()).collect(),
            ));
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
            let words: BTreeSet<String> = words.iter().map(|word| word.as_str().unwrap().into()).collect();
            compared.push((format!("{key} of {name}"), Some(offered), words));
        }
    }
    assert!(compared.len() >= 100, "{}", compared.len());
    compared.retain(|(_, readers, schemas)| readers.as_ref() != Some(schemas));
    assert!(compared.is_empty(), "the reader's, and then the schema's: {compared:?}");
}

/// With aliases and `<<` resolved, as an editor reads it.
fn to_json(yaml: &str) -> Value {
    let (mut open, mut anchors) = (Vec::<(usize, Vec<Value>)>::new(), HashMap::<usize, Value>::new());
    for event in Parser::new_from_str(yaml) {
        let (anchor, value) = match event.unwrap().0 {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, Vec::new()));
                continue;
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                let typed = serde_json::from_str(&value).ok().filter(|_| matches!(style, ScalarStyle::Plain { .. }));
                (anchor_id, typed.unwrap_or(Value::from(&*value)))
            }
            Event::Alias { anchor_id, .. } => (0, anchors[&anchor_id].clone()),
            Event::SequenceEnd { .. } => open.pop().map(|(anchor, items)| (anchor, items.into())).unwrap(),
            Event::MappingEnd { .. } => {
                let (anchor, items) = open.pop().unwrap();
                let entries = items.chunks(2).flat_map(|pair| match pair[0].as_str() {
                    Some("<<") => pair[1].as_object().unwrap().clone(),
                    key => Map::from_iter([(key.map_or(pair[0].to_string(), Into::into), pair[1].clone())]),
                });
                (anchor, entries.collect())
            }
            _ => continue,
        };
        anchors.insert(anchor, value.clone());
        let Some((_, items)) = open.last_mut() else { return value };
        items.push(value);
    }
    Value::Null
}

/// As much of JSON Schema as the schema uses.
fn fault(value: &Value, schema: &Value, all: &Definitions) -> Option<String> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let is_typed = match schema["type"].as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("null") => value.is_null(),
        Some("number") => value.is_number(),
        Some("integer") => value.is_i64(),
        Some("boolean") => value.is_boolean(),
        Some(_) => value.as_str().is_some_and(|text| schema["pattern"].is_null() || text.contains('$')),
        None => true,
    };
    let is_listed = (schema["enum"].is_null() || list("enum").any(|word| word == value))
        && schema.get("const").is_none_or(|word| word == value);
    if !is_typed || !is_listed || list("required").any(|key| value.get(key.as_str().unwrap()).is_none()) {
        return Some(format!("{value:.80} does not fit {:.80}", schema.to_string(), value = value.to_string()));
    }
    let alternatives: Option<Vec<String>> = list("anyOf").map(|own| fault(value, own, all)).collect();
    let branch = if schema.get("if").is_some_and(|test| fault(value, test, all).is_none()) { "then" } else { "else" };
    let named = schema["$ref"].as_str().map(|name| &all[name.rsplit('/').next().unwrap()]);
    let mut whole = list("allOf").chain(schema.get(branch)).chain(named);
    let entry =
        |(key, value): (&String, &Value)| match schema["properties"].get(key).or(schema.get("additionalProperties"))? {
            Value::Bool(false) => Some(format!("the schema has no key `{key}` here")),
            own => fault(value, own, all),
        };
    (alternatives.filter(|faults| !faults.is_empty()).map(|faults| faults.join("\n")))
        .or_else(|| whole.find_map(|own| fault(value, own, all)))
        .or_else(|| value.as_object()?.iter().find_map(entry))
        .or_else(|| value.as_array()?.iter().find_map(|item| fault(item, schema.get("items")?, all)))
}

#[test]
fn every_scene_fits_the_schema_and_a_slip_does_not() {
    let all = definitions();
    let fault_in = |yaml: &str| fault(&to_json(yaml), &all["Scene"], &all);
    for scene in scenes().into_iter().chain([own("src/cli/new/film.yaml")]) {
        assert_eq!(fault_in(&std::fs::read_to_string(&scene).unwrap()), None, "{scene:?}");
    }
    for (name, right, wrong) in [
        ("Puppet", "hair: bob", "hair: mop"),
        ("Args.hop", "height: 3", "hieght: 3"),
        ("Entity", "scale: 2", "scael: 2"),
    ] {
        let scene = |keys| scene_with(name, keys).replace("kind: play", "kind: play, target: a");
        assert_eq!((fault_in(&scene(right)), fault_in(&scene(wrong)).is_some()), (None, true), "{wrong}");
    }
}
