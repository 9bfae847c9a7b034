//! Measures and moves a rig's parts in the rig's own space, and solves for two bones.

use std::f64::consts::{PI, TAU};

use glam::{DAffine2, DVec2};

use crate::motion::property::Property;
use crate::motion::values::FlatValues;
use crate::rig2d::body::Limb;
use crate::rig2d::rig::Rig;

pub struct Skeleton<'a> {
    pub rig: &'a Rig,
    pub values: &'a mut [FlatValues],
}

/// A limb's joints as they stand.
#[derive(Clone, Copy)]
pub struct Joints {
    pub root: DVec2,
    /// It is at `tip` in a limb with no joint.
    pub middle: DVec2,
    pub tip: DVec2,
}

/// A limb's pose as *swings*: radians from straight down, towards the right.
#[derive(Clone, Copy)]
pub struct Swings {
    pub upper: f64,
    /// How much further the lower bone swings than the upper.
    pub bend: f64,
}

/// The swing of a bone that points along `direction`.
pub fn swing_of(direction: DVec2) -> f64 {
    libm::atan2(direction.x, direction.y)
}

/// The same angle, within half a turn of 0.
pub fn wrapped(angle: f64) -> f64 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

/// `vector` turned clockwise.
pub fn rotated(vector: DVec2, angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin).rotate(vector)
}

impl Joints {
    pub fn lengths(&self) -> [f64; 2] {
        [self.root.distance(self.middle), self.middle.distance(self.tip)]
    }

    pub fn swings(&self) -> Swings {
        let upper = swing_of(self.middle - self.root);
        let bend = if self.middle == self.tip { 0.0 } else { wrapped(swing_of(self.tip - self.middle) - upper) };
        Swings { upper, bend }
    }

    /// How far the joint must bend, either way, for the limb to span `distance`. It is the law of cosines.
    pub fn bend_for(&self, distance: f64) -> f64 {
        let [upper, lower] = self.lengths();
        if upper * lower == 0.0 {
            return 0.0;
        }
        libm::acos(((distance * distance - upper * upper - lower * lower) / (2.0 * upper * lower)).clamp(-1.0, 1.0))
    }

    /// The pose with this `bend` whose tip lies along `direction` from the root.
    pub fn aimed(&self, direction: DVec2, bend: f64) -> Swings {
        let [upper, lower] = self.lengths();
        let (sin, cos) = libm::sincos(bend);
        Swings { upper: swing_of(direction) - libm::atan2(lower * sin, upper + lower * cos), bend }
    }
}

impl Skeleton<'_> {
    /// From the space of `part` to the rig's. `None` is the rig itself.
    pub fn transform(&self, part: Option<usize>) -> DAffine2 {
        let mut transform = DAffine2::IDENTITY;
        for above in part.into_iter().flat_map(|part| self.rig.lineage(part)) {
            transform = self.values[above].transform() * transform;
        }
        transform
    }

    fn parent_transform(&self, part: usize) -> DAffine2 {
        self.transform(self.rig.parts[part].parent)
    }

    /// The point that a part turns about.
    pub fn pivot(&self, part: usize) -> DVec2 {
        let values = &self.values[part];
        self.parent_transform(part).transform_point2(DVec2::new(values[Property::X], values[Property::Y]))
    }

    pub fn joints(&self, limb: &Limb) -> Joints {
        let tip = self.transform(Some(limb.last())).transform_point2(limb.tip);
        Joints { root: self.pivot(limb.upper), middle: limb.lower.map_or(tip, |lower| self.pivot(lower)), tip }
    }

    pub fn shift(&mut self, part: usize, by: DVec2) {
        let local = self.parent_transform(part).matrix2.inverse() * by;
        // A part whose parent has shrunk to nothing is nowhere, and cannot be moved.
        if local.is_finite() {
            self.values[part][Property::X] += local.x;
            self.values[part][Property::Y] += local.y;
        }
    }

    /// Turns a part clockwise as it is seen, though its parents may be mirrored.
    pub fn turn(&mut self, part: usize, mut angle: f64) {
        for above in self.rig.lineage(part).skip(1) {
            angle *= (self.values[above][Property::ScaleX] * self.values[above][Property::ScaleY]).signum();
        }
        self.values[part][Property::Rotation] += angle;
    }

    /// Takes a limb from one pose to another.
    pub fn swing(&mut self, limb: &Limb, from: Swings, to: Swings) {
        self.turn(limb.upper, wrapped(from.upper - to.upper));
        if let Some(lower) = limb.lower {
            self.turn(lower, from.bend - to.bend);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_bones_reach_a_point_with_the_joint_on_either_side() {
        let joints = Joints { root: DVec2::ZERO, middle: DVec2::Y * 30.0, tip: DVec2::Y * 75.0 };
        let target = DVec2::new(40.0, -12.0);
        for way in [1.0, -1.0] {
            let Swings { upper, bend } = joints.aimed(target, way * joints.bend_for(target.length()));
            let tip = rotated(DVec2::Y * 30.0, -upper) + rotated(DVec2::Y * 45.0, -upper - bend);
            assert!(tip.distance(target) < 1e-9);
        }
    }

    #[test]
    fn a_point_out_of_reach_leaves_the_limb_straight_or_folded() {
        let joints = Joints { root: DVec2::ZERO, middle: DVec2::Y * 30.0, tip: DVec2::Y * 75.0 };
        assert_eq!([joints.bend_for(500.0), joints.bend_for(0.0)], [0.0, PI]);
    }
}
