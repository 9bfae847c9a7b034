//! How a humanoid carries out an intent, on top of whatever its clips have it do.

mod arms;
mod head;
mod trunk;

use glam::Vec3;

use super::{ARMS, Humanoid, LEFT, RIGHT, outwards};

/// The side of the body that each of an intent's hands is on.
pub const SIDE_OF_HAND: [usize; 2] = [RIGHT, LEFT];

impl Humanoid {
    /// The middle of a palm, from the wrist and in the hand's attitude.
    pub fn palm(&self, side: usize) -> Vec3 {
        let arm = self.size.arm;
        let along = -self.bone_bounds[ARMS[side][2] as usize].centre().y;
        Vec3::new(-outwards(side) * 0.035 * arm, -along.max(0.13 * arm).min(0.3 * arm), 0.0)
    }

    /// From a shoulder to its palm.
    pub fn reach(&self) -> f32 {
        self.size.arm - self.palm(LEFT).y
    }
}
