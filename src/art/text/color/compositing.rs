//! `COLR`'s composite modes in SVG, which has the blend modes, and needs masks for Porter and Duff's operators.

use skrifa::font::glyph::color::CompositeMode;

use super::{ID_PREFIX, rectangle};
use crate::base::geometry::Rect;

pub struct Compositor<'a> {
    /// Takes the masks.
    pub definitions: &'a mut String,
    /// What a mask must cover.
    pub area: Rect,
}

impl Compositor<'_> {
    /// The elements that show `source` combined with `backdrop`.
    pub fn combine(&mut self, source: &str, backdrop: String, mode: CompositeMode) -> String {
        let blend = match mode {
            CompositeMode::Clear => return String::new(),
            CompositeMode::Src => return source.into(),
            CompositeMode::Dest => return backdrop,
            CompositeMode::DestOver => return format!("{source}{backdrop}"),
            CompositeMode::SrcIn => return self.inside(source, &backdrop),
            CompositeMode::DestIn => return self.inside(&backdrop, source),
            CompositeMode::SrcOut => return self.outside(source, &backdrop),
            CompositeMode::DestOut => return self.outside(&backdrop, source),
            CompositeMode::SrcAtop => return sum(self.inside(source, &backdrop), self.outside(&backdrop, source)),
            CompositeMode::DestAtop => return sum(self.inside(&backdrop, source), self.outside(source, &backdrop)),
            CompositeMode::Xor => return sum(self.outside(source, &backdrop), self.outside(&backdrop, source)),
            CompositeMode::Plus => "plus-lighter",
            CompositeMode::Screen => "screen",
            CompositeMode::Overlay => "overlay",
            CompositeMode::Darken => "darken",
            CompositeMode::Lighten => "lighten",
            CompositeMode::ColorDodge => "color-dodge",
            CompositeMode::ColorBurn => "color-burn",
            CompositeMode::HardLight => "hard-light",
            CompositeMode::SoftLight => "soft-light",
            CompositeMode::Difference => "difference",
            CompositeMode::Exclusion => "exclusion",
            CompositeMode::Multiply => "multiply",
            CompositeMode::HslHue => "hue",
            CompositeMode::HslSaturation => "saturation",
            CompositeMode::HslColor => "color",
            CompositeMode::HslLuminosity => "luminosity",
            _ => "normal",
        };
        backdrop + &blended(source, blend)
    }

    /// `elements` where `matte` is opaque.
    fn inside(&mut self, elements: &str, matte: &str) -> String {
        self.masked(elements, matte, "alpha")
    }

    /// `elements` where `matte` is clear.
    fn outside(&mut self, elements: &str, matte: &str) -> String {
        let hole = self.inside(&rectangle(self.area, r#"fill="black""#), matte);
        self.masked(elements, &(rectangle(self.area, r#"fill="white""#) + &hole), "luminance")
    }

    fn masked(&mut self, elements: &str, mask: &str, channel: &str) -> String {
        let id = format!("{ID_PREFIX}{}", self.definitions.len());
        let [x, y] = self.area.min.to_array();
        let [width, height] = (self.area.max - self.area.min).to_array();
        let region = format!(r#"maskUnits="userSpaceOnUse" x="{x}" y="{y}" width="{width}" height="{height}""#);
        *self.definitions += &format!(r#"<mask id="{id}" mask-type="{channel}" {region}>{mask}</mask>"#);
        format!(r#"<g mask="url(#{id})">{elements}</g>"#)
    }
}

fn blended(elements: &str, mode: &str) -> String {
    format!(r#"<g style="isolation:isolate;mix-blend-mode:{mode}">{elements}</g>"#)
}

fn sum(first: String, second: String) -> String {
    first + &blended(&second, "plus-lighter")
}
