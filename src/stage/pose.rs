//! Every node's values and drawing at one frame.

mod joints;

use super::timeline::Track;
use super::tree::NodeId;
use super::{Actor, Stage};
use crate::motion::INSTANT;
use crate::motion::channel::{Shown, Source};
use crate::motion::property::{Property, Values};
use crate::rig2d::face::{EYELID, FaceSwap, OPEN, VISEME};

/// One node at one frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodePose {
    /// Such as `ada/torso/head`. `root` is the camera.
    pub path: String,
    /// Its values in its parent's space, by property. Flat angles are radians, and 3D ones degrees.
    pub values: Vec<(String, PoseValue)>,
}

/// The value of one property in a [`NodePose`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PoseValue {
    /// A numeric property.
    Number(f64),
    /// The key that a swap set shows, or the clip that a model plays.
    Key(String),
    /// A direction in world space.
    Vector([f64; 3]),
    /// The least and greatest corners of the box around a model, in world space.
    Bounds([[f64; 3]; 2]),
    /// Named points of a model, in world space.
    Points(Vec<(String, [f64; 3])>),
}

impl NodePose {
    /// The value of `property`, if the node has it.
    pub fn get(&self, property: &str) -> Option<&PoseValue> {
        self.values.iter().find(|(name, _)| name == property).map(|(_, value)| value)
    }
}

pub(super) struct Pose<'a> {
    pub time: f64,
    /// For each node.
    pub values: Vec<Values>,
    /// For each node, the index of its part's drawing.
    pub drawings: Vec<usize>,
    /// For each entity, its parts back to front.
    pub paint_orders: Vec<&'a [usize]>,
    /// The keys that faces chose, as a node, a set and a key.
    face_keys: Vec<(NodeId, usize, usize)>,
}

