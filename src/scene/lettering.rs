//! Reads text, in either format.

use std::sync::Arc;

use glam::DVec2;

use super::context::Context;
use super::model::Body;
use crate::art::text::{Font, Lettering, Unit, bundled};
use crate::art::typefaces::{FAMILIES, face};
use crate::base::color::Color;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::import::assets::identity;
use crate::input::{Dialect, Fields, Named, Node};

/// Shares of the way from the middle to the right and to the bottom.
const ANCHORS: [(&str, [f64; 2]); 9] = [
    ("center", [0.0, 0.0]),
    ("top", [0.0, -1.0]),
    ("bottom", [0.0, 1.0]),
    ("left", [-1.0, 0.0]),
    ("right", [1.0, 0.0]),
    ("top-left", [-1.0, -1.0]),
    ("top-right", [1.0, -1.0]),
    ("bottom-left", [-1.0, 1.0]),
    ("bottom-right", [1.0, 1.0]),
];

/// The share of the frame's width and height that anchored text stays within.
const SAFE_AREA: f64 = 0.9;

pub struct Text {
    pub body: Body,
    pub is_overlay: bool,
    /// Where its `anchor` puts it.
    pub at: Option<DVec2>,
}

pub fn is_overlay(fields: &Fields) -> bool {
    fields.optional("layer", |node| node.choice("layer", &[("world", false), ("overlay", true)])) == Some(true)
}

pub fn read(fields: &Fields, context: &Context) -> Option<Text> {
    let lettering = lettering(fields, context);
    let is_overlay = is_overlay(fields);
    let anchor = fields.optional("anchor", |node| match is_overlay {
        true => node.choice("anchor", &ANCHORS),
        false => {
            Err(node.place.error("only an overlay has an `anchor`", "add `layer: overlay`, or place it with `at`"))
        }
    });
    let string = |node| string(node, &lettering, context);
    let (rig, size) = if fields.one_of(&["text", "texts"]) == "text" {
        if let Some(node) = fields.get("rest") {
            context.report.add(node.place.error("`rest` chooses among `texts`", "remove it"));
        }
        lettering.rig(fields.required("text", string)?)
    } else {
        if let Some(node) = fields.get("unit").filter(|_| lettering.unit != Unit::Block) {
            context.report.add(node.place.error("`texts` are swapped whole", "use `unit: block`"));
        }
        let entries = fields.entries("texts").iter();
        let mut texts: Vec<(&str, &str)> =
            entries.filter_map(|(key, node)| Some((key.name.as_str(), context.report.ok(string(node))?))).collect();
        let rest = fields.optional("rest", |node| {
            node.choice("key of `texts`", &texts.iter().map(|&(key, _)| key).zip(0..).collect::<Vec<_>>())
        });
        rest.inspect(|&rest| texts[..=rest].rotate_right(1));
        lettering.swapping_rig(&texts)
    };
    let stage = DVec2::from(context.size.map(f64::from));
    let at = anchor
        .map(|anchor| (stage / 2.0 + DVec2::from(anchor) * (stage * SAFE_AREA - size) / 2.0).round() - stage / 2.0);
    Some(Text { body: Body::Scenery(Arc::new(rig)), is_overlay, at })
}

/// The text of `node`, with any character that cannot be drawn reported.
pub fn string<'a>(node: &'a Node, lettering: &Lettering, context: &Context) -> Result<&'a str, Diagnostic> {
    let text = node.text()?;
    if text.len() > limits::TEXT_BYTES {
        return Err(node
            .place
            .error(format!("this text is past the limit of {} bytes", limits::TEXT_BYTES), "split it into several"));
    }
    let lacking: Vec<String> =
        lettering.lacking(text).into_iter().take(12).map(|c| format!("`{c}` (U+{:04X})", u32::from(c))).collect();
    if !lacking.is_empty() {
        let error = node.place.error(
            format!("no font has a glyph for {}", lacking.join(", ")),
            "name a font file that has it in `font`, which may be a list",
        );
        context.report.add(if context.dialect == Dialect::An { error } else { error.into_warning() });
    }
    Ok(text)
}

/// The keys that say how text looks.
pub fn lettering(fields: &Fields, context: &Context) -> Lettering {
    const INK: Color = Color::hex(0x1a1a1a);
    let [width, height] = context.size.map(f64::from);
    // Nobody wants text of one pixel, or of twice the frame, so the size of a number tells which is meant.
    let length = |whole: f64| {
        move |node: &Node| match node.quantity(
            &["px"],
            "a length",
            "write pixels (64px), or a share of the frame (0.06)",
        )? {
            (length, _) if length <= 0.0 || length > limits::SIDE.into() => {
                Err(node.expected("a length above 0, within the limit of a frame's side", "write it like 64px"))
            }
            (share, None) if share <= 1.0 || context.dialect == Dialect::An => {
                Ok((share * whole).round_ties_even().clamp(1.0, limits::SIDE.into()))
            }
            (pixels, _) => Ok(pixels),
        }
    };
    let [bold, italic] = ["bold", "italic"].map(|key| fields.optional(key, Node::boolean) == Some(true));
    let named = fields.get("font").map_or(&[][..], |node| node.list().unwrap_or(std::slice::from_ref(node)));
    let chosen = named.iter().filter_map(|node| font(&context.report.ok(node.named())?, [bold, italic], context));
    Lettering {
        fonts: chosen.chain([bundled(face(0, bold, italic)), bundled(0)]).collect(),
        size: fields.optional("size", length(height)).unwrap_or((0.06 * height).round_ties_even().max(1.0)),
        color: fields.optional("color", Node::color).unwrap_or(INK),
        stroke: (
            fields.optional("stroke_width", |node| node.within(0.0, 1000.0)).unwrap_or(0.0),
            fields.optional("stroke_color", Node::color).unwrap_or(INK),
        ),
        align: fields
            .optional("align", |node| node.choice("alignment", &[("left", 0.0), ("center", 0.5), ("right", 1.0)]))
            .unwrap_or(0.5),
        leading: fields.optional("leading", |node| node.within(0.0, 100.0)).unwrap_or(1.2),
        tracking: fields.optional("tracking", |node| node.within(-1.0, 100.0)).unwrap_or(0.0),
        max_width: fields.optional("max_width", length(width)),
        unit: fields.optional("unit", |node| node.choice("unit", &Unit::NAMED)).unwrap_or(Unit::Word),
    }
}

/// A bundled family by name, or a file.
fn font(name: &Named, [bold, italic]: [bool; 2], context: &Context) -> Option<Font> {
    if let Some(family) = FAMILIES.iter().position(|&family| family == name.name) {
        return Some(bundled(face(family, bold, italic)));
    }
    let path = context.files.locate(&name);
    let load = || {
        let bytes = context.files.read(&path, &name.place).map_err(|error| match path.extension() {
            None => Diagnostic { help: format!("name a font file, or one of: {}", FAMILIES.join(", ")), ..error },
            Some(_) => error,
        });
        let font = Font::new(context.report.ok(bytes)?, 0).filter(|font| font.num_glyphs() > 0);
        context.report.ok(font.ok_or_else(|| {
            name.place
                .error(format!("`{}` is not a font that can be read", path.display()), "use a .ttf, .otf or .ttc file")
        }))
    };
    context.assets.fonts.get_or_load(identity(&path), load).map(|font| Font::clone(&font))
}
