//! Glyphs in the `COLR` table: version 0's layers, and version 1's graph of paints.

use glam::{DAffine2, DVec2};
use skrifa::GlyphId;
use skrifa::font::glyph::color::{Brush, ColorGlyph, ColorStop, CompositeMode, PaintSink};
use skrifa::raw::types::{BoundingBox, Matrix, Point};

use super::compositing::Compositor;
use super::gradients::{Circle, ColorLine, Stop};
use super::{ID_PREFIX, Picture, palette, rectangle, transform_of};
use crate::art::text::outline::Outline;
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::limits;

/// Between the font's space, where y is up, and the picture's.
const FLIP: DAffine2 = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::ZERO);

/// The index in a palette that stands for the text's colour.
const FOREGROUND: u16 = 0xffff;

const DAMAGED: &str = "its colour layers are damaged";

pub fn paint(face: &skrifa::Font, glyph: &ColorGlyph, foreground: Color) -> Result<Option<Picture>, String> {
    let extents = glyph.extents().map_err(|_| DAMAGED)?;
    let corner = DVec2::new(extents.x_bearing.into(), -f64::from(extents.y_bearing));
    let area = Rect { min: corner, max: corner + DVec2::new(extents.width.into(), extents.height.into()) };
    let mut painter = Painter {
        face,
        palette: palette(face),
        foreground,
        area,
        transforms: Vec::new(),
        definitions: String::new(),
        elements: String::new(),
        backdrops: Vec::new(),
        has_painted: false,
        is_damaged: false,
    };
    if glyph.paint(&mut painter).is_err() || painter.is_damaged {
        return Err(DAMAGED.into());
    }
    if painter.is_full() {
        return Err(format!("its picture is past the limit of {} MiB", limits::GLYPH_BYTES >> 20));
    }
    if !painter.has_painted || area.is_empty() || !(area.max - area.min).is_finite() {
        return Ok(None);
    }
    Ok(Some(Picture { markup: format!("<defs>{}</defs>{}", painter.definitions, painter.elements), ink: area }))
}

/// Each shape carries its whole transform, so every group, clip and mask is in the picture's own space.
struct Painter<'a> {
    face: &'a skrifa::Font,
    palette: Vec<Color>,
    foreground: Color,
    /// Nothing is painted outside this.
    area: Rect,
    /// From the space of the paint in hand to the picture's, after those of the paints around it.
    transforms: Vec<DAffine2>,
    definitions: String,
    /// What is in the layer in hand, and in each layer beneath it.
    elements: String,
    backdrops: Vec<String>,
    has_painted: bool,
    is_damaged: bool,
}

