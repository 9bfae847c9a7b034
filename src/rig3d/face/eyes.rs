//! Points a face's eyes, by their bones or by shapes.

use glam::{EulerRot, Quat, Vec2};

use super::{Face, FaceActing, Shape};
use crate::model3d::LocalPose;
use crate::model3d::joints::{orientation, ramp};
use crate::rig3d::AnimatedModel;
use crate::rig3d::humanoid::{Role, SIDES, bearing, outwards};

impl Face {
    /// Degrees to the left of the way that the head faces, and down. `directed` is the gaze of the author's
    /// expressions, as shares of the eyes' travel.
    pub(super) fn line_of_sight(
        &self,
        model: &AnimatedModel,
        acting: &FaceActing,
        directed: Vec2,
        pose: &LocalPose,
    ) -> Vec2 {
        let mut sight = pose.sight;
        if let Some(point) = acting.sight
            && let Some(body) = model.body(pose.clone())
        {
            let asset = &model.asset;
            let origin = match (self.look_at.origin, body.rig.node(Role::Head), self.eye_bones) {
                (Some(offset), Some(head), _) => pose.transform(asset, head).transform_point3(offset),
                (_, _, Some([left, right])) => pose.position(asset, left).midpoint(pose.position(asset, right)),
                _ => body.rig.to_model().transform_point3(body.eyes()),
            };
            let towards = (body.rig.axes * body.attitude(Role::Head)).inverse() * (point - origin);
            if let Some(towards) = towards.try_normalize() {
                // The eyes let go of what is behind the head, or they would flick from one corner to the other.
                let angles = bearing(towards).map(f32::to_degrees);
                sight = sight.lerp(angles, ramp(towards.z, -0.9, -0.5));
            }
        }
        let look_at = &self.look_at;
        let in_degrees = |share: Vec2| {
            let vertical = if share.y > 0.0 { &look_at.down } else { &look_at.up };
            share * Vec2::new(look_at.travel(&look_at.outer), look_at.travel(vertical))
        };
        // A gaze that the author has written leaves less room for any other.
        let room = (1.0 - 2.0 * directed.length()).max(0.0);
        in_degrees(directed) + (sight + in_degrees(acting.glance)) * room
    }

    pub(super) fn add_gaze(&self, sight: Vec2, share: f32, pose: &mut LocalPose) {
        if self.eye_bones.is_some() {
            return;
        }
        let look_at = &self.look_at;
        self.add_shape(Shape::LookLeft, share * look_at.outer.apply(sight.x), pose);
        self.add_shape(Shape::LookRight, share * look_at.outer.apply(-sight.x), pose);
        self.add_shape(Shape::LookDown, share * look_at.down.apply(sight.y), pose);
        self.add_shape(Shape::LookUp, share * look_at.up.apply(-sight.y), pose);
    }

    /// `share` is what the face's expressions have left of the gaze.
    pub(super) fn turn_eyes(&self, model: &AnimatedModel, sight: Vec2, share: f32, pose: &mut LocalPose) {
        let Some(bones) = self.eye_bones else { return };
        if sight == Vec2::ZERO {
            return;
        }
        let look_at = &self.look_at;
        let pitch = share * (look_at.down.apply(sight.y) - look_at.up.apply(-sight.y));
        for side in SIDES {
            let out = sight.x * outwards(side);
            let yaw = share * outwards(side) * (look_at.outer.apply(out) - look_at.inner.apply(-out));
            let turn = Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), 0.0);
            turn_in_head(model, bones[side], turn, pose);
        }
    }
}

/// Turns a bone of the face. `turn` is in the head's axes: x to its left, y up and z ahead.
pub(super) fn turn_in_head(model: &AnimatedModel, bone: usize, turn: Quat, pose: &mut LocalPose) {
    let asset = &model.asset;
    let head = match model.body(pose.clone()) {
        Some(body) => body.rig.axes * body.attitude(Role::Head),
        None => {
            // Anything else faces +z at rest, and its head is whatever carries the bone.
            let carrier = asset.nodes[bone].parent.unwrap_or(bone);
            let at_rest = orientation(&LocalPose::rest(asset).transform(asset, carrier));
            orientation(&pose.transform(asset, carrier)) * at_rest.inverse()
        }
    };
    pose.turn(asset, bone, head * turn * head.inverse());
}
