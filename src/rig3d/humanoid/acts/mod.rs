//! Clips that any humanoid can perform, worked out from its proportions.
//!
//! Each is a function of its phase, from 0 to 1, built only from waves with a whole number of
//! periods and from swells that end where they began, so it loops with no seam. Angles are degrees.

mod gaits;
mod get_up;
mod limbs;
mod standing;

use super::{Body, Humanoid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Idle,
    Walk,
    Run,
    Talk,
    Wave,
    Sit,
    Wipe,
    Look,
}

impl Act {
    pub const ALL: [Self; 8] =
        [Self::Idle, Self::Walk, Self::Run, Self::Talk, Self::Wave, Self::Sit, Self::Wipe, Self::Look];

    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "Idle",
            Self::Walk => "Walk",
            Self::Run => "Run",
            Self::Talk => "Talk",
            Self::Wave => "Wave",
            Self::Sit => "Sit",
            Self::Wipe => "Wipe",
            Self::Look => "Look",
        }
    }

    pub fn duration(self, rig: &Humanoid) -> f64 {
        /// An adult's legs as a share of their height. Shorter ones swing faster, as a pendulum does.
        const USUAL_LEGS: f32 = 0.47;
        let pace = f64::from((rig.size.leg / rig.size.height / USUAL_LEGS).sqrt().clamp(0.7, 1.0));
        match self {
            Self::Walk => 1.08 * pace,
            Self::Run => 0.7 * pace,
            Self::Wave => 2.0,
            Self::Wipe => 4.0,
            Self::Talk | Self::Look => 6.0,
            Self::Idle | Self::Sit => 8.0,
        }
    }

    /// Poses `body`, which is neutral.
    pub fn perform(self, body: &mut Body, phase: f32) {
        match self {
            Self::Idle => standing::idle(body, phase),
            Self::Walk => gaits::WALK.perform(body, phase),
            Self::Run => gaits::RUN.perform(body, phase),
            Self::Talk => standing::talk(body, phase),
            Self::Wave => standing::wave(body, phase),
            Self::Sit => standing::sit(body, phase),
            Self::Wipe => standing::wipe(body, phase),
            Self::Look => standing::look(body, phase),
        }
    }
}

impl Body<'_> {
    /// The squat from which a fallen figure stands up. The body is neutral.
    pub fn crouch(&mut self) {
        standing::crouch(self);
    }
}
