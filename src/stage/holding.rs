//! Flat things that are held: `attach` and `detach`.

use std::sync::OnceLock;

use glam::{DAffine2, DVec2};

use super::Stage;
use super::director::Director;
use super::pose::Pose;
use super::schedule::Cue;
use super::timeline::Track;
use super::tree::{NodeId, lineage};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::input::Named;
use crate::motion::Easing;
use crate::motion::property::{Property, Values};
use crate::scene::model::{Attach, Grip};

/// One spell of being held, in frames.
pub struct Hold {
    /// An entity's own node.
    pub held: NodeId,
    /// A flat entity or part; or a solid, and perhaps one of its bones.
    pub holder: (NodeId, Option<usize>),
    pub attach: Attach,
    pub first: u32,
    /// The frame at which it is let go, and that action's place in the shot's list.
    pub release: Option<(u32, u32)>,
    /// For a flat one: how it lies in its holder's space on the first frame, and its own transform then.
    grip: OnceLock<[DAffine2; 2]>,
}

impl Hold {
    pub fn covers(&self, frame: u32) -> bool {
        frame >= self.first && self.release.is_none_or(|(last, _)| frame < last)
    }

    /// How far it has slid to the point that `at` asks for.
    pub fn settling(&self, seconds: f64) -> f64 {
        if seconds >= self.attach.duration { 1.0 } else { Easing::EaseInOut.apply(seconds / self.attach.duration) }
    }
}

impl Director<'_> {
    /// The entity that `target` names, or its card if it stands on one.
    fn holdable(&self, node: NodeId, target: &Named) -> Result<NodeId, Diagnostic> {
        let own = &self.tree.nodes[node.0];
        let entity =
            own.entity.filter(|_| own.part.is_none() && (self.rig(node).is_some() || self.model(node).is_some()));
        let entity = entity.ok_or_else(|| {
            target
                .place
                .error(format!("`{}` cannot be held", target.name), "name a whole prop, character, text, model or box")
        })?;
        Ok(self.tree.root_of(self.shot.card_of(entity).unwrap_or(entity)))
    }

    fn frame_at(&self, time: f64) -> u32 {
        (self.scene.rate.frames_in(time) - 1e-6).ceil() as u32
    }

    pub fn attach(&mut self, node: NodeId, attach: &Attach, cue: &Cue) -> Result<f64, Diagnostic> {
        let held = self.holdable(node, &attach.target)?;
        let place = &attach.to.place;
        if self.holds.len() >= limits::HOLDS {
            let message = format!("this takes the shot past the limit of {} attachments", limits::HOLDS);
            return Err(cue.direction.place.error(message, "repeat it fewer times, or split the shot"));
        }
        let holder = match self.bone(&attach.to).transpose()? {
            Some((model, bone)) => (model.node, Some(bone)),
            None => match self.tree.find(&attach.to.name, place)? {
                Some(node) => (node, None),
                None => return Ok(cue.start),
            },
        };
        let first = self.frame_at(cue.start);
        let in_space = |node| self.model(node).is_some_and(|model| !model.solid.on_stage);
        let is_flat = |node: NodeId| {
            self.rig(node).is_some()
                && self.tree.nodes[node.0].entity.is_some_and(|entity| self.shot.card_of(entity).is_none())
        };
        let is_overlay = |node| self.entity(node).is_some_and(|entity| entity.is_overlay);
        let fits = if is_flat(held) {
            (is_flat(holder.0) || self.model(holder.0).is_some()) && is_overlay(held) == is_overlay(holder.0)
        } else {
            in_space(held) && in_space(holder.0)
        };
        if !fits {
            let help = "attach a flat thing to a flat part or a model, and a thing with a `position` to another";
            return Err(place.error(format!("`{}` cannot hold `{}`", attach.to.name, attach.target.name), help));
        }
        if let Some((point, place)) =
            attach.at.as_ref().filter(|(point, _)| point.len() != if is_flat(held) { 2 } else { 3 })
        {
            return Err(place.error(
                format!("this `at` has {} numbers", point.len()),
                "give two for a flat thing, and three for one in space",
            ));
        }
        let owner = |node: NodeId| lineage(&self.tree.nodes, node).last().unwrap_or(node);
        let holder_of = |node: NodeId| {
            self.holds.iter().rfind(|hold| hold.held == node && hold.covers(first)).map(|hold| owner(hold.holder.0))
        };
        if std::iter::successors(Some(owner(holder.0)), |&node| holder_of(node)).any(|above| above == held) {
            return Err(
                place.error(format!("`{}` would be holding itself", attach.target.name), "detach one of them first")
            );
        }
        self.let_go(held, cue);
        self.holds.push(Hold { held, holder, attach: attach.clone(), first, release: None, grip: OnceLock::new() });
        Ok(cue.start)
    }

    pub fn detach(&mut self, node: NodeId, target: &Named, cue: &Cue) -> Result<f64, Diagnostic> {
        if !self.let_go(self.holdable(node, target)?, cue) {
            let message = format!("nothing is holding `{}` at this time", target.name);
            self.report.add(cue.direction.place.warning(message, "start it after an `attach`, or remove it"));
        }
        Ok(cue.start)
    }

    /// Ends its hold, if it has one, and leaves it where that has taken it.
    fn let_go(&mut self, held: NodeId, cue: &Cue) -> bool {
        let frame = self.frame_at(cue.start);
        let Some(hold) = self.holds.iter_mut().rfind(|hold| hold.held == held && hold.release.is_none()) else {
            return false;
        };
        hold.release = Some((frame, cue.order));
        self.land(held, cue);
        true
    }

    /// Gives `node` the values that an earlier compiling of the shot found for it at `cue`.
    pub fn land(&mut self, node: NodeId, cue: &Cue) {
        for &(property, value) in self.landings.get(&cue.order).into_iter().flatten() {
            self.timeline.set(node, Track::Property(property), cue.start, value, (cue.order, 0));
        }
    }
}

