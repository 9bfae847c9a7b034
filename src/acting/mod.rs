//! What a figure does with its body, in terms that suit any figure.
//!
//! An act or a spell of life is written here once, as a [`Score`]. Sampling scores gives an [`Intent`], and
//! each kind of rig says only how its limbs get there. Lengths are in the figure's leg lengths, angles
//! are radians, and times are seconds.

mod accents;
pub mod blinks;
mod controls;
pub mod gaits;
pub mod gestures;
mod goals;
mod intent;
pub mod life;
mod moves;
mod score;
pub mod stoop;
pub mod stroll;

pub use controls::{Control, Controls};
pub use goals::{Aim, Bearing, Gaze, Goal, Hand, Seat, Spot};
pub use intent::{Intent, Layer};
pub use moves::{Move, Moves};
pub use score::{Score, Timing};
