//! Carries out a shot's sets, tweens, expressions and dialogue on its timeline.

use std::sync::Arc;

use super::camera;
use super::checks::Entrance;
use super::schedule::{Cue, Schedule, too_many_actions};
use super::solids::{self, ClipPlay};
use super::timeline::{TimelineBuilder, Track};
use super::tree::{NodeId, Tree};
use crate::color::Color;
use crate::cutout::expression::{DEFAULT_BLEND, Expression};
use crate::cutout::face::{Speech, mouth_of};
use crate::cutout::lipsync;
use crate::cutout::rig::Rig;
use crate::diagnostic::{Diagnostic, Place, Report};
use crate::input::{Named, Node};
use crate::limits;
use crate::motion::channel::ListOrder;
use crate::motion::presets::{Preset, SpeechPulse};
use crate::motion::property::{Property, PropertySet};
use crate::motion::{Easing, INSTANT, curve};
use crate::scene::model::{self, Amount, Body, Direction, DirectionKind, Entity, Line, Play, Scene, Set, Shot, Tween};

pub struct Director<'a> {
    pub scene: &'a Scene,
    pub shot: &'a Shot,
    pub report: &'a Report,
    pub tree: Tree<'a>,
    pub timeline: TimelineBuilder,
    camera_drives: PropertySet,
    /// For each entity.
    pub expressions: Vec<Vec<Expression>>,
    pub speeches: Vec<Vec<Speech>>,
    pub clip_plays: Vec<Vec<ClipPlay>>,
    pub entrances: Vec<Entrance>,
}

/// What a property's name means on one node.
pub enum Aspect {
    /// One track, or the several that a name such as `tint` or `position` stands for.
    Numbers(Vec<Track>),
    /// The rig's swap set of this index.
    Swap(usize),
}

impl<'a> Director<'a> {
    pub fn new(scene: &'a Scene, shot: &'a Shot, report: &'a Report) -> Self {
        let mut timeline = TimelineBuilder::new(shot.counts_frames.then_some(scene.rate));
        Self {
            scene,
            shot,
            report,
            tree: Tree::new(shot, scene.size),
            camera_drives: camera::drive(&shot.camera, &mut timeline),
            timeline,
            expressions: shot.entities.iter().map(|_| Vec::new()).collect(),
            speeches: shot.entities.iter().map(|_| Vec::new()).collect(),
            clip_plays: shot.entities.iter().map(|_| Vec::new()).collect(),
            entrances: Vec::new(),
        }
    }

    pub fn direct(&mut self) {
        let shot = self.shot;
        let opening_views: Vec<Direction> = shot.entities.iter().filter_map(opening_view).collect();
        let pulses: Vec<Direction> = shot.dialogue.iter().filter_map(|line| self.speak(line)).collect();
        let directions = opening_views.iter().chain(&shot.actions).chain(&pulses);
        let Some(mut schedule) = self.report.ok(Schedule::new(directions)) else { return };
        while let Some(cue) = schedule.next(|time| self.timeline.snap(time)) {
            let end = self.carry_out(&cue);
            if self.timeline.leaves > limits::ACTIONS {
                return self.report.add(too_many_actions(cue.direction));
            }
            // A pulse is no action of the author's, and its line has been checked already.
            if let Some(end) = end.filter(|_| !pulses.as_ptr_range().contains(&std::ptr::from_ref(cue.direction))) {
                // A clip plays until the next one, so its end is only how long a sequence waits.
                let is_clip = matches!(&cue.direction.kind, DirectionKind::Play(play) if play.clip.by_name);
                self.warn_if_cut_off("action", cue.start, if is_clip { cue.start } else { end }, &cue.direction.place);
            }
            schedule.finish(&cue, end.unwrap_or(cue.start));
        }
    }

    /// When the action ends, or `None` if it could not be carried out.
    fn carry_out(&mut self, cue: &Cue) -> Option<f64> {
        let result = match &cue.direction.kind {
            DirectionKind::Set(set) => self.target(&set.target).map(|node| self.set(node, set, cue))?,
            DirectionKind::Tween(tween) => self.target(&tween.target).map(|node| self.tween(node, tween, cue))?,
            DirectionKind::Play(play) => self.target(&play.target).map(|node| self.play(node, play, cue))?,
            DirectionKind::Expression(look) => self.target(&look.target).map(|node| self.express(node, look, cue))?,
            _ => return None,
        };
        self.report.ok(result)
    }

