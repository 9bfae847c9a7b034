//! Ready-made moves. Each is a function from a target, its rest pose and some arguments to plain
//! sets and tweens; nothing after that knows that presets exist.

mod accents;
mod acts;
pub(crate) mod arguments;
mod entrances;
mod gait;
mod gestures;
pub(crate) mod in_scenes;
mod keys;
mod table;
mod turn;
mod walk;

use std::fmt;

use crate::base::limits;

pub use accents::{Hop, Shake, SquashStretch, Waddle, hop, shake, squash_stretch, waddle};
pub(crate) use acts::Act;
pub use entrances::{Crawl, PopIn, SlideIn, SlideOut, crawl, pop_in, slide_in, slide_out};
pub use gait::{Gait, GaitParams, gait_params};
pub use gestures::{Nod, Point, SpeechPulse, nod, point, speech_pulse};
pub use in_scenes::Figures;
pub use table::{ArgumentInfo, PresetInfo, acts, table};
pub(crate) use table::{Preset, names};
pub use turn::{FaceToward, Turn, face_toward, turn};
pub use walk::{Figure, Walk, walk};

/// Screen left or screen right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Towards negative x.
    Left,
    /// Towards positive x.
    Right,
}

impl Side {
    pub(crate) const NAMED: [(&str, Self); 2] = [("left", Self::Left), ("right", Self::Right)];

    /// The way that a figure with this `scale_x` faces.
    pub(crate) fn of(scale_x: f64) -> Self {
        if scale_x < 0.0 { Self::Left } else { Self::Right }
    }

    pub(crate) fn sign(self) -> f64 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

/// An argument that a preset cannot use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PresetError {
    /// The argument's name.
    pub argument: &'static str,
    /// What it must be, such as "must be above 0".
    pub requirement: String,
}

impl fmt::Display for PresetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.argument, self.requirement)
    }
}

impl std::error::Error for PresetError {}

fn require(holds: bool, argument: &'static str, requirement: &str) -> Result<(), PresetError> {
    if holds { Ok(()) } else { Err(PresetError { argument, requirement: requirement.into() }) }
}

fn positive(argument: &'static str, value: f64) -> Result<f64, PresetError> {
    require(value > 0.0 && value.is_finite(), argument, "must be above 0")?;
    Ok(value)
}

fn repeats(argument: &'static str, count: u32) -> Result<u32, PresetError> {
    require(count >= 1, argument, "must be at least 1")?;
    require(count <= limits::REPEATS, argument, &format!("is past the limit of {}", limits::REPEATS))?;
    Ok(count)
}
