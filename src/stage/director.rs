//! Carries out a shot's actions in order, and writes its sets and tweens to the timeline.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::aspect::Binding;
use super::checks::Entrance;
use super::holding::Hold;
use super::schedule::{Cue, Schedule, too_many_actions};
use super::three_d::acting::{Acting, ClipPlay};
use super::timeline::{TimelineBuilder, Track};
use super::tree::{NodeId, Tree};
use super::{Landings, camera};
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::face::expression::Expression;
use crate::face::speech::Speech;
use crate::input::Named;
use crate::motion::channel::ListOrder;
use crate::motion::presets::Preset;
use crate::motion::property::{Property, PropertySet};
use crate::motion::{Easing, INSTANT, curve};
use crate::rig2d::rig::{Rig, VIEW};
use crate::scene::model::{Amount, Body, Direction, DirectionKind, Entity, Scene, Set, Shot, Tween};
use crate::scene::rehearsal::Span;

/// One of the author's actions that changes something, with the times that it turned out to have.
pub struct Performed<'a> {
    pub direction: &'a Direction,
    pub start: f64,
    /// When a sequence may carry on.
    pub end: f64,
    /// The number that the timeline knows this playing of it by.
    pub order: u32,
}

pub struct Director<'a> {
    pub scene: &'a Scene,
    pub shot: &'a Shot,
    pub report: &'a Report,
    pub landings: &'a Landings,
    pub tree: Tree<'a>,
    pub timeline: TimelineBuilder,
    pub camera_drives: PropertySet,
    /// For each entity.
    pub expressions: Vec<Vec<Expression>>,
    pub speeches: Vec<Vec<Speech>>,
    pub acting: Vec<Acting>,
    pub entrances: Vec<Entrance>,
    pub performed: Vec<Performed<'a>>,
    /// For each of [`Direction::all`] of the shot's actions.
    pub spans: Vec<Span>,
    pub holds: Vec<Hold>,
    /// Each entity that gestures unbidden as it speaks, with the start and end of that.
    pub talks: Vec<(usize, [f64; 2])>,
    /// Some flat move has been worked out only as far as the end of the shot.
    pub minds_length: bool,
}

impl<'a> Director<'a> {
    pub fn new(scene: &'a Scene, shot: &'a Shot, landings: &'a Landings, report: &'a Report) -> Self {
        let acting = |entity: &Entity| match &entity.body {
            Body::Solid(solid) => {
                Acting { plays: vec![ClipPlay::plain(0.0, solid.opening_clip, 0.0)], ..Acting::default() }
            }
            _ => Acting::default(),
        };
        let mut timeline = TimelineBuilder::new(shot.counts_frames.then_some(scene.rate));
        camera::shake(&shot.camera.shakes, scene.rate, shot.frames, &mut timeline);
        Self {
            scene,
            shot,
            report,
            landings,
            tree: Tree::new(shot, scene.size),
            camera_drives: camera::drive(&shot.camera.keys, &mut timeline),
            timeline,
            expressions: shot.entities.iter().map(|_| Vec::new()).collect(),
            speeches: shot.entities.iter().map(|_| Vec::new()).collect(),
            acting: shot.entities.iter().map(acting).collect(),
            entrances: Vec::new(),
            performed: Vec::new(),
            spans: Vec::new(),
            holds: Vec::new(),
            talks: Vec::new(),
            minds_length: false,
        }
    }

    pub fn direct(&mut self) {
        let shot = self.shot;
        let opening_views: Vec<Direction> = shot.entities.iter().filter_map(opening_view).collect();
        let pulses: Vec<Direction> =
            shot.dialogue.iter().filter(|line| line.is_on_screen).filter_map(|line| self.speak(line)).collect();
        let written = Direction::all(&shot.actions);
        let numbers: HashMap<*const Direction, usize> =
            written.iter().map(|&own| std::ptr::from_ref(own)).zip(0..).collect();
        let number_of = |direction: &Direction| numbers.get(&std::ptr::from_ref(direction)).copied();
        self.spans = vec![Span::default(); written.len()];
        let directions = opening_views.iter().chain(&shot.actions).chain(&pulses);
        let Some(mut schedule) = self.report.ok(Schedule::new(directions)) else { return };
        while let Some(cue) = schedule.next(|time| self.timeline.snap(time)) {
            let end = self.carry_out(&cue);
            if self.timeline.leaves > limits::ACTIONS {
                return self.report.add(too_many_actions(cue.direction));
            }
            // A pulse is no action of the author's, and its line has been checked already.
            if let Some((number, end)) = number_of(cue.direction).zip(end) {
                // A clip plays until the next one, so its end is only how long a sequence waits.
                let clip = if let DirectionKind::Play(play) = &cue.direction.kind {
                    Some(play).filter(|play| play.preset.is_none() && self.is_3d(&play.target))
                } else {
                    None
                };
                self.warn_if_cut_off(
                    "action",
                    cue.start,
                    if clip.is_some() { cue.start } else { end },
                    &cue.direction.place,
                );
                let is_endless = clip.is_some_and(|play| {
                    play.duration.is_none() && play.looping != Some(false) && cue.direction.cueing.until.is_none()
                });
                self.spans[number].busy_until = if is_endless { cue.start } else { end };
                self.performed.push(Performed { direction: written[number], start: cue.start, end, order: cue.order });
            }
            schedule.finish(&cue, end.unwrap_or(cue.start));
        }
        let mut is_first = vec![true; written.len()];
        for (direction, [start, end]) in schedule.spans() {
            let Some(number) = number_of(direction) else { continue };
            let span = &mut self.spans[number];
            span.start = if std::mem::take(&mut is_first[number]) { start } else { span.start };
            span.end = end;
            span.busy_until = if matches!(direction.kind, DirectionKind::Delay(_)) { end } else { span.busy_until };
        }
        self.talk();
    }

