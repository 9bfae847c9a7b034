//! A solid that another one holds.

use glam::{Affine3A, DVec3, EulerRot, Vec3};

use super::Playing;
use crate::model3d::joints::orientation;
use crate::motion::property::Property;
use crate::motion::values::SpatialValues;
use crate::scene::model::Grip;
use crate::stage::holding::Hold;

/// How much of its holder's pose a held solid follows. A holder may be looking at what it holds, so
/// nothing that a look depends on may ask for the shown pose.
#[derive(Clone, Copy, PartialEq)]
pub enum Posing {
    Settled,
    Shown,
}

impl<'a> Playing<'a> {
    pub(super) fn hold_at(self, time: f64) -> Option<&'a Hold> {
        let position = self.stage.rate.position_of(time);
        self.stage.holds.iter().rfind(|hold| hold.held == self.own.node && hold.covers(position))
    }

    /// The place and turn in the world of the solid or one of its bones, with no scale.
    pub fn socket(self, bone: Option<usize>, time: f64, posing: Posing, eye: Option<&super::Eye>) -> Affine3A {
        let pose = || if posing == Posing::Shown { self.pose(time) } else { self.settled(time) };
        let local = bone.map_or(Affine3A::IDENTITY, |bone| {
            let own = pose().transform(self.own.solid.asset(), bone);
            // A role's axes are the figure's, so that `at` means the same on every rig.
            let axes = self.own.solid.model.humanoid.as_ref().ok().and_then(|rig| rig.to_role_axes(bone));
            own * Affine3A::from_quat(axes.unwrap_or_default())
        });
        let placed = self.carried(time, posing) * self.unheld(time, eye) * local;
        Affine3A::from_rotation_translation(orientation(&placed), placed.translation.into())
    }

    /// What its holder adds to its own transform.
    pub(super) fn carried(self, time: f64, posing: Posing) -> Affine3A {
        self.hold_at(time).map_or(Affine3A::IDENTITY, |hold| self.carried_by(hold, time, posing))
    }

    fn holder(self, hold: &Hold, time: f64, posing: Posing) -> Affine3A {
        self.layer3d
            .playing(self.stage, hold.holder.node)
            .map_or(Affine3A::IDENTITY, |holder| holder.socket(hold.holder.bone, time, posing, None))
    }

    fn carried_by(self, hold: &Hold, time: f64, posing: Posing) -> Affine3A {
        let since = self.time_of(hold.first as usize);
        let own = self.unheld(since, None);
        let own = Affine3A::from_rotation_translation(orientation(&own), own.translation.into());
        let mut grip = if let Some(Grip::Solid(grip)) = hold.attach.grip {
            grip
        } else {
            self.holder(hold, since, posing).inverse() * own
        };
        if let Some(point) = &hold.attach.at {
            grip.translation = grip
                .translation
                .lerp(DVec3::from_slice(&point.numbers).as_vec3().into(), hold.slide(time - since) as f32);
        }
        self.holder(hold, time, posing) * grip * own.inverse()
    }

    /// Its place and angles while `hold` has it, and how it lies in its holder.
    pub fn held_values(self, hold: &Hold, time: f64) -> (Vec<(Property, f64)>, Grip) {
        let placed = self.carried_by(hold, time, Posing::Shown) * self.unheld(time, None);
        let position = Vec3::from(placed.translation);
        let turn = orientation(&placed);
        let angles = <[f32; 3]>::from(turn.to_euler(EulerRot::YXZ)).map(f32::to_degrees);
        let values = Property::POSITION
            .into_iter()
            .chain(Property::ANGLES)
            .zip(position.to_array().into_iter().chain(angles).map(f64::from));
        (
            values.collect(),
            Grip::Solid(
                self.holder(hold, time, Posing::Shown).inverse() * Affine3A::from_rotation_translation(turn, position),
            ),
        )
    }

    /// As `pose` gives them.
    pub fn described_values(self, time: f64) -> SpatialValues {
        let mut values = self.shown_values(time);
        if let Some(hold) = self.hold_at(time) {
            let (held, _) = self.held_values(hold, time);
            for (property, value) in held {
                values[property] = value;
            }
        }
        values
    }
}
