//! Reads an environment: planes, or a recoloured backdrop.

use std::sync::Arc;

use glam::DVec2;

use super::context::Context;
use crate::art::{Art, Fill, Gradient, GradientShape};
use crate::base::color::Color;
use crate::base::limits;
use crate::builtin::backdrop::{Backdrop, PLANE_SIDE};
use crate::input::{Dialect, Fields, Keys, Node, at_most};
use crate::rig2d::rig::{Drawing, Rig};

const MIDDLE: DVec2 = DVec2::splat(0.5);

/// `backdrop` with whichever of its colours and horizon `fields` replaces.
pub fn recoloured(backdrop: Backdrop, fields: &Fields) -> Rig {
    let backdrop = Backdrop {
        sky: fields.optional("sky_color", Node::color).unwrap_or(backdrop.sky),
        ground: fields.optional("ground_color", Node::color).unwrap_or(backdrop.ground),
        ground_y: fields.optional("ground_y", Node::number).unwrap_or(backdrop.ground_y),
    };
    backdrop.rig()
}

/// A rig with one part for each plane, back to front.
pub fn read(planes: &[Node], context: &Context) -> Rig {
    let keys = Keys::of("a plane", &["name", "art", "offset", "depth", "parallax", "size", "anchor", "fit"]);
    let mut rig = Rig::default();
    let mut names = Vec::new();
    if let Some(extra) = planes.get(limits::PARTS) {
        context.report.ok(at_most(planes.len(), limits::PARTS, "planes in an environment", &extra.place));
        return rig;
    }
    for fields in
        planes.iter().filter_map(|node| context.fields(node, keys.unlisted(&["source"]).unsupported(&["role"])))
    {
        let drawing = drawing(&fields, context);
        let offset = fields.optional("offset", Node::pair).unwrap_or_default();
        let depth = fields.optional("depth", Node::number).unwrap_or(1.0);
        let parallax = fields.optional("parallax", Node::pair).unwrap_or(DVec2::splat(depth));
        if let Some(name) = fields.required("name", Node::named) {
            let part = rig.add(&name.name, None, offset, drawing.into_iter().collect());
            rig.parts[part].parallax = parallax;
            names.push(name);
        }
    }
    context.check_names("plane", names.iter());
    rig
}

#[derive(Clone, Copy)]
enum ArtKind {
    Fill,
    Image,
    Gradient,
}

fn drawing(plane: &Fields, context: &Context) -> Option<Drawing> {
    let size = plane.optional("size", |node| node.array(Node::positive)).map(DVec2::from);
    let anchor = plane.optional("anchor", Node::pair).unwrap_or(MIDDLE);
    let stretch = plane.optional("fit", |node| node.choice("fit", &[("contain", false), ("stretch", true)]));
    let art = plane.required("art", Ok)?;
    // `an` writes every key of every kind, whichever kind it is.
    let keys = |what, known| {
        Keys::of(what, known).unlisted(if context.dialect == Dialect::An {
            &["color", "src", "gradient", "source"]
        } else {
            &[]
        })
    };
    let kinds = [
        ("fill", (ArtKind::Fill, keys("a fill", &["kind", "color"]))),
        ("image", (ArtKind::Image, keys("an image", &["kind", "src"]))),
        ("gradient", (ArtKind::Gradient, keys("a gradient", &["kind", "gradient"]))),
    ];
    let (kind, keys) = context.report.ok(art.kind("a plane's art", &kinds, &[]))?;
    let art = context.fields(art, keys)?;
    let panel_size = size.unwrap_or(DVec2::splat(PLANE_SIDE));
    let panel = |fill, anchor| Drawing::anchored(Arc::new(Art::panel(panel_size, fill)), anchor, DVec2::ONE);
    Some(match kind {
        ArtKind::Fill => {
            if let Some(node) = plane.get("anchor").filter(|_| anchor != MIDDLE) {
                context.report.add(
                    node.place.warning("a fill is always centred, whatever its `anchor`", "move it with `offset`"),
                );
            }
            panel(Fill::Solid(art.optional("color", Node::color).unwrap_or(Color::hex(0x888888))), MIDDLE)
        }
        ArtKind::Gradient => {
            let area = size.unwrap_or(context.size.map(f64::from).into());
            let gradient = gradient(art.required("gradient", Ok)?, panel_size / 2.0, area, context)?;
            panel(Fill::Gradient(gradient), size.map_or(MIDDLE, |_| anchor))
        }
        ArtKind::Image => {
            let source = art.required("src", Node::named)?;
            let image = context.art(&context.files.locate(&source), &source.place)?;
            let scale = size.map_or(DVec2::ONE, |size| size / image.size);
            Drawing::anchored(
                image,
                anchor,
                if stretch == Some(true) { scale } else { DVec2::splat(scale.min_element()) },
            )
        }
    })
}

/// A gradient laid out over `area`, which is centred on the panel's `middle`.
fn gradient(node: &Node, middle: DVec2, area: DVec2, context: &Context) -> Option<Gradient> {
    let fields = context.fields(node, Keys::of("a gradient", &["type", "stops", "angle", "center", "radius"]))?;
    let radial = fields.optional("type", |node| node.choice("gradient type", &[("linear", false), ("radial", true)]));
    let shape = if radial == Some(true) {
        let centre = middle + (fields.optional("center", Node::pair).unwrap_or(MIDDLE) - MIDDLE) * area;
        GradientShape::Radial { centre, radii: fields.optional("radius", Node::positive).unwrap_or(0.5) * area }
    } else {
        let angle = fields.optional("angle", |node| match context.dialect {
            Dialect::Pegbar => context.angle(node),
            Dialect::An => node.degrees().map(f64::to_radians),
        });
        let (sin, cos) = libm::sincos(angle.unwrap_or(std::f64::consts::PI));
        // Rounding makes a vertical ramp exactly vertical, so that its rows are drawn as flat colour.
        let direction = (DVec2::new(sin, -cos) * 1e12).round() / 1e12;
        GradientShape::Linear { centre: middle, slope: direction / direction.abs().dot(area) }
    };
    let nodes = fields.required("stops", |node| match node.list()? {
        [] => Err(node.expected("at least one colour", "write stops like [\"#5aa0e0\", \"#fbe3c0\"]")),
        nodes => Ok(nodes),
    })?;
    let stop = |(index, node): (usize, &Node)| {
        if !node.is_map() {
            return Some((index as f64 / (nodes.len() - 1).max(1) as f64, context.report.ok(node.color())?));
        }
        let stop = context.fields(node, Keys::of("a stop", &["offset", "color"]))?;
        stop.required("offset", Node::fraction).zip(stop.required("color", Node::color))
    };
    let mut stops: Vec<_> = nodes.iter().enumerate().filter_map(stop).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    (!stops.is_empty()).then(|| Gradient::new(shape, &stops))
}