    fn warn_if_cut_off(&self, what: &str, start: f64, end: f64, place: &Place) {
        let duration = self.shot.duration;
        let fate = if start >= duration - INSTANT && start > 0.0 {
            "starts too late to be seen"
        } else if end > duration + self.scene.rate.seconds(1.0) {
            "is cut off"
        } else {
            return;
        };
        let message = format!("this {what} {fate}: its shot ends at {} s", (duration * 1000.0).round() / 1000.0);
        self.report.add(place.warning(message, "start it sooner, or lengthen the shot"));
    }

    pub fn target(&self, target: &Named) -> Option<NodeId> {
        self.report.ok(self.tree.find(&target.name, &target.place))?
    }

    pub fn entity(&self, node: NodeId) -> Option<&'a Entity> {
        self.tree.nodes[node.0].entity.map(|entity| &self.shot.entities[entity])
    }

    pub fn rig(&self, node: NodeId) -> Option<&'a Arc<Rig>> {
        self.entity(node)?.rig()
    }

    pub fn step_hz(&self, node: NodeId) -> Option<f64> {
        self.entity(node).map_or(self.shot.step_hz, |entity| entity.step_hz)
    }

    /// Where a move that starts at `time` finds the property.
    pub fn current(&mut self, node: NodeId, track: Track, time: f64) -> f64 {
        self.timeline.value_at(node, track, time).unwrap_or(self.rest(node, track))
    }

    fn rest(&self, node: NodeId, track: Track) -> f64 {
        match (track, self.entity(node).map(|entity| &entity.body)) {
            (Track::Property(property), _) => self.tree.nodes[node.0].rest[property],
            (Track::Morph(morph), Some(Body::Solid(solid))) => solid.asset.morphs[morph].rest.into(),
            _ => 0.0,
        }
    }

    pub fn aspect(&self, node: NodeId, name: &str, place: &Place) -> Result<Aspect, Diagnostic> {
        if let Some(entity) = self.entity(node).filter(|entity| entity.body.is_3d()) {
            return solids::direct::tracks(&entity.body, &entity.id.name, name, place).map(Aspect::Numbers);
        }
        let part = self.tree.nodes[node.0].part;
        let sets = self.rig(node).into_iter().flat_map(|rig| rig.sets.iter().enumerate());
        let sets = sets.filter(|(_, set)| part.is_none_or(|part| set.redraws(part)));
        let properties = match (name, Property::from_name(name)) {
            ("tint", _) => Property::TINT.to_vec(),
            ("scale", _) => vec![Property::ScaleX, Property::ScaleY],
            (_, Some(property)) if property.is_flat() => vec![property],
            _ => {
                return sets
                    .clone()
                    .find(|(_, set)| set.name == name)
                    .map(|(index, _)| Aspect::Swap(index))
                    .ok_or_else(|| {
                        let plain = Property::ALL[..Property::TintR as usize].iter().map(|property| property.name());
                        let choices = plain.chain(["scale", "tint"]).chain(sets.map(|(_, set)| set.name.as_str()));
                        let message =
                            format!("`{}` has no property or swap set `{name}`", self.tree.nodes[node.0].path);
                        Diagnostic { message, ..place.unknown("property", name, choices) }
                    });
            }
        };
        properties.iter().try_for_each(|&property| self.check_free(node, property, place))?;
        Ok(Aspect::Numbers(properties.into_iter().map(Track::Property).collect()))
    }

    /// Refuses a property that the camera moves, since the two would fight.
    fn check_free(&self, node: NodeId, property: Property, place: &Place) -> Result<(), Diagnostic> {
        let (own, name) = (&self.tree.nodes[node.0], property.name());
        if node == NodeId::CAMERA && self.camera_drives.contains(property) {
            return Err(place.error(
                format!("the shot's camera already drives `{name}` of `root`"),
                "move it with camera keys alone",
            ));
        }
        let follows_camera = |factor, pivot| own.part.is_some() && factor != 1.0 && self.camera_drives.contains(pivot);
        if (property == Property::X && follows_camera(own.parallax.x, Property::PivotX))
            || (property == Property::Y && follows_camera(own.parallax.y, Property::PivotY))
        {
            let help = "give the plane a depth of 1, or keep the camera still on that axis";
            return Err(place.error(format!("parallax already moves `{name}` of `{}`", own.path), help));
        }
        if Property::TILT.contains(&property) {
            let message = format!("this version of pegbar draws no tilted planes, so `{}` stays flat", own.path);
            self.report.add(place.warning(message, "it still moves; remove the tilt to silence this"));
        }
        Ok(())
    }

    /// The number that `amount` gives `track`, which is one of those that the property `name` stands for.
    fn number(
        &mut self,
        node: NodeId,
        (index, track): (usize, Track),
        name: &Named,
        amount: &Amount,
        time: f64,
    ) -> Result<f64, Diagnostic> {
        let is_vector = ["position", "target", "direction"].contains(&name.name.as_str());
        let channel = |color: Color| f64::from(color.0[index]) / 255.0;
        match (amount, track) {
            // `scale` sizes a flat figure without turning it round.
            (Amount::Number(size), Track::Property(Property::ScaleX | Property::ScaleY)) if name.name == "scale" => {
                let current = self.current(node, track, time);
                Ok(size * if current == 0.0 { self.rest(node, track) } else { current }.signum())
            }
            (Amount::Number(number), _) => Ok(*number),
            (Amount::Color(color), _) => Ok(channel(*color)),
            (Amount::Vector(vector), _) if is_vector => Ok(vector[index]),
            (Amount::Vector(_), _) => {
                Err(name.place.error(format!("`{}` takes one value, not a list", name.name), "write it like 0.5"))
            }
            (Amount::Rest, _) => Ok(self.rest(node, track)),
            (Amount::Word(word), _) => {
                let written = Node::scalar(&word.name, word.place.clone());
                match track {
                    _ if word.name == "rest" => Ok(self.rest(node, track)),
                    _ if is_vector => written.numbers::<3>().map(|vector| vector[index]),
                    _ if name.name == "color" => written.color().map(channel),
                    Track::Property(Property::Playing) => written.boolean().map(f64::from),
                    Track::Property(property) if property.is_in_degrees() => written.degrees(),
                    _ => written.number(),
                }
            }
        }
    }

    pub fn key(&self, node: NodeId, set: usize, name: &str, place: &Place) -> Result<f64, Diagnostic> {
        let keys = self.rig(node).map_or(&[][..], |rig| &rig.sets[set].keys);
        let what = self.rig(node).map_or("key", |rig| &rig.sets[set].name);
        let index = keys.iter().position(|key| key.name == name);
        index.map(|index| index as f64).ok_or_else(|| place.unknown(what, name, keys.iter().map(|key| &key.name)))
    }

    /// The key that `amount` names. An amount whose problem has been reported names the first.
    fn key_of(&self, node: NodeId, set: usize, amount: &Amount, place: &Place) -> Result<f64, Diagnostic> {
        match amount {
            Amount::Word(word) => self.key(node, set, &word.name, &word.place),
            Amount::Rest => Ok(0.0),
            _ => Err(place.error("a swap set takes the name of a key", "write it like `value: side`")),
        }
    }

    /// Shows a key on a part; or on an entity, and so on every part that the set redraws.
    pub fn swap(&mut self, node: NodeId, set: usize, key: f64, start: f64, order: ListOrder) {
        self.timeline.set(node, Track::Swap(set), start, key, order);
        if let Some(rig) = self.rig(node).filter(|_| self.tree.nodes[node.0].part.is_none()) {
            for part in (0..rig.parts.len()).filter(|&part| rig.sets[set].redraws(part)) {
                self.timeline.set(node.part(part), Track::Swap(set), start, key, order);
            }
        }
    }

    fn set(&mut self, node: NodeId, set: &Set, cue: &Cue) -> Result<f64, Diagnostic> {
        let order = (cue.order, 0);
        match self.aspect(node, &set.property.name, &set.property.place)? {
            Aspect::Swap(index) => {
                self.swap(node, index, self.key_of(node, index, &set.value, &set.property.place)?, cue.start, order)
            }
            Aspect::Numbers(tracks) => {
                for (index, track) in tracks.into_iter().enumerate() {
                    let value = self.number(node, (index, track), &set.property, &set.value, cue.start)?;
                    self.timeline.set(node, track, cue.start, value, order);
                }
            }
        }
        Ok(cue.start)
    }

    fn tween(&mut self, node: NodeId, tween: &Tween, cue: &Cue) -> Result<f64, Diagnostic> {
        let &Tween { duration, easing, holds_over_pose, .. } = tween;
        let (start, order, step_hz) = (cue.start, (cue.order, 0), self.step_hz(node));
        match self.aspect(node, &tween.property.name, &tween.property.place)? {
            Aspect::Swap(set) => {
                let Some(from) =
                    tween.from.as_ref().filter(|_| self.tree.nodes[node.0].part.is_some() && !tween.relative)
                else {
                    let message = "a tween on a swap set needs `from` and `to`, and a part as its target";
                    return Err(tween.property.place.error(message, "use a `set` to change it at one instant"));
                };
                let (from, to) = (
                    self.key_of(node, set, from, &tween.property.place)?,
                    self.key_of(node, set, &tween.to, &tween.property.place)?,
                );
                let switch = curve::Tween { from, to, duration, easing: Easing::Step, step_hz: None, holds_over_pose };
                self.timeline.tween(node, Track::Swap(set), start, switch, order);
            }
            Aspect::Numbers(tracks) => {
                for (index, track) in tracks.into_iter().enumerate() {
                    let from = match &tween.from {
                        Some(from) => self.number(node, (index, track), &tween.property, from, start)?,
                        None => self.current(node, track, start),
                    };
                    let given = self.number(node, (index, track), &tween.property, &tween.to, start)?;
                    let to = if tween.relative { from + given } else { given };
                    let tween = curve::Tween { from, to, duration, easing, step_hz, holds_over_pose };
                    self.timeline.tween(node, track, start, tween, order);
                }
            }
        }
        Ok(start + duration)
    }

    fn express(&mut self, node: NodeId, expression: &model::Expression, cue: &Cue) -> Result<f64, Diagnostic> {
        let &model::Expression { look, intensity, duration, blend, .. } = expression;
        let own = &self.tree.nodes[node.0];
        let is_character =
            |&entity: &usize| own.part.is_none() && matches!(self.shot.entities[entity].body, Body::Character(_));
        let entity = own.entity.filter(is_character).ok_or_else(|| {
            expression
                .target
                .place
                .error(format!("`{}` is not a character", own.path), "aim an expression at a character's id")
        })?;
        let end = duration.map_or(self.shot.duration, |duration| cue.start + duration);
        self.expressions[entity].push(Expression {
            look,
            intensity,
            start: cue.start,
            end,
            blend,
            shapes_resting_mouth: true,
        });
        Ok(cue.start + duration.unwrap_or(0.0))
    }

    /// Gives a line to its speaker's face. For a speaker with no mouth, returns a pulse to play.
    fn speak(&mut self, line: &Line) -> Option<Direction> {
        let &Line { ref speaker, ref text, start, duration, .. } = line;
        let node = self.target(speaker)?;
        let end = start + duration;
        self.warn_if_cut_off("line", start, end, &speaker.place);
        let Some(entity) = self.tree.nodes[node.0].entity.filter(|_| self.tree.nodes[node.0].part.is_none()) else {
            return self
                .report
                .ok(Err(speaker.place.error(format!("`{}` cannot speak", speaker.name), "use an entity's id")));
        };
        if let Some((look, intensity)) = line.emotion {
            let emotion = Expression { look, intensity, start, end, blend: DEFAULT_BLEND, shapes_resting_mouth: false };
            self.expressions[entity].push(emotion);
        }
        let Some(rig) = self.rig(node) else {
            let message = format!("nothing shows that `{}` is speaking", speaker.name);
            self.report
                .add(speaker.place.warning(message, "only flat figures move with their lines; play a clip on a model"));
            return None;
        };
        if matches!(self.shot.entities[entity].body, Body::Character(_)) && mouth_of(rig).is_some() {
            self.speeches[entity].push(Speech {
                start,
                end,
                cues: lipsync::cues(text, duration, self.scene.rate.fps()),
            });
            return None;
        }
        let beats = Some(lipsync::syllables(text, duration)).filter(|beats| !beats.is_empty())?;
        let pulse = SpeechPulse::default().beats(&beats).part(if rig.part("head").is_some() { "head" } else { "" });
        let play = Play {
            target: speaker.clone(),
            // No animation of the rig's own can have an empty name, so the preset is what plays.
            animation: Named { name: String::new(), place: speaker.place.clone() },
            preset: Some(Preset::SpeechPulse(Box::new(pulse))),
            arguments: Vec::new(),
            duration: None,
            speed: None,
            looping: None,
            clip: Default::default(),
        };
        Some(Direction { place: speaker.place.clone(), start, kind: DirectionKind::Play(play) })
    }
}

/// The set that an entity's `view` stands for.
fn opening_view(entity: &Entity) -> Option<Direction> {
    let view = entity.view.clone()?;
    let place = view.place.clone();
    let property = Named { name: crate::cutout::rig::VIEW.into(), place: place.clone() };
    let set = Set { target: entity.id.clone(), property, value: Amount::Word(view) };
    Some(Direction { place, start: 0.0, kind: DirectionKind::Set(set) })
}
