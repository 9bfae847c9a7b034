//! Glyphs in the `SVG ` table.

use std::io::Read;

use flate2::read::GzDecoder;
use glam::{DAffine2, DVec2};
use resvg::usvg::WriteOptions;
use resvg::usvg::roxmltree::Node;
use skrifa::GlyphId;
use skrifa::raw::TableProvider;

use super::{ID_PREFIX, Picture, Request, first_fault, palette, transform_of};
use crate::art::svg::is_zipped;
use crate::art::text::font::FontFile;
use crate::art::{Content, Hidden, Step, SvgSource, parse_svg, read_markup};
use crate::base::color::Color;
use crate::base::diagnostic::{Place, Report};
use crate::base::limits;

/// The document that holds `glyph`, and perhaps others.
pub fn document(face: &skrifa::Font, glyph: GlyphId) -> Option<&[u8]> {
    face.tables().svg().ok()?.glyph_data(glyph)
}

pub fn paint(face: &skrifa::Font, bytes: &[u8], file: &FontFile, request: Request) -> Result<Option<Picture>, String> {
    let text = with_colors(&unzipped(bytes)?, &palette(face), request.foreground());
    let text = read_markup(text.as_bytes(), &file.path).map_err(|fault| fault.message)?;
    let start = Place::start_of(&file.path);
    // Warnings about the whole document may be about other glyphs, so only a refusal counts.
    let whole = Report::default();
    let Some(document) = parse_svg(&text, Hidden::StaysHidden, &start, &whole) else {
        return first_fault(whole).map(|()| None);
    };

    let report = Report::default();
    let mut picture = None;
    if let Some(source) = SvgSource::new(&document, start, &file.files, &report) {
        let id = format!("glyph{}", request.glyph.to_u32());
        let element = source.element(&id).ok_or_else(|| format!("its SVG has no element with the id `{id}`"))?;
        picture = excerpt(&source, element, face.units_per_em().into());
    }
    first_fault(report)?;
    Ok(picture)
}

fn unzipped(bytes: &[u8]) -> Result<String, String> {
    let mut text = String::new();
    let mut plain = bytes;
    let read = if is_zipped(bytes) {
        GzDecoder::new(bytes).take(limits::GLYPH_BYTES as u64 + 1).read_to_string(&mut text)
    } else {
        plain.read_to_string(&mut text)
    };
    if read.map_err(|cause| format!("its SVG cannot be read: {cause}"))? > limits::GLYPH_BYTES {
        return Err(format!("its SVG is past the limit of {} MiB", limits::GLYPH_BYTES >> 20));
    }
    Ok(text)
}

/// `text` with the colours that a font's SVG is given from outside: the palette's, and the text's own.
fn with_colors(text: &str, palette: &[Color], foreground: Color) -> String {
    const VARIABLE: &str = "var(--color";
    let mut pieces = text.split(VARIABLE);
    let mut colored = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some((arguments, rest)) = split_at_closing_bracket(piece) else {
            colored.extend([VARIABLE, piece]);
            continue;
        };
        let (index, fallback) = arguments.split_once(',').unwrap_or((arguments, "currentColor"));
        match index.trim().parse().ok().and_then(|index: usize| palette.get(index)) {
            Some(color) => colored += &color.to_string(),
            None => colored += fallback.trim(),
        }
        colored += rest;
    }
    // The first edition of the table called the text's colour `context-fill`.
    let foreground = foreground.to_string();
    let colored = colored.replace("\"context-fill\"", &format!("\"{foreground}\""));
    if colored.contains(" color=") { colored } else { colored.replace("currentColor", &foreground) }
}

/// What comes before and after the bracket that closes one which was opened before `text`.
fn split_at_closing_bracket(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (index, bracket) in text.match_indices(['(', ')']) {
        depth += if bracket == "(" { 1 } else { -1 };
        if depth < 0 {
            return Some((&text[..index], &text[index + 1..]));
        }
    }
    None
}

/// A glyph is drawn as a `<use>` of its element would be, so the groups around it do not count.
fn excerpt<'a>(source: &SvgSource<'a>, element: Node<'a, 'a>, em: f64) -> Option<Picture> {
    let mut elements = vec![element];
    if element == source.root() {
        elements = element.children().filter(Node::is_element).collect();
    }
    let steps: Vec<[Step; 1]> =
        elements.into_iter().map(|element| [Step { element, revealed: false, overrides: "" }]).collect();
    let excerpts: Vec<_> = steps.iter().map(|steps| (&steps[..], DVec2::ZERO)).collect();
    let (art, corner) = source.art(&excerpts)?;
    let Content::Vector(vector) = &art.content else { return None };

    let written =
        vector.tree.get()?.to_string(&WriteOptions { id_prefix: Some(ID_PREFIX.into()), ..WriteOptions::default() });
    let (_, within_root) = written.split_once('>')?;
    let (contents, _) = within_root.rsplit_once("</svg>")?;
    let placement = to_font_units(source.root(), em) * source.to_page.inverse() * DAffine2::from_translation(corner);
    let attributes = format!(r#"xmlns:xlink="http://www.w3.org/1999/xlink" transform="{}""#, transform_of(placement));
    Some(Picture { markup: format!("<g {attributes}>{contents}</g>"), ink: art.ink.transformed(&placement) })
}

/// A `viewBox` is fitted to the em square, which hangs below the baseline. Without one, the units are the font's.
fn to_font_units(root: Node, em: f64) -> DAffine2 {
    let Some(Ok(view)) = root.attribute("viewBox").map(str::parse::<svgtypes::ViewBox>) else {
        return DAffine2::IDENTITY;
    };
    let size = DVec2::new(view.w, view.h);
    let scale = em / size.max_element();
    let middle = DVec2::new(view.x, view.y) + size / 2.0;
    DAffine2::from_translation(em / 2.0 - middle * scale) * DAffine2::from_scale(DVec2::splat(scale))
}
