//! A glyph's contours as the data of an SVG path.

use std::fmt::Write;

use glam::DVec2;
use skrifa::font::glyph::outline::{DrawOptions, PathSink};
use skrifa::{DrawMemory, GlyphId};

use crate::base::geometry::Rect;

#[derive(Default)]
pub struct Outline {
    /// As an SVG path's data, with y down.
    pub path: String,
    pub ink: Option<Rect>,
}

impl Outline {
    /// Adds `glyph` with its origin at `origin`, and `scale` to a font unit. It is false for a damaged glyph, which
    /// keeps the contours that came before the damage.
    pub fn add(&mut self, face: &skrifa::Font, glyph: GlyphId, origin: DVec2, scale: f64) -> bool {
        let Some(contours) = face.outline_glyphs().get(glyph) else { return true };
        let mut pen = Pen { outline: self, origin, scale };
        contours.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen).is_ok()
    }
}

/// Whether `glyph` has contours, and none is damaged.
pub fn is_inked(face: &skrifa::Font, glyph: GlyphId) -> bool {
    let mut probe = Probe { has_ink: false };
    let Some(contours) = face.outline_glyphs().get(glyph) else { return false };
    contours.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut probe).is_ok() && probe.has_ink
}

struct Probe {
    has_ink: bool,
}

impl PathSink for Probe {
    fn move_to(&mut self, _: f32, _: f32) {}

    fn line_to(&mut self, _: f32, _: f32) {
        self.has_ink = true;
    }

    fn quad_to(&mut self, _: f32, _: f32, _: f32, _: f32) {
        self.has_ink = true;
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {
        self.has_ink = true;
    }

    fn close(&mut self) {}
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
