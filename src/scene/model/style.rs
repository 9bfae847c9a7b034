//! The paper look: outlines, shadows and grain.

use glam::DVec2;

use crate::base::color::Color;
use crate::raster::Grain;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub surface: Surface,
    pub grain: Option<Grain>,
}

/// What lies just behind a figure. Lengths are its own pixels.
#[derive(Clone, Copy, Default)]
pub struct Surface {
    pub outline: Option<(f64, Color)>,
    /// Its offset, and its colour with its alpha.
    pub shadow: Option<(DVec2, Color)>,
    pub behind: Behind,
    pub glow: Option<Glow>,
}

/// Light that spills from a figure.
#[derive(Clone, Copy)]
pub struct Glow {
    pub radius: f64,
    /// The figure's own colours, when absent.
    pub color: Option<Color>,
    pub strength: f64,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Behind {
    /// The figure as a whole. Its shadow falls the same way however it turns.
    #[default]
    Figure,
    /// Each part that hangs from the entity itself, in that part's own space.
    TopParts,
    /// Every part, likewise.
    AllParts,
}
