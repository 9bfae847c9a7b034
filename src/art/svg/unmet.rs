//! The properties and values that an element can ask for, and that usvg passes over.

use resvg::usvg::roxmltree::Node;
use svgtypes::{FilterValueListParser, Length, Paint, PathParser, Transform};

use super::css::Declaration;

/// Properties that change a browser's picture, unless they have one of the values in [`NEUTRAL`].
const IGNORED: [&str; 19] = [
    "animation",
    "animation-name",
    "-webkit-animation",
    "-webkit-animation-name",
    "backdrop-filter",
    "mask-image",
    "-webkit-mask",
    "-webkit-mask-image",
    "-webkit-clip-path",
    "offset",
    "offset-path",
    "rotate",
    "scale",
    "translate",
    "text-shadow",
    "text-transform",
    "font-feature-settings",
    "font-variant-caps",
    "-webkit-text-stroke",
];
/// Values that ask for nothing. Some programs write the last two where they have no value.
const NEUTRAL: [&str; 10] =
    ["", "none", "normal", "auto", "inherit", "initial", "unset", "revert", "null", "undefined"];

const SHAPES: [&str; 5] = ["rect", "circle", "ellipse", "path", "image"];
/// A shape takes these from its attributes alone.
const GEOMETRY: [&str; 10] = ["x", "y", "cx", "cy", "r", "rx", "ry", "width", "height", "d"];
const BLEND_MODES: &str = "multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light \
    difference exclusion hue saturation color luminosity plus-lighter";

/// One thing that is asked for and not drawn.
pub struct Unmet {
    pub message: String,
    pub help: &'static str,
}

/// An element with the CSS declarations that win on it.
pub struct Asker<'s, 'a> {
    pub element: Node<'a, 'a>,
    pub declared: &'s [Declaration<'a>],
}

