//! Sets text in type, as outlines. Lengths are scene pixels.

mod checks;
mod layout;
mod shaping;

pub use layout::{Piece, lay_out};
pub use skrifa::Font;

use super::typefaces::FACES;
use crate::base::color::Color;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Word,
    Glyph,
    Line,
    Block,
}

impl Unit {
    pub const NAMED: [(&str, Self); 4] =
        [("word", Self::Word), ("glyph", Self::Glyph), ("line", Self::Line), ("block", Self::Block)];
}

#[derive(Clone)]
pub struct Lettering {
    /// In order of preference.
    pub fonts: Vec<Font>,
    pub size: f64,
    pub color: Color,
    /// How far its outline reaches beyond the fill, and its colour.
    pub stroke: (f64, Color),
    /// 0 for left, and 1 for right.
    pub align: f64,
    /// In font sizes: from one baseline to the next, and after each glyph.
    pub leading: f64,
    pub tracking: f64,
    pub max_width: Option<f64>,
    pub unit: Unit,
}

/// The face of this index in [`FACES`].
pub fn bundled(face: usize) -> Font {
    Font::new(FACES[face](), 0).expect("the bundled fonts are sound")
}

impl Lettering {
    /// The characters of `text` that none of its fonts has, without repeats.
    pub fn lacking(&self, text: &str) -> Vec<char> {
        let mut lacking: Vec<char> = text
            .chars()
            .filter(|&c| !shaping::is_invisible(c) && !self.fonts.iter().any(|font| shaping::has(font, c)))
            .collect();
        lacking.sort_unstable();
        lacking.dedup();
        lacking
    }
}
