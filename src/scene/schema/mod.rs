//! The JSON Schema of a scene.

mod presets;
mod words;

use serde_json::{Map, Value, json};

type Definitions = Map<String, Value>;

/// The JSON Schema (draft 7) of a pegbar file, for editors. It knows every key and every fixed choice;
/// whether a scene is sound is still for [`Film::open`](crate::Film::open) to say.
pub fn scene_schema() -> String {
    let mut definitions = definitions();
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "A pegbar scene"});
    for (key, value) in definitions.shift_remove("Scene").iter().filter_map(Value::as_object).flatten() {
        schema[key] = value.clone();
    }
    schema["definitions"] = definitions.into();
    format!("{schema:#}")
}

fn definitions() -> Definitions {
    let mut definitions = Definitions::new();
    let mut current = String::new();
    for line in include_str!("shapes.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        if line.starts_with(' ') {
            let shape = words.next().unwrap_or_default();
            add_key(&current, &mut definitions[&current], first, shape, &words.collect::<Vec<_>>().join(" "));
        } else if let Some((name, shape)) = line.split_once(" = ") {
            definitions.insert(name.into(), type_of(shape));
        } else {
            current = first.into();
            let map = new_map(first, words.map(|shared| &definitions[shared]));
            definitions.insert(current.clone(), map);
        }
    }
    definitions.retain(|name, _| !name.starts_with('_'));
    // A gesture's parameter may stand for any value in its actions.
    definitions.insert("Parameter".into(), json!({"type": "string", "pattern": "^-?\\$"}));
    words::define(&mut definitions);
    presets::define(&mut definitions);
    for family in ["Entity", "Action", "Art"] {
        let choice = by_kind(family, &definitions);
        definitions.insert(family.into(), choice);
    }
    definitions
}

fn closed(properties: Map<String, Value>) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn new_map<'a>(name: &str, shared: impl Iterator<Item = &'a Value>) -> Value {
    let mut map =
        closed(name.split_once('.').map(|(_, kind)| ("kind".into(), json!({"const": kind}))).into_iter().collect());
    for other in shared {
        other["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, own)| map["properties"][key] = own.clone());
        other["required"].as_array().into_iter().flatten().for_each(|key| require(&mut map, key.clone()));
    }
    map
}

fn require(map: &mut Value, key: Value) {
    map["required"] = map["required"].as_array().into_iter().flatten().cloned().chain([key]).collect();
}

fn add_key(owner: &str, map: &mut Value, marked: &str, shape: &str, description: &str) {
    let key = marked.trim_end_matches(['!', '~']);
    let takes_parameters = owner.starts_with("Action.") && shape != "any";
    let mut property = type_of(&if takes_parameters { format!("{shape}|Parameter") } else { shape.into() });
    if ["cast", "sets", "cameras", "gestures", "voices"].contains(&key) && owner == "Scene" {
        property["properties"] = json!({"include": type_of("Names")});
    }
    property = described(property, description);
    if marked.ends_with('~') {
        property["doNotSuggest"] = true.into();
    } else if marked.ends_with('!') {
        require(map, key.into());
    }
    map["properties"][key] = property;
}

fn described(shape: Value, description: &str) -> Value {
    // Draft 7 ignores whatever is beside a `$ref`.
    let mut shape = if shape.get("$ref").is_some() { json!({"allOf": [shape]}) } else { shape };
    shape["description"] = description.into();
    shape
}

/// A type, as `shapes.txt` writes it.
fn type_of(shape: &str) -> Value {
    let mut depth = 0;
    let splits = |character| {
        depth += i32::from("[{".contains(character)) - i32::from("]}".contains(character));
        character == '|' && depth == 0
    };
    let choices: Vec<&str> = shape.split(splits).collect();
    if let Some(words) = choices.iter().map(|choice| choice.strip_prefix('\'')).collect::<Option<Vec<_>>>() {
        return json!({"enum": words});
    }
    let inner = || type_of(&shape[1..shape.len() - 1]);
    match shape.as_bytes()[0] {
        _ if choices.len() > 1 => json!({"anyOf": Value::from_iter(choices.into_iter().map(type_of))}),
        b'[' => json!({"type": "array", "items": inner()}),
        b'{' => json!({"type": "object", "additionalProperties": inner()}),
        b'A'..=b'Z' => json!({"$ref": format!("#/definitions/{shape}")}),
        _ if shape == "any" => json!({}),
        _ => json!({"type": shape}),
    }
}

fn when(key: &str, value: &str, then: Value) -> Value {
    json!({"if": {"properties": {key: {"const": value}}, "required": [key]}, "then": then})
}

/// The map whose `kind` says which of `family` it is.
fn by_kind(family: &str, definitions: &Definitions) -> Value {
    let members =
        || definitions.iter().filter_map(|(name, map)| Some((name.strip_prefix(family)?.strip_prefix('.')?, map)));
    let mut rules: Vec<Value> =
        members().map(|(kind, _)| when("kind", kind, type_of(&format!("{family}.{kind}")))).collect();
    let kinds = json!({"enum": Value::from_iter(members().map(|(kind, _)| kind)), "description": "What it is."});
    // An entity may take its kind from the cast, and then has the keys of some kind.
    rules.push(match family {
        "Entity" => {
            let any = Value::from_iter(members().map(|(kind, _)| type_of(&format!("Entity.{kind}"))));
            json!({"if": {"required": ["kind"]}, "else": {"anyOf": any}})
        }
        _ => json!({"required": ["kind"]}),
    });
    json!({"type": "object", "properties": {"kind": kinds}, "allOf": rules})
}
