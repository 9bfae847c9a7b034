//! Each preset's `args`.

use serde_json::{Value, json};

use super::{Definitions, closed, described, type_of, when};
use crate::motion::presets::Preset;
use crate::motion::presets::arguments::{Argument, Slot, Unit};

/// The arguments that name things or places in a scene, which the presets' own table does not have.
const IN_A_SCENE: [(&str, &str, &str, &str); 7] = [
    ("walk", "to", "Point|[Point]", "The point to walk to, or several in turn."),
    ("walk", "until", "Time", "When it arrives."),
    ("walk", "clip", "Act|Name", "The clip that a model walks with."),
    ("walk", "speed", "number", "A model's metres a second."),
    ("face_toward", "toward", "Name|Point", "What a model turns to."),
    ("face_toward", "within", "number", "A model keeps facing it while it is this near."),
    ("point", "toward", "Name|Point", "What a model points at."),
];

fn shape_of(argument: &Argument) -> &'static str {
    match argument.slot {
        Slot::Number(_) | Slot::OptionalNumber(_) if argument.unit == Unit::Plain => "number|null",
        Slot::Number(_) | Slot::OptionalNumber(_) => "number|string|null",
        Slot::Count(_) | Slot::OptionalCount(_) => "integer|null",
        Slot::Numbers(_) | Slot::OptionalPair(_) => "[number|string]|null",
        Slot::Text(_) => "Name|null",
        Slot::OptionalNames(_) => "[Name]|null",
        Slot::Easing(_) => "Easing",
        Slot::Side(_) | Slot::OptionalSide(_) => "Side|null",
        Slot::OptionalGait(_) => "Gait|null",
    }
}

pub fn define(definitions: &mut Definitions) {
    let mut rules = Vec::new();
    for (&name, mut preset) in Preset::NAMES.iter().filter_map(|name| Some((name, Preset::named(name)?))) {
        let own = preset.arguments().into_iter().map(|own| (own.name, shape_of(&own), own.description));
        let extra = IN_A_SCENE.iter().filter(|extra| extra.0 == name).map(|&(_, key, shape, text)| (key, shape, text));
        let keys = own
            .chain(extra)
            .map(|(key, shape, text)| (key.into(), described(type_of(&format!("{shape}|Parameter")), text.trim())));
        definitions.insert(format!("Args.{name}"), closed(keys.collect()));
        rules.push(when("animation", name, json!({"properties": {"args": type_of(&format!("Args.{name}"))}})));
    }
    definitions["Action.play"]["allOf"] = Value::from(rules);
}
