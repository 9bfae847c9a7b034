//! From an SVG file's bytes to XML that is safe to resolve, and the small parts of XML's syntax.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::GzDecoder;
use resvg::usvg::roxmltree::{Document, Error, Node, ParsingOptions, TextPos};

use super::colors::respelt;
use super::css::flattened;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;
use crate::input::{at_most, decode_text};

pub fn is_zipped(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// The text of the SVG or SVGZ file at `path`, with its styles and colours in terms that usvg reads.
pub fn read_markup(bytes: &[u8], path: &Path) -> Result<String, Diagnostic> {
    let start = Place::start_of(path);
    let check = |size| at_most(size, limits::SVG_BYTES, "bytes in an SVG, once expanded", &start);
    let text = if is_zipped(bytes) {
        let broken = |cause| start.error(format!("cannot unzip this SVG: {cause}"), "export the file again");
        // The text is measured before any of it is kept, so that a refusal needs no memory.
        let size = io::copy(&mut GzDecoder::new(bytes).take(limits::SVG_BYTES as u64 + 1), &mut io::sink());
        check(size.map_err(broken)? as usize)?;
        let mut unzipped = Vec::new();
        GzDecoder::new(bytes).read_to_end(&mut unzipped).map_err(broken)?;
        decode_text(&unzipped, path)?
    } else {
        decode_text(bytes, path)?
    };
    check(expanded_size(&text))?;
    // Whoever parses the text reports what is wrong with it.
    let Ok(document) = parse_xml(&text, &start) else { return Ok(text) };
    let restyled = flattened(&document, &start)?;
    Ok(respelt(restyled.unwrap_or(text), &start))
}

/// The bytes that `text` comes to once each `&name;` is replaced by what its DTD declares.
fn expanded_size(text: &str) -> usize {
    /// The parser follows entities no deeper than this.
    const LEVELS: usize = 10;
    let declared = text.split("<!ENTITY").skip(1).filter_map(|declaration| {
        let (name, _) = declaration.trim_start().split_once(char::is_whitespace)?;
        let opens = declaration.find(['"', '\''])?;
        Some((name, declaration[opens + 1..].split(&declaration[opens..=opens]).next()?))
    });
    let declared: Vec<(&str, &str)> = declared.collect();
    let size_of = |text: &str, sizes: &HashMap<&str, usize>| {
        let mut size = text.len();
        for rest in text.split('&').skip(1) {
            if let Some((name, _)) = rest.split_once(';')
                && let Some(&named) = sizes.get(name)
            {
                size = size.saturating_add(named);
            }
        }
        size
    };
    // Each round measures the entities to one more level of references.
    let mut sizes = HashMap::new();
    for _ in 0..LEVELS {
        // Of two declarations the first counts, so it is inserted last.
        sizes = declared.iter().rev().map(|&(name, value)| (name, size_of(value, &sizes))).collect();
    }
    size_of(text, &sizes)
}

pub(super) fn parse_xml<'a>(text: &'a str, start: &Place) -> Result<Document<'a>, Diagnostic> {
    // The spaces and comments between elements are nodes too.
    let nodes_limit = 4 * limits::SVG_ELEMENTS as u32;
    let parsed = Document::parse_with_options(
        text,
        ParsingOptions { allow_dtd: true, nodes_limit, ..ParsingOptions::default() },
    );
    parsed.map_err(|error| {
        let TextPos { row, col } = error.pos();
        let place = start.at(row, col);
        match error {
            Error::NodesLimitReached => too_complex(start),
            Error::EntityReferenceLoop(_) => place.error(
                "these XML entities form a circle, or pass the limit of 10 levels and 255 references",
                "write them out",
            ),
            _ => place.error(format!("not valid SVG: {error}"), "fix the markup, or export the file again"),
        }
    })
}

pub(super) fn too_complex(place: &Place) -> Diagnostic {
    let elements = limits::SVG_ELEMENTS;
    let levels = limits::SVG_NESTING;
    place.error(format!("this SVG is past the limit of {elements} elements in {levels} levels"), super::SIMPLIFY)
}

/// Where the byte at `offset` is. Slow, since lines are counted from the top.
pub(super) fn place_at(document: &Document, offset: usize, start: &Place) -> Place {
    let TextPos { row, col } = document.text_pos_at(offset);
    start.at(row, col)
}

/// Of two elements with one id, the first counts.
pub(super) fn elements_by_id<'a>(document: &'a Document<'a>) -> HashMap<&'a str, Node<'a, 'a>> {
    let mut by_id = HashMap::new();
    for element in document.descendants() {
        if let Some(id) = element.attribute("id") {
            by_id.entry(id).or_insert(element);
        }
    }
    by_id
}

/// The id that an element's `href` names.
pub fn link_of<'a>(element: Node<'a, 'a>) -> Option<&'a str> {
    element.attributes().find(|attribute| attribute.name() == "href")?.value().trim().strip_prefix('#')
}

/// What each `url(…)` of an attribute or a style sheet holds.
pub(super) fn urls(text: &str) -> impl Iterator<Item = &str> {
    text.split("url(").skip(1).filter_map(|rest| Some(rest.split(')').next()?.trim_matches(['"', '\'', ' '])))
}

/// The id in each `url(#id)`.
pub(super) fn linked_ids(text: &str) -> impl Iterator<Item = &str> {
    urls(text).filter_map(|url| url.strip_prefix('#'))
}

/// `text` as XML has it.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\t' | '\n' | '\r' => escaped.push(character),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}
