//! What gives each gait its character when its feet are planted.

use crate::motion::presets::Gait;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The length of a step.
    pub step: f64,
    /// The seconds that a step takes a figure of the puppet's size.
    pub step_time: f64,
    /// The legs take steps, and do not only ride along.
    pub steps_out: bool,
    /// Both feet leave the ground between steps.
    pub flies: bool,
    /// How high a foot is carried.
    pub lift: f64,
    /// How far a foot rolls from its heel and off its toe, as a share of a brisk walk's.
    pub roll: f64,
    /// How far the hips sink on each step, beyond what the legs' spread asks.
    pub dip: f64,
    /// How high the whole figure jumps on each step.
    pub hop: f64,
    /// How far it tips from foot to foot.
    pub rock: f64,
    pub lean: f64,
    pub arm_swing: f64,
    /// How far the elbows are kept bent.
    pub elbow: f64,
}

const WALK: Style = Style {
    step: 0.8,
    step_time: 0.4,
    steps_out: true,
    flies: false,
    lift: 0.13,
    roll: 1.0,
    dip: 0.0,
    hop: 0.0,
    rock: 0.0,
    lean: 0.045,
    arm_swing: 0.4,
    elbow: 0.2,
};

const RIDING: Style = Style { steps_out: false, arm_swing: 0.0, elbow: 0.0, lean: 0.0, ..WALK };

impl Style {
    pub const RUN: Self = Self {
        step: 1.4,
        step_time: 0.3,
        flies: true,
        lift: 0.48,
        roll: 1.3,
        dip: 0.13,
        lean: 0.22,
        arm_swing: 0.72,
        elbow: 1.3,
        ..WALK
    };

    pub fn of(gait: Gait) -> Self {
        match gait {
            Gait::Legs => WALK,
            Gait::Profile => Self { step: 0.92, dip: 0.025, lift: 0.15, arm_swing: 0.52, lean: 0.06, ..WALK },
            Gait::Hem => {
                Self { step: 0.55, step_time: 0.34, lift: 0.05, roll: 0.5, rock: 0.02, arm_swing: 0.22, ..WALK }
            }
            Gait::Shuffle => Self {
                step: 0.42,
                step_time: 0.3,
                lift: 0.025,
                roll: 0.25,
                lean: 0.11,
                arm_swing: 0.1,
                elbow: 0.55,
                ..WALK
            },
            Gait::Waddle => Self {
                step: 0.58,
                step_time: 0.34,
                lift: 0.1,
                roll: 0.3,
                rock: 0.11,
                lean: 0.0,
                arm_swing: 0.15,
                ..WALK
            },
            Gait::Bounce => Self { step: 0.66, dip: 0.12, lift: 0.2, lean: -0.02, arm_swing: 0.5, elbow: 0.6, ..WALK },
            Gait::Rock => Self { rock: 0.06, hop: 0.06, ..RIDING },
            Gait::Hop => Self { hop: 0.22, ..RIDING },
            Gait::Glide => Self { hop: 0.015, lean: 0.05, ..RIDING },
        }
    }
}