/// The values that place a flat node.
pub const PLACING: [Property; 7] = [
    Property::X,
    Property::Y,
    Property::Rotation,
    Property::ScaleX,
    Property::ScaleY,
    Property::SkewX,
    Property::SkewY,
];

/// Gives `values` this transform, around the pivot that they have.
fn write_transform(values: &mut Values, transform: DAffine2) {
    let across = transform.matrix2.x_axis;
    let down = transform.matrix2.y_axis;
    let rotation = libm::atan2(-down.x, down.y);
    let mirror = if transform.matrix2.determinant() < 0.0 { -1.0 } else { 1.0 };
    let skew = libm::atan2(-down.dot(across * -mirror), down.perp_dot(across * -mirror));
    let origin = transform.transform_point2(DVec2::new(values[Property::PivotX], values[Property::PivotY]));
    let placed = [
        origin.x,
        origin.y,
        rotation,
        across.length() * mirror,
        down.length(),
        0.0,
        if skew.abs() < 1e-9 { 0.0 } else { skew },
    ];
    PLACING.into_iter().zip(placed).for_each(|(property, value)| values[property] = value);
}

fn inverse(transform: DAffine2) -> DAffine2 {
    Some(transform.inverse())
        .filter(|inverse| inverse.is_finite())
        .unwrap_or(DAffine2::from_translation(-transform.translation))
}

impl Stage {
    /// From a flat node's space to the stage's, with no camera.
    pub(super) fn to_stage(&self, node: NodeId, pose: &Pose) -> DAffine2 {
        lineage(&self.nodes, node).fold(DAffine2::IDENTITY, |below, above| pose.values[above.0].transform() * below)
    }

    fn holder_transform(&self, hold: &Hold, pose: &Pose) -> DAffine2 {
        let on_a_solid = self.layer3d.as_ref().and_then(|solids| solids.on_stage(self, hold.holder, pose.time));
        on_a_solid.map_or_else(|| self.to_stage(hold.holder.0, pose), |area| DAffine2::from_translation(area.1))
    }

