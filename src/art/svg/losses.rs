//! usvg passes over what it cannot draw without a word, so this looks for those things.

use std::collections::{HashMap, HashSet};

use resvg::usvg::roxmltree::{Document, Node};
use svgtypes::{Length, LengthUnit, Transform, ViewBox};

use super::css::Styles;
use super::markup::{link_of, linked_ids, place_at, urls};
use super::unmet::{Asker, Unmet, ignored, shortened};
use crate::base::diagnostic::{Place, Report};

/// Elements that would change the picture in a browser wherever they are, and that are not drawn.
const UNDRAWN: [&str; 8] =
    ["foreignObject", "flowRoot", "meshgradient", "script", "set", "animate", "animateMotion", "animateTransform"];
/// The same, but only where the picture uses them.
const UNDRAWN_IF_USED: [&str; 13] = [
    "hatch",
    "solidcolor",
    "solidColor",
    "mesh",
    "meshGradient",
    "animateColor",
    "discard",
    "textArea",
    "altGlyph",
    "video",
    "iframe",
    "canvas",
    "animation",
];
/// These are drawn only where something refers to them, or not at all.
const SET_ASIDE: &str = "defs symbol pattern marker mask clipPath filter linearGradient radialGradient hatch \
    solidcolor solidColor meshgradient meshGradient metadata foreignObject";

const PASTE: &str = "paste the drawing into this file";
const REDRAW: &str = "replace it with plain shapes, or remove it";

/// Whether the layers that a file hides can come to show, as a rig's do.
#[derive(Clone, Copy, PartialEq)]
pub enum Hidden {
    StaysHidden,
    MayShow,
}

pub fn warn_of_undrawn<'a>(document: &'a Document<'a>, hidden: Hidden, start: &Place, report: &Report) {
    let by_id = document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let styles = Styles::of(document);
    let mut losses = Losses { document, start, report, by_id, reported: HashSet::new() };
    for element in document.descendants().filter(Node::is_element) {
        losses.look_at_links(element);
    }
    for (sheet, prelude) in &styles.unread {
        let message = format!("the style rule `{}` is not applied", shortened(prelude));
        losses.warn(sheet.range().start, message, "use a plain class or id, in this file and outside any `@` rule");
    }
    if let Some(link) =
        document.root().children().find(|node| node.pi().is_some_and(|pi| pi.target == "xml-stylesheet"))
    {
        losses.warn(
            link.range().start,
            "a style sheet in another file is not applied".into(),
            "paste it into a <style>",
        );
    }
    losses.look_at_drawn(&styles, hidden);
}

struct Losses<'a, 'r> {
    document: &'a Document<'a>,
    start: &'r Place,
    report: &'r Report,
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    reported: HashSet<String>,
}

/// What an element takes from those that it is drawn within.
#[derive(Clone, Copy)]
struct Surroundings {
    /// The page's pixels in one unit, across and down.
    scale: [f64; 2],
    is_stroked: bool,
    is_dashed: bool,
}

impl Surroundings {
    fn is_scaled(&self) -> bool {
        self.scale.iter().any(|scale| (scale - 1.0).abs() > 0.02)
    }

    fn within(mut self, asker: &Asker) -> Self {
        if let Some(Ok(Transform { a, b, c, d, .. })) = asker.asked("transform").map(str::parse) {
            self.scale = [self.scale[0] * libm::hypot(a, b), self.scale[1] * libm::hypot(c, d)];
        }
        if let Some(fit) = view_box_scale(asker.element) {
            self.scale = self.scale.map(|scale| scale * fit);
        }
        if asker.value("stroke").is_some_and(|value| value != "inherit") {
            self.is_stroked = asker.asked("stroke").is_some();
        }
        if asker.value("stroke-dasharray").is_some_and(|value| value != "inherit") {
            self.is_dashed = asker.asked("stroke-dasharray").is_some();
        }
        self
    }
}

