//! Takes a model's springs from one pose to the next.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::{Law, SpringRig};
use crate::model3d::avatar::SpringJoint;
use crate::model3d::joints::arc;
use crate::model3d::{Asset, LocalPose};
use crate::motion::spring::Bob;

/// A VRM's numbers are for this many steps a second.
const VRM_RATE: f32 = 60.0;
/// Radians that one loose bone can swing through, to any side.
const WIDEST: f32 = 0.75;
/// The model's own metres a second beyond which a move is a jump to another place, and drags nothing along.
const FASTEST: f32 = 25.0;

/// The model at one instant, with its springs held stiff.
pub struct Stiff {
    pose: LocalPose,
    /// From each node's space to the world's.
    nodes: Vec<Affine3A>,
    to_world: Affine3A,
}

impl Stiff {
    pub fn new(asset: &Asset, pose: LocalPose, to_world: Affine3A) -> Self {
        Self { nodes: asset.place(&pose, to_world).nodes, pose, to_world }
    }
}

/// A model's springs in motion.
pub struct Swinging<'a> {
    rig: &'a SpringRig,
    asset: &'a Asset,
    last: Stiff,
    /// Seconds from one pose to the next, and the steps that they are cut into.
    seconds: f32,
    steps: u32,
    ends: Vec<End>,
    /// From each node's space to the world's at the latest step. Only anchors and moved nodes are kept up.
    nodes: Vec<Affine3A>,
    /// For each link, the turn from its stiff pose, in its own space.
    pub turns: Vec<Quat>,
}

/// The far end of a link.
#[derive(Clone, Copy, Default)]
struct End {
    /// A VRM joint's place in the world, now and a step ago, and the share of its speed that a step leaves it.
    now: Vec3A,
    before: Vec3A,
    kept: f32,
    /// A loose bone's state.
    bob: Bob,
}

/// A collider in the world.
struct Capsule {
    start: Vec3A,
    along: Vec3A,
    radius: f32,
}

fn between(from: &Affine3A, to: &Affine3A, share: f32) -> Affine3A {
    Affine3A {
        matrix3: from.matrix3 + (to.matrix3 - from.matrix3) * share,
        translation: from.translation.lerp(to.translation, share),
    }
}

impl<'a> Swinging<'a> {
    /// It starts as `opening` has each node, or else hanging at rest. A new pose will come every `seconds`.
    pub fn new(rig: &'a SpringRig, asset: &'a Asset, stiff: Stiff, seconds: f32, opening: &[(usize, Bob)]) -> Self {
        /// Seconds for which gravity and colliders have their way before it is first seen.
        const SETTLING: f32 = 1.0;
        let steps = (seconds * VRM_RATE - 0.01).ceil().max(1.0);
        let step = seconds / steps;
        let mut ends = Vec::new();
        for link in &rig.links {
            let carried = opening.binary_search_by_key(&link.node, |&(node, _)| node);
            let bob = carried.map_or_else(|_| Bob::default(), |index| opening[index].1);
            let now = stiff.nodes[link.node].transform_point3a(link.tail) + bob.offset.as_vec3().to_vec3a();
            let kept = match link.law {
                Law::Vrm(joint) => libm::powf(1.0 - asset.avatar.spring_joints[joint].drag, step * VRM_RATE),
                Law::Loose { .. } => 0.0,
            };
            ends.push(End { now, before: now - bob.velocity.as_vec3().to_vec3a() * step, kept, bob });
        }
        let nodes = stiff.nodes.clone();
        let turns = vec![Quat::IDENTITY; ends.len()];
        let mut swinging = Self { rig, asset, last: stiff, seconds, steps: steps as u32, ends, nodes, turns };
        if opening.is_empty() {
            for _ in 0..(SETTLING / step) as u32 {
                swinging.step(None, 1.0, true);
            }
        }
        swinging.step(None, 1.0, false);
        swinging
    }

    /// Moves on to the next pose.
    pub fn advance(&mut self, next: Stiff) {
        let size = next.to_world.matrix3.y_axis.length();
        let travelled = next.to_world.translation - self.last.to_world.translation;
        if travelled.length() > FASTEST * size * self.seconds {
            self.shift(travelled);
        }
        for (link, end) in self.rig.links.iter().zip(&mut self.ends) {
            if let Law::Loose { spring, .. } = link.law {
                let [from, to] = [&self.last, &next].map(|stiff| stiff.nodes[link.node].transform_point3a(link.tail));
                let length = to.distance(next.nodes[link.node].translation);
                spring.advance(&mut end.bob, (to - from).as_dvec3(), length.into(), self.seconds.into());
            }
        }
        for step in 1..=self.steps {
            self.step(Some(&next), step as f32 / self.steps as f32, true);
        }
        self.last = next;
    }

    /// Moves everything that it remembers, as if the model had always been there.
    fn shift(&mut self, by: Vec3A) {
        for transform in self.last.nodes.iter_mut().chain(&mut self.nodes).chain([&mut self.last.to_world]) {
            transform.translation += by;
        }
        for end in &mut self.ends {
            end.now += by;
            end.before += by;
        }
    }

