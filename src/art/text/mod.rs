//! Sets text in type, as outlines and pictures. Lengths are scene pixels.

mod checks;
mod color;
mod emoji;
mod font;
mod layout;
mod outline;
mod shaping;
mod wrapping;

pub use font::{Font, Style};
pub use layout::{Piece, lay_out};
pub use wrapping::Wrapping;

use crate::base::color::Color;
use shaping::Typesetter;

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
    pub wrapping: Wrapping,
    pub unit: Unit,
}

impl Lettering {
    fn typesetter(&self) -> Typesetter<'_> {
        Typesetter {
            fonts: &self.fonts,
            size: self.size,
            color: self.color,
            tracking: self.tracking * self.size,
            ligatures: self.unit != Unit::Glyph && self.tracking == 0.0,
            only_measures: false,
        }
    }
}
