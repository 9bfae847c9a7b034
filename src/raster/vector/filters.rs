//! SVG filters: how much of the plane they need, and applying them.

use filtra::cpu::{BufferPool, PixmapMut as FilterTarget};
use filtra::types::Primitive;
use glam::Vec2;
use resvg::usvg::{Group, ImageKind, Node};
use tiny_skia::{IntRect, Pixmap, PixmapMut, Transform};

use super::layers::Upright;
use super::{View, draw_children, pixels_in};

/// Whether resvg would give any filter within `parent` a layer of more pixels than the view's budget.
pub(super) fn has_oversized(parent: &Group, transform: Transform, view: View) -> bool {
    // With no turn, a layer is at most the horizon. A turned one is at most this many times its longer side squared.
    const MOST_WHEN_TURNED: f32 = 2.0;
    let side = view.horizon.width().max(view.horizon.height()) as f32;
    if MOST_WHEN_TURNED * side * side <= view.budget {
        return false;
    }
    parent.children().iter().any(|node| match node {
        Node::Group(group) => is_or_has_oversized(group, transform, view),
        Node::Text(text) => is_or_has_oversized(text.flattened(), transform, view),
        Node::Image(image) => {
            matches!(image.kind(), ImageKind::SVG(tree) if has_oversized(tree.root(), transform, view))
        }
        Node::Path(_) => false,
    })
}

fn is_or_has_oversized(group: &Group, outer: Transform, view: View) -> bool {
    let transform = outer.pre_concat(group.transform());
    if !group.filters().is_empty()
        && let Some(upright) = Upright::of(group, transform, view)
        && region(group, &upright).is_some_and(|region| pixels_in(region) > view.budget)
    {
        return true;
    }
    let mut masks = std::iter::successors(group.mask(), |mask| mask.mask());
    has_oversized(group, transform, view) || masks.any(|mask| has_oversized(mask.root(), transform, view))
}

/// The whole pixels of a group's filter region, as far as the horizon.
fn region(group: &Group, upright: &Upright) -> Option<IntRect> {
    let bounds = group.layer_bounding_box()?.transform(upright.transform)?;
    let width = bounds.width().ceil().max(1.0) as u32;
    let height = bounds.height().ceil().max(1.0) as u32;
    IntRect::from_xywh(bounds.x().floor() as i32, bounds.y().floor() as i32, width, height)?
        .intersect(&upright.view.horizon)
}

/// The pixels that can have a bearing on what shows of a filtered group.
pub(super) fn within_reach(group: &Group, upright: &Upright) -> Option<IntRect> {
    /// A blur's three boxes together end within this many standard deviations.
    const BLUR_SPAN: f32 = 3.0;
    /// Pixels that each step may read beyond its own reach, by rounding or by sampling between two.
    const SLACK: f32 = 4.0;
    let scale = Vec2::from(upright.transform.get_scale());
    let mut reach = Vec2::ZERO;
    for step in group.filters().iter().flat_map(|filter| filter.nodes()) {
        reach += SLACK;
        reach += match &step.primitive {
            Primitive::GaussianBlur(blur) => BLUR_SPAN * Vec2::new(blur.std_dev_x, blur.std_dev_y) * scale,
            Primitive::DropShadow(shadow) => {
                let blur = BLUR_SPAN * Vec2::new(shadow.std_dev_x, shadow.std_dev_y);
                (blur + Vec2::new(shadow.dx, shadow.dy).abs()) * scale
            }
            Primitive::Offset(offset) => Vec2::new(offset.dx, offset.dy).abs() * scale,
            Primitive::Morphology(shape) => Vec2::new(shape.radius_x, shape.radius_y).abs() * scale,
            Primitive::DisplacementMap(map) => map.scale.abs() * scale,
            Primitive::ConvolveMatrix(matrix) => Vec2::new(matrix.order_x as f32, matrix.order_y as f32),
            // A tile can be taken from anywhere.
            Primitive::Tile(_) => Vec2::INFINITY,
            _ => Vec2::ZERO,
        };
    }
    let View { shown, horizon, .. } = upright.view;
    let reach = reach.min(Vec2::new(horizon.width() as f32, horizon.height() as f32)).ceil().as_ivec2();
    region(group, upright)?.intersect(&shown.make_outset(reach.x, reach.y)?)
}

/// `transform` leads from the group to `layer`, and has no turn in it.
pub(super) fn apply(group: &Group, transform: Transform, layer: &mut Pixmap) {
    let (across, down) = transform.get_scale();
    let to_layer = filtra::Transform::new(across, down, transform.tx, transform.ty);
    let width = layer.width();
    let height = layer.height();
    for filter in group.filters() {
        let target = FilterTarget::from_data(layer.data_mut(), width, height);
        filtra::apply(filter, target, &mut BufferPool::new(0), to_layer, |image, place, area, bytes| {
            let left = place.x * across + transform.tx - area.x0 as f32;
            let top = place.y * down + transform.ty - area.y0 as f32;
            if let Some(mut picture) = PixmapMut::from_bytes(bytes, area.width(), area.height())
                && let Some(view) = View::of(area.width(), area.height())
            {
                let view = View { horizon: view.shown, ..view };
                draw_children(image, Transform::from_row(across, 0.0, 0.0, down, left, top), view, &mut picture);
            }
        });
    }
}