impl Painter<'_> {
    fn transform(&self) -> DAffine2 {
        self.transforms.last().copied().unwrap_or(FLIP)
    }

    /// Paints can share paints, so a small table can stand for any amount.
    fn is_full(&self) -> bool {
        let beneath: usize = self.backdrops.iter().map(String::len).sum();
        self.definitions.len() + self.elements.len() + beneath > limits::GLYPH_BYTES
    }

    /// An id for the next definition.
    fn next_id(&self) -> String {
        format!("{ID_PREFIX}{}", self.definitions.len())
    }

    fn color(&mut self, index: u16, alpha: f32) -> Color {
        let listed = self.palette.get(usize::from(index)).copied();
        self.is_damaged |= listed.is_none() && index != FOREGROUND;
        let Color([red, green, blue, own_alpha]) = listed.unwrap_or(self.foreground);
        Color([red, green, blue, (f32::from(own_alpha) * alpha.clamp(0.0, 1.0)).round() as u8])
    }

    fn stops(&mut self, stops: &[ColorStop]) -> Vec<Stop> {
        let mut resolved = Vec::new();
        for stop in stops {
            resolved.push(Stop { offset: stop.offset.into(), color: self.color(stop.palette_index, stop.alpha) });
        }
        resolved
    }

    /// A `<path>` of `glyph`, unless it is empty. Its own space has y down, as every outline's has.
    fn path(&mut self, glyph: GlyphId, attributes: &str) -> String {
        let mut outline = Outline::default();
        if self.is_full() {
            return String::new();
        }
        self.is_damaged |= !outline.add(self.face, glyph, DVec2::ZERO, 1.0);
        if outline.ink.is_none() {
            return String::new();
        }
        format!(r#"<path transform="{}" d="{}" {attributes}/>"#, transform_of(self.transform() * FLIP), outline.path)
    }

    fn clip_to(&mut self, shape: &str) {
        let id = self.next_id();
        self.definitions += &format!(r#"<clipPath id="{id}">{shape}</clipPath>"#);
        self.elements += &format!(r#"<g clip-path="url(#{id})">"#);
    }

    /// A `fill` attribute for `brush`, which `placement` puts in the space of the shape. SVG has none for a sweep.
    fn fill_of(&mut self, brush: &Brush, placement: DAffine2) -> Option<String> {
        let id = self.next_id();
        let gradient = match *brush {
            Brush::Solid { palette_index, alpha } => {
                return Some(format!(r#"fill="{}""#, self.color(palette_index, alpha)));
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                ColorLine { stops: self.stops(color_stops), extend }.linear(&id, point(p0), point(p1), placement)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let start = Circle { centre: point(c0), radius: r0.into() };
                let end = Circle { centre: point(c1), radius: r1.into() };
                ColorLine { stops: self.stops(color_stops), extend }.radial(&id, start, end, placement)
            }
            Brush::SweepGradient { .. } => return None,
        };
        self.definitions += &gradient;
        Some(format!(r#"fill="url(#{id})""#))
    }
}

impl PaintSink for Painter<'_> {
    fn push_transform(&mut self, transform: Matrix<f32>) {
        self.transforms.push(self.transform() * affine(transform));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let shape = self.path(glyph, "");
        self.clip_to(&shape);
    }

    fn push_clip_box(&mut self, clip: BoundingBox<f32>) {
        let min = DVec2::new(clip.x_min.into(), clip.y_min.into());
        let max = DVec2::new(clip.x_max.into(), clip.y_max.into());
        self.clip_to(&rectangle(Rect { min, max }, &format!(r#"transform="{}""#, transform_of(self.transform()))));
    }

    fn pop_clip(&mut self) {
        self.elements += "</g>";
    }

    fn fill(&mut self, brush: Brush<'_>) {
        if self.is_full() {
            return;
        }
        self.has_painted = true;
        if let Some(fill) = self.fill_of(&brush, self.transform()) {
            self.elements += &rectangle(self.area, &fill);
        } else if let Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } = brush {
            let line = ColorLine { stops: self.stops(color_stops), extend };
            self.elements += &line.sweep(point(c0), start_angle.into()..end_angle.into(), self.transform(), self.area);
        }
    }

    fn fill_glyph(&mut self, glyph: GlyphId, brush_transform: Option<Matrix<f32>>, brush: Brush<'_>) {
        if self.is_full() {
            return;
        }
        let brush_transform = brush_transform.unwrap_or_default();
        if let Some(fill) = self.fill_of(&brush, FLIP * affine(brush_transform)) {
            let shape = self.path(glyph, &fill);
            self.has_painted |= !shape.is_empty();
            self.elements += &shape;
        } else {
            self.push_clip_glyph(glyph);
            self.push_transform(brush_transform);
            self.fill(brush);
            self.pop_transform();
            self.pop_clip();
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.backdrops.push(std::mem::take(&mut self.elements));
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        let is_full = self.is_full();
        let backdrop = self.backdrops.pop().unwrap_or_default();
        if is_full {
            // The picture will be refused, and must only stay full.
            self.elements += &backdrop;
        } else {
            let mut compositor = Compositor { definitions: &mut self.definitions, area: self.area };
            self.elements = compositor.combine(&self.elements, backdrop, mode);
        }
    }
}

fn point(point: Point<f32>) -> DVec2 {
    DVec2::new(point.x.into(), point.y.into())
}

fn affine(Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) -> DAffine2 {
    DAffine2::from_cols_array(&[xx, yx, xy, yy, dx, dy].map(f64::from))
}
