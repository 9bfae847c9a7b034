//! The extensions of VRM 0, VRM 1 and VRM animations.
//!
//! A table that is unsound is left out whole, and the avatar says why. The rest of the model can still be drawn.

mod animation;
mod bones;
mod constraints;
mod expressions;
mod look_at;
mod springs;

use std::ops::Range;

use ::gltf::json::Root;
use glam::Vec3;
use serde_json::Value;

use super::whole_number;
use crate::base::limits;
use crate::import::model::source::Flaw;
use crate::model3d::Asset;
use crate::model3d::avatar::Avatar;

/// A file, and where its nodes and their morphs are in the asset.
pub struct File<'a> {
    pub root: &'a Root,
    pub places: &'a [usize],
    pub morphs: &'a [Range<usize>],
}

enum Fault {
    /// What a table has that it should not, as a phrase.
    Unsound(String),
    /// A number and its noun.
    PastLimit(String),
}

/// Gives `asset` its roles, and the morphs that an animation's expressions become.
pub fn read(file: &File, asset: &mut Asset) -> Result<Avatar, Flaw> {
    let mut avatar = Avatar::default();
    asset.declared_roles = bones::roles(file);
    bones::read_lesser(file, asset, &mut avatar);
    let mut losses = Vec::new();
    let faults = &mut avatar.faults;
    avatar.expressions = or_left_out(expressions::read(file, &mut losses), "expressions", faults)?;
    avatar.look_at = or_left_out(look_at::read(file), "look-at settings", faults)?;
    avatar.constraints = or_left_out(constraints::read(file, asset), "node constraints", faults)?;
    (avatar.spring_joints, avatar.colliders) = or_left_out(springs::read(file, asset), "spring bones", faults)?;
    avatar.animation = or_left_out(animation::read(file, asset), "animation's tables", faults)?;
    avatar.losses = losses;
    Ok(avatar)
}

fn or_left_out<T: Default>(table: Result<T, Fault>, what: &str, faults: &mut Vec<String>) -> Result<T, Flaw> {
    match table {
        Ok(table) => Ok(table),
        Err(Fault::PastLimit(limit)) => Err(Flaw::past_limit(limit)),
        Err(Fault::Unsound(cause)) => {
            faults.push(format!("its VRM {what} have {cause}"));
            Ok(T::default())
        }
    }
}

impl<'a> File<'a> {
    fn extension(&self, name: &str) -> Option<&'a Value> {
        self.root.extensions.as_ref()?.others.get(name)
    }

    /// The extension of VRM 0, unless that of VRM 1 replaces it.
    fn version_0(&self) -> Option<&'a Value> {
        if self.extension("VRMC_vrm").is_some() { None } else { self.extension("VRM") }
    }

    /// The asset's node for one of the file's.
    fn node(&self, value: &Value) -> Result<usize, Fault> {
        Ok(self.places[index(value, self.places.len(), "node")?])
    }
}

/// An index into a list of `count` things.
fn index(value: &Value, count: usize, what: &str) -> Result<usize, Fault> {
    match whole_number(value) {
        Some(index) if index < count as u64 => Ok(index as usize),
        Some(index) => Err(Fault::Unsound(format!("a reference to {what} {index}, which the file lacks"))),
        None => Err(Fault::Unsound(format!("{} where the number of a {what} should be", described(value)))),
    }
}

/// VRM 0 writes -1 for a reference to nothing.
fn is_nothing(value: &Value) -> bool {
    value.is_null() || value.as_f64() == Some(-1.0)
}

fn described(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "an object".into(),
        _ => format!("`{}`", value.to_string().chars().take(40).collect::<String>()),
    }
}

/// Empty when `object` lacks the key.
fn list<'a>(object: &'a Value, key: &str) -> Result<&'a [Value], Fault> {
    match &object[key] {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        other => Err(Fault::Unsound(format!("{} where the list `{key}` should be", described(other)))),
    }
}

fn number(object: &Value, key: &str, default: f32) -> Result<f32, Fault> {
    if object[key].is_null() { Ok(default) } else { moderate(&object[key], key) }
}

fn moderate(value: &Value, key: &str) -> Result<f32, Fault> {
    match value.as_f64() {
        Some(number) if number.abs() <= limits::VRM_NUMBER => Ok(number as f32),
        _ => Err(Fault::Unsound(format!(
            "{} in `{key}`, where a number within ±{} should be",
            described(value),
            limits::VRM_NUMBER
        ))),
    }
}

/// A list that is too short keeps the rest of `default`.
fn numbers<const N: usize>(object: &Value, key: &str, default: [f32; N]) -> Result<[f32; N], Fault> {
    let mut numbers = default;
    for (number, value) in numbers.iter_mut().zip(list(object, key)?) {
        *number = moderate(value, key)?;
    }
    Ok(numbers)
}

/// VRM 0 writes vectors in Unity's left-handed axes, though its nodes are in glTF's.
fn unity_vector(object: &Value) -> Result<Vec3, Fault> {
    Ok(Vec3::new(number(object, "x", 0.0)?, number(object, "y", 0.0)?, -number(object, "z", 0.0)?))
}

fn at_most(count: usize, most: usize, what: &str) -> Result<(), Fault> {
    if count > most { Err(Fault::PastLimit(format!("{most} {what}"))) } else { Ok(()) }
}

/// The presets and then the custom ones, from the `expressions` of VRM 1 or of an animation.
fn named_expressions(extension: &Value) -> impl Iterator<Item = (&String, &Value)> {
    ["preset", "custom"].into_iter().filter_map(|group| extension["expressions"][group].as_object()).flatten()
}
