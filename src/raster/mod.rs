//! Draw lists to pixels.
//!
//! Each picture is rasterised whole into a sprite, in coordinates that depend on nothing but the
//! picture and where it stands. Sprites are then combined by integer arithmetic, and only where
//! the list differs from the last one. So a frame is the same whatever was drawn before it.

mod blend;
mod canvas;
mod composite;
mod damage;
mod edges;
mod flat;
mod list;
pub mod mesh;
mod painter;
mod sprite;
mod yuv;

pub use canvas::{Canvas, PixelFormat};
pub use list::{DrawList, Item, Picture, Sheet, Stamp};
pub use painter::Painter;
