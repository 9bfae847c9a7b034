//! Text as a rig, with a part for each word, glyph or line.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::rig::{Drawing, Rig};
use crate::art::Art;
use crate::art::text::{Lettering, Piece, Unit, lay_out};
use crate::base::color::Color;
use crate::base::geometry::{Rect, around};

/// The swap set of a text that has several strings.
pub const TEXT_SET: &str = "text";

impl Lettering {
    /// `text` centred on the origin, and its size.
    pub fn rig(&self, text: &str) -> (Rig, DVec2) {
        let block = lay_out(text, self);
        let mut rig = Rig::default();
        let name = Unit::NAMED.iter().find(|(_, unit)| *unit == self.unit).map_or("", |(name, _)| name);
        for (index, piece) in block.pieces.iter().enumerate() {
            let frame = around([piece.frame].into_iter().chain(piece.ink)).unwrap_or(piece.frame);
            // The pivot is the middle of the piece's box, widened to whole pixels.
            let centre = ((frame.min - block.size / 2.0).floor() + (frame.max - block.size / 2.0).ceil()) / 2.0;
            rig.add(
                &format!("{name}_{index}"),
                None,
                centre,
                vec![self.drawing(Some(piece), centre + block.size / 2.0)],
            );
        }
        (rig, block.size)
    }

    /// One block that shows any of `texts`, each by its key. It rests on the first, with which the
    /// others share their aligned edge and their middle.
    pub fn swapping_rig(&self, texts: &[(&str, &str)]) -> (Rig, DVec2) {
        let lettering = Self { unit: Unit::Block, ..self.clone() };
        let mut rig = Rig::default();
        let mut size = None;
        rig.add("block_0", None, DVec2::ZERO, Vec::new());
        for (key, text) in texts {
            let block = lay_out(text, &lettering);
            let spare = size.get_or_insert(block.size).x - block.size.x;
            rig.add_swap(
                TEXT_SET,
                key,
                0,
                self.drawing(block.pieces.first(), block.size / 2.0 + DVec2::X * spare * (0.5 - self.align)),
            );
        }
        (rig, size.unwrap_or_default())
    }

    /// With the point `pivot` of its block on the part's origin.
    fn drawing(&self, piece: Option<&Piece>, pivot: DVec2) -> Drawing {
        let (reach, stroke) = self.stroke;
        let ink = piece.and_then(|piece| piece.ink).unwrap_or(Rect::from_size(DVec2::ZERO));
        let area = Rect { min: ink.min - reach - 1.0, max: ink.max + reach + 1.0 };
        let paths = piece.iter().flat_map(|piece| &piece.paths);
        let paths: String =
            paths.map(|(at, data)| format!(r#"<path transform="translate({} {})" d="{data}"/>"#, at.x, at.y)).collect();
        let paint = |Color([r, g, b, a]): Color| format!("#{r:02x}{g:02x}{b:02x}{a:02x}");
        // Every outline goes behind every fill, so that one letter's never covers its neighbour.
        let behind = format!(
            r#"<g fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round">{paths}</g>"#,
            paint(stroke),
            2.0 * reach
        );
        let markup =
            format!(r#"{}<g fill="{}">{paths}</g>"#, if reach > 0.0 { &behind } else { "" }, paint(self.color));
        Drawing {
            art: Arc::new(Art::from_markup_within(&markup, area)),
            placement: DAffine2::from_translation(area.min - pivot),
        }
    }
}
