//! Finds what a model is told to look at, point at or face.

use glam::{DVec3, Vec3};

use super::Model;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::scene::model::{Body, Entity, Toward};
use crate::stage::director::Director;
use crate::stage::three_d::acting::Subject;
use crate::stage::three_d::framing::FLATTERING;

impl Director<'_> {
    /// `None` is an entity that could not be read.
    pub(super) fn subject(&self, model: Model, toward: &Toward) -> Result<Option<Subject>, Diagnostic> {
        let path = match (toward, model.solid.on_stage) {
            (Toward::Named(path), _) => path,
            (Toward::Point(point, _), false) if point.len() == 3 => {
                return Ok(Some(Subject::Point(DVec3::from_slice(point).as_vec3())));
            }
            (Toward::Point(point, _), true) if point.len() == 2 => {
                return Ok(Some(Subject::Point(Vec3::new(point[0] as f32, -point[1] as f32, 0.0))));
            }
            (Toward::Point(_, place), on_stage) => return Err(wrong_dimensions(place, on_stage)),
        };
        let (node, bone) = match self.bone(path).transpose()? {
            Some((other, bone)) => (Some(other.node), Some(bone)),
            None => (self.tree.find(&path.name, &path.place)?, None),
        };
        let Some(node) = node else { return Ok(None) };
        let card = self.tree.nodes[node.0].entity.and_then(|entity| self.shot.card_of(entity));
        let node = card.map_or(node, |card| self.tree.root_of(card));
        let is_on_stage = match self.entity(node).map(|entity| &entity.body) {
            Some(Body::Camera(_)) => return Ok(Some(Subject::Camera)),
            Some(Body::Solid(solid)) => solid.on_stage,
            body => !matches!(body, Some(Body::Light(_))),
        };
        if node == model.node && bone.is_none() {
            return Err(path.place.error(format!("`{}` cannot turn to itself", path.name), "name something else"));
        }
        if is_on_stage != model.solid.on_stage {
            let message =
                format!("`{}` and the one who turns to it are not both on the flat stage, or both in space", path.name);
            return Err(path.place.error(message, "give a point instead"));
        }
        // One looks a cut-out in the face.
        let head = self.rig(node).filter(|_| self.tree.nodes[node.0].part.is_none()).and_then(|rig| rig.part("head"));
        Ok(Some(Subject::Node(head.map_or(node, |head| node.part(head)), bone)))
    }

    /// Where the actions so far have put `subject`, in the space where `model` acts.
    pub(super) fn place_of_subject(&mut self, model: Model, subject: Subject, time: f64) -> Vec3 {
        match subject {
            Subject::Point(point) => point,
            Subject::Node(node, _) => {
                let root = self.tree.nodes[node.0].entity.map_or(node, |entity| self.tree.root_of(entity));
                self.position_of(root, time) * if model.solid.on_stage { Vec3::new(1.0, -1.0, 0.0) } else { Vec3::ONE }
            }
            Subject::Camera => {
                let is_placed = |entity: &Entity| matches!(&entity.body, Body::Camera(camera) if camera.has_position);
                let placed = self.shot.entities.iter().position(is_placed).filter(|_| !model.solid.on_stage);
                let away = if model.solid.on_stage { Vec3::Z } else { FLATTERING } * 1e6;
                placed.map_or(away, |entity| self.position_of(self.tree.root_of(entity), time))
            }
        }
    }
}

pub fn wrong_dimensions(place: &Place, on_stage: bool) -> Diagnostic {
    match on_stage {
        true => place.error("a point on the flat stage has two numbers", "write it like [100, 380], in scene pixels"),
        false => place.error("a point in space has three numbers", "write it like [3, 0, 1], in metres"),
    }
}
