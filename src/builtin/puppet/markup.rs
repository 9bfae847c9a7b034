//! The pieces of SVG that the puppet is written in. Shapes have its outline and no fill, unless
//! they say otherwise.

use std::collections::HashMap;

use glam::DVec2;

use super::{INK, Puppet};
use crate::base::color::{Color, multiply};

/// The width of the outline, in pixels.
pub const LINE: f64 = 2.4;
/// The width of a line inside a shape.
pub const DETAIL: f64 = 1.6;
pub const CREAM: Color = Color::hex(0xfff8ec);

/// Shaded towards violet, which keeps cloth from going grey.
pub fn shaded(color: Color) -> Color {
    multiplied(color, [0xd4, 0xc9, 0xd9])
}

/// Skin in shadow, which is redder.
pub fn flushed(skin: Color) -> Color {
    multiplied(skin, [0xec, 0xd0, 0xc9])
}

fn multiplied(Color([red, green, blue, alpha]): Color, by: [u8; 3]) -> Color {
    Color([multiply(red, by[0]), multiply(green, by[1]), multiply(blue, by[2]), alpha])
}

pub fn lit(color: Color) -> Color {
    color.mix(CREAM, 0.28)
}

/// An attribute for `color`. Drawing programs do not all read an alpha in the colour itself.
fn paint(attribute: &str, color: Color) -> String {
    let Color([red, green, blue, alpha]) = color;
    let opacity =
        if alpha < 255 { format!(r#" {attribute}-opacity="{:.3}""#, f64::from(alpha) / 255.0) } else { String::new() };
    format!(r##"{attribute}="#{red:02x}{green:02x}{blue:02x}"{opacity}"##)
}

pub fn outlined(path: &str, fill: Color) -> String {
    format!(r#"<path d="{}" {}/>"#, warped(path, |point| point), paint("fill", fill))
}

/// With a finer outline.
pub fn detailed(path: &str, fill: Color) -> String {
    format!(r#"<path d="{}" {} stroke-width="{DETAIL}"/>"#, warped(path, |point| point), paint("fill", fill))
}

pub fn flat(path: &str, fill: Color) -> String {
    format!(r#"<path d="{}" {} stroke="none"/>"#, warped(path, |point| point), paint("fill", fill))
}

pub fn line(path: &str, color: Color, width: f64) -> String {
    format!(r#"<path d="{}" {} stroke-width="{width:.2}"/>"#, warped(path, |point| point), paint("stroke", color))
}

pub fn outline(path: &str) -> String {
    line(path, INK, LINE)
}

/// Closed paths as one shape, with no line where they overlap.
pub fn merged(paths: &[String], fill: Color) -> String {
    let all = paths.concat();
    line(&all, INK, 2.0 * LINE) + &paths.iter().map(|path| flat(path, fill)).collect::<String>()
}

/// The path of an ellipse. Arcs are avoided, since their curves differ between processors.
pub fn oval(x: f64, y: f64, across: f64, down: f64) -> String {
    let circle = "M-1 0C-1 -.5523 -.5523 -1 0 -1C.5523 -1 1 -.5523 1 0C1 .5523 .5523 1 0 1C-.5523 1 -1 .5523 -1 0Z";
    warped(circle, |point| DVec2::new(x, y) + point * DVec2::new(across, down))
}

pub fn disc(x: f64, y: f64, radius: f64) -> String {
    oval(x, y, radius, radius)
}

/// `path` with every point moved, and rounded to a hundredth. It may use only `M`, `L`, `Q`, `C`
/// and `Z`, with spaces between numbers.
pub fn warped(path: &str, warp: impl Fn(DVec2) -> DVec2) -> String {
    let mut moved = String::new();
    for command in path.split_inclusive(|c: char| c.is_ascii_uppercase()) {
        let numbers = command.trim_end_matches(|c: char| c.is_ascii_uppercase());
        let values: Vec<f64> =
            numbers.split_whitespace().map(|text| text.parse().expect("a generated path is valid")).collect();
        // Adding zero turns -0 into 0, which would otherwise be written with its sign.
        let points = values.as_chunks().0.iter().map(|&point| (warp(point.into()) * 100.0).round() / 100.0 + 0.0);
        moved += &points.map(|DVec2 { x, y }| format!("{x} {y}")).collect::<Vec<_>>().join(" ");
        moved += &command[numbers.len()..];
    }
    moved
}

/// `path` with x multiplied by `factor`; -1 mirrors it.
pub fn across(path: &str, factor: f64) -> String {
    warped(path, |point| point * DVec2::new(factor, 1.0))
}

/// `path` and its mirror image.
pub fn both(path: &str) -> String {
    across(path, -1.0) + path
}

pub fn moved(path: &str, x: f64, y: f64) -> String {
    warped(path, |point| point + DVec2::new(x, y))
}

/// A named group with its origin at `at`.
pub fn layer(name: &str, at: DVec2, contents: &str) -> String {
    let place =
        if at == DVec2::ZERO { String::new() } else { format!(r#" transform="translate({:.2} {:.2})""#, at.x, at.y) };
    format!("\n<g inkscape:label=\"{name}\"{place}>{contents}</g>")
}

pub fn hidden_layer(name: &str, contents: &str) -> String {
    format!("\n<g inkscape:label=\"{name}\" style=\"display:none\">{contents}</g>")
}

/// Clothes that are drawn one way while their wearer stands, and another way over a lap.
pub fn with_lap(standing: &str, seated: &str) -> String {
    layer("lap=standing", DVec2::ZERO, standing) + &hidden_layer("lap=seated", seated)
}

/// A layer whose origin is marked as its pivot.
pub fn part(name: &str, at: DVec2, contents: &str) -> String {
    layer(name, at, &format!(r##"{contents}<circle inkscape:label="pivot" r="1" fill="#ff2e88" stroke="none"/>"##))
}

/// `art` as a part that swings from `pivot`, if the puppet has loose parts.
pub fn loose(puppet: &Puppet, name: &str, pivot: DVec2, art: String) -> String {
    if !puppet.has_loose_parts {
        return art;
    }
    part(name, pivot, &format!(r#"<g transform="translate({:.2} {:.2})">{art}</g>"#, -pivot.x, -pivot.y))
}

/// A part that keeps its art from the front view. `likeness` only shows the artist where it is,
/// narrowed to `width` as the view's pose will narrow it.
pub fn borrowed(name: &str, at: DVec2, width: f64, likeness: &str) -> String {
    part(name, at, &layer("_guide", DVec2::ZERO, &format!(r#"<g transform="scale({width} 1)">{likeness}</g>"#)))
}

/// Gives each label again as an id, for the programs that name layers by that.
pub fn with_ids(svg: &str) -> String {
    const LABEL: &str = "inkscape:label=\"";
    let mut pieces = svg.split(LABEL);
    let mut counts = HashMap::new();
    let mut named = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.split('"').next().unwrap_or_default();
        let count = counts.entry(name).and_modify(|count| *count += 1).or_insert(0);
        let copy = if *count > 0 { format!("_{count}_") } else { String::new() };
        let id = name.replace('=', "_x3D_").replace('@', "_x40_");
        named += &format!("id=\"{id}{copy}\" {LABEL}{piece}");
    }
    named
}
