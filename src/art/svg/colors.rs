//! The CSS colours that usvg would take for black, such as `oklch(…)` and `rgb(0 0 0 / 50%)`.

use std::ops::Range;

use super::markup::parse_xml;
use crate::base::color::Color;
use crate::base::diagnostic::Place;

const FUNCTIONS: [&str; 10] = ["rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color"];
const LONGEST: usize = 100;

/// `text` with those colours in hexadecimal, padded so that no column moves.
pub fn respelt(text: String, start: &Place) -> String {
    let found: Vec<_> = text.match_indices('(').filter_map(|(open, _)| unknown_color(&text, open)).collect();
    if found.is_empty() {
        return text;
    }
    let Ok(document) = parse_xml(&text, start) else { return text };
    // The words of a <text> may spell a colour too, and must stay as they are.
    let is_prose = |node: &resvg::usvg::roxmltree::Node| {
        node.is_text() && !node.parent().is_some_and(|parent| parent.has_tag_name("style"))
    };
    let prose: Vec<Range<usize>> = document.descendants().filter(is_prose).map(|node| node.range()).collect();
    let mut respelt = String::new();
    let mut copied = 0;
    for (range, color) in found {
        let around = prose.get(prose.partition_point(|words| words.end <= range.start));
        if range.start >= copied && !around.is_some_and(|words| words.contains(&range.start)) {
            respelt.extend([&text[copied..range.start], &format!("{:1$}", color.to_string(), range.len())]);
            copied = range.end;
        }
    }
    respelt + &text[copied..]
}

/// The colour whose bracket opens at `open`, unless usvg can read it.
fn unknown_color(text: &str, open: usize) -> Option<(Range<usize>, Color)> {
    let first = text[..open].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    FUNCTIONS.iter().find(|name| name.eq_ignore_ascii_case(&text[first..open]))?;
    let range = first..open + 1 + text[open..].bytes().take(LONGEST).position(|byte| byte == b')')?;
    let written = Some(&text[range.clone()]).filter(|written| written.parse::<svgtypes::Color>().is_err())?;
    Some((range, Color::parse(written)?))
}
