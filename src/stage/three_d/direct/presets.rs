//! The presets on a model. Each expands as it does for a flat figure, onto tracks that lie on top
//! of the model's place and its clips.

use glam::Vec3;

use super::Model;
use crate::base::diagnostic::Diagnostic;
use crate::motion::curve::Tween;
use crate::motion::presets::{self, Preset};
use crate::motion::property::Property;
use crate::motion::{Action, Change, Rest, Value};
use crate::rig3d::humanoid::{ARMS, LEFT, RIGHT, SIDES};
use crate::scene::model::{ClipOptions, Play};
use crate::scene::solid::need_humanoid;
use crate::stage::director::Director;
use crate::stage::play::{check_timing, place_of, refused, timed};
use crate::stage::schedule::Cue;
use crate::stage::three_d::acting::{Aim, Subject};
use crate::stage::three_d::performer::transform;
use crate::stage::timeline::Track;

/// The height in pixels of the figure that the presets' default lengths were made for.
const PUPPET_HEIGHT: f64 = 300.0;

/// For each flat property that a preset moves, the model's that stands in for it.
type StandIns = Vec<(&'static str, Property)>;

/// Refuses any argument that is not one of `known`.
pub fn only_arguments(play: &Play, known: &[&str]) -> Result<(), Diagnostic> {
    play.arguments.iter().find(|given| !known.contains(&given.name.as_str())).map_or(Ok(()), |given| {
        let message = format!("on a model, `{}` has no argument `{}`", play.animation.name, given.name);
        Err(given.place.error(message, format!("use only: {}", known.join(", "))))
    })
}

impl Director<'_> {
    /// `bone` is the one that the play's target names, if it names one.
    pub fn play_on_model(
        &mut self,
        model: Model,
        bone: Option<usize>,
        play: &Play,
        cue: &Cue,
    ) -> Result<f64, Diagnostic> {
        if bone.is_some() && !matches!(play.preset, Some(Preset::Point(_))) {
            return Err(play
                .target
                .place
                .error("only `point` can be played on a model's bone", "aim it at the model's id"));
        }
        let Some(preset) = &play.preset else {
            return match model.solid.is_box {
                true => Err(play.animation.place.unknown("preset", &play.animation.name, Preset::NAMES)),
                false => self.play_clip(model, play, cue.start),
            };
        };
        check_timing(play)?;
        let fade = play.clip.fade.filter(|_| !matches!(preset, Preset::Walk(_)));
        if (ClipOptions { fade, ..play.clip }) != ClipOptions::default() {
            let help = "remove them; a `walk` may have a `fade`";
            return Err(play
                .animation
                .place
                .error("`fade`, `offset`, `in_place` and `body` are for clips, not presets", help));
        }
        match preset {
            Preset::Walk(args) => self.walk_model(model, args, play, cue),
            Preset::Turn(args) => self.turn_model(model, args, play, cue),
            Preset::FaceToward(args) => self.face_model(model, args, play, cue),
            _ => {
                let (action, tracks) = self.accent(model, bone, preset, play, cue.start)?;
                self.write_accent(model, &action, &tracks, play, cue)
            }
        }
    }

    /// The preset as it would be on a flat figure.
    fn accent(
        &mut self,
        model: Model,
        bone: Option<usize>,
        preset: &Preset,
        play: &Play,
        start: f64,
    ) -> Result<(Action, StandIns), Diagnostic> {
        let values = self.values_of(model.node, start);
        let staged = self.tree.nodes[model.node.0].rest;
        let character = &model.solid.character;
        let place = &play.animation.place;
        let is_given = |name: &str| play.arguments.iter().any(|given| given.name == name);
        let length = |name: &str, value: f64| {
            if is_given(name) { value } else { value * model.solid.height() * staged[Property::Scale] / PUPPET_HEIGHT }
        };
        let still = &Rest::default();
        let here = &Rest::default().x(values[Property::X]);
        let squash = vec![("scale_x", Property::ScaleX), ("scale_y", Property::ScaleY)];
        let head_only = |part: &str| match part {
            "" | "head" => Ok(()),
            _ => Err(place_of(play, "part").error("on a model, only the head can do this", "remove `part`")),
        };
        let (action, tracks) = match preset {
            Preset::PopIn(args) => (
                presets::pop_in("", &Rest::default().scale_x(staged[Property::Scale]), args),
                vec![("scale_x", Property::Scale)],
            ),
            Preset::Hop(args) => (
                presets::hop("", still, &args.clone().height(length("height", args.height))),
                vec![("y", Property::OffsetY)],
            ),
            Preset::Shake(args) => (
                presets::shake("", still, &args.clone().amplitude(length("amplitude", args.amplitude))),
                vec![("x", Property::OffsetX)],
            ),
            Preset::SquashStretch(args) => (presets::squash_stretch("", still, args), squash),
            Preset::SlideIn(args) => {
                let args = args.clone().distance(length("distance", args.distance));
                (presets::slide_in("", &Rest::default().x(staged[Property::X]), &args), vec![("x", Property::X)])
            }
            Preset::SlideOut(args) => (
                presets::slide_out("", here, &args.clone().distance(length("distance", args.distance))),
                vec![("x", Property::X)],
            ),
            Preset::Waddle(args) => {
                let tracks = vec![("x", Property::X), ("y", Property::OffsetY), ("rotation", Property::Rock)];
                (presets::waddle("", here, &args.clone().lift(length("lift", args.lift))), tracks)
            }
            Preset::Nod(args) => {
                need_humanoid(character, "`nod`", place).and(head_only(&args.part))?;
                (presets::nod("", still, args), vec![("rotation", Property::Nod)])
            }
            Preset::SpeechPulse(args) => {
                head_only(&args.part)?;
                let has_head = character.humanoid.is_ok() && !args.part.is_empty();
                (
                    presets::speech_pulse("", still, args),
                    if has_head { vec![("scale_y", Property::Pulse)] } else { squash },
                )
            }
            Preset::Point(args) => {
                need_humanoid(character, "`point`", place)?;
                let side = self.start_pointing(model, bone, args.angle, play, start)?;
                (presets::point("", still, &args.clone().angle(1.0)), vec![("rotation", Property::POINTING[side])])
            }
            _ => {
                return Err(place.error(
                    format!("`{}` is for flat figures only", play.animation.name),
                    "move the model with tweens",
                ));
            }
        };
        Ok((action.map_err(|error| refused(play, &error))?, tracks))
    }

    /// Notes where it points, and returns the side of the arm that does.
    fn start_pointing(
        &mut self,
        model: Model,
        bone: Option<usize>,
        angle: f64,
        play: &Play,
        start: f64,
    ) -> Result<usize, Diagnostic> {
        let subject = play.extras.toward.as_ref().map(|toward| self.subject(model, toward)).transpose()?.flatten();
        let rig = model.solid.character.humanoid.as_ref().ok();
        let arm_of = |bone| {
            SIDES
                .into_iter()
                .find(|&side| ARMS[side].iter().any(|&role| rig.and_then(|rig| rig.node(role)) == Some(bone)))
        };
        let named = bone.map(|bone| {
            arm_of(bone).ok_or_else(|| play.target.place.error("only an arm can point", "aim it at `arm_l` or `arm_r`"))
        });
        let is_to_its_left = |director: &mut Self, subject: Subject| {
            let own = director.values_of(model.node, start);
            let other = director.place_of_subject(model, subject, start);
            let to_model = transform(model.solid, &own, None).inverse();
            to_model.transform_point3(other).dot(Vec3::Y.cross(model.solid.character.ahead()))
                > 0.1 * model.solid.character.height()
        };
        let nearer = if subject.is_some_and(|subject| is_to_its_left(self, subject)) { LEFT } else { RIGHT };
        let side = named.transpose()?.unwrap_or(nearer);
        self.acting(model).points[side].push((start, subject.map_or(Aim::Ahead(angle.abs() as f32), Aim::At)));
        Ok(side)
    }

    fn write_accent(
        &mut self,
        model: Model,
        action: &Action,
        tracks: &[(&str, Property)],
        play: &Play,
        cue: &Cue,
    ) -> Result<f64, Diagnostic> {
        let (leaves, end) = timed(action, play, cue.start)?;
        for (leaf, number) in leaves.into_iter().zip(0..) {
            let Some(&(_, property)) = tracks.iter().find(|(name, _)| *name == leaf.property) else { continue };
            let track = Track::Property(property);
            let order = (cue.order, number);
            let step_hz = self.step_hz(model.node);
            match leaf.change {
                Change::Set(Value::Number(value)) => self.timeline.set(model.node, track, leaf.start, value, order),
                Change::Tween { from, to, easing } => {
                    let tween = Tween { from, to, duration: leaf.duration, easing, step_hz, holds_over_pose: false };
                    self.timeline.tween(model.node, track, leaf.start, tween, order);
                }
                Change::Set(_) => {}
            }
        }
        Ok(end)
    }
}
