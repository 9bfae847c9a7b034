//! Turns one line of characters into placed outlines, in any script and direction.

use std::fmt::Write;
use std::ops::Range;

use glam::DVec2;
use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShaperFont, Tag};
use skrifa::font::glyph::outline::{DrawOptions, PathSink};
use skrifa::{DrawMemory, Font};
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use crate::base::geometry::Rect;

/// Fonts in order of preference. There is at least one.
pub struct Typesetter<'a> {
    pub fonts: &'a [Font],
    /// Of the em, in pixels.
    pub size: f64,
    /// Pixels added after each cluster.
    pub tracking: f64,
    pub ligatures: bool,
    /// Leaves the outlines empty, which is much quicker.
    pub only_measures: bool,
}

/// Glyphs that cannot be parted, such as a letter and its accent.
pub struct Cluster {
    /// Where its characters start in the line.
    pub byte: usize,
    pub is_blank: bool,
    /// From the line's left end, with y down from its baseline.
    pub left: f64,
    pub advance: f64,
    pub outline: Outline,
}

#[derive(Default)]
pub struct Outline {
    /// As an SVG path's data.
    pub path: String,
    pub ink: Option<Rect>,
}

pub fn has(font: &Font, character: char) -> bool {
    font.charmap()
        .map_unicode(character)
        .is_some_and(|glyph| glyph.to_u32() != 0 && font.outline_glyphs().get(glyph).is_some())
}

/// Spaces, joiners and marks of direction, which need no glyph.
pub fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

impl Typesetter<'_> {
    /// Whole pixels above and below the baseline.
    pub fn extents(&self) -> [f64; 2] {
        let line = self.fonts[0].metrics().h_line();
        let em = f64::from(self.fonts[0].units_per_em().max(1));
        let shares = line.map_or([0.8, 0.2], |line| [line.ascender.to_f64() / em, -line.descender.to_f64() / em]);
        shares.map(|share| (share * self.size - 1e-9).ceil())
    }

    /// From left to right. `is_rtl` is the direction of the line's paragraph.
    pub fn shape(&self, line: &str, is_rtl: bool) -> Vec<Cluster> {
        if line.is_empty() {
            return Vec::new();
        }
        let bidi =
            ParagraphBidiInfo::new(line, Some(if is_rtl { unicode_bidi::RTL_LEVEL } else { unicode_bidi::LTR_LEVEL }));
        let mut clusters = Vec::new();
        let (levels, runs) = bidi.visual_runs(0..line.len());
        for run in runs {
            let is_rtl = levels[run.start].is_rtl();
            let mut pieces = self.pieces(line, run);
            if is_rtl {
                pieces.reverse();
            }
            for (piece, font) in pieces {
                self.shape_piece(line, piece, &self.fonts[font], is_rtl, &mut clusters);
            }
        }
        clusters
    }

    /// Splits `run` wherever the script changes, or the first font that has the character does.
    fn pieces(&self, line: &str, run: Range<usize>) -> Vec<(Range<usize>, usize)> {
        let mut pieces = Vec::<(Range<usize>, usize)>::new();
        let mut script = None;
        for (offset, character) in line[run.clone()].char_indices() {
            let start = run.start + offset;
            let own = character.script();
            // An accent or a space stays in the font of what it follows, where it can.
            let clings = own == Script::Inherited || is_invisible(character);
            let kept = pieces
                .last()
                .map(|&(_, font)| font)
                .filter(|&font| clings && (has(&self.fonts[font], character) || is_invisible(character)));
            let font = kept.or_else(|| self.fonts.iter().position(|font| has(font, character))).unwrap_or(0);
            let own = Some(own).filter(|own| !matches!(own, Script::Common | Script::Inherited));
            match pieces
                .last_mut()
                .filter(|(_, last)| *last == font && own.zip(script).is_none_or(|(own, script)| own == script))
            {
                Some((piece, _)) => piece.end = start + character.len_utf8(),
                None => pieces.push((start..start + character.len_utf8(), font)),
            }
            script = own.or(script);
        }
        pieces
    }

    fn shape_piece(&self, line: &str, piece: Range<usize>, font: &Font, is_rtl: bool, clusters: &mut Vec<Cluster>) {
        let mut buffer = Buffer::new();
        buffer.push_str(&line[piece.clone()]);
        buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        let apart = [b"liga", b"clig"].map(|name| Feature::new(Tag::new(name), 0, ..));
        let features = if self.ligatures { &[][..] } else { &apart };
        // Shaping fails only past its own bounds on work, which the limit on a text's length keeps it from.
        let _ = harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::new().features(features));
        let scale = self.size / f64::from(font.units_per_em().max(1));
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let byte = piece.start + info.cluster as usize;
            if clusters.last().is_none_or(|last| last.byte != byte) {
                let left = clusters.last().map_or(0.0, |last| last.left + last.advance + self.tracking);
                let is_blank = line.get(byte..).and_then(|rest| rest.chars().next()).is_none_or(is_invisible);
                clusters.push(Cluster { byte, is_blank, left, advance: 0.0, outline: Outline::default() });
            }
            let Some(cluster) = clusters.last_mut() else { continue };
            let origin = DVec2::new(cluster.left + cluster.advance, 0.0)
                + DVec2::new(position.x_offset.into(), -f64::from(position.y_offset)) * scale;
            if !cluster.is_blank
                && !self.only_measures
                && let Some(glyph) = font.outline_glyphs().get(info.glyph_id.into())
            {
                // A damaged glyph keeps the contours that came before the damage.
                let _ = glyph.draw(
                    &DrawOptions::default(),
                    DrawMemory::Scratch,
                    &mut Pen { outline: &mut cluster.outline, origin, scale },
                );
            }
            cluster.advance += f64::from(position.x_advance) * scale;
        }
    }
}

struct Pen<'a> {
    outline: &'a mut Outline,
    origin: DVec2,
    scale: f64,
}

impl Pen<'_> {
    fn write(&mut self, command: char, points: &[[f32; 2]]) {
        self.outline.path.push(command);
        for &[x, y] in points {
            let point = self.origin + DVec2::new(x.into(), -f64::from(y)) * self.scale;
            let ink = self.outline.ink.get_or_insert(Rect { min: point, max: point });
            *ink = Rect { min: ink.min.min(point), max: ink.max.max(point) };
            let _ = write!(self.outline.path, "{:.3} {:.3} ", point.x, point.y);
        }
    }
}

impl PathSink for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.write('M', &[[x, y]]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.write('L', &[[x, y]]);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.write('Q', &[[cx, cy], [x, y]]);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.write('C', &[[ax, ay], [bx, by], [x, y]]);
    }

    fn close(&mut self) {
        self.write('Z', &[]);
    }
}
