//! Turns a model's head or body towards something.

use glam::{DVec3, Vec3};

use super::Model;
use super::presets::only_arguments;
use crate::diagnostic::Diagnostic;
use crate::input::{Named, Node};
use crate::motion::Easing;
use crate::motion::curve::Tween;
use crate::motion::presets::{FaceToward, Turn};
use crate::motion::property::Property;
use crate::scene::model::{Body, LookAt, Play, Toward};
use crate::scene::solid::need_humanoid;
use crate::skeletal::humanoid::bearing;
use crate::stage::director::Director;
use crate::stage::play::place_of;
use crate::stage::schedule::Cue;
use crate::stage::solids::acting::{Attention, Pivot, Subject};
use crate::stage::solids::shortest_turn;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;

/// The yaw at which a model's own `direction` lies along `heading`.
pub fn yaw_for(direction: Vec3, heading: Vec3) -> f64 {
    f64::from(bearing(heading).x - bearing(direction).x).to_degrees()
}

impl<'a> Director<'a> {
    /// The humanoid that `node` is, for an action that needs one.
    pub(super) fn humanoid(&self, node: NodeId, what: &str, target: &Named) -> Result<Model<'a>, Diagnostic> {
        let model = self.model(node).filter(|model| !model.solid.is_box);
        let model = model.ok_or_else(|| {
            target
                .place
                .error(format!("{what} is for models, and `{}` is not one", target.name), "aim it at a humanoid model")
        })?;
        need_humanoid(&model.solid.character, what, &target.place).map(|()| model)
    }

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
                let is_placed = |entity: &crate::scene::model::Entity| matches!(&entity.body, Body::Camera(camera) if camera.has_position);
                let placed = self.shot.entities.iter().position(is_placed).filter(|_| !model.solid.on_stage);
                let away = if model.solid.on_stage { Vec3::Z } else { crate::stage::solids::camera::FLATTERING } * 1e6;
                placed.map_or(away, |entity| self.position_of(self.tree.root_of(entity), time))
            }
        }
    }

    pub fn look_at(&mut self, node: NodeId, look: &LookAt, cue: &Cue) -> Result<f64, Diagnostic> {
        let model = self.humanoid(node, "`look_at`", &look.target)?;
        let subject = look.toward.as_ref().map(|toward| self.subject(model, toward)).transpose()?.flatten();
        self.acting(model).looks.push(Attention {
            start: cue.start,
            subject,
            within: look.within.map(|within| within as f32),
        });
        Ok(cue.start)
    }

    pub(super) fn turn_model(&mut self, model: Model, args: &Turn, play: &Play, cue: &Cue) -> Result<f64, Diagnostic> {
        only_arguments(play, &["to", "direction", "duration"])?;
        let (now, place) = (self.current(model.node, Track::Property(Property::Yaw), cue.start), place_of(play, "to"));
        let views = [("front", 0.0), ("three_quarter", 45.0), ("side", 90.0), ("back", 180.0)];
        let written = Node::scalar(&args.to, place.clone());
        let degrees = match written.degrees() {
            Ok(yaw) => yaw - now,
            Err(_) => {
                let view = written
                    .choice("view", &views)
                    .map_err(|error| Diagnostic { help: format!("{}, or a yaw in degrees", error.help), ..error })?;
                // A hair short, so that a half turn goes by way of its `direction`.
                let sign = args.direction.sign();
                shortest_turn(now, sign * (view - 1e-9) + yaw_for(model.solid.character.ahead(), Vec3::Z)) + sign * 1e-9
            }
        };
        self.pivot(model, degrees, args.duration, play, cue)
    }

    pub(super) fn face_model(
        &mut self,
        model: Model,
        args: &FaceToward,
        play: &Play,
        cue: &Cue,
    ) -> Result<f64, Diagnostic> {
        only_arguments(play, &["other", "toward", "within", "duration"])?;
        let other = Toward::Named(Named { name: args.other.clone(), place: place_of(play, "other").clone() });
        let toward = play.extras.toward.as_ref().or((!args.other.is_empty()).then_some(&other));
        let toward = toward.ok_or_else(|| {
            play.animation.place.error("`face_toward` needs someone to face", "add `args: {other: ID}`")
        })?;
        let Some(subject) = self.subject(model, toward)? else { return Ok(cue.start) };
        if let Some(within) = play.extras.within {
            self.acting(model).watches.push(Attention {
                start: cue.start,
                subject: Some(subject),
                within: Some(within as f32),
            });
            return Ok(cue.start);
        }
        let heading = self.place_of_subject(model, subject, cue.start)
            - self.place_of_subject(model, Subject::Node(model.node, None), cue.start);
        let now = self.current(model.node, Track::Property(Property::Yaw), cue.start);
        let degrees = if heading.with_y(0.0) == Vec3::ZERO {
            0.0
        } else {
            shortest_turn(now, yaw_for(model.solid.character.ahead(), heading))
        };
        self.pivot(model, degrees, args.duration, play, cue)
    }

    fn pivot(&mut self, model: Model, degrees: f64, natural: f64, play: &Play, cue: &Cue) -> Result<f64, Diagnostic> {
        let (start, track) = (cue.start, Track::Property(Property::Yaw));
        let duration = play.duration.unwrap_or(natural / play.speed.unwrap_or(1.0));
        if !(duration > 0.0 && duration.is_finite()) {
            return Err(
                place_of(play, "duration").error("`duration` must be above 0", "give it some time, such as 0.3")
            );
        }
        let (from, step_hz) = (self.current(model.node, track, start), self.step_hz(model.node));
        let tween =
            Tween { from, to: from + degrees, duration, easing: Easing::EaseInOut, step_hz, holds_over_pose: false };
        self.timeline.tween(model.node, track, start, tween, (cue.order, 0));
        self.stop_watching(model, start);
        self.acting(model).pivots.push(Pivot { start, end: start + duration, degrees });
        Ok(start + duration)
    }

    pub(super) fn stop_watching(&mut self, model: Model, start: f64) {
        let watches = &mut self.acting(model).watches;
        watches.extend((!watches.is_empty()).then_some(Attention { start, subject: None, within: None }));
    }
}

pub fn wrong_dimensions(place: &crate::diagnostic::Place, on_stage: bool) -> Diagnostic {
    match on_stage {
        true => place.error("a point on the flat stage has two numbers", "write it like [100, 380], in scene pixels"),
        false => place.error("a point in space has three numbers", "write it like [3, 0, 1], in metres"),
    }
}
