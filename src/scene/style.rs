//! Reads the paper look: outlines, shadows and grain.

use glam::DVec2;

use super::context::Context;
use crate::base::color::Color;
use crate::input::{Dialect, Fields, Keys, Node};
use crate::raster::Grain;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub surface: Surface,
    pub grain: Option<Grain>,
}

/// What lies just behind a figure. Lengths are its own pixels.
#[derive(Clone, Copy, Default)]
pub struct Surface {
    pub outline: Option<(f64, Color)>,
    /// Its offset, and its colour with its alpha.
    pub shadow: Option<(DVec2, Color)>,
    pub behind: Behind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Behind {
    /// The figure as a whole. Its shadow falls the same way however it turns.
    #[default]
    Figure,
    /// Each part that hangs from the entity itself, in that part's own space.
    TopParts,
    /// Every part, likewise.
    AllParts,
}

/// A map, `true` for the defaults, or `false` or `none` for nothing.
fn feature<'a>(node: &'a Node, keys: Keys<'a>, context: &Context<'a>, empty: &'a Node) -> Option<Fields<'a>> {
    match node.is_map() {
        true => context.fields(node, keys),
        false if node.text() == Ok("none") => None,
        false => context.report.ok(node.boolean()).filter(|&is_on| is_on).and_then(|_| context.fields(empty, keys)),
    }
}

/// A pegbar file's `style`, over what it `inherited`. An entity's cannot have grain.
pub fn read(node: &Node, inherited: Style, is_entity: bool, context: &Context) -> Style {
    if node.text() == Ok("none") {
        return Style::default();
    }
    let keys: &[&str] =
        if is_entity { &["outline", "shadow", "behind"] } else { &["outline", "shadow", "behind", "grain"] };
    let Some(fields) = context.fields(node, Keys::of("a style", keys)) else { return inherited };
    let choices = [("figure", Behind::Figure), ("top_parts", Behind::TopParts), ("all_parts", Behind::AllParts)];
    let behind = fields
        .optional("behind", |node| node.choice("choice of what it lies behind", &choices))
        .unwrap_or(inherited.surface.behind);
    Style {
        surface: surface(&fields, Surface { behind, ..inherited.surface }, context),
        grain: fields.get("grain").map_or(inherited.grain, |node| grain(node, context)),
    }
}

/// An `an` project's style pack.
pub fn read_pack(document: &Node, context: &Context) -> Style {
    debug_assert!(context.dialect == Dialect::An);
    let keys = Keys::of("a style pack", &["surface", "grain"])
        .unlisted(&["kind", "schema_version", "name", "description", "source", "metadata"])
        .unsupported(&["roles", "entities", "entity_surfaces", "gradients", "policy"]);
    let Some(fields) = context.fields(document, keys) else { return Style::default() };
    let keys = Keys::of("`surface`", &["outline", "shadow", "nested"]).unsupported(&["glow"]);
    let surface = fields.get("surface").and_then(|node| context.fields(node, keys)).map(|fields| {
        let behind =
            if fields.optional("nested", Node::boolean) == Some(true) { Behind::AllParts } else { Behind::TopParts };
        surface(&fields, Surface { behind, ..Surface::default() }, context)
    });
    Style { surface: surface.unwrap_or_default(), grain: fields.get("grain").and_then(|node| grain(node, context)) }
}

fn surface(fields: &Fields, inherited: Surface, context: &Context) -> Surface {
    /// Beyond this an outline is no longer round, and takes long to draw.
    const WIDEST: f64 = 64.0;
    let empty = Node::null(fields.place().clone());
    let outline = |node| {
        let fields = feature(node, Keys::of("an outline", &["width", "color"]), context, &empty)?;
        let width = fields.optional("width", |node| node.within(0.0, WIDEST)).unwrap_or(3.0);
        Some((width, fields.optional("color", Node::color).unwrap_or(Color::hex(0x1a1a1a)))).filter(|_| width > 0.0)
    };
    let shadow = |node| {
        let fields = feature(node, Keys::of("a shadow", &["dx", "dy", "color", "alpha"]), context, &empty)?;
        let offset = ["dx", "dy"].map(|key| fields.optional(key, |node| node.within(-1000.0, 1000.0)).unwrap_or(4.0));
        let Color([r, g, b, a]) = fields.optional("color", Node::color).unwrap_or(Color::hex(0));
        Some((
            offset.into(),
            Color([r, g, b, (f64::from(a) * fields.optional("alpha", Node::fraction).unwrap_or(0.35)).round() as u8]),
        ))
    };
    Surface {
        outline: fields.get("outline").map_or(inherited.outline, outline),
        shadow: fields.get("shadow").map_or(inherited.shadow, shadow),
        ..inherited
    }
}

fn grain(node: &Node, context: &Context) -> Option<Grain> {
    let empty = Node::null(node.place.clone());
    let fields = feature(node, Keys::of("grain", &["amount", "seed", "tile"]), context, &empty)?;
    let amount = fields.optional("amount", Node::fraction).unwrap_or(0.06);
    let seed = fields.optional("seed", Node::count).unwrap_or(0);
    let tile = fields.optional("tile", |node| node.within(1.0, 4096.0).and(node.count())).unwrap_or(256);
    (amount > 0.0).then(|| Grain::new(amount, seed.into(), tile))
}