    /// Moves each flat thing that one of the first `count` holds has at `frame`, holders first.
    pub(super) fn apply_holds(&self, count: usize, frame: u32, pose: &mut Pose) {
        let mut waiting: Vec<usize> = (0..count)
            .filter(|&index| self.holds[index].covers(frame) && self.actor_of(self.holds[index].held).is_some())
            .collect();
        let is_ready = |waiting: &[usize], index: usize| {
            !waiting.iter().any(|&other| {
                lineage(&self.nodes, self.holds[index].holder.0).any(|above| above == self.holds[other].held)
            })
        };
        while let Some(next) = waiting.iter().position(|&index| is_ready(&waiting, index)) {
            let index = waiting.remove(next);
            let transform = self.held_transform(index, frame, pose);
            write_transform(&mut pose.values[self.holds[index].held.0], transform);
        }
    }

    /// `pose` has the held thing as its own actions leave it, which carry on while it is held.
    fn held_transform(&self, index: usize, frame: u32, pose: &Pose) -> DAffine2 {
        let hold = &self.holds[index];
        let &[mut grip, own] = hold.grip.get_or_init(|| {
            let pose = self.pose_holding(hold.first, index);
            let own = pose.values[hold.held.0].transform();
            [
                if let Some(Grip::Flat(grip)) = hold.attach.grip {
                    grip
                } else {
                    inverse(self.holder_transform(hold, &pose)) * own
                },
                own,
            ]
        });
        if let Some((point, _)) = &hold.attach.at {
            grip.translation = grip
                .translation
                .lerp(DVec2::from_slice(point), hold.settling(self.rate.seconds((frame - hold.first).into())));
        }
        self.holder_transform(hold, pose) * grip * inverse(own) * pose.values[hold.held.0].transform()
    }

    /// Where the flat hold `index` has its thing at `frame`, and how it lies in its holder then.
    pub(super) fn held_values(&self, index: usize, frame: u32) -> (Vec<(Property, f64)>, Grip) {
        let hold = &self.holds[index];
        let mut pose = self.pose_holding(frame, self.holds.len());
        let own = self.pose_holding(frame, 0).values[hold.held.0];
        pose.values[hold.held.0] = own;
        let transform = self.held_transform(index, frame, &pose);
        let mut values = own;
        write_transform(&mut values, transform);
        let changed = PLACING.into_iter().filter(|&property| values[property] != own[property]);
        (
            changed.map(|property| (property, values[property])).collect(),
            Grip::Flat(inverse(self.holder_transform(hold, &pose)) * transform),
        )
    }

    /// The highest part above `node` that carries nothing but the way down to it.
    fn limb_of(&self, node: NodeId) -> NodeId {
        let children = |parent: NodeId| self.nodes.iter().filter(|own| own.parent == parent).count();
        let above = lineage(&self.nodes, node).skip(1);
        above.take_while(|&above| self.nodes[above.0].part.is_some() && children(above) == 1).last().unwrap_or(node)
    }

    /// Moves each held thing that asks for it to just behind its holder, or just in front.
    pub(super) fn reorder_held(&self, order: &mut Vec<NodeId>, frame: u32) {
        for hold in self.holds.iter().filter(|hold| hold.covers(frame)) {
            let Some(in_front) = hold.attach.in_front else { continue };
            let is_under = |node: NodeId, top: NodeId| lineage(&self.nodes, node).any(|above| above == top);
            // A sleeve may be painted over its hand, so to be in front of that is to be in front of the limb.
            let top = if in_front { self.limb_of(hold.holder.0) } else { hold.holder.0 };
            let is_holder = |&node: &NodeId| {
                if self.actor_of(hold.holder.0).is_some() { is_under(node, top) } else { node == NodeId::CAMERA }
            };
            let own: Vec<NodeId> = order.extract_if(.., |node| is_under(*node, hold.held)).collect();
            let at = if in_front {
                order.iter().rposition(is_holder).map(|last| last + 1)
            } else {
                order.iter().position(is_holder)
            };
            let at = at.unwrap_or(order.len());
            order.splice(at..at, own);
        }
    }
}
