//! Reads pegbar's own scene files. `an` projects share most of these readers.

pub mod actions;
mod arguments;
pub mod camera;
mod camera3d;
mod cards;
pub mod context;
mod cutouts;
pub mod defaults;
pub mod dialogue;
mod effects;
pub mod entity;
mod film;
mod floor;
mod gestures;
mod includes;
mod inheritance;
pub mod lettering;
mod lights;
mod models;
mod particles;
pub mod planes;
mod puppet;
mod script_line;
mod shot;
pub mod showcase;
mod solids;
pub mod sounds;
pub mod style;
mod times;
pub mod transition;
pub mod values;
mod voices;

pub use arguments::argument_keys;
pub use film::{Overrides, SCENE, read as film};
pub use puppet::read as read_puppet;
