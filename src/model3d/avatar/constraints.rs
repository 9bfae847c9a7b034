//! Nodes that turn with others, such as twist bones and sleeves.

use glam::{Quat, Vec3};

use crate::model3d::clip::rotation;
use crate::model3d::joints::arc;
use crate::model3d::{Asset, LocalPose};

#[derive(Clone, Copy)]
pub struct Constraint {
    pub node: usize,
    pub source: usize,
    pub kind: ConstraintKind,
    pub weight: f32,
}

/// An axis is in the constrained node's own space.
#[derive(Clone, Copy)]
pub enum ConstraintKind {
    /// It takes the source's twist about this axis.
    Roll(Vec3),
    /// This axis points at the source.
    Aim(Vec3),
    /// It turns from its rest as the source has turned from its own.
    Rotation,
}

impl LocalPose {
    pub fn constrain(&mut self, asset: &Asset) {
        for &Constraint { node, source, kind, weight } in &asset.avatar.constraints {
            let rest = asset.nodes[node].rest.rotation;
            let source_rest = asset.nodes[source].rest.rotation;
            let source_now = self.nodes[source].rotation;
            let turn = match kind {
                ConstraintKind::Rotation => source_rest.inverse() * source_now,
                ConstraintKind::Roll(axis) => {
                    let whole = rest.inverse() * source_now * source_rest.inverse() * rest;
                    // What is left of a turn once its swing is undone is its twist.
                    arc(axis, whole * axis).inverse() * whole
                }
                ConstraintKind::Aim(axis) => {
                    self.nodes[node].rotation = rest;
                    let to_own = self.transform(asset, node).inverse();
                    let towards = to_own.transform_point3(self.position(asset, source));
                    arc(axis, towards * self.nodes[node].scale)
                }
            };
            self.nodes[node].rotation = rotation((rest * Quat::IDENTITY.slerp(turn, weight)).into());
        }
    }
}
