//! Glyphs that are pictures, such as emoji. Each of OpenType's ways of storing one is turned into SVG elements.

mod bitmap;
mod colr;
mod compositing;
mod gradients;
mod svg;

use skrifa::GlyphId;

use super::font::{FontFile, strikes};
use crate::base::color::Color;
use crate::base::diagnostic::Report;
use crate::base::geometry::Rect;

/// Begins every id in a picture's markup, and stands for a prefix that no other picture in the document has.
const ID_PREFIX: &str = "§";

/// In font units, with y down from the glyph's origin.
pub struct Picture {
    markup: String,
    pub ink: Rect,
}

impl Picture {
    /// Its SVG elements, with ids that differ for each `number`.
    pub fn markup(&self, number: usize) -> String {
        self.markup.replace(ID_PREFIX, &format!("p{number}-"))
    }

    pub fn bytes(&self) -> usize {
        self.markup.len()
    }

    /// At least as many as it has elements.
    pub fn tags(&self) -> usize {
        self.markup.matches('<').count()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request {
    pub glyph: GlyphId,
    /// The red, green and blue of the text, which a picture may use.
    pub foreground: [u8; 3],
    /// Pixels to the em, which chooses among bitmaps.
    pub size: u32,
}

impl Request {
    fn foreground(self) -> Color {
        let [red, green, blue] = self.foreground;
        Color([red, green, blue, 255])
    }
}

/// The glyph's picture, if it has one that paints anything. Vectors come first, since they are sharp at any size.
pub fn paint(face: &skrifa::Font, file: &FontFile, request: Request) -> Result<Option<Picture>, String> {
    let picture = if let Some(glyph) = face.color_glyphs().get(request.glyph) {
        colr::paint(face, &glyph, request.foreground())?
    } else if let Some(document) = svg::document(face, request.glyph) {
        svg::paint(face, document, file, request)?
    } else {
        return bitmap::paint(strikes(face), face.units_per_em(), request);
    };
    if let Some(picture) = &picture {
        check(picture, file)?;
    }
    Ok(picture)
}

/// Holds a picture to the limits of any other SVG, within as many groups as a text puts around it.
fn check(picture: &Picture, file: &FontFile) -> Result<(), String> {
    let elements = picture.markup(0);
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><g><g><g>{elements}</g></g></g></svg>"#
    );
    let report = Report::default();
    crate::art::svg::read(&file.path, text.as_bytes(), &file.files, &report);
    if report.has_errors() { first_fault(report) } else { Ok(()) }
}

fn first_fault(report: Report) -> Result<(), String> {
    report.into_sorted().into_iter().next().map_or(Ok(()), |fault| Err(fault.message))
}

/// The colours of the font's first palette.
fn palette(face: &skrifa::Font) -> Vec<Color> {
    let records = face.palettes().get(0).map(|palette| palette.colors()).unwrap_or_default();
    records.iter().map(|record| Color([record.red, record.green, record.blue, record.alpha])).collect()
}

/// An SVG `transform` that does what `matrix` does.
fn transform_of(matrix: glam::DAffine2) -> String {
    let [a, b, c, d, e, f] = matrix.to_cols_array();
    format!("matrix({a} {b} {c} {d} {e} {f})")
}

/// A `<rect>` over `area`.
fn rectangle(area: Rect, attributes: &str) -> String {
    let [x, y] = area.min.to_array();
    let [width, height] = (area.max - area.min).to_array();
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {attributes}/>"#)
}
