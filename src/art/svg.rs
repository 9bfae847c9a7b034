//! SVG files, resolved once into paths. usvg passes over what it cannot draw without a word, so
//! this looks for those things itself.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec2;
use percent_encoding::percent_decode_str;
use resvg::usvg::roxmltree::{Document, ParsingOptions, TextPos};
use resvg::usvg::{Group, ImageHrefResolver, Node, Options, Paint, Resolvers, Tree};

use super::fonts::BundledFonts;
use super::{Art, Content, Digest, Digester, digestible};
use crate::diagnostic::{Diagnostic, Place, Report};
use crate::geometry::Rect;
use crate::input::{decode_text, read_bytes, resolve};
use crate::limits;

/// Elements that would change the picture in a browser, and that are not drawn.
const UNDRAWN: [&str; 8] =
    ["foreignObject", "flowRoot", "meshgradient", "script", "set", "animate", "animateMotion", "animateTransform"];

pub struct Vector {
    pub tree: Tree,
    /// The longest side, in the art's space, of any pattern's tile. A whole tile is rasterised
    /// however little of it shows.
    pub largest_tile: f32,
    /// Of the markup and the images that the tree was made from.
    source: Digest,
}

digestible!(Vector { source } ignoring { tree, largest_tile });

pub fn load(path: &Path, bytes: &[u8], report: &Report) -> Option<Art> {
    let start = Place::start_of(path);
    let text = report.ok(decode_text(bytes, path))?;
    let document = report.ok(parse_xml(&text, &start))?;
    warn_of_undrawn(&document, &start, report);
    let resized = without_lone_dimension(&document);
    let document = match &resized {
        Some(text) => report.ok(parse_xml(text, &start))?,
        None => document,
    };

    convert(&document, &start, report).map(from_vector)
}

/// Resolves a document into paths. Problems are reported at `start`.
pub(super) fn convert(document: &Document, start: &Place, report: &Report) -> Option<Vector> {
    let (fonts, image_errors, images) = (BundledFonts::default(), Mutex::default(), Mutex::default());
    let options = Options { font_family: "DejaVu Sans".into(), ..Options::default() };
    let resolvers = Resolvers { image_href: image_resolver(start, &image_errors, &images), font: &fonts };
    let tree = Tree::from_xmltree(document, &options, &resolvers);
    drop(resolvers);
    image_errors.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().for_each(|error| report.add(error));
    for shortfall in fonts.into_shortfalls() {
        report.add(start.warning(shortfall, "convert the text to paths in the drawing program"));
    }
    let help = "check that the root is <svg>, with a `width` and `height` or a `viewBox`";
    let tree = report.ok(tree.map_err(|cause| start.error(format!("cannot read this SVG: {cause}"), help)))?;
    let vector = Vector::new(tree, document.input_text(), images.into_inner().unwrap_or_else(PoisonError::into_inner));
    if vector.largest_tile > limits::SIDE as f32 {
        let message = format!("a pattern's tile is past the limit of {} pixels a side", limits::SIDE);
        return report.ok(Err(start.error(message, "make the tile smaller")));
    }
    Some(vector)
}

impl Vector {
    fn new(tree: Tree, markup: &str, images: Vec<Digest>) -> Self {
        let source = Digester::default().add(markup).add(&images).finish();
        Self { largest_tile: largest_tile(tree.root()), tree, source }
    }
}

impl Art {
    /// How far generated markup may reach from its origin, which is the middle of its box.
    pub const MARKUP_REACH: f64 = 512.0;

    /// Art from SVG elements that pegbar itself wrote.
    pub fn from_markup(elements: &str) -> Self {
        Self::from_markup_within(
            elements,
            Rect { min: DVec2::splat(-Self::MARKUP_REACH), max: DVec2::splat(Self::MARKUP_REACH) },
        )
    }

    /// As `from_markup`, with `area` of the elements' space as its box.
    pub fn from_markup_within(elements: &str, area: Rect) -> Self {
        let ([left, top], [width, height]) = (area.min.to_array(), (area.max - area.min).to_array());
        let text = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}">{elements}</svg>"#
        );
        let options = Options { font_family: "DejaVu Sans".into(), ..Options::default() };
        let fonts = BundledFonts::default();
        let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
        let tree = Tree::from_str(&text, &options, &resolvers).expect("generated SVG is valid");
        from_vector(Vector::new(tree, &text, Vec::new()))
    }
}

pub(super) fn from_vector(vector: Vector) -> Art {
    let tree = &vector.tree;
    let point = |x: f32, y: f32| DVec2::new(x.into(), y.into());
    let ink = tree.root().layer_bounding_box().map_or(Rect::from_size(DVec2::ZERO), |ink| Rect {
        min: point(ink.left(), ink.top()),
        max: point(ink.right(), ink.bottom()),
    });
    Art { size: point(tree.size().width(), tree.size().height()), ink, content: Content::Vector(Box::new(vector)) }
}

