//! How a cut-out carries out an [`Intent`]. Each step changes its parts' values from the pose that the
//! author gave them, and leaves them exactly as they are when nothing is asked of it.
//!
//! Everything here is in the rig's space, where a turned figure faces right.

mod arms;
mod drawings;
mod legs;
mod regard;
mod skeleton;
mod trunk;

use glam::{DAffine2, DVec2};

pub use drawings::{HAND, TurnedHead, drawings};
pub use regard::Regard;
use skeleton::Skeleton;

use super::body::{Body, Build};
use super::rig::Rig;
use crate::acting::{Intent, Spot};
use crate::motion::values::FlatValues;

/// One figure at one instant.
pub struct Posing<'a> {
    pub rig: &'a Rig,
    pub body: &'a Body,
    pub build: &'a Build,
    pub intent: &'a Intent<'a>,
    /// From the stage's space to the rig's.
    pub to_rig: DAffine2,
    /// Where a spot is on the stage.
    pub locate: &'a dyn Fn(&Spot) -> DVec2,
}

impl Posing<'_> {
    /// `values` are those of the rig's parts.
    pub fn apply(&self, regard: &Regard, values: &mut [FlatValues]) {
        let skeleton = &mut Skeleton { rig: self.rig, values };
        let footholds = self.footholds(skeleton);
        let tipped = self.carry_trunk(skeleton);
        if let Some(footholds) = footholds {
            self.plant_feet(skeleton, footholds);
        }
        self.carry_head(skeleton, regard, tipped);
        for side in 0..2 {
            self.move_arm(skeleton, side, tipped);
        }
    }

    fn find(&self, spot: &Spot) -> DVec2 {
        self.to_rig.transform_point2((self.locate)(spot))
    }

    /// How much of its walk goes to the right, from -1 to 1.
    fn travel(&self) -> f64 {
        let heading = self.intent.stride.heading;
        self.to_rig.transform_vector2(heading).normalize_or_zero().x * heading.length()
    }
}
