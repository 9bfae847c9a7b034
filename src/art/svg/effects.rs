//! What drawing a resolved SVG would take: its layers, filters, dashes, images and pattern tiles.

use std::iter::successors;

use glam::Vec2;
use resvg::usvg::filtra_types::Primitive;
use resvg::usvg::{Group, ImageKind, Node, Paint, Path, Stroke, Transform, Tree};

use super::shapes::too_many;
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;

/// tiny-skia draws no stroke that has more.
const DASHES_A_STROKE: usize = 1_000_000;

/// Pixels across a shape, beyond which its rows, counted in quarters, overflow tiny-skia's 32 bits. It then
/// draws nothing, or aborts.
const WIDEST_SHAPE: f32 = 5e8;

/// The pattern tile that is as large as can be drawn when a shape of this `span` is.
pub fn tile_for(span: f32) -> f32 {
    span * (<super::Vector>::LARGEST_TILE / WIDEST_SHAPE)
}

/// Checks `tree` against the limits, and gives its [`super::Vector::largest_tile`] and [`super::Vector::has_effects`].
pub fn survey(tree: &Tree, start: &Place, report: &Report) -> Result<(f32, bool), Diagnostic> {
    let mut survey =
        Survey { start, report, nodes: 0, dashes: 0, largest_tile: 0.0, widest_shape: 0.0, has_effects: false };
    survey.group(tree.root(), Transform::identity(), 0)?;
    survey.at_most(survey.largest_tile.ceil() as usize, limits::SIDE as usize, "pixels along a pattern's tile")?;
    if survey.widest_shape > WIDEST_SHAPE {
        let message =
            format!("a shape is past the limit of {WIDEST_SHAPE} pixels across, so this SVG is drawn blurred");
        report.add(start.warning(message, "look for a stray point, or a vast stroke width"));
    }
    Ok((survey.largest_tile.max(tile_for(survey.widest_shape)), survey.has_effects))
}

struct Survey<'a> {
    start: &'a Place,
    report: &'a Report,
    nodes: usize,
    dashes: usize,
    largest_tile: f32,
    widest_shape: f32,
    has_effects: bool,
}

impl Survey<'_> {
    fn at_most(&self, count: usize, most: usize, what: &str) -> Result<(), Diagnostic> {
        if count > most {
            return Err(self.start.error(format!("this SVG is past the limit of {most} {what}"), super::SIMPLIFY));
        }
        Ok(())
    }

    fn measure(&mut self, size: Vec2, Transform { sx, kx, ky, sy, .. }: Transform) {
        let spans = Vec2::new(sx, ky).abs() * size.x + Vec2::new(kx, sy).abs() * size.y;
        self.widest_shape = self.widest_shape.max(spans.max_element());
    }

    /// `layers` are the pictures that are held around `group` while it is drawn.
    fn group(&mut self, group: &Group, outer: Transform, layers: usize) -> Result<(), Diagnostic> {
        let transform = outer.pre_concat(group.transform());
        let layers =
            layers + if group.filters().is_empty() { group.should_isolate().into() } else { limits::LAYERS_A_FILTER };
        self.at_most(layers, limits::SVG_LAYERS, "levels of opacity, clips, masks and filters")?;
        let steps = || group.filters().iter().flat_map(|filter| filter.nodes());
        self.at_most(steps().count(), limits::FILTER_STEPS, "steps in a filter")?;
        for step in steps() {
            self.has_effects = true;
            match &step.primitive {
                Primitive::ConvolveMatrix(matrix) => {
                    self.at_most(matrix.kernel.len(), limits::FILTER_CELLS, "cells in a filter's matrix")?
                }
                Primitive::Image(root) => self.group(root, transform, layers + 1)?,
                _ => {}
            }
        }
        let clips = successors(group.clip_path(), |clip| clip.clip_path())
            .map(|clip| (clip.root(), transform.pre_concat(clip.transform())));
        if let Some(area) = group.mask().map(|mask| mask.rect()) {
            self.measure(Vec2::new(area.width(), area.height()), transform);
        }
        let masks = successors(group.mask(), |mask| mask.mask()).map(|mask| (mask.root(), transform));
        // Each clip or mask in a chain holds one more picture.
        for ((root, transform), layers) in clips.chain(masks).zip(layers + 1..) {
            self.group(root, transform, layers)?;
        }
        for node in group.children() {
            self.node(node, transform, layers)?;
        }
        Ok(())
    }

    fn node(&mut self, node: &Node, transform: Transform, layers: usize) -> Result<(), Diagnostic> {
        self.nodes += 1;
        if self.nodes > limits::SVG_SHAPES {
            return Err(too_many(self.start));
        }
        match node {
            Node::Group(group) => self.group(group, transform, layers),
            Node::Text(text) => self.group(text.flattened(), transform, layers),
            Node::Path(path) => self.path(path, transform, layers),
            Node::Image(image) => match image.kind() {
                ImageKind::SVG(tree) => self.group(tree.root(), transform, layers + 1),
                _ => {
                    self.has_effects = true;
                    self.measure(Vec2::new(image.size().width(), image.size().height()), transform);
                    let pixels = f64::from(image.size().width()) * f64::from(image.size().height());
                    self.at_most(pixels as usize, (limits::SIDE as usize).pow(2), "pixels in an image")
                }
            },
        }
    }

    fn path(&mut self, path: &Path, transform: Transform, layers: usize) -> Result<(), Diagnostic> {
        let bounds = path.data().bounds();
        let width = path.stroke().map_or(0.0, |stroke| stroke.width().get());
        // A stroke adds half its width on each side, and as much again for corners.
        self.measure(Vec2::new(bounds.width(), bounds.height()) + 2.0 * width, transform);
        if let Some(stroke) = path.stroke()
            && path.is_visible()
        {
            let dashes = dashes(path, stroke);
            if dashes > DASHES_A_STROKE {
                let message = format!("a stroke is past the limit of {DASHES_A_STROKE} dashes, and may not be drawn");
                self.report.add(self.start.warning(message, "lengthen its dashes, or make it solid"));
            }
            self.dashes += dashes.min(DASHES_A_STROKE);
        }
        self.at_most(self.dashes, limits::SVG_DASHES, "dashes")?;
        for paint in path.fill().map(|fill| fill.paint()).into_iter().chain(path.stroke().map(Stroke::paint)) {
            let Paint::Pattern(pattern) = paint else { continue };
            self.has_effects = true;
            let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
            self.largest_tile =
                self.largest_tile.max(pattern.rect().width() * across).max(pattern.rect().height() * down);
            self.group(pattern.root(), Transform::from_scale(across, down), layers + 1)?;
        }
        Ok(())
    }
}

/// Measured through the control points, so a curve's are somewhat overcounted.
fn dashes(path: &Path, stroke: &Stroke) -> usize {
    let Some(lengths) = stroke.dasharray() else { return 0 };
    let mut length = 0.0;
    let mut last = Vec2::ZERO;
    let mut points = path.data().points().iter().map(|point| Vec2::new(point.x, point.y));
    let mut first = last;
    for verb in path.data().verbs() {
        use resvg::usvg::tiny_skia_path::PathVerb::*;
        let count = match verb {
            Move => {
                first = points.next().unwrap_or_default();
                last = first;
                continue;
            }
            Close => {
                length += last.distance(first);
                last = first;
                continue;
            }
            Line => 1,
            Quad => 2,
            Cubic => 3,
        };
        for point in points.by_ref().take(count) {
            length += last.distance(point);
            last = point;
        }
    }
    (length / lengths.iter().sum::<f32>() * (lengths.len() / 2) as f32) as usize
}