fn largest_tile(group: &Group) -> f32 {
    let of_node = |node: &Node| {
        let mut largest = if let Node::Group(group) = node { largest_tile(group) } else { 0.0 };
        node.subroots(|root| largest = largest.max(largest_tile(root)));
        let Node::Path(path) = node else { return largest };
        let paints = path.fill().map(|fill| fill.paint()).into_iter().chain(path.stroke().map(|stroke| stroke.paint()));
        let tiles = paints.filter_map(|paint| {
            let Paint::Pattern(pattern) = paint else { return None };
            let (across, down) = path.abs_transform().pre_concat(pattern.transform()).get_scale();
            Some((pattern.rect().width() * across).max(pattern.rect().height() * down))
        });
        tiles.fold(largest, f32::max)
    };
    group.children().iter().map(of_node).fold(0.0, f32::max)
}

pub fn parse_xml<'a>(text: &'a str, start: &Place) -> Result<Document<'a>, Diagnostic> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() }).map_err(
        |error| {
            let TextPos { row, col } = error.pos();
            start.at(row, col).error(format!("not valid SVG: {error}"), "fix the markup, or export the file again")
        },
    )
}

/// The text with a lone `width` or `height` blanked out, so that the `viewBox` gives both.
fn without_lone_dimension(document: &Document) -> Option<String> {
    let root = document.root_element();
    let lone = root.attribute_node("width").xor(root.attribute_node("height"))?;
    let mut text = document.input_text().to_owned();
    text.replace_range(lone.range(), "");
    root.has_attribute("viewBox").then_some(text)
}

pub(super) fn warn_of_undrawn(document: &Document, start: &Place, report: &Report) {
    let ids: HashSet<&str> = document.descendants().filter_map(|node| node.attribute("id")).collect();
    // Finding a line is linear in the file, so each kind of loss is reported only once.
    let mut reported = HashSet::new();
    let mut warn = |offset: usize, message: String, help: &str| {
        if reported.len() < 100 && reported.insert(message.clone()) {
            let TextPos { row, col } = document.text_pos_at(offset);
            report.add(start.at(row, col).warning(message, help));
        }
    };
    for element in document.descendants().filter(|node| node.is_element()) {
        let name = element.tag_name().name();
        // Editors put their private data in a <switch>, beside the drawing that stands in for it.
        let has_stand_in = element.parent_element().is_some_and(|parent| parent.has_tag_name("switch"));
        if UNDRAWN.contains(&name) && !has_stand_in {
            warn(element.range().start, format!("<{name}> is not drawn"), "replace it with plain shapes, or remove it");
        }
        for attribute in element.attributes() {
            let is_link = attribute.name() == "href" && name != "a";
            if is_link && name == "use" && !attribute.value().starts_with('#') {
                warn(
                    attribute.range().start,
                    "a <use> of another file is not drawn".into(),
                    "paste the drawing into this file",
                );
            }
            let link = attribute.value().strip_prefix('#').filter(|_| is_link);
            for id in link.into_iter().chain(linked_ids(attribute.value())).filter(|id| !ids.contains(id)) {
                warn(
                    attribute.range().start,
                    format!("nothing has the id `{id}`"),
                    "restore it, or remove the reference",
                );
            }
        }
    }
}

/// The id in each `url(#id)` of an attribute or a style sheet.
pub(super) fn linked_ids(text: &str) -> impl Iterator<Item = &str> {
    let quotes = ['"', '\'', ' '];
    text.split("url(").skip(1).filter_map(move |rest| rest.split(')').next()?.trim_matches(quotes).strip_prefix('#'))
}

/// Reads linked images through the usual door, and records each one's digest, and each one that fails.
fn image_resolver<'a>(
    start: &'a Place,
    errors: &'a Mutex<Vec<Diagnostic>>,
    images: &'a Mutex<Vec<Digest>>,
) -> ImageHrefResolver<'a> {
    let fail = move |error| errors.lock().unwrap_or_else(PoisonError::into_inner).push(error);
    let decode = move |name: &str, data: Arc<Vec<u8>>, options: &Options, resolvers: &Resolvers| {
        images.lock().unwrap_or_else(PoisonError::into_inner).push(blake3::hash(&data));
        // usvg finds the format from the bytes when it is told that they are plain text.
        let image = ImageHrefResolver::default_data_resolver()("text/plain", data, options, resolvers);
        if image.is_none() {
            fail(start.error(format!("cannot read {name}"), "use a PNG, JPEG, WebP or SVG image"));
        }
        image
    };
    ImageHrefResolver {
        resolve_data: Box::new(move |_, data, options, resolvers| {
            decode("an embedded image", data, options, resolvers)
        }),
        resolve_string: Box::new(move |href, options, resolvers| {
            let path =
                resolve(&start.file, &percent_decode_str(href.trim_start_matches("file://")).decode_utf8_lossy());
            let data = read_bytes(&path, start).map_err(fail).ok()?;
            decode(&format!("the image `{href}`"), Arc::new(data), options, resolvers)
        }),
    }
}
