//! The choices that the code keeps lists of.

use serde_json::{Value, json};

use super::{Definitions, closed, type_of};
use crate::art::text::Unit;
use crate::builtin::backdrop::Backdrop;
use crate::builtin::puppet;
use crate::builtin::scenery::Scenery;
use crate::face::expression::{AXIS_NAMES, LOOKS};
use crate::motion::Easing;
use crate::motion::presets::{Gait, Preset, Side};
use crate::motion::property::Property;
use crate::rig2d::rig::VIEWS;
use crate::rig3d::humanoid;

fn names<T>(named: &[(&str, T)]) -> Value {
    named.iter().map(|(name, _)| *name).collect()
}

pub fn define(definitions: &mut Definitions) {
    let sceneries = Backdrop::NAMED.map(|(name, _)| name).into_iter().chain(Scenery::NAMED.map(|(name, _)| name));
    let flat = Property::ALL.iter().filter(|property| property.is_flat());
    let properties = flat.chain(&Property::OF_SOLID[2..]).map(|property| property.name());
    let lists = [
        ("EasingName", names(&Easing::NAMED)),
        ("Side", names(&Side::NAMED)),
        ("Gait", Gait::ALL.iter().map(|gait| gait.name()).collect()),
        ("Preset", Preset::NAMES.into()),
        ("Property", properties.chain(["tint", "position", "view"]).collect()),
        ("Emotion", names(&LOOKS)),
        ("View", VIEWS.into_iter().collect()),
        ("Scenery", sceneries.collect()),
        ("TextUnit", names(&Unit::NAMED)),
        ("PuppetBuild", names(puppet::Build::NAMED)),
        ("PuppetHair", names(puppet::Hair::NAMED)),
        ("Hat", names(puppet::Hat::NAMED)),
        ("Clothes", names(puppet::Clothes::NAMED)),
        ("Beard", names(puppet::Beard::NAMED)),
        ("Glasses", names(puppet::Glasses::NAMED)),
        ("MannequinBuild", names(&crate::builtin::mannequin::Build::NAMED)),
        ("MannequinHair", names(&crate::builtin::mannequin::Hair::NAMED)),
        ("Act", humanoid::Act::ALL.iter().map(|act| act.name()).collect()),
    ];
    definitions.extend(lists.map(|(name, words)| (name.into(), json!({"enum": words}))));
    let axes = AXIS_NAMES.iter().map(|&axis| (axis.into(), type_of("number|Parameter")));
    definitions.insert("Axes".into(), closed(axes.collect()));
    let roles = humanoid::Role::ALL.iter().map(|role| (role.name().into(), type_of("Name|null")));
    definitions.insert("Humanoid".into(), closed(roles.collect()));
}
