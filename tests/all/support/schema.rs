//! The published JSON Schema, applied as an editor would apply it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use granit_parser::{Event, Parser, ScalarStyle};
use jsonschema::Validator;
use serde_json::{Map, Value};

static VALIDATOR: LazyLock<Validator> = LazyLock::new(|| {
    let schema = serde_json::from_str(&pegbar::review::scene_schema()).unwrap();
    jsonschema::validator_for(&schema).unwrap_or_else(|error| panic!("the schema is not sound: {error}"))
});

/// Why the scene `yaml` does not fit the schema, if it does not.
pub fn fault(yaml: &str) -> Option<String> {
    fault_in(&to_json(yaml))
}

/// As [`fault`], for a file. Rigs, `an` projects, models and art are not the schema's concern, and have none.
pub fn fault_in_file(path: &Path) -> Option<String> {
    let extension = path.extension()?.to_str()?;
    if !["yaml", "yml", "json"].contains(&extension) || !path.is_file() {
        return None;
    }
    let document = to_json(&std::fs::read_to_string(path).unwrap());
    document.get("pegbar")?;
    fault_in(&document)
}

#[track_caller]
pub fn assert_file_fits(path: &Path) {
    if let Some(fault) = fault_in_file(path) {
        panic!("{} opens, but the schema refuses it: {fault}", path.display());
    }
}

fn fault_in(scene: &Value) -> Option<String> {
    if VALIDATOR.is_valid(scene) {
        return None;
    }
    let mut faults = String::new();
    for error in VALIDATOR.iter_errors(scene).take(5) {
        faults += &format!("\n  at `{}`: {:.600}", error.instance_path(), error.to_string());
    }
    Some(faults)
}

/// The document with its aliases and `<<` resolved, and its scalars typed as in YAML 1.2.
fn to_json(yaml: &str) -> Value {
    // Each list or map that has been begun, with its anchor and its items so far.
    let mut open: Vec<(usize, Vec<Value>)> = Vec::new();
    let mut anchors: HashMap<usize, Value> = HashMap::new();
    for event in Parser::new_from_str(yaml) {
        let (anchor, value) = match event.unwrap().0 {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, Vec::new()));
                continue;
            }
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, anchor_id, .. } => (anchor_id, typed(&value)),
            Event::Scalar { value, anchor_id, .. } => (anchor_id, Value::from(&*value)),
            Event::Alias { anchor_id, .. } => (0, anchors[&anchor_id].clone()),
            Event::SequenceEnd { .. } => {
                let (anchor, items) = open.pop().unwrap();
                (anchor, Value::Array(items))
            }
            Event::MappingEnd { .. } => {
                let (anchor, items) = open.pop().unwrap();
                (anchor, to_map(items))
            }
            _ => continue,
        };
        // The parser numbers anchors from 1.
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        match open.last_mut() {
            Some((_, items)) => items.push(value),
            None => return value,
        }
    }
    Value::Null
}

fn typed(plain: &str) -> Value {
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => return Value::Null,
        "true" | "True" | "TRUE" => return Value::Bool(true),
        "false" | "False" | "FALSE" => return Value::Bool(false),
        _ => {}
    }
    if let Ok(whole) = plain.parse::<i64>() {
        return whole.into();
    }
    match plain.parse::<f64>() {
        Ok(number) if number.is_finite() => number.into(),
        _ => plain.into(),
    }
}

/// `items` are keys and values in turn.
fn to_map(items: Vec<Value>) -> Value {
    let mut map = Map::new();
    let mut merged = Vec::new();
    let mut items = items.into_iter();
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        match (key, value) {
            (Value::String(key), Value::Array(maps)) if key == "<<" => merged.extend(maps),
            (Value::String(key), other) if key == "<<" => merged.push(other),
            (Value::String(key), value) => drop(map.insert(key, value)),
            (key, value) => drop(map.insert(key.to_string(), value)),
        }
    }
    // The map's own keys beat merged ones, wherever the `<<` stands.
    for other in &merged {
        for (key, value) in other.as_object().unwrap() {
            map.entry(key).or_insert_with(|| value.clone());
        }
    }
    Value::Object(map)
}
