//! Cut-out rigs: their parts, and the pure steps that pose them.

pub mod body;
pub mod compositing;
pub mod face;
pub mod fittings;
pub mod joints;
pub mod model_sheet;
pub mod posing;
pub mod rig;
mod text;
pub mod tip;
pub use text::TEXT_SET;