    /// When the action ends, or `None` if it could not be carried out.
    fn carry_out(&mut self, cue: &Cue) -> Option<f64> {
        let kind = self.report.ok(self.as_cued(cue))?;
        if let DirectionKind::Play(play) = &*kind
            && let Some(found) = self.bone(&play.target)
        {
            return self.report.ok(found.and_then(|(model, bone)| self.play_on_model(model, Some(bone), play, cue)));
        }
        let node = self.target(cue.direction.target()?)?;
        self.report.ok(match &*kind {
            DirectionKind::Set(set) => self.set(node, set, cue),
            DirectionKind::Tween(tween) => self.tween(node, tween, cue),
            DirectionKind::Play(play) => self.play(node, play, cue),
            DirectionKind::Expression(look) => self.express(node, look, cue),
            DirectionKind::Attach(attach) => self.attach(node, attach, cue),
            DirectionKind::Detach(target) => self.detach(node, target, cue),
            DirectionKind::LookAt(look) => self.look_at(node, look, cue),
            DirectionKind::Ragdoll(ragdoll) => self.go_limp(node, ragdoll, cue),
            DirectionKind::StopRagdoll(stop) => self.recover(node, stop, cue),
            _ => return None,
        })
    }

    /// The action with the duration that its `until` comes to, and mirrored if it should be.
    fn as_cued<'c>(&self, cue: &Cue<'c>) -> Result<Cow<'c, DirectionKind>, Diagnostic> {
        let direction = cue.direction;
        let mut kind = Cow::Borrowed(&cue.direction.kind);
        if let Some(duration) = direction.cueing.until.as_ref().map(|until| until.seconds - cue.start) {
            match kind.to_mut() {
                _ if duration <= INSTANT => {
                    let message = format!("this starts at {:.3} s, which is not before its `until`", cue.start);
                    return Err(direction.place.error(message, "start it sooner, or end it later"));
                }
                DirectionKind::Tween(tween) => tween.duration = duration,
                DirectionKind::Play(play) => play.duration = Some(duration),
                DirectionKind::Expression(expression) => expression.duration = Some(duration),
                _ => {}
            }
        }
        // Its parts are mirrored with it already, so only the figure's own moves are turned round.
        let figure = direction
            .target()
            .filter(|_| direction.cueing.mirrors)
            .and_then(|target| self.tree.find(&target.name, &target.place).ok()?);
        if figure.is_some_and(|node| {
            self.rig(node).is_some() && self.tree.nodes[node.0].part.is_none() && self.faces_left(node, cue.start)
        }) {
            mirror(kind.to_mut());
        }
        Ok(kind)
    }

    fn faces_left(&self, node: NodeId, time: f64) -> bool {
        let track = Track::Property(Property::ScaleX);
        self.timeline.last_reached(node, track, time).filter(|&scale| scale != 0.0).unwrap_or(self.rest(node, track))
            < 0.0
    }

    pub fn warn_if_cut_off(&self, what: &str, start: f64, end: f64, place: &Place) {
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
        if let Some(Ok(_)) = self.bone(target) {
            let help = "aim it at the model; `look_at`, `point` and clips move its bones";
            return self.report.ok(Err(target.place.error("a model's bone cannot be the target of this action", help)));
        }
        self.report.ok(self.tree.find(&target.name, &target.place))?
    }

    fn is_3d(&self, target: &Named) -> bool {
        self.target(target).and_then(|node| self.entity(node)).is_some_and(|entity| entity.body.is_3d())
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

    pub fn rest(&self, node: NodeId, track: Track) -> f64 {
        match (track, self.entity(node).map(|entity| &entity.body)) {
            (Track::Property(property), _) => self.tree.nodes[node.0].rest[property],
            (Track::Morph(morph), Some(Body::Solid(solid))) => solid.asset().morphs[morph].rest.into(),
            _ => 0.0,
        }
    }

    /// Shows a key on a part; or on an entity, and so on every part that the set redraws.
    pub fn swap(&mut self, node: NodeId, set: usize, key: f64, start: f64, order: ListOrder) {
        self.timeline.set(node, Track::Swap(set), start, key, order);
        if let Some(rig) = self.rig(node).filter(|_| self.tree.nodes[node.0].part.is_none()) {
            for part in rig.redrawn_by([&rig.sets[set]]) {
                self.timeline.set(node.part(part), Track::Swap(set), start, key, order);
            }
        }
    }

    fn set(&mut self, node: NodeId, set: &Set, cue: &Cue) -> Result<f64, Diagnostic> {
        let order = (cue.order, 0);
        match self.aspect(node, &set.property.name, &set.property.place)? {
            Binding::Swap(index) => {
                self.swap(node, index, self.key_of(node, index, &set.value, &set.property.place)?, cue.start, order)
            }
            Binding::Numbers(tracks) => {
                for (index, track) in tracks.into_iter().enumerate() {
                    let value = self.number(node, (index, track), &set.property, &set.value, cue.start)?;
                    self.warn_if_out_of_range(track, value, &set.property);
                    self.timeline.set(node, track, cue.start, value, order);
                }
            }
        }
        Ok(cue.start)
    }

    fn tween(&mut self, node: NodeId, tween: &Tween, cue: &Cue) -> Result<f64, Diagnostic> {
        let &Tween { duration, easing, holds_over_pose, .. } = tween;
        let start = cue.start;
        let order = (cue.order, 0);
        let step_hz = self.step_hz(node);
        match self.aspect(node, &tween.property.name, &tween.property.place)? {
            Binding::Swap(set) => {
                let Some(from) =
                    tween.from.as_ref().filter(|_| self.tree.nodes[node.0].part.is_some() && !tween.relative)
                else {
                    let message = "a tween on a swap set needs `from` and `to`, and a part as its target";
                    return Err(tween.property.place.error(message, "use a `set` to change it at one instant"));
                };
                let from = self.key_of(node, set, from, &tween.property.place)?;
                let to = self.key_of(node, set, &tween.to, &tween.property.place)?;
                let switch = curve::Tween { from, to, duration, easing: Easing::Step, step_hz: None, holds_over_pose };
                self.timeline.tween(node, Track::Swap(set), start, switch, order);
            }
            Binding::Numbers(tracks) => {
                for (index, track) in tracks.into_iter().enumerate() {
                    let from = match &tween.from {
                        Some(from) => self.number(node, (index, track), &tween.property, from, start)?,
                        None => self.current(node, track, start),
                    };
                    let given = self.number(node, (index, track), &tween.property, &tween.to, start)?;
                    let to = if tween.relative { from + given } else { given };
                    self.warn_if_out_of_range(track, to, &tween.property);
                    let tween = curve::Tween { from, to, duration, easing, step_hz, holds_over_pose };
                    self.timeline.tween(node, track, start, tween, order);
                }
            }
        }
        Ok(start + duration)
    }
}

