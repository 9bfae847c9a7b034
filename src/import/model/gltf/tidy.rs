//! Rewrites JSON that the gltf crate's types refuse, but whose meaning is plain: what the specification
//! allows and the crate does not, and what early exporters of VRM wrote.

use serde_json::{Map, Value, json};

/// Stands for the node of an animation channel that has none.
pub const NO_NODE: u32 = u32::MAX;

/// The keys of indices that may be left out. So may any attribute, whose name is in capitals.
const OPTIONAL_INDICES: [&str; 13] = [
    "bufferView",
    "camera",
    "indices",
    "inverseBindMatrices",
    "material",
    "mesh",
    "node",
    "sampler",
    "scene",
    "skeleton",
    "skin",
    "source",
    "texCoord",
];

/// Lists of the file, each with a list that the crate requires of its items.
const REQUIRED_LISTS: [(&str, &str); 5] = [
    ("scenes", "nodes"),
    ("meshes", "primitives"),
    ("skins", "joints"),
    ("animations", "channels"),
    ("animations", "samplers"),
];

pub fn tidy(json: &mut Value) {
    tidy_values(json);
    for (list, key) in REQUIRED_LISTS {
        for item in objects_in(json.get_mut(list)) {
            item.entry(key).or_insert(json!([]));
        }
    }
    for animation in objects_in(json.get_mut("animations")) {
        for channel in objects_in(animation.get_mut("channels")) {
            if let Some(Value::Object(target)) = channel.get_mut("target") {
                tidy_target(target);
            }
        }
    }
}

fn objects_in(list: Option<&mut Value>) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

/// The parser's limit on nesting bounds the recursion.
fn tidy_values(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|key, member| !stands_for_nothing(key, member));
            members.values_mut().for_each(tidy_values);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy_values),
        // An integer may be written as `3.0` or `3e0`.
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = super::whole_number(value) {
                *value = whole.into();
            }
        }
        _ => {}
    }
}

/// Whether a member is an exporter's way of leaving its key out. UniGLTF wrote -1 for every index that
/// it had no use for.
fn stands_for_nothing(key: &str, member: &Value) -> bool {
    let is_unset = |index: &Value| index.as_f64() == Some(-1.0);
    match member {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(_) if key == "sparse" => member["count"].as_f64().is_none_or(|count| count <= 0.0),
        Value::Object(_) => key.ends_with("Texture") && is_unset(&member["index"]),
        _ => {
            let is_attribute = key.starts_with(|first: char| first.is_ascii_uppercase());
            is_unset(member) && (is_attribute || OPTIONAL_INDICES.contains(&key))
        }
    }
}

/// The crate requires a target's node, and keeps its `extras` but not its extensions. So the pointer of
/// `KHR_animation_pointer` is carried through as the `extras`.
fn tidy_target(target: &mut Map<String, Value>) {
    if target.contains_key("node") {
        return;
    }
    let pointer = target.get("extensions").map(|all| all["KHR_animation_pointer"]["pointer"].clone());
    target.insert("extras".into(), pointer.unwrap_or_default());
    target.insert("node".into(), NO_NODE.into());
}
