//! Carries out a `play`: a rig's own animation, or a preset with what it needs read off the timeline.

use super::aspect::Binding;
use super::checks::Entrance;
use super::director::Director;
use super::schedule::Cue;
use super::timeline::Track;
use super::tree::NodeId;
use super::wander::length_of;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::motion::curve::{Clip, Curve, Playback, Tween};
use crate::motion::presets::{self, FaceToward, Nod, Preset, PresetError, Side, SpeechPulse, Turn};
use crate::motion::property::Property;
use crate::motion::{Action, Change, Leaf, Rest, Value, duration_of, flatten_from};
use crate::rig2d::rig::{Animation, TrackTarget, VIEW};
use crate::scene::model::{ClipOptions, Play};

/// Where an argument was given, or else where its preset is named.
pub fn place_of<'a>(play: &'a Play, argument: &str) -> &'a Place {
    &play.arguments.iter().find(|given| given.name == argument).unwrap_or(&play.animation).place
}

/// Arguments that a flat figure has no use for.
const FOR_MODELS: [&str; 4] = ["clip", "speed", "within", "toward"];

fn check_speed(play: &Play) -> Result<(), Diagnostic> {
    match play.speed {
        Some(0.0) => {
            Err(play.animation.place.error("only a model's clip can have a `speed` of 0", "use a speed above 0"))
        }
        _ => Ok(()),
    }
}

/// Refuses timing that a preset cannot have.
pub fn check_timing(play: &Play) -> Result<(), Diagnostic> {
    let place = &play.animation.place;
    if play.looping == Some(true) {
        return Err(place.error("a preset cannot have `loop: true`", "put it in a `loop` action, with a `count`"));
    }
    if play.duration.is_some() && play.speed.is_some() {
        return Err(place.error("a preset cannot have both `duration` and `speed`", "keep one of them"));
    }
    check_speed(play)
}

pub fn refused(play: &Play, error: &PresetError) -> Diagnostic {
    let help = format!("`pegbar presets {}` describes its arguments", play.animation.name);
    place_of(play, error.argument).error(error.to_string(), help)
}

/// A preset's leaves from `start`, stretched as `play` asks, and the time at which it ends.
pub fn timed(action: &Action, play: &Play, start: f64) -> Result<(Vec<Leaf>, f64), Diagnostic> {
    let natural = duration_of(action);
    let stretch = play.duration.map_or(1.0 / play.speed.unwrap_or(1.0), |duration| duration / natural);
    let end = start + play.duration.unwrap_or(natural * stretch);
    if !(stretch.is_finite() && end.is_finite()) {
        return Err(play
            .animation
            .place
            .error("this preset is stretched past the limit of what can be timed", "use a higher `speed`"));
    }
    let mut leaves = flatten_from(action, start);
    for leaf in &mut leaves {
        let stretched = if stretch == 1.0 { leaf.start } else { start + (leaf.start - start) * stretch };
        // Rounding must not put a settling set after the start of whatever comes next, or it would
        // lie hidden under that move and undo it when it ends.
        (leaf.start, leaf.duration) = (stretched.min(end), leaf.duration * stretch);
    }
    Ok((leaves, end))
}

