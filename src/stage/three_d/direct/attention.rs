//! Turns a model's head or body towards something.

use glam::Vec3;

use super::Model;
use super::presets::only_arguments;
use crate::base::diagnostic::Diagnostic;
use crate::input::{Named, Node};
use crate::motion::Easing;
use crate::motion::curve::Tween;
use crate::motion::presets::{FaceToward, Turn};
use crate::motion::property::Property;
use crate::rig3d::humanoid::bearing;
use crate::scene::model::{LookAt, Play, Toward};
use crate::stage::director::Director;
use crate::stage::play::place_of;
use crate::stage::schedule::Cue;
use crate::stage::three_d::acting::{Attention, Pivot, Subject};
use crate::stage::three_d::shortest_turn;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;

/// The yaw at which a model's own `direction` lies along `heading`.
pub fn yaw_for(direction: Vec3, heading: Vec3) -> f64 {
    f64::from(bearing(heading).x - bearing(direction).x).to_degrees()
}

impl Director<'_> {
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
        let now = self.current(model.node, Track::Property(Property::Yaw), cue.start);
        let place = place_of(play, "to");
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
        let start = cue.start;
        let track = Track::Property(Property::Yaw);
        let duration = play.duration.unwrap_or(natural / play.speed.unwrap_or(1.0));
        if !(duration > 0.0 && duration.is_finite()) {
            return Err(
                place_of(play, "duration").error("`duration` must be above 0", "give it some time, such as 0.3")
            );
        }
        let from = self.current(model.node, track, start);
        let step_hz = self.step_hz(model.node);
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
