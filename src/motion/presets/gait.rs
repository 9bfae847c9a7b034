//! The ways of walking, and their measurements.

use super::{PresetError, Walk, positive};

/// A way of walking. Its name is stored in users' files and never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gait {
    /// Legs lift in turn, or swing when seen from the side.
    Legs,
    /// A robe's hem tilts while the body rocks.
    Hem,
    /// The body rocks from side to side; no leg moves.
    Rock,
    /// A full side-on stride with a dip at each contact.
    Profile,
    /// Short, quick, low steps.
    Shuffle,
    /// A wide rock with small leg lifts.
    Waddle,
    /// One jump a step.
    Hop,
    /// A springy bob with small steps.
    Bounce,
    /// Leans and floats; no limb moves.
    Glide,
}

impl Gait {
    /// Every gait.
    pub const ALL: &[Self] = &[
        Self::Legs,
        Self::Hem,
        Self::Rock,
        Self::Profile,
        Self::Shuffle,
        Self::Waddle,
        Self::Hop,
        Self::Bounce,
        Self::Glide,
    ];

    /// As a scene spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Legs => "legs",
            Self::Hem => "hem",
            Self::Rock => "rock",
            Self::Profile => "profile",
            Self::Shuffle => "shuffle",
            Self::Waddle => "waddle",
            Self::Hop => "hop",
            Self::Bounce => "bounce",
            Self::Glide => "glide",
        }
    }

    /// Whether it becomes [`Gait::Glide`] on a figure with no legs.
    pub fn needs_legs(self) -> bool {
        matches!(self, Self::Legs | Self::Hem | Self::Profile | Self::Shuffle)
    }
}

/// The measurements of a walk. [`Walk`] describes each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct GaitParams {
    pub step_s: f64,
    pub step_length: f64,
    pub stride: f64,
    pub lift: f64,
    pub bob: f64,
    pub arm_swing: f64,
    pub rock: f64,
    pub hem_tilt: f64,
    pub hop_height: f64,
    pub lean: f64,
}

/// The measurements of `gait` for a figure at stage scale `scale`. Those that `overrides` gives
/// are used as they are; the default step length, bob and hop height grow with the figure.
///
/// ```
/// # use pegbar::motion::presets::*;
/// assert_eq!(gait_params(Gait::Legs, 2.0, &Walk::default())?.step_length, 160.0);
/// assert_eq!(gait_params(Gait::Legs, 2.0, &Walk::default().step_length(50.0))?.step_length, 50.0);
/// # Ok::<(), PresetError>(())
/// ```
pub fn gait_params(gait: Gait, scale: f64, overrides: &Walk) -> Result<GaitParams, PresetError> {
    positive("scale", scale)?;
    let [step_s, step_length, stride, lift, bob, arm_swing, rock] = match gait {
        Gait::Legs | Gait::Hem | Gait::Rock => [0.4, 80.0, 0.35, 10.0, 6.0, 0.3, 0.06],
        Gait::Profile => [0.4, 80.0, 0.45, 10.0, 6.0, 0.35, 0.06],
        Gait::Shuffle => [0.3, 40.0, 0.12, 3.0, 1.0, 0.1, 0.06],
        Gait::Waddle => [0.4, 80.0, 0.35, 5.0, 4.0, 0.15, 0.12],
        Gait::Bounce => [0.4, 80.0, 0.1, 4.0, 8.0, 0.15, 0.06],
        Gait::Hop => [0.4, 80.0, 0.35, 10.0, 6.0, 0.0, 0.06],
        Gait::Glide => [0.4, 80.0, 0.35, 10.0, 1.5, 0.0, 0.06],
    };
    Ok(GaitParams {
        step_s: overrides.step_s.unwrap_or(step_s),
        step_length: overrides.step_length.unwrap_or(step_length * scale),
        stride: overrides.stride.unwrap_or(stride),
        // A leg's lift is in the figure's own pixels, which its scale already enlarges.
        lift: overrides.lift.unwrap_or(lift),
        bob: overrides.bob.unwrap_or(bob * scale),
        arm_swing: overrides.arm_swing.unwrap_or(arm_swing),
        rock: overrides.rock.unwrap_or(rock),
        hem_tilt: overrides.hem_tilt.unwrap_or(0.24),
        hop_height: overrides.hop_height.unwrap_or(18.0 * scale),
        lean: overrides.lean.unwrap_or(0.04),
    })
}