/// Swaps left and right in an action on a whole figure. A place to go to stays where it is.
fn mirror(kind: &mut DirectionKind) {
    let is_sided =
        |property: &Named| ["rotation", "rotation_rad", "skew_x", "skew_y"].contains(&property.name.as_str());
    let amounts = match kind {
        DirectionKind::Set(set) if is_sided(&set.property) => vec![&mut set.value],
        DirectionKind::Tween(tween) if is_sided(&tween.property) => {
            tween.from.iter_mut().chain([&mut tween.to]).collect()
        }
        DirectionKind::Tween(tween) if tween.relative && tween.property.name == "x" => vec![&mut tween.to],
        DirectionKind::Play(play) => {
            match &mut play.preset {
                Some(Preset::Walk(walk)) => walk.distance = walk.distance.map(|distance| -distance),
                Some(Preset::Waddle(waddle)) => waddle.travel = -waddle.travel,
                _ => {}
            }
            Vec::new()
        }
        _ => Vec::new(),
    };
    for amount in amounts {
        if let Amount::Number(number) = amount {
            *number = -*number;
        }
    }
}

/// The set that an entity's `view` stands for.
fn opening_view(entity: &Entity) -> Option<Direction> {
    let view = entity.view.clone()?;
    let place = view.place.clone();
    let property = Named { name: VIEW.into(), place: place.clone() };
    let set = Set { target: entity.id.clone(), property, value: Amount::Word(view) };
    Some(Direction::at(0.0, DirectionKind::Set(set), &place))
}
