//! What a `.vrma` gives a model beyond the bones that have roles: fingers, expressions and a line of sight.

use glam::Vec3;

use super::AnimatedModel;
use super::humanoid::bearing;
use crate::model3d::clip::rotation;
use crate::model3d::{Asset, LocalPose};

/// `source` is a pose of `lender`. Nothing happens unless that is a VRM animation.
pub fn transfer(lender: &Asset, source: &LocalPose, model: &AnimatedModel, pose: &mut LocalPose) {
    let Some(keyed) = &lender.avatar.animation else { return };
    let asset = &model.asset;
    for from in &lender.avatar.digits {
        let Some(to) = asset.avatar.digits.iter().find(|own| own.name == from.name) else { continue };
        // Both rest in the same T-pose, so a turn in the model's axes means the same to both.
        let local = lender.nodes[from.node].rest.rotation.inverse() * source.nodes[from.node].rotation;
        let turn = from.rest * local * from.rest.inverse();
        let turned = asset.nodes[to.node].rest.rotation * to.rest.inverse() * turn * to.rest;
        pose.nodes[to.node].rotation = rotation(turned.into());
    }
    for &morph in &keyed.expressions {
        model.face().add_keyed(asset, &lender.morphs[morph].name, source.morphs[morph].clamp(0.0, 1.0), pose);
    }
    if let Some(node) = keyed.look_at {
        pose.sight = bearing(source.nodes[node].rotation * Vec3::Z).map(f32::to_degrees);
    }
}
