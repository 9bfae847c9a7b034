//! Breaks a text into lines, aligns them, and groups its glyphs into the units that can be animated.

use glam::DVec2;
use unicode_bidi::{Direction, get_base_direction};
use unicode_linebreak::linebreaks;

use super::shaping::{Cluster, Typesetter};
use super::{Lettering, Unit};
use crate::base::geometry::{Rect, around};

/// One unit of a block whose top left corner is the origin.
pub struct Piece {
    /// Its advance by its ascent and descent.
    pub frame: Rect,
    pub ink: Option<Rect>,
    /// Each path's data, and where its origin goes.
    pub paths: Vec<(DVec2, String)>,
}

pub struct Block {
    pub size: DVec2,
    /// In reading order.
    pub pieces: Vec<Piece>,
}

pub fn lay_out(text: &str, lettering: &Lettering) -> Block {
    let Lettering { size, tracking, unit, .. } = *lettering;
    let setter = Typesetter {
        fonts: &lettering.fonts,
        size,
        tracking: tracking * size,
        ligatures: unit != Unit::Glyph && tracking == 0.0,
        only_measures: false,
    };
    let text = text.replace('\t', " ");
    let lines = text.lines().flat_map(|paragraph| {
        let is_rtl = get_base_direction(paragraph) == Direction::Rtl;
        wrap(paragraph, is_rtl, &setter, lettering.max_width).into_iter().map(move |line| (line, is_rtl))
    });
    let lines: Vec<Vec<Cluster>> = lines.map(|(line, is_rtl)| setter.shape(line.trim_end(), is_rtl)).collect();
    let width_of = |line: &[Cluster]| line.last().map_or(0.0, |last| last.left + last.advance);
    let widest = lines.iter().map(|line| width_of(line)).fold(0.0, f64::max);
    let [ascent, descent] = setter.extents();
    let height = ascent + descent + lettering.leading * size * lines.len().saturating_sub(1) as f64;
    let mut pieces: Vec<Piece> = Vec::new();
    for (mut line, row) in lines.into_iter().zip(0u32..) {
        let origin = DVec2::new(
            lettering.align * (widest - width_of(&line)),
            ascent + lettering.leading * size * f64::from(row),
        );
        line.sort_by_key(|cluster| cluster.byte);
        // Whether the next cluster joins the last piece, or starts one of its own.
        let mut joins = unit == Unit::Block;
        for Cluster { is_blank, left, advance, outline, .. } in line {
            if is_blank {
                joins &= unit != Unit::Word;
                continue;
            }
            let frame =
                Rect { min: origin + DVec2::new(left, -ascent), max: origin + DVec2::new(left + advance, descent) };
            let ink = outline.ink.map(|ink| Rect { min: ink.min + origin, max: ink.max + origin });
            if joins && let Some(piece) = pieces.last_mut() {
                piece.frame = around([piece.frame, frame]).unwrap_or(frame);
                piece.ink = around(piece.ink.into_iter().chain(ink));
                match piece.paths.last_mut() {
                    Some((own, path)) if *own == origin => *path += &outline.path,
                    _ => piece.paths.push((origin, outline.path)),
                }
            } else {
                pieces.push(Piece { frame, ink, paths: vec![(origin, outline.path)] });
            }
            joins = unit != Unit::Glyph;
        }
    }
    Block { size: DVec2::new(widest, height), pieces }
}

/// Fills each line in turn with as much as fits. A word that is wider than a line has one to itself.
fn wrap<'a>(paragraph: &'a str, is_rtl: bool, setter: &Typesetter, max_width: Option<f64>) -> Vec<&'a str> {
    let Some(max_width) = max_width else { return vec![paragraph] };
    // For each byte, the width of all the text before it.
    let mut before = vec![0.0; paragraph.len() + 1];
    let measurer = Typesetter { only_measures: true, ..*setter };
    for cluster in measurer.shape(paragraph, is_rtl) {
        before[cluster.byte + 1] += cluster.advance + setter.tracking;
    }
    for byte in 1..before.len() {
        before[byte] += before[byte - 1];
    }
    let mut lines = Vec::new();
    let mut start = 0;
    let mut last_break = 0;
    for (end, _) in linebreaks(paragraph) {
        if before[start + paragraph[start..end].trim_end().len()] - before[start] > max_width && last_break > start {
            lines.push(&paragraph[start..last_break]);
            start = last_break;
        }
        last_break = end;
    }
    lines.push(&paragraph[start..]);
    lines
}