    /// Poses the links `share` of the way from the last pose to `next`, after a step of time if `time_passes`.
    fn step(&mut self, next: Option<&Stiff>, share: f32, time_passes: bool) {
        let avatar = &self.asset.avatar;
        let next = next.unwrap_or(&self.last);
        let step = self.seconds / self.steps as f32;
        let to_world = between(&self.last.to_world, &next.to_world, share);
        let size = to_world.matrix3.y_axis.length();

        // A joint that has a centre is carried along by it, and so feels none of its movement.
        let mut carried: Option<(usize, Affine3A)> = None;
        for (link, end) in self.rig.links.iter().zip(&mut self.ends) {
            let Law::Vrm(joint) = link.law else { continue };
            let Some(centre) = avatar.spring_joints[joint].centre else { continue };
            let carry = match carried {
                Some((node, carry)) if node == centre => carry,
                _ => {
                    let [from, to] = [share - 1.0 / self.steps as f32, share]
                        .map(|share| between(&self.last.nodes[centre], &next.nodes[centre], share));
                    to * from.inverse()
                }
            };
            carried = Some((centre, carry));
            if carry.is_finite() {
                end.now = carry.transform_point3a(end.now);
                end.before = carry.transform_point3a(end.before);
            }
        }
        for &node in &self.rig.anchors {
            self.nodes[node] = between(&self.last.nodes[node], &next.nodes[node], share);
        }
        let mut capsules = Vec::with_capacity(avatar.colliders.len());
        for collider in &avatar.colliders {
            let [start, end] = collider.ends.map(|end| self.nodes[collider.node].transform_point3a(end.into()));
            capsules.push(Capsule { start, along: end - start, radius: collider.radius * size });
        }

        for &(node, link) in &self.rig.moved {
            let local = &next.pose.nodes[node];
            let mut own = match self.asset.nodes[node].parent {
                Some(parent) => self.nodes[parent] * local.matrix(),
                None => between(&self.last.nodes[node], &next.nodes[node], share),
            };
            if let Some(index) = link {
                let link = &self.rig.links[index];
                let end = &mut self.ends[index];
                let arm = own.transform_vector3a(link.tail);
                let swung = match link.law {
                    Law::Vrm(joint) => {
                        if time_passes {
                            end.swing(&avatar.spring_joints[joint], own.translation, arm, &capsules, size, step);
                        }
                        end.now - own.translation
                    }
                    Law::Loose { spring, share } => end.lagging(arm, spring.gravity as f32, share),
                };
                if share == 1.0 {
                    let in_own = own.matrix3.inverse() * swung;
                    self.turns[index] = arc(Vec3::from(link.tail) * local.scale, Vec3::from(in_own) * local.scale);
                }
                own.matrix3 = Mat3A::from_quat(arc(arm.into(), swung.into())) * own.matrix3;
            }
            self.nodes[node] = own;
        }
    }

    /// How each link's node is swinging, as `new` takes it.
    pub fn state(&self) -> Vec<(usize, Bob)> {
        let step = self.seconds / self.steps as f32;
        let mut state = Vec::new();
        for (link, end) in self.rig.links.iter().zip(&self.ends) {
            let bob = match link.law {
                Law::Loose { .. } => end.bob,
                Law::Vrm(_) => Bob {
                    offset: (end.now - self.last.nodes[link.node].transform_point3a(link.tail)).as_dvec3(),
                    velocity: ((end.now - end.before) / step).as_dvec3(),
                },
            };
            state.push((link.node, bob));
        }
        state
    }
}

impl End {
    /// One step of Verlet integration, as the VRM specification has it. `arm` is the stiff bone from its `pivot`,
    /// and `size` is the length in the world of one of the model's metres.
    fn swing(&mut self, joint: &SpringJoint, pivot: Vec3A, arm: Vec3A, capsules: &[Capsule], size: f32, step: f32) {
        let length = arm.length();
        let direction = arm.normalize_or_zero();
        let at_its_length = |point: Vec3A| pivot + (point - pivot).normalize_or(direction) * length;
        // The pulls are speeds gained in a step at the VRM's rate, so they are scaled to act alike at any other.
        let pull = (direction * joint.stiffness + Vec3A::from(joint.gravity)) * size * VRM_RATE * step * step;
        let mut next = at_its_length(self.now + (self.now - self.before) * self.kept + pull);
        for &collider in &joint.colliders {
            let Capsule { start, along, radius } = capsules[collider];
            let mut nearest = start;
            if along != Vec3A::ZERO {
                nearest += along * ((next - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            }
            let clearance = radius + joint.radius * size;
            if next.distance_squared(nearest) < clearance * clearance {
                next = at_its_length(nearest + (next - nearest).normalize_or(direction) * clearance);
            }
        }
        self.before = self.now;
        self.now = next;
    }

    /// The direction of a loose bone whose stiff one is `arm`.
    fn lagging(&self, arm: Vec3A, gravity: f32, share: f32) -> Vec3A {
        let direction = arm.normalize_or_zero();
        let offset = self.bob.offset.as_vec3().to_vec3a() / arm.length();
        let across = |vector: Vec3A| vector - direction * vector.dot(direction);
        let lag = across(offset);
        // The sag fades out as the bone comes to point straight up, where it could fall to any side.
        let sag = across(Vec3A::NEG_Y) * 1.5 * gravity;
        let swing = (lag.normalize_or_zero() * WIDEST * libm::tanhf(lag.length() / WIDEST) + sag) * share;
        let (sin, cos) = libm::sincosf(swing.length());
        direction * cos + swing.normalize_or_zero() * sin
    }
}
