//! `COLR`'s gradients in SVG.

use std::ops::Range;

use glam::{DAffine2, DVec2};
use skrifa::font::glyph::color::Extend;

use super::transform_of;
use crate::base::color::Color;
use crate::base::geometry::Rect;

/// A sweep is drawn as this many wedges, each of one colour.
const WEDGES: u32 = 360;

#[derive(Clone, Copy)]
pub struct Stop {
    pub offset: f64,
    pub color: Color,
}

#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: DVec2,
    pub radius: f64,
}

impl Circle {
    fn towards(self, other: Self, share: f64) -> Self {
        Self {
            centre: self.centre.lerp(other.centre, share),
            radius: self.radius + (other.radius - self.radius) * share,
        }
    }
}

pub struct ColorLine {
    /// In order, with offsets from 0 to 1.
    pub stops: Vec<Stop>,
    pub extend: Extend,
}

impl ColorLine {
    pub fn linear(&self, id: &str, start: DVec2, end: DVec2, placement: DAffine2) -> String {
        let geometry = format!(r#"id="{id}" x1="{}" y1="{}" x2="{}" y2="{}""#, start.x, start.y, end.x, end.y);
        self.element("linearGradient", &geometry, placement)
    }

    pub fn radial(mut self, id: &str, mut start: Circle, mut end: Circle, placement: DAffine2) -> String {
        // SVG's last circle must have a radius, and its first may not have a negative one.
        if end.radius <= 0.0 && start.radius > end.radius {
            std::mem::swap(&mut start, &mut end);
            self.stops.reverse();
            for stop in &mut self.stops {
                stop.offset = 1.0 - stop.offset;
            }
        }
        if start.radius < 0.0 && end.radius > start.radius {
            let vanishing = start.radius / (start.radius - end.radius);
            if matches!(self.extend, Extend::Repeat | Extend::Reflect) {
                // Either pattern is the same two lengths further on.
                let shift = 2.0 * (vanishing / 2.0).ceil();
                [start, end] = [shift, shift + 1.0].map(|share| start.towards(end, share));
            } else {
                self.start_at(vanishing);
                start = start.towards(end, vanishing);
            }
        }
        let first = format!(r#"fx="{}" fy="{}" fr="{}""#, start.centre.x, start.centre.y, start.radius.max(0.0));
        let last = format!(r#"cx="{}" cy="{}" r="{}""#, end.centre.x, end.centre.y, end.radius);
        self.element("radialGradient", &format!(r#"id="{id}" {first} {last}"#), placement)
    }

    /// Wedges around `centre` that cover `area` once `placement` has moved them. `angles` are degrees clockwise, in a
    /// space whose y is up.
    pub fn sweep(&self, centre: DVec2, angles: Range<f64>, placement: DAffine2, area: Rect) -> String {
        let covered = area.transformed(&placement.inverse());
        let reach = 1.01 * (covered.min - centre).abs().max((covered.max - centre).abs()).length();
        let degrees_at = |wedges: f64| 360.0 * wedges / f64::from(WEDGES);
        let rim = |wedge: u32| {
            let (sine, cosine) = libm::sincos(degrees_at(f64::from(wedge % WEDGES)).to_radians());
            centre + reach * DVec2::new(cosine, -sine)
        };
        // Smooth edges would let the backdrop through between one wedge and the next.
        let mut elements = format!(r#"<g transform="{}" shape-rendering="crispEdges">"#, transform_of(placement));
        for wedge in 0..WEDGES {
            let middle = degrees_at(f64::from(wedge) + 0.5);
            let color = self.color_at((middle - angles.start) / (angles.end - angles.start));
            let corners = [centre, rim(wedge), rim(wedge + 1)].map(|corner| format!("{:.3} {:.3}", corner.x, corner.y));
            elements += &format!(r#"<path d="M{}Z" fill="{color}"/>"#, corners.join(" "));
        }
        elements + "</g>"
    }

    fn element(&self, tag: &str, geometry: &str, placement: DAffine2) -> String {
        let spread = match self.extend {
            Extend::Repeat => "repeat",
            Extend::Reflect => "reflect",
            _ => "pad",
        };
        let space = format!(r#"gradientUnits="userSpaceOnUse" gradientTransform="{}""#, transform_of(placement));
        let mut element = format!(r#"<{tag} {geometry} {space} spreadMethod="{spread}">"#);
        for Stop { offset, color } in &self.stops {
            element += &format!(r#"<stop offset="{offset}" stop-color="{color}"/>"#);
        }
        element + &format!("</{tag}>")
    }

    /// Drops the line before `offset`, and stretches the rest to run from 0 to 1.
    fn start_at(&mut self, offset: f64) {
        let color = self.color_at(offset);
        self.stops.retain(|stop| stop.offset > offset);
        for stop in &mut self.stops {
            stop.offset = (stop.offset - offset) / (1.0 - offset);
        }
        self.stops.insert(0, Stop { offset: 0.0, color });
    }

    fn color_at(&self, offset: f64) -> Color {
        let offset = match self.extend {
            Extend::Repeat => offset.rem_euclid(1.0),
            Extend::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
            _ => offset,
        };
        let (before, after) = self.stops.split_at(self.stops.partition_point(|stop| stop.offset <= offset));
        match (before.last(), after.first()) {
            (Some(from), Some(to)) => from.color.mix(to.color, (offset - from.offset) / (to.offset - from.offset)),
            (Some(only), None) | (None, Some(only)) => only.color,
            (None, None) => Color([0; 4]),
        }
    }
}
