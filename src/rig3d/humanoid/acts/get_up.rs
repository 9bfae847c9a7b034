//! Getting up off the floor: a push up onto hands and knees, a step forward, and a rise over that foot.
//!
//! Hands and feet are placed, and the limbs are bent to reach them at every instant, so whatever bears weight stays
//! still. The figure starts with its pelvis over the origin, and ends standing there.

use std::f32::consts::PI;

use glam::{FloatExt, Vec3};

use super::limbs::{Arm, angles};
use crate::model3d::joints::{arc, ramp};
use crate::model3d::role::{ARMS, LEFT, LEGS, Role, SIDES, outwards};
use crate::rig3d::humanoid::Body;

/// Degrees by which a heel is raised when its toes are tucked under.
const TUCKED: f32 = 72.0;

impl Body<'_> {
    /// Poses the body, which is neutral, from lying on its front at 0 to standing at 1.
    pub fn get_up(&mut self, phase: f32) {
        let size = self.rig.size;
        let shoulder = self.position(ARMS[LEFT][0]) - self.pelvis();
        let back = shoulder.y.max(0.01 * size.height);
        let pushed = ramp(phase, 0.0, 0.3);
        let stepped = ramp(phase, 0.33, 0.58);
        let risen = ramp(phase, 0.56, 0.95);
        let closed = ramp(phase, 0.76, 1.0);

        // The pelvis swings up about the knees, which stay where they lay.
        let knee = Vec3::new(0.0, 0.032 * size.height, -0.97 * size.thigh);
        let (sin, cos) = libm::sincosf(11f32.lerp(78.0, pushed).to_radians());
        let kneeling = knee + Vec3::new(0.0, sin, cos) * size.thigh;
        // The weight goes forward over the leading foot before it goes up.
        let pelvis = Vec3::new(0.0, kneeling.y.lerp(size.pelvis, risen), kneeling.z * (1.0 - ramp(phase, 0.52, 0.9)));
        let wrist_height = 0.022 * size.height;
        let shoulder_height = (0.11 * size.height).lerp(wrist_height + 0.88 * size.arm, ramp(phase, 0.0, 0.24));
        let elevation = libm::asinf(((shoulder_height - kneeling.y) / back).clamp(-0.5, 0.8)).to_degrees();
        let lean = (90.0 - elevation) * (1.0 - ramp(phase, 0.56, 1.0));
        self.torso(pelvis, angles(lean, 0.0, 0.0), angles(lean, 0.0, 0.0), angles(0.72 * lean, 0.0, 0.0));

        let (sin, cos) = libm::sincosf(TUCKED.to_radians());
        let tucked_height = size.toe * sin + size.ankle * cos;
        let shin = size.leg - size.thigh;
        let rise = tucked_height - knee.y;
        let behind = knee.z - (shin * shin - rise * rise).max(0.0).sqrt();
        for side in SIDES {
            let step = if side == LEFT { stepped } else { closed };
            let lift = 0.07 * size.leg * libm::sinf(PI * step);
            let across = outwards(side) * (size.stance + 0.02 * size.leg);
            let ankle = Vec3::new(across, tucked_height.lerp(size.ankle, step) + lift, behind * (1.0 - step));
            self.foot(side, ankle, 8.0 * step, TUCKED * (1.0 - step));
        }

        for side in SIDES {
            let on_floor = Vec3::new(outwards(side) * (shoulder.x + 0.14 * size.arm), wrist_height, 0.42 * back);
            self.rest_hand(side, on_floor, 10.0, 25.0);
            // The hands let go as the shoulders rise out of their reach.
            let mut hanging = Body::new(self.asset, self.rig, self.pose.clone());
            hanging.arm(side, Arm { raise: 0.8 * lean, elbow: 15.0 + 0.3 * lean, ..Arm::HANGING });
            self.pose.mix(&hanging.pose, ramp(phase, 0.57, 0.75));
        }
    }

    /// Keeps a body that is rolling over against the floor: its trunk rests on it, its legs stay low and no hand goes
    /// through it. `weight` is from 0 to 1.
    pub fn hug_floor(&mut self, weight: f32) {
        let flesh = 0.04 * self.rig.size.height;
        // A large head meets the floor before a shoulder does.
        let mut lowest = self.eyes().y - 0.5 * self.rig.bone_bounds[Role::Head as usize].size().x + flesh;
        for [root, ..] in ARMS.into_iter().chain(LEGS) {
            lowest = lowest.min(self.position(root).y);
        }
        self.shift(Vec3::Y * (flesh - lowest) * weight);
        let free = self.pose.clone();
        for limb @ [_, _, end] in ARMS.into_iter().chain(LEGS) {
            let at = self.position(end);
            let highest = if LEGS.contains(&limb) { 2.5 * flesh } else { f32::MAX };
            self.reach(limb, at.with_y(at.y.max(0.5 * flesh).min(highest)));
        }
        self.pose.mix(&free, 1.0 - weight);
        // A knee or an elbow that would bend down into the floor is swung up to it.
        for [root, middle, end] in ARMS.into_iter().chain(LEGS) {
            let [from, joint, tip] = [root, middle, end].map(|role| self.position(role));
            if joint.y < 0.4 * flesh {
                let length = from.distance(joint);
                let drop = (from.y - 0.4 * flesh).clamp(-length, length);
                let outwards = (joint - from).with_y(0.0).normalize_or_zero() * (length * length - drop * drop).sqrt();
                self.turn(root, arc(joint - from, outwards.with_y(-drop)));
                let joint = self.position(middle);
                self.turn(middle, arc(self.position(end) - joint, tip - joint));
            }
        }
    }
}
