//! Compiles a shot, and gives its pose and draw list at any frame.
//!
//! Compiling resolves every name and expands every preset. It is the only step that can find a
//! mistake, and it is cheap, so a film is compiled once to check it and each shot again when its
//! frames are wanted.

mod aspect;
mod camera;
mod checks;
mod director;
mod draw;
mod holding;
pub mod overlays;
mod placing;
mod play;
mod pose;
mod rehearsal;
mod schedule;
mod speech;
mod three_d;
mod timeline;
mod tree;
mod walker;
mod wander;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use pose::{NodePose, PoseValue};
pub use rehearsal::Rehearser;

use crate::base::color::Color;
use crate::base::diagnostic::{Report, Severity};
use crate::base::rate::FrameRate;
use crate::motion::Rest;
use crate::motion::property::{Property, PropertySet};
use crate::raster::Grain;
use crate::rig2d::face::Face;
use crate::rig2d::rig::Rig;
use crate::scene::model::{Body, Grip, Layer, Scene, Shot};
use crate::scene::style::Surface;
use director::Director;
use holding::Hold;
use three_d::Layer3d;
use timeline::{Timeline, Track};
use tree::{Node, NodeId, Tree};

/// Where each `stop_ragdoll`, `detach` and handover leaves its target, by the action's place in the shot's list.
type Landings = BTreeMap<u32, Vec<(Property, f64)>>;

/// A compiled shot. Nothing in it changes from frame to frame.
pub struct Stage {
    size: [u32; 2],
    rate: FrameRate,
    background: Color,
    /// Parents first; the camera is the root.
    nodes: Vec<Node>,
    /// For each node, the properties that a view or the face moves at some point.
    posed: Vec<PropertySet>,
    /// One for each entity that has a rig.
    actors: Vec<Option<Actor>>,
    /// One for each entity.
    looks: Vec<Look>,
    layers: Vec<Layer>,
    grain: Option<Grain>,
    timeline: Timeline,
    /// In order of start.
    holds: Vec<Hold>,
    layer3d: Option<Layer3d>,
}

/// Where and how an entity is painted.
struct Look {
    is_overlay: bool,
    is_on_card: bool,
    surface: Surface,
}

/// A rig on the stage.
struct Actor {
    root: NodeId,
    rig: Arc<Rig>,
    face: Option<Face>,
    /// When its pose changes with its view, in time order.
    view_changes: Vec<f64>,
}

impl Stage {
    /// Whatever is wrong goes to `report` and is left out.
    pub fn compile(scene: &Scene, shot: &Shot, report: &Report) -> Self {
        Self::land(scene, shot, report).0
    }

    /// A figure gets up where its ragdoll came to rest, a prop stays where it was let go, and what
    /// either does next starts from there. So the shot is compiled again with each landing that the
    /// last attempt gave.
    fn land(scene: &Scene, shot: &Shot, report: &Report) -> (Self, Landings) {
        let mut landings = Landings::new();
        loop {
            let attempt = Report::default();
            let stage = Self::compile_with(scene, shot, &landings, &attempt);
            let found = attempt.into_sorted();
            let is_sound = found.iter().all(|found| found.severity == Severity::Warning);
            let Some((order, values)) = is_sound.then(|| stage.next_landing(&landings)).flatten() else {
                found.into_iter().for_each(|diagnostic| report.add(diagnostic));
                return (stage, landings);
            };
            landings.insert(order, values);
        }
    }

    /// The earliest that is not `known`.
    fn next_landing(&self, known: &Landings) -> Option<(u32, Vec<(Property, f64)>)> {
        let releases = self.holds.iter().enumerate().filter_map(|(index, hold)| Some((hold.release?, index)));
        let release = releases.filter(|((_, order), _)| !known.contains_key(order)).min();
        let before = release.map_or(f64::MAX, |((frame, _), _)| self.rate.seconds(frame.into()));
        let recovery = self.layer3d.as_ref().and_then(|solids| solids.next_landing(self, known, before));
        recovery.or_else(|| release.map(|((frame, order), index)| (order, self.release(index, frame).0)))
    }

    /// The values that the hold `index` gives its thing at `frame`, and how that lies in its holder.
    fn release(&self, index: usize, frame: u32) -> (Vec<(Property, f64)>, Grip) {
        let solid = self
            .layer3d
            .as_ref()
            .and_then(|solids| solids.held_values(self, &self.holds[index], self.rate.seconds(frame.into())));
        solid.unwrap_or_else(|| self.held_values(index, frame))
    }

    fn compile_with(scene: &Scene, shot: &Shot, landings: &Landings, report: &Report) -> Self {
        let mut director = Director::new(scene, shot, landings, report);
        director.direct();
        let Director { tree, timeline, expressions, speeches, entrances, acting, holds, .. } = director;
        let faces = expressions.into_iter().zip(speeches);
        let actors = shot.entities.iter().zip(faces).enumerate().map(|(index, (entity, (expressions, speeches)))| {
            let rig = entity.rig()?.clone();
            let is_character = matches!(entity.body, Body::Character(_));
            let face = is_character.then(|| Face::new(&rig, &entity.id.name, entity.blinks, expressions, speeches));
            Some(Actor { root: tree.root_of(index), rig, face, view_changes: Vec::new() })
        });
        let looks = shot.entities.iter().enumerate().map(|(index, entity)| Look {
            is_overlay: entity.is_overlay,
            is_on_card: shot.card_of(index).is_some(),
            surface: entity.surface,
        });
        let mut stage = Self {
            size: scene.size,
            rate: scene.rate,
            background: shot.background,
            actors: actors.collect(),
            layer3d: Layer3d::new(shot, &tree, acting, report),
            posed: vec![PropertySet::default(); tree.nodes.len()],
            nodes: tree.nodes,
            looks: looks.collect(),
            layers: shot.layers.clone(),
            grain: shot.grain,
            timeline: timeline.finish(),
            holds,
        };
        stage.find_posed_properties(shot.duration);
        checks::warn_of_early_appearances(&stage, &entrances, report);
        stage
    }

    /// The path and rest pose of every node of `shot`, parents first.
    pub fn rest_poses(scene: &Scene, shot: &Shot) -> Vec<(String, Rest)> {
        let nodes = Tree::new(shot, scene.size).nodes.into_iter().skip(1);
        nodes.map(|node| (node.path, Rest::from_fn(|property| node.rest[property]))).collect()
    }

    fn find_posed_properties(&mut self, duration: f64) {
        for actor in self.actors.iter_mut().flatten() {
            for (_, track, channel) in self.timeline.of(actor.root) {
                let Track::Swap(set) = *track else { continue };
                let keys = &actor.rig.sets[set].keys;
                if keys.iter().all(|key| key.pose.is_empty()) {
                    continue;
                }
                for (time, key) in channel.changes().into_iter().filter(|&(time, _)| time <= duration) {
                    actor.view_changes.push(time);
                    for (part, shift) in &keys[key as usize].pose {
                        let node = actor.root.part(*part);
                        shift.moved(&self.nodes[node.0].rest).for_each(|property| self.posed[node.0].insert(property));
                    }
                }
            }
            actor.view_changes.sort_by(f64::total_cmp);
            for (part, property) in actor.face.iter().flat_map(|face| face.moved(&actor.rig)) {
                self.posed[actor.root.part(part).0].insert(property);
            }
        }
    }
}