impl<'a> Asker<'_, 'a> {
    /// The value of a property, from CSS or else from the attribute.
    pub fn value(&self, name: &str) -> Option<&'a str> {
        let styled = self.declared.iter().find(|declaration| declaration.name == name);
        styled.map(|declaration| declaration.value).or(self.element.attribute(name)).map(str::trim)
    }

    /// The value of a property, if it asks for anything.
    pub fn asked(&self, name: &str) -> Option<&'a str> {
        self.value(name).filter(|value| !is_neutral(value))
    }

    pub fn unmet(&self) -> Vec<Unmet> {
        let mut found = Vec::new();
        for Declaration { name, value, .. } in self.declared {
            if !is_neutral(value) {
                found.extend(self.unmet_in_css(name, value).or_else(|| self.unmet_value(name, value)));
            }
        }
        for attribute in self.element.attributes().filter(|attribute| attribute.namespace().is_none()) {
            let is_overridden = self.declared.iter().any(|declaration| declaration.name == attribute.name());
            if !is_overridden && !is_neutral(attribute.value().trim()) {
                found.extend(self.unmet_value(attribute.name(), attribute.value().trim()));
            }
        }
        found
    }

    fn unmet_in_css(&self, name: &str, value: &str) -> Option<Unmet> {
        let tag = self.element.tag_name().name();
        let is_about_text = name.contains("text") || name.contains("font");
        if IGNORED.contains(&name) && (!is_about_text || self.has_text()) {
            return Some(ignored(name, value, "draw its effect as plain shapes, or remove it"));
        }
        if GEOMETRY.contains(&name) && SHAPES.contains(&tag) && self.differs_from_attribute(name, value) {
            return Some(ignored(name, value, "write it as an attribute of the shape"));
        }
        if name == "mix-blend-mode" && !BLEND_MODES.split_whitespace().any(|mode| mode == value) {
            return Some(ignored(name, value, "use a blend mode such as `screen` or `multiply`"));
        }
        None
    }

    fn has_text(&self) -> bool {
        let is_text = |node: Node| ["text", "tspan", "textPath"].contains(&node.tag_name().name());
        self.element.descendants().any(is_text)
    }

    fn differs_from_attribute(&self, name: &str, value: &str) -> bool {
        let is_its_own = match self.element.tag_name().name() {
            "path" => name == "d",
            "circle" => ["cx", "cy", "r"].contains(&name),
            "ellipse" => ["cx", "cy", "rx", "ry"].contains(&name),
            _ => ["x", "y", "width", "height", "rx", "ry"].contains(&name),
        };
        let attribute = self.element.attribute(name).unwrap_or("0");
        is_its_own && attribute.trim_end_matches("px") != value.trim_end_matches("px")
    }

    /// What is wrong with a property that may be written as CSS or as an attribute.
    fn unmet_value(&self, name: &str, value: &str) -> Option<Unmet> {
        let tag = self.element.tag_name().name();
        let is_link = value.starts_with("url(");
        let is_readable = match name {
            "fill" | "stroke" => Paint::from_str(value).is_ok(),
            "color" | "stop-color" | "flood-color" | "lighting-color" => {
                value.eq_ignore_ascii_case("currentColor") || value.parse::<svgtypes::Color>().is_ok()
            }
            "transform" | "gradientTransform" | "patternTransform" => value.parse::<Transform>().is_ok(),
            "filter" => FilterValueListParser::from(value).all(|step| step.is_ok()),
            "clip-path" | "mask" => is_link,
            "opacity" | "fill-opacity" | "stroke-opacity" | "stop-opacity" | "flood-opacity" | "stroke-width"
            | "stroke-dashoffset" => value.parse::<Length>().is_ok(),
            "d" if tag == "path" => return unmet_path(value),
            _ if GEOMETRY.contains(&name) && SHAPES.contains(&tag) && self.element.attribute(name) == Some(value) => {
                value.parse::<Length>().is_ok()
            }
            "font-size" if self.has_text() => value.parse::<Length>().is_ok() || !value.contains(char::is_numeric),
            "transform-box" if value != "view-box" && self.turns_about_its_box() => {
                return Some(ignored(
                    name,
                    value,
                    "give `transform-origin` in the drawing's own units, and remove this",
                ));
            }
            "in" | "in2" if ["BackgroundImage", "BackgroundAlpha", "FillPaint", "StrokePaint"].contains(&value) => {
                return Some(ignored(name, value, "use `mix-blend-mode` or `feFlood` instead"));
            }
            _ => !(value.starts_with("var(") && (name.starts_with("stroke-") || name.starts_with("font-"))),
        };
        if is_readable {
            return None;
        }
        let help = if value.contains("var(") {
            "define the variable in this file, or give `var()` a second value to fall back on"
        } else {
            "write it as a plain colour, number or SVG transform, or draw its effect as shapes"
        };
        Some(Unmet { message: format!("`{name}: {}` cannot be read, so it has no effect", shortened(value)), help })
    }

    /// A transform that only moves is the same about any origin.
    fn turns_about_its_box(&self) -> bool {
        let transform = self.asked("transform").and_then(|value| value.parse::<Transform>().ok());
        transform.is_some_and(|Transform { a, b, c, d, .. }| [a, b, c, d] != [1.0, 0.0, 0.0, 1.0])
    }
}

fn unmet_path(data: &str) -> Option<Unmet> {
    let fault = PathParser::from(data).find_map(Result::err)?;
    let message = format!("a path is drawn only as far as its first fault: {fault}");
    Some(Unmet { message, help: "mend its `d`, or export the file again" })
}

pub fn ignored(name: &str, value: &str, help: &'static str) -> Unmet {
    Unmet { message: format!("`{name}: {}` is not drawn", shortened(value)), help }
}

fn is_neutral(value: &str) -> bool {
    NEUTRAL.iter().any(|word| word.eq_ignore_ascii_case(value))
}

pub fn shortened(value: &str) -> String {
    const LONGEST: usize = 60;
    match value.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.into(),
    }
}