impl<'a> Losses<'a, '_> {
    /// Finding a line is linear in the file, so each kind of loss is reported only once.
    fn warn(&mut self, offset: usize, message: String, help: &str) {
        if self.reported.len() < 100 && self.reported.insert(message.clone()) {
            self.report.add(place_at(self.document, offset, self.start).warning(message, help));
        }
    }

    fn look_at_links(&mut self, element: Node) {
        let name = element.tag_name().name();
        if UNDRAWN.contains(&name) && !has_stand_in(element) {
            self.warn(element.range().start, format!("<{name}> is not drawn"), REDRAW);
        }
        for attribute in element.attributes() {
            let at = attribute.range().start;
            let value = attribute.value();
            let href = if attribute.name() == "href" && name != "a" { Some(value) } else { None };
            // An image's own file is read, or reported, when it is resolved.
            for link in href.filter(|href| name == "use" || href.starts_with('#')).into_iter().chain(urls(value)) {
                if link.starts_with('#') || link.starts_with("http") {
                    self.look_at_link(link, at);
                } else if href.is_some() {
                    self.warn(at, "a <use> of another file is not drawn".into(), PASTE);
                }
            }
        }
    }

    fn look_at_link(&mut self, link: &str, at: usize) {
        match link.strip_prefix('#') {
            Some(id) if self.by_id.contains_key(id) => {}
            Some(id) => self.warn(at, format!("nothing has the id `{id}`"), "restore it, or remove the reference"),
            None if link.starts_with("http") => self.warn(
                at,
                format!("`{link}` is not drawn: it is a URL, and a scene never reaches the network"),
                PASTE,
            ),
            None => self.warn(at, format!("`{}` is not drawn: it is in another file", shortened(link)), PASTE),
        }
    }

    /// Goes through what the picture is made of, since editors leave much in a file that nothing uses.
    fn look_at_drawn(&mut self, styles: &Styles<'a>, hidden: Hidden) {
        let page = Surroundings { scale: [1.0; 2], is_stroked: false, is_dashed: false };
        let mut waiting = vec![(self.document.root_element(), page)];
        let mut seen = HashSet::new();
        while let Some((element, outer)) = waiting.pop() {
            let is_svg = matches!(element.tag_name().namespace(), None | Some("http://www.w3.org/2000/svg"));
            if !is_svg || !seen.insert((element.id(), outer.is_scaled(), outer.is_stroked, outer.is_dashed)) {
                continue;
            }
            let declared = styles.declared(element);
            let asker = Asker { element, declared: &declared };
            if hidden == Hidden::StaysHidden && asker.value("display") == Some("none") {
                continue;
            }
            let inner = outer.within(&asker);
            self.look_at(&asker, inner);
            let mut linked: Vec<&str> = link_of(element).into_iter().collect();
            for name in ["fill", "stroke", "filter", "mask", "clip-path", "marker", "marker-start", "marker-end"] {
                let Some(value) = asker.value(name) else { continue };
                linked.extend(linked_ids(value));
                for link in urls(value) {
                    self.look_at_link(link, element.range().start);
                }
            }
            waiting.extend(linked.into_iter().filter_map(|id| Some((*self.by_id.get(id)?, inner))));
            let is_drawn =
                |child: &Node| child.is_element() && !SET_ASIDE.split_whitespace().any(|tag| child.has_tag_name(tag));
            waiting.extend(element.children().rev().filter(is_drawn).map(|child| (child, inner)));
        }
    }

    fn look_at(&mut self, asker: &Asker, surroundings: Surroundings) {
        let element = asker.element;
        let tag = element.tag_name().name();
        let mut unmet = asker.unmet();
        if UNDRAWN_IF_USED.contains(&tag) && !has_stand_in(element) {
            unmet.push(Unmet { message: format!("<{tag}> is not drawn"), help: REDRAW });
        }
        // The effect is not inherited, so it does nothing on a group.
        if let Some(effect) = asker.asked("vector-effect")
            && surroundings.is_stroked
            && surroundings.is_scaled()
            && !["g", "svg"].contains(&tag)
        {
            let help = "apply the transforms to the shape in the drawing program, or convert its stroke to a path";
            unmet.push(ignored("vector-effect", effect, help));
        }
        if let Some(length) = element.attribute("pathLength")
            && surroundings.is_stroked
            && surroundings.is_dashed
        {
            unmet.push(ignored("pathLength", length, "give the dashes in the drawing's own units"));
        }
        for Unmet { message, help } in unmet {
            self.warn(element.range().start, message, help);
        }
    }
}

/// Editors put their private data in a `<switch>`, beside the drawing that stands in for it.
fn has_stand_in(element: Node) -> bool {
    element.parent_element().is_some_and(|parent| parent.has_tag_name("switch"))
}

/// How much an `<svg>` magnifies its `viewBox` to fit its own size.
fn view_box_scale(element: Node) -> Option<f64> {
    let view_box: ViewBox = element.attribute("viewBox")?.parse().ok()?;
    let pixels = |side: &str| {
        let Length { number, unit } = element.attribute(side)?.parse().ok()?;
        let pixels_a_unit = match unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::In => 96.0,
            LengthUnit::Cm => 96.0 / 2.54,
            LengthUnit::Mm => 96.0 / 25.4,
            LengthUnit::Pt => 96.0 / 72.0,
            LengthUnit::Pc => 16.0,
            _ => return None,
        };
        Some(number * pixels_a_unit)
    };
    Some((pixels("width")? / view_box.w).min(pixels("height")? / view_box.h))
}
