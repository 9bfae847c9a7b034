//! Puts a humanoid's feet somewhere other than where its clip has them.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use super::Body;
use crate::model3d::joints::ramp;
use crate::model3d::role::{LEFT, LEGS, RIGHT, SIDES};
use crate::rig3d::Ground;

/// How the ground differs from the flat floor that a clip was made for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footing {
    /// Moves the hips.
    pub hips: Vec3,
    pub feet: [FootGoal; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FootGoal {
    /// From where the clip has the ankle.
    pub offset: Vec3,
    /// Turns the foot onto a slope.
    pub tilt: Quat,
}

/// A foot's heel, ankle and toe, dropped onto the floor that its clip expects, in the world.
#[derive(Clone, Copy, Default)]
pub struct Footprint(pub [Vec3; 3]);

impl Footprint {
    /// The ground under each point when the foot is moved by `offset`, as its rise above the floor at
    /// the ankle. `under` finds the ground near a point.
    pub fn grounds(&self, offset: Vec3, under: &dyn Fn(Vec3) -> Option<Ground>) -> [Option<Ground>; 3] {
        let ankle = self.0[1];
        self.0.map(|point| {
            let Ground { height, normal } = under(point + offset)?;
            Some(Ground { height: height + (point - ankle).with_y(0.0).dot(normal) / normal.y - ankle.y, normal })
        })
    }

    /// The highest of those, or the clip's own floor where there is none.
    pub fn ground(&self, offset: Vec3, under: &dyn Fn(Vec3) -> Option<Ground>) -> Ground {
        let highest = self.grounds(offset, under).into_iter().flatten().max_by(|a, b| a.height.total_cmp(&b.height));
        highest.unwrap_or(Ground { height: 0.0, normal: Vec3::Y })
    }
}

impl Body<'_> {
    /// `to_world` is from the figure's space.
    pub fn footprint(&self, side: usize, to_world: Affine3A) -> Footprint {
        let foot = LEGS[side][2];
        let size = &self.rig.size;
        let ankle = self.position(foot);
        let ahead = self.attitude(foot) * Vec3::Z;
        Footprint(
            [-0.8 * size.heel, 0.0, 0.9 * size.toe]
                .map(|along| to_world.transform_point3((ankle + ahead * along).with_y(self.pose.floor))),
        )
    }

    /// 1 when it stands, and 0 when it sits and its hips no longer follow its feet.
    pub fn weight_on_feet(&self) -> f32 {
        1.0 - ramp(self.pose.floor, 0.0, 0.8 * self.rig.size.thigh)
    }

    pub fn stand(&mut self, footing: &Footing) {
        let feet = LEGS.map(|[.., foot]| (self.position(foot), self.attitude(foot)));
        self.shift(footing.hips);
        for ((leg, (ankle, attitude)), goal) in LEGS.into_iter().zip(feet).zip(footing.feet) {
            self.reach(leg, ankle + goal.offset);
            self.set(leg[2], goal.tilt * attitude);
        }
    }

    /// Steps the feet round, one and then the other, under a body that is turning by `angle` radians
    /// about `pivot`. `progress` is the share of the time that has passed, and `turned` of the angle.
    pub fn step_round(&mut self, pivot: Vec3, angle: f32, progress: f32, turned: f32) {
        let leading = if angle > 0.0 { LEFT } else { RIGHT };
        let lift = 0.09 * self.rig.size.leg * angle.abs().min(1.0);
        let feet = SIDES.map(|side| {
            let step = if side == leading { ramp(progress, 0.0, 0.6) } else { ramp(progress, 0.35, 1.0) };
            let lag = Quat::from_rotation_y(angle * (step - turned));
            let ankle = self.position(LEGS[side][2]) - pivot;
            FootGoal { offset: lag * ankle - ankle + Vec3::Y * lift * libm::sinf(PI * step), tilt: lag }
        });
        self.stand(&Footing { hips: Vec3::NEG_Y * 0.15 * lift * libm::sinf(PI * progress), feet });
    }
}
