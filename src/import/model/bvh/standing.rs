//! Stands a captured humanoid on the floor at the origin. A BVH file says nothing of its floor or of which way is up,
//! and its offsets need not make a pose that a person could take, so all three are worked out from the motion.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use crate::model3d::clip::{Curve, Interpolation, Target, rotation};
use crate::model3d::joints::{arc, orientation};
use crate::model3d::role::{LEGS, Mapping, Role};
use crate::model3d::{Asset, LocalPose};
use crate::rig3d::humanoid::{bearing, whole_mapping};

/// The number of poses that stand for the whole clip.
const SAMPLES: usize = 64;

/// The capture's roles. Its root is the first node.
struct Figure<'a> {
    asset: &'a Asset,
    roles: Mapping,
}

/// Leaves anything but one humanoid as it is.
pub fn stand_up(asset: &mut Asset) {
    let Some(roles) = whole_mapping(asset) else { return };
    if asset.nodes.iter().skip(1).any(|node| node.parent.is_none()) {
        return;
    }
    let figure = Figure { asset, roles };
    let mut poses = figure.samples();
    let upright = figure.turn_to_y_up(&poses);
    for pose in &mut poses {
        pose.nodes[0].translation = upright * pose.nodes[0].translation;
        pose.nodes[0].rotation = upright * pose.nodes[0].rotation;
    }
    let mut rest = figure.rest_pose(&poses);
    let mut planted_ankle = f32::MAX;
    for [thigh, _, foot] in LEGS {
        let planted = figure.planted(&poses, foot);
        planted_ankle = planted_ankle.min(figure.at(planted[planted.len() / 2], foot).y);
        let leg = figure.at(&rest, foot) - figure.at(&rest, thigh);
        rest.turn(asset, figure.node(thigh), arc(leg, Vec3::NEG_Y));
        figure.flatten(&mut rest, foot, &planted);
    }
    let lowest = (0..asset.nodes.len()).map(|node| rest.position(asset, node).y).fold(f32::MAX, f32::min);
    let underfoot = figure.at(&rest, Role::Hips).with_y(lowest);
    rest.nodes[0].translation -= underfoot;
    // The clip starts over the origin, and a planted ankle is as high as one at rest.
    let resting_ankle = figure.at(&rest, Role::FootL).y.min(figure.at(&rest, Role::FootR).y);
    let origin = figure.at(&poses[0], Role::Hips).with_y(planted_ankle - resting_ankle);

    // The root's own transform may have no keys, so the clip is given both curves.
    let written = asset.nodes[0].rest;
    let curves = &mut asset.clips[0].curves;
    let still =
        [(Target::Translation(0), written.translation.extend(0.0)), (Target::Rotation(0), written.rotation.into())];
    for (target, value) in still {
        if !curves.iter().any(|curve| curve.target == target) {
            curves.push(Curve { target, interpolation: Interpolation::Step, times: vec![0.0], values: vec![value] });
        }
    }
    for curve in curves {
        for value in &mut curve.values {
            match curve.target {
                Target::Translation(0) => *value = (upright * value.truncate() - origin).extend(0.0),
                Target::Rotation(0) => *value = (upright * rotation(*value)).into(),
                _ => break,
            }
        }
    }
    for (node, trs) in asset.nodes.iter_mut().zip(rest.nodes) {
        node.rest = trs;
    }
}

impl Figure<'_> {
    fn node(&self, role: Role) -> usize {
        self.roles[role as usize].unwrap_or_default()
    }

    fn at(&self, pose: &LocalPose, role: Role) -> Vec3 {
        pose.position(self.asset, self.node(role))
    }

    fn samples(&self) -> Vec<LocalPose> {
        let clip = &self.asset.clips[0];
        let step = clip.duration as f32 / (SAMPLES - 1) as f32;
        (0..SAMPLES).map(|sample| clip.pose_at(self.asset, sample as f32 * step)).collect()
    }

    /// From between the ankles to the head.
    fn stature(&self, pose: &LocalPose) -> Vec3 {
        self.at(pose, Role::Head) - (self.at(pose, Role::FootL) + self.at(pose, Role::FootR)) / 2.0
    }

    /// A figure that lies along z in a world with y up also has its head that way, but was not modelled so.
    fn turn_to_y_up(&self, poses: &[LocalPose]) -> Quat {
        let usual = poses.iter().map(|pose| self.stature(pose)).sum::<Vec3>().normalize_or_zero();
        let modelled = self.stature(&LocalPose::rest(self.asset)).normalize_or_zero();
        let ever_stands = poses.iter().any(|pose| self.stature(pose).normalize_or_zero().y > 0.9);
        let is_z_up = usual.z > 0.7 && !ever_stands && (modelled.y < 0.7 || usual.z > 0.98);
        if is_z_up { Quat::from_rotation_x(-FRAC_PI_2) } else { Quat::IDENTITY }
    }

    /// The pose that the offsets make, or the clip's tallest if they make none that stands. It faces +z.
    fn rest_pose(&self, poses: &[LocalPose]) -> LocalPose {
        let mut rest = LocalPose::rest(self.asset);
        // With every joint keyed, the offsets may be nothing but zeros or bones laid along one axis.
        let tallest = poses.iter().max_by(|a, b| self.stature(a).y.total_cmp(&self.stature(b).y)).unwrap_or(&poses[0]);
        let back = (self.at(&rest, Role::Head) - self.at(&rest, Role::Hips)).normalize_or_zero();
        let hangs = |[thigh, _, foot]: [Role; 3]| {
            (self.at(&rest, thigh) - self.at(&rest, foot)).normalize_or_zero().dot(back) > 0.7
        };
        if LEGS.into_iter().all(hangs) {
            let up = self.stature(&rest);
            let axis = Vec3::AXES[up.abs().max_position()] * up.signum();
            rest.turn(self.asset, 0, arc(axis, Vec3::Y));
        } else {
            rest = tallest.clone();
        }
        let left = self.at(&rest, Role::ThighL) - self.at(&rest, Role::ThighR);
        rest.turn(self.asset, 0, Quat::from_rotation_y(FRAC_PI_2 - bearing(left).x));
        rest
    }

    /// The quarter of `poses` in which this foot is lowest, from the lowest up.
    fn planted<'p>(&self, poses: &'p [LocalPose], foot: Role) -> Vec<&'p LocalPose> {
        let mut sorted: Vec<&LocalPose> = poses.iter().collect();
        sorted.sort_by(|a, b| self.at(a, foot).y.total_cmp(&self.at(b, foot).y));
        sorted.truncate(SAMPLES / 4);
        sorted
    }

    /// Tilts a resting foot as it lies when it is `planted`. Otherwise a model would stand on its toes or its edges.
    fn flatten(&self, rest: &mut LocalPose, foot: Role, planted: &[&LocalPose]) {
        let attitude = |pose: &LocalPose| orientation(&pose.transform(self.asset, self.node(foot)));
        let own_up: Vec3 = planted.iter().map(|pose| attitude(pose).inverse() * Vec3::Y).sum();
        let up = (attitude(rest) * own_up).normalize_or_zero();
        // A foot that is tipped further than this was never stood on, as in a clip of someone who lies down.
        if up.y > 0.75 {
            rest.turn(self.asset, self.node(foot), arc(up, Vec3::Y));
        }
    }
}
