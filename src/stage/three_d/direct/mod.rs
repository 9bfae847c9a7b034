//! What actions mean on models, boxes, lights and the 3D camera.

mod aspects;
mod attention;
mod clips;
mod presets;
mod ragdoll;
mod route;
mod speech;
mod subject;
mod walk;

pub use aspects::tracks;

use glam::Vec3;

use super::acting::Acting;
use crate::base::diagnostic::Diagnostic;
use crate::input::Named;
use crate::model3d::role::Role;
use crate::motion::property::{Property, Values};
use crate::scene::model::Body;
use crate::scene::solid::{Solid, need_humanoid};
use crate::stage::director::Director;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;

/// The model or box that an action is aimed at.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub node: NodeId,
    pub entity: usize,
    pub solid: &'a Solid,
}

impl<'a> Director<'a> {
    pub fn model(&self, node: NodeId) -> Option<Model<'a>> {
        let entity = self.tree.nodes[node.0].entity?;
        let Body::Solid(solid) = &self.shot.entities[entity].body else { return None };
        Some(Model { node, entity, solid })
    }

    /// For a path such as `anna/hand_r`: the model, and the node of that bone.
    pub fn bone(&self, path: &Named) -> Option<Result<(Model<'a>, usize), Diagnostic>> {
        let (id, below) = path.name.split_once('/')?;
        let model = self.model(self.tree.find(id, &path.place).ok()??)?;
        let character = &model.solid.character;
        let name = below.rsplit('/').next().unwrap_or(below);
        Some(character.find_bone(name).map(|bone| (model, bone)).ok_or_else(|| {
            let roles = Role::ALL.iter().filter(|_| character.humanoid.is_ok()).map(|role| role.name());
            let bones = character.asset.joints.iter().map(|&joint| character.asset.nodes[joint].name.as_str());
            Diagnostic {
                message: format!("`{id}` has no bone `{name}`"),
                ..path.place.unknown("bone", name, roles.chain(bones))
            }
        }))
    }

    /// The humanoid that `node` is, for an action that needs one.
    fn humanoid(&self, node: NodeId, what: &str, target: &Named) -> Result<Model<'a>, Diagnostic> {
        let model = self.model(node).filter(|model| !model.solid.is_box);
        let model = model.ok_or_else(|| {
            target
                .place
                .error(format!("{what} is for models, and `{}` is not one", target.name), "aim it at a humanoid model")
        })?;
        need_humanoid(&model.solid.character, what, &target.place).map(|()| model)
    }

    fn acting(&mut self, model: Model) -> &mut Acting {
        &mut self.acting[model.entity]
    }

    /// Where the actions so far have put it at `time`.
    fn values_of(&mut self, node: NodeId, time: f64) -> Values {
        let mut values = self.tree.nodes[node.0].rest;
        for property in Property::OF_SOLID {
            values[property] = self.current(node, Track::Property(property), time);
        }
        values
    }

    fn position_of(&mut self, node: NodeId, time: f64) -> Vec3 {
        super::point(&self.values_of(node, time), Property::POSITION)
    }
}