impl Stage {
    pub(super) fn pose(&self, frame: u32) -> Pose<'_> {
        self.pose_holding(frame, self.holds.len())
    }

    /// As it would be with only the first `holds` of its holds.
    pub(super) fn pose_holding(&self, frame: u32, holds: usize) -> Pose<'_> {
        let mut pose = Pose {
            time: self.rate.seconds(frame.into()),
            values: self.nodes.iter().map(|node| node.rest).collect(),
            drawings: vec![0; self.nodes.len()],
            paint_orders: Vec::with_capacity(self.actors.len()),
            face_keys: Vec::new(),
        };
        for actor in &self.actors {
            let paint_order = actor.as_ref().map(|actor| self.pose_actor(actor, &mut pose));
            pose.paint_orders.push(paint_order.unwrap_or_default());
        }
        for (node, track, channel) in self.timeline.all() {
            if let Track::Property(property) = *track
                && let Some(shown) =
                    channel.at(pose.time).filter(|shown| self.beats_pose(*node, property, shown, pose.time))
            {
                pose.values[node.0][property] = shown.value;
            }
        }
        self.actors.iter().flatten().for_each(|actor| self.bend_joints(actor, frame, &mut pose));
        self.apply_holds(holds, frame, &mut pose);
        let camera = pose.values[NodeId::CAMERA.0];
        for (node, values) in self.nodes.iter().zip(&mut pose.values) {
            values[Property::X] += (1.0 - node.parallax.x) * camera[Property::PivotX];
            values[Property::Y] += (1.0 - node.parallax.y) * camera[Property::PivotY];
        }
        for Actor { root, rig, .. } in self.actors.iter().flatten() {
            for (part, period) in rig.parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.period?))) {
                let to_rig = pose.values[root.0].transform().inverse();
                let middle = to_rig.transform_point2([camera[Property::PivotX], camera[Property::PivotY]].into()).x;
                let x = &mut pose.values[root.part(part).0][Property::X];
                *x += if middle.is_finite() { ((middle - *x) / period).round() * period } else { 0.0 };
            }
        }
        pose
    }

    /// A finished move gives a posed property back to the view, unless it is one that holds.
    pub(super) fn beats_pose(&self, node: NodeId, property: Property, shown: &Shown, time: f64) -> bool {
        let Source::Finished { end, holds_over_pose } = shown.source else { return true };
        let view_has_changed = |actor: &Actor| {
            let next = actor.view_changes.partition_point(|&change| change < end - INSTANT);
            actor.view_changes.get(next).is_some_and(|&change| change <= time)
        };
        !self.posed[node.0].contains(property)
            || (holds_over_pose && !self.actor_of(node).is_some_and(view_has_changed))
    }

    pub(super) fn actor_of(&self, node: NodeId) -> Option<&Actor> {
        self.actors[self.nodes[node.0].entity?].as_ref()
    }

    /// Applies the actor's views and face, chooses its drawings, and returns its paint order.
    fn pose_actor<'a>(&self, actor: &'a Actor, pose: &mut Pose) -> &'a [usize] {
        let Actor { root, rig, .. } = actor;
        let mut paint_order = &rig.paint_order;
        let mut banks = Vec::new();
        for (set, shown) in self.swaps(*root, pose.time).filter_map(|(set, shown)| Some((set?, shown))) {
            let key = &rig.sets[set].keys[shown.value as usize];
            key.pose.iter().for_each(|(part, shift)| shift.apply(&mut pose.values[root.part(*part).0]));
            paint_order = key.paint_order.as_ref().unwrap_or(paint_order);
            banks.extend_from_slice(&key.banks);
        }
        let face = actor.face.as_ref().map(|face| face.pose(rig, pose.time)).unwrap_or_default();
        face.shifts.iter().for_each(|(part, shift)| shift.apply(&mut pose.values[root.part(*part).0]));
        for part in (0..rig.parts.len())
            .filter(|&part| rig.parts[part].drawings.len() > 1 || face.swaps.iter().any(|swap| swap.part == part))
        {
            let node = root.part(part);
            let authored = self
                .swaps(node, pose.time)
                .reduce(|best, next| if next.1.source >= best.1.source { next } else { best });
            let from_face = face
                .swaps
                .iter()
                .find(|swap| swap.part == part && authored.is_none_or(|authored| yields(actor, authored, swap)));
            pose.face_keys.extend(from_face.map(|swap| (node, swap.set, swap.key)));
            let drawing = |set: usize, key: usize| rig.sets[set].keys[key].drawing_of(part).unwrap_or(0);
            pose.drawings[node.0] = match (from_face, authored) {
                (Some(swap), _) => drawing(swap.set, swap.key),
                (None, Some((Some(set), shown))) => drawing(set, shown.value as usize),
                (None, Some((None, shown))) => shown.value as usize,
                (None, None) => 0,
            };
        }
        banks.into_iter().for_each(|(part, offset)| pose.drawings[root.part(part).0] += offset);
        paint_order
    }

    /// What each of the node's swap sets shows. An animation, which names drawings itself, has no set.
    fn swaps(&self, node: NodeId, time: f64) -> impl Iterator<Item = (Option<usize>, Shown)> {
        self.timeline.of(node).iter().filter_map(move |(_, track, channel)| match *track {
            Track::Property(_) | Track::Morph(_) => None,
            Track::Swap(set) => Some((Some(set), channel.at(time)?)),
            Track::Drawing => Some((None, channel.at(time)?)),
        })
    }

    /// Every node at `frame`: its plain pose, and whatever else the shot animates on it.
    pub fn describe(&self, frame: u32) -> Vec<NodePose> {
        let pose = self.pose(frame);
        let describe = |node: NodeId| {
            let path = self.nodes[node.0].path.clone();
            if let Some(values) = self.layer3d.as_ref().and_then(|solids| solids.describe(self, node, pose.time)) {
                return NodePose { path, values };
            }
            let animated =
                |property| self.timeline.of(node).iter().any(|(_, track, _)| *track == Track::Property(property));
            let is_camera_position =
                |property| node == NodeId::CAMERA && matches!(property, Property::PivotX | Property::PivotY);
            let listed = Property::ALL.iter().filter(|&&property| {
                Property::POSE.contains(&property) || is_camera_position(property) || animated(property)
            });
            let mut values: Vec<_> = listed
                .map(|&property| (property.name().to_owned(), PoseValue::Number(pose.values[node.0][property])))
                .collect();
            let authored = self.swaps(node, pose.time).filter_map(|(set, shown)| Some((set?, shown.value as usize)));
            let from_face = pose.face_keys.iter().filter(|(part, ..)| *part == node).map(|&(_, set, key)| (set, key));
            for (set, key) in authored.chain(from_face) {
                let Some(set) = self.actor_of(node).map(|actor| &actor.rig.sets[set]) else { continue };
                let (name, form) = match set.name.split_once('@') {
                    Some((VISEME, form)) => (VISEME, Some(("mouth_form", form))),
                    Some((EYELID, form)) => (EYELID, Some(("lid_form", form))),
                    _ => (set.name.as_str(), None),
                };
                values.retain(|(listed, _)| listed != name);
                values.push((name.into(), PoseValue::Key(set.keys[key].name.clone())));
                values.extend(form.map(|(label, form)| (label.into(), PoseValue::Key(form.into()))));
            }
            NodePose { path, values }
        };
        (0..self.nodes.len()).map(NodeId).map(describe).collect()
    }
}

/// Whether what the timeline shows on a face part gives way to the face's own choice.
fn yields(actor: &Actor, (set, shown): (Option<usize>, Shown), face: &FaceSwap) -> bool {
    let since = match shown.source {
        Source::Running { .. } => return false,
        Source::Set { start, .. } => start,
        Source::Finished { end, .. } => end,
    };
    let Some(set) = set.map(|set| &actor.rig.sets[set]) else { return true };
    // Opening the eyes hands them back to their blinks.
    (set.name == EYELID && set.keys[shown.value as usize].name == OPEN)
        || face.line_start.is_some_and(|start| start >= since)
}
