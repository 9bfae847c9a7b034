//! Breaks a text into lines, aligns them, and groups its glyphs into the units that can be animated.

use glam::DVec2;
use unicode_bidi::{Direction, get_base_direction};

use super::shaping::{Cluster, PlacedPicture};
use super::wrapping::wrap;
use super::{Lettering, Unit};
use crate::base::geometry::{Rect, around};

/// One unit of a block whose top left corner is the origin.
pub struct Piece {
    /// Its advance by its ascent and descent.
    pub frame: Rect,
    pub ink: Option<Rect>,
    /// Each path's data, and where its origin goes.
    pub paths: Vec<(DVec2, String)>,
    pub pictures: Vec<PlacedPicture>,
}

pub struct Block {
    pub size: DVec2,
    /// In reading order.
    pub pieces: Vec<Piece>,
}

pub fn lay_out(text: &str, lettering: &Lettering) -> Block {
    let Lettering { size, unit, .. } = *lettering;
    let setter = lettering.typesetter();
    let text = text.replace('\t', " ");
    let mut lines: Vec<Vec<Cluster>> = Vec::new();
    for paragraph in text.lines() {
        let is_rtl = get_base_direction(paragraph) == Direction::Rtl;
        let wrapped = match lettering.max_width {
            Some(max_width) => wrap(paragraph, is_rtl, &setter, max_width, lettering.wrapping),
            None => vec![paragraph],
        };
        for line in wrapped {
            lines.push(setter.shape(line.trim_end(), is_rtl));
        }
    }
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
        for Cluster { is_blank, left, advance, outline, mut pictures, .. } in line {
            if is_blank {
                joins &= unit != Unit::Word;
                continue;
            }
            let frame =
                Rect { min: origin + DVec2::new(left, -ascent), max: origin + DVec2::new(left + advance, descent) };
            let mut ink = outline.ink.map(|ink| Rect { min: ink.min + origin, max: ink.max + origin });
            for placed in &mut pictures {
                placed.origin += origin;
                ink = around(ink.into_iter().chain([placed.ink()]));
            }
            if joins && let Some(piece) = pieces.last_mut() {
                piece.frame = around([piece.frame, frame]).unwrap_or(frame);
                piece.ink = around(piece.ink.into_iter().chain(ink));
                piece.pictures.append(&mut pictures);
                match piece.paths.last_mut() {
                    Some((own, path)) if *own == origin => *path += &outline.path,
                    _ => piece.paths.push((origin, outline.path)),
                }
            } else {
                pieces.push(Piece { frame, ink, paths: vec![(origin, outline.path)], pictures });
            }
            joins = unit != Unit::Glyph;
        }
    }
    Block { size: DVec2::new(widest, height), pieces }
}
