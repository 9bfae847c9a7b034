//! What an animation channel moves, whether it says so by a node and a path or by a pointer.

use ::gltf::json::animation::{Channel, Property};
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{Index, Node};

use super::tidy::NO_NODE;

pub enum Subject {
    Node(Index<Node>, Aspect),
    /// Nothing that would change a picture of the model.
    Nothing,
    /// Something that pegbar does not animate, in words for a warning.
    Unsupported(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Translation,
    Rotation,
    Scale,
    /// Those of all its morphs.
    Weights,
    /// That of one morph, by its place in the mesh.
    Weight(usize),
    Visibility,
}

pub fn subject(channel: &Channel) -> Subject {
    let target = &channel.target;
    if target.node.value() == NO_NODE as usize {
        let pointer: Option<String> = target.extras.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok());
        // The specification says to pass over a channel that has no node.
        return pointer.map_or(Subject::Nothing, |pointer| pointed_at(&pointer));
    }
    let aspect = match target.path {
        Valid(Property::Translation) => Aspect::Translation,
        Valid(Property::Rotation) => Aspect::Rotation,
        Valid(Property::Scale) => Aspect::Scale,
        Valid(Property::MorphTargetWeights) => Aspect::Weights,
        _ => return Subject::Unsupported("something other than a transform or a morph".into()),
    };
    Subject::Node(target.node, aspect)
}

fn pointed_at(pointer: &str) -> Subject {
    let steps: Vec<&str> = pointer.split('/').collect();
    let subject = match steps[..] {
        ["", "nodes", node, ref rest @ ..] => of_node(node, rest),
        // A file's own cameras and lights are never used.
        ["", "cameras", ..] | ["", "extensions", "KHR_lights_punctual", ..] => Some(Subject::Nothing),
        _ => None,
    };
    subject.unwrap_or_else(|| Subject::Unsupported(format!("`{pointer}`")))
}

fn of_node(node: &str, steps: &[&str]) -> Option<Subject> {
    let aspect = match steps {
        ["translation"] => Aspect::Translation,
        ["rotation"] => Aspect::Rotation,
        ["scale"] => Aspect::Scale,
        ["weights"] => Aspect::Weights,
        ["weights", morph] => Aspect::Weight(morph.parse().ok()?),
        ["extensions", "KHR_node_visibility", "visible"] => Aspect::Visibility,
        _ => return None,
    };
    Some(Subject::Node(Index::new(node.parse().ok()?), aspect))
}