impl Director<'_> {
    /// Returns when a sequence may carry on.
    pub fn play(&mut self, node: NodeId, play: &Play, cue: &Cue) -> Result<f64, Diagnostic> {
        if let Some(model) = self.model(node) {
            return self.play_on_model(model, None, play, cue);
        }
        if play.clip != ClipOptions::default() || self.entity(node).is_some_and(|entity| entity.body.is_3d()) {
            let help =
                "`clip`, `fade`, `offset`, `in_place` and `body` are for models, and lights and cameras play nothing";
            return Err(play.target.place.error(format!("`{}` cannot play this", play.target.name), help));
        }
        check_speed(play)?;
        let is_entity = self.tree.nodes[node.0].part.is_none();
        let own = self.rig(node).filter(|_| is_entity).map_or(&[][..], |rig| &rig.animations);
        match (own.iter().find(|animation| animation.name == play.animation.name), &play.preset) {
            (Some(animation), _) => self.play_animation(node, animation, play, cue),
            (None, Some(preset)) => self.play_preset(node, preset, play, cue),
            (None, None) => {
                let names = own.iter().map(|animation| animation.name.as_str()).chain(Preset::NAMES.iter().copied());
                let names = names.chain(self.scene.gestures.iter().map(String::as_str));
                Err(play.animation.place.unknown("animation", &play.animation.name, names))
            }
        }
    }

    fn play_animation(
        &mut self,
        root: NodeId,
        animation: &Animation,
        play: &Play,
        cue: &Cue,
    ) -> Result<f64, Diagnostic> {
        if let Some(argument) = play.arguments.first() {
            let message = format!("`{}` is the rig's own animation, which takes no `args`", animation.name);
            return Err(argument
                .place
                .error(message, "remove them; `speed`, `duration` and `loop` go beside `animation`"));
        }
        let start = cue.start;
        let speed = play.speed.unwrap_or(1.0);
        let looping = play.looping.unwrap_or(animation.looping);
        self.minds_length |= looping && play.duration.is_none();
        let once = animation.duration / speed;
        let (end, waited) = match play.duration {
            Some(duration) => (start + duration / speed, duration),
            None if looping => (self.shot.duration.max(start), 0.0),
            None => (start + once, once),
        };
        for ((target, keys), number) in animation.tracks.iter().zip(0..) {
            let (node, track, base) = match *target {
                TrackTarget::Drawing(part) => (root.part(part), Track::Drawing, 0.0),
                TrackTarget::Property(part, property) => {
                    let node = part.map_or(root, |part| root.part(part));
                    (node, Track::Property(property), self.tree.nodes[node.0].rest[property])
                }
            };
            let fps = self.scene.rate.fps();
            let playback = Playback { track: keys.clone(), base, length: animation.duration, speed, looping, fps };
            self.timeline.clip(
                node,
                track,
                Clip { start, end, curve: Curve::Animation(playback) },
                (cue.order, number),
            );
        }
        Ok(start + waited)
    }

    fn play_preset(&mut self, node: NodeId, preset: &Preset, play: &Play, cue: &Cue) -> Result<f64, Diagnostic> {
        let place = &play.animation.place;
        check_timing(play)?;
        if let Some(argument) = play.arguments.iter().find(|given| FOR_MODELS.contains(&given.name.as_str())) {
            return Err(argument.place.error(format!("`{}` is only for models", argument.name), "remove it"));
        }
        let route = self.route(node, play, cue.start)?;
        self.minds_length |= route.is_some();
        let routed = match (preset, &route) {
            (Preset::Walk(args), Some(route)) => Some(Preset::Walk(Box::new(
                args.clone().distance(length_of(route).copysign(route[route.len() - 1].x - route[0].x)),
            ))),
            _ => None,
        };
        let action = self
            .expand(node, routed.as_ref().unwrap_or(preset), play, cue.start)?
            .map_err(|error| refused(play, &error))?;
        let (mut leaves, end) = timed(&action, play, cue.start)?;
        route.inspect(|route| self.wander(node, route, &mut leaves, end, cue));
        for (leaf, number) in leaves.into_iter().zip(0..) {
            let at = leaf.start;
            let order = (cue.order, number);
            let Some(target) = self.tree.find(&leaf.target, place)? else { continue };
            let aspect = self.aspect(target, &leaf.property, place).map_err(|error| match preset {
                Preset::Turn(_) | Preset::FaceToward(_) if leaf.property == VIEW => Diagnostic {
                    help: "a turn needs `view=…` drawings; to face the other way without them, set `scale_x`".into(),
                    ..error
                },
                _ => error,
            });
            match (aspect?, leaf.change) {
                (Binding::Swap(set), Change::Set(Value::Key(key))) => {
                    let named_at = place_of(play, if matches!(preset, Preset::Turn(_)) { "to" } else { "view" });
                    self.swap(target, set, self.key(target, set, &key, named_at)?, at, order);
                }
                (Binding::Numbers(tracks), Change::Set(Value::Number(value))) => {
                    self.timeline.set(target, tracks[0], at, value, order);
                }
                (Binding::Numbers(tracks), Change::Tween { from, to, easing }) => {
                    let duration = leaf.duration;
                    let step_hz = self.step_hz(target);
                    let tween = Tween { from, to, duration, easing, step_hz, holds_over_pose: false };
                    self.timeline.tween(target, tracks[0], at, tween, order);
                }
                _ => {
                    return Err(place_of(play, "view_set")
                        .error(format!("`{}` is not a swap set", leaf.property), "name one, such as `view`"));
                }
            }
        }
        Ok(end)
    }

    /// The outer error is a name that is not on the stage; the inner, an argument that the preset refuses.
    fn expand(
        &mut self,
        node: NodeId,
        preset: &Preset,
        play: &Play,
        start: f64,
    ) -> Result<Result<Action, PresetError>, Diagnostic> {
        let node = match preset {
            Preset::Nod(args) if !args.part.is_empty() => {
                self.tree.find_below(node, &args.part, place_of(play, "part"))?
            }
            Preset::SpeechPulse(args) if !args.part.is_empty() => {
                self.tree.find_below(node, &args.part, place_of(play, "part"))?
            }
            _ => node,
        };
        let path = &self.tree.nodes[node.0].path.clone();
        let rest = &if let Preset::PopIn(_) | Preset::SlideIn(_) = preset {
            self.entrances.push(Entrance { node, start, named: play.animation.clone() });
            Rest::from_fn(|property| self.tree.nodes[node.0].rest[property])
        } else {
            Rest::from_fn(|property| self.current(node, Track::Property(property), start))
        };
        Ok(match preset {
            Preset::PopIn(args) => presets::pop_in(path, rest, args),
            Preset::Hop(args) => presets::hop(path, rest, args),
            Preset::Shake(args) => presets::shake(path, rest, args),
            Preset::SlideIn(args) => presets::slide_in(path, rest, args),
            Preset::SlideOut(args) => presets::slide_out(path, rest, args),
            Preset::SquashStretch(args) => presets::squash_stretch(path, rest, args),
            Preset::Crawl(args) => presets::crawl(path, rest, args),
            Preset::Point(args) => presets::point(path, rest, args),
            Preset::Waddle(args) => presets::waddle(path, rest, args),
            Preset::Nod(args) => presets::nod(path, rest, &Nod::clone(args).part("")),
            Preset::SpeechPulse(args) => presets::speech_pulse(path, rest, &SpeechPulse::clone(args).part("")),
            Preset::Turn(args) => {
                let from_direction = args.from_direction.or(self.facing(node, start));
                presets::turn(
                    path,
                    rest,
                    &Turn { from_direction, step_hz: args.step_hz.or(self.step_hz(node)), ..*args.clone() },
                )
            }
            Preset::FaceToward(args) => {
                let other = Rest::default().x(self.x_of_other(&args.other, place_of(play, "other"), start)?);
                let from_direction = args.from_direction.or(self.facing(node, start));
                let step_hz = args.step_hz.or(self.step_hz(node));
                presets::face_toward(path, rest, &other, &FaceToward { from_direction, step_hz, ..*args.clone() })
            }
            Preset::Walk(args) => {
                let (figure, args) = self.walker(node, rest, args, play, start)?;
                presets::walk(path, &figure, &args)
            }
        })
    }

    /// The way that the figure last came to face, which a turn in progress has not yet changed.
    fn facing(&self, node: NodeId, time: f64) -> Option<Side> {
        let reached = self.timeline.last_reached(node, Track::Property(Property::ScaleX), time);
        reached.filter(|&scale| scale != 0.0).map(Side::of)
    }

    fn x_of_other(&mut self, other: &str, place: &Place, time: f64) -> Result<f64, Diagnostic> {
        if other.is_empty() {
            return Err(place.error("`face_toward` needs someone to face", "add `args: {other: ID}`"));
        }
        match self.tree.find(other, place)? {
            Some(node) if self.tree.nodes[node.0].parent != NodeId::CAMERA || node == NodeId::CAMERA => {
                Err(place.error(format!("`{other}` is not an entity"), "give the id of the one to face"))
            }
            node => Ok(node.map_or(0.0, |node| self.current(node, Track::Property(Property::X), time))),
        }
    }
}
