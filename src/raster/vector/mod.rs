//! Draws a resolved SVG with tiny-skia.
//!
//! resvg does this well, except that it filters a picture up to five times as wide and as high as what shows. A
//! drawing that would need so much is drawn here, in the same steps, with each filter given only what it can reach.
//! So are the tiles of a master, since resvg would stroke every path for each of them. So is plain art, whose
//! strokes are kept from one frame to the next.

mod filters;
mod layers;
mod paints;
mod plain;
mod stencils;
mod strokes;

use std::sync::Arc;

use glam::DAffine2;
use resvg::usvg::{Group, ImageKind, Node, Tree};
use tiny_skia::{BlendMode, IntRect, Pixmap, PixmapMut, PixmapPaint, Transform};

use plain::Plain;
pub use strokes::Strokes;

/// Pixels in a filtered layer. A filter holds about four pictures at once, so this is some 250 MB.
const LEAST_BUDGET: f32 = 16e6;

pub fn skia_transform(affine: DAffine2) -> Transform {
    let [sx, ky, kx, sy, tx, ty] = affine.to_cols_array().map(|value| value as f32);
    Transform::from_row(sx, ky, kx, sy, tx, ty)
}

pub fn draw(tree: &Arc<Tree>, transform: Transform, strokes: &Strokes, target: &mut PixmapMut) {
    let Some(view) = View::of(target.width(), target.height()) else { return };
    if plain::is_plain(tree.root()) {
        Plain { tree, strokes, view }.draw_children(tree.root(), transform, target);
    } else {
        draw_afresh(tree, transform, target);
    }
}

fn draw_afresh(tree: &Tree, transform: Transform, target: &mut PixmapMut) {
    let Some(view) = View::of(target.width(), target.height()) else { return };
    if filters::has_oversized(tree.root(), transform, view) {
        draw_children(tree.root(), transform, view, target);
    } else {
        resvg::render(tree, transform, target);
    }
}

/// Draws the part of a large picture that `target` covers, so that it matches the parts beside it.
pub fn draw_part(tree: &Tree, transform: Transform, target: &mut PixmapMut) {
    /// How far a filter may read beyond the part, in pixels.
    const HORIZON: i32 = 8192;
    let Some(view) = View::of(target.width(), target.height()) else { return };
    let Some(horizon) = view.shown.make_outset(HORIZON, HORIZON) else { return };
    draw_children(tree.root(), transform, View { horizon, budget: LEAST_BUDGET, ..view }, target);
}

/// What matters of the plane, in the pixels of the picture that is being drawn on.
#[derive(Clone, Copy)]
struct View {
    /// All that can show.
    shown: IntRect,
    /// No filter reads from beyond this.
    horizon: IntRect,
    /// The pixels that one filtered layer may have.
    budget: f32,
}

impl View {
    fn of(width: u32, height: u32) -> Option<Self> {
        let shown = IntRect::from_xywh(0, 0, width, height)?;
        let horizon = shown.make_outset(i32::try_from(width).ok()? * 2, i32::try_from(height).ok()? * 2)?;
        Some(Self { shown, horizon, budget: LEAST_BUDGET.max(3.0 * pixels_in(shown)) })
    }
}

fn pixels_in(area: IntRect) -> f32 {
    area.width() as f32 * area.height() as f32
}

fn draw_children(parent: &Group, transform: Transform, view: View, target: &mut PixmapMut) {
    for node in parent.children() {
        if is_out_of_sight(node, transform, view) {
            continue;
        }
        match node {
            Node::Group(group) => draw_group(group, transform, view, target),
            Node::Text(text) => draw_group(text.flattened(), transform, view, target),
            Node::Path(path) if paints::can_paint(path) => {
                paints::draw(path, BlendMode::SourceOver, transform, view, target);
            }
            Node::Image(image) if image.is_visible() => match image.kind() {
                ImageKind::SVG(tree) => draw_nested(tree, transform, target),
                _ => draw_with_resvg(node, transform, target),
            },
            Node::Path(_) | Node::Image(_) => draw_with_resvg(node, transform, target),
        }
    }
}

/// A group is never passed over, since each thing in it is asked for itself.
fn is_out_of_sight(node: &Node, transform: Transform, view: View) -> bool {
    /// A hairline and its soft edge lie within this many pixels of its bounds.
    const SPILL: f32 = 2.0;
    if matches!(node, Node::Group(_) | Node::Text(_)) {
        return false;
    }
    let Some(bounds) = node.stroke_bounding_box().and_then(|own| own.transform(transform)) else { return false };
    let shown = view.shown.to_rect();
    bounds.right() + SPILL < shown.left()
        || bounds.left() - SPILL > shown.right()
        || bounds.bottom() + SPILL < shown.top()
        || bounds.top() - SPILL > shown.bottom()
}

fn draw_group(group: &Group, outer: Transform, view: View, target: &mut PixmapMut) {
    let transform = outer.pre_concat(group.transform());
    if group.should_isolate() {
        layers::draw(group, transform, view, target);
    } else {
        draw_children(group, transform, view, target);
    }
}

/// An SVG that is an image in another has its own backdrop to blend with.
fn draw_nested(tree: &Tree, transform: Transform, target: &mut PixmapMut) {
    let Some(mut picture) = Pixmap::new(target.width(), target.height()) else { return };
    draw_afresh(tree, transform, &mut picture.as_mut());
    target.draw_pixmap(0, 0, picture.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
}

fn draw_with_resvg(node: &Node, transform: Transform, target: &mut PixmapMut) {
    // resvg moves a lone node to the corner of the picture, which is undone beforehand.
    if let Some(bounds) = node.abs_layer_bounding_box() {
        resvg::render_node(node, transform.pre_translate(bounds.x(), bounds.y()), target);
    }
}
