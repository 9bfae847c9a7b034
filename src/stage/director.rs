//! Carries out a shot's actions in order, and writes its sets and tweens to the timeline.

use std::sync::Arc;

use super::aspect::Aspect;
use super::camera;
use super::checks::Entrance;
use super::schedule::{Cue, Schedule, too_many_actions};
use super::solids::Landings;
use super::solids::acting::{Acting, ClipPlay};
use super::timeline::{TimelineBuilder, Track};
use super::tree::{NodeId, Tree};
use crate::cutout::expression::Expression;
use crate::cutout::face::Speech;
use crate::cutout::rig::{Rig, VIEW};
use crate::diagnostic::{Diagnostic, Place, Report};
use crate::input::Named;
use crate::limits;
use crate::motion::channel::ListOrder;
use crate::motion::property::PropertySet;
use crate::motion::{Easing, INSTANT, curve};
use crate::scene::model::{Amount, Body, Direction, DirectionKind, Entity, Scene, Set, Shot, Tween};

/// One of the author's actions that changes something, with the times that it turned out to have.
pub struct Performed<'a> {
    pub direction: &'a Direction,
    pub start: f64,
    /// When a sequence may carry on.
    pub end: f64,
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
        }
    }

    pub fn direct(&mut self) {
        let shot = self.shot;
        let opening_views: Vec<Direction> = shot.entities.iter().filter_map(opening_view).collect();
        let pulses: Vec<Direction> =
            shot.dialogue.iter().filter(|line| line.is_on_screen).filter_map(|line| self.speak(line)).collect();
        let directions = opening_views.iter().chain(&shot.actions).chain(&pulses);
        let Some(mut schedule) = self.report.ok(Schedule::new(directions)) else { return };
        let mut written = Direction::all(&shot.actions);
        written.sort_by_key(|&own| std::ptr::from_ref(own));
        while let Some(cue) = schedule.next(|time| self.timeline.snap(time)) {
            let end = self.carry_out(&cue);
            if self.timeline.leaves > limits::ACTIONS {
                return self.report.add(too_many_actions(cue.direction));
            }
            // A pulse is no action of the author's, and its line has been checked already.
            if let Some(end) = end.filter(|_| !pulses.as_ptr_range().contains(&std::ptr::from_ref(cue.direction))) {
                // A clip plays until the next one, so its end is only how long a sequence waits.
                let is_clip = matches!(&cue.direction.kind, DirectionKind::Play(play) if play.preset.is_none() && self.is_3d(&play.target));
                self.warn_if_cut_off("action", cue.start, if is_clip { cue.start } else { end }, &cue.direction.place);
            }
            let written = written
                .binary_search_by_key(&std::ptr::from_ref(cue.direction), |&own| std::ptr::from_ref(own))
                .ok()
                .map(|index| written[index]);
            self.performed.extend(written.map(|direction| Performed {
                direction,
                start: cue.start,
                end: end.unwrap_or(cue.start),
            }));
            schedule.finish(&cue, end.unwrap_or(cue.start));
        }
    }

    /// When the action ends, or `None` if it could not be carried out.
    fn carry_out(&mut self, cue: &Cue) -> Option<f64> {
        let result = match &cue.direction.kind {
            DirectionKind::Set(set) => self.target(&set.target).map(|node| self.set(node, set, cue))?,
            DirectionKind::Tween(tween) => self.target(&tween.target).map(|node| self.tween(node, tween, cue))?,
            DirectionKind::Play(play) => match self.bone(&play.target) {
                Some(found) => found.and_then(|(model, bone)| self.play_on_model(model, Some(bone), play, cue)),
                None => self.target(&play.target).map(|node| self.play(node, play, cue))?,
            },
            DirectionKind::LookAt(look) => self.target(&look.target).map(|node| self.look_at(node, look, cue))?,
            DirectionKind::Ragdoll(ragdoll) => {
                self.target(&ragdoll.target).map(|node| self.go_limp(node, ragdoll, cue))?
            }
            DirectionKind::StopRagdoll(stop) => self.target(&stop.target).map(|node| self.recover(node, stop, cue))?,
            DirectionKind::Expression(look) => self.target(&look.target).map(|node| self.express(node, look, cue))?,
            _ => return None,
        };
        self.report.ok(result)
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
                    self.warn_if_out_of_range(track, value, &set.property);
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
                    self.warn_if_out_of_range(track, to, &tween.property);
                    let tween = curve::Tween { from, to, duration, easing, step_hz, holds_over_pose };
                    self.timeline.tween(node, track, start, tween, order);
                }
            }
        }
        Ok(start + duration)
    }
}

/// The set that an entity's `view` stands for.
fn opening_view(entity: &Entity) -> Option<Direction> {
    let view = entity.view.clone()?;
    let place = view.place.clone();
    let property = Named { name: VIEW.into(), place: place.clone() };
    let set = Set { target: entity.id.clone(), property, value: Amount::Word(view) };
    Some(Direction { place, start: 0.0, kind: DirectionKind::Set(set) })
}
