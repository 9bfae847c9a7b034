//! usvg passes over what it cannot draw without a word, so this looks for those things.

use std::collections::HashSet;

use resvg::usvg::roxmltree::Document;

use super::markup::{place_at, urls};
use crate::base::diagnostic::{Place, Report};

/// Elements that would change the picture in a browser, and that are not drawn.
const UNDRAWN: [&str; 8] =
    ["foreignObject", "flowRoot", "meshgradient", "script", "set", "animate", "animateMotion", "animateTransform"];

const PASTE: &str = "paste the drawing into this file";

pub fn warn_of_undrawn(document: &Document, start: &Place, report: &Report) {
    let ids: HashSet<&str> = document.descendants().filter_map(|node| node.attribute("id")).collect();
    // Finding a line is linear in the file, so each kind of loss is reported only once.
    let mut reported = HashSet::new();
    let mut warn = |offset: usize, message: String, help: &str| {
        if reported.len() < 100 && reported.insert(message.clone()) {
            report.add(place_at(document, offset, start).warning(message, help));
        }
    };
    for element in document.descendants().filter(|node| node.is_element()) {
        let name = element.tag_name().name();
        // Editors put their private data in a <switch>, beside the drawing that stands in for it.
        let has_stand_in = element.parent_element().is_some_and(|parent| parent.has_tag_name("switch"));
        if UNDRAWN.contains(&name) && !has_stand_in {
            warn(element.range().start, format!("<{name}> is not drawn"), "replace it with plain shapes, or remove it");
        }
        for attribute in element.attributes() {
            let at = attribute.range().start;
            let value = attribute.value();
            let href = if attribute.name() == "href" && name != "a" { Some(value) } else { None };
            // An image's own file is read, or reported, when it is resolved.
            for link in href.filter(|href| name == "use" || href.starts_with('#')).into_iter().chain(urls(value)) {
                match link.strip_prefix('#') {
                    Some(id) if ids.contains(id) => {}
                    Some(id) => warn(at, format!("nothing has the id `{id}`"), "restore it, or remove the reference"),
                    None if link.starts_with("http") => warn(
                        at,
                        format!("`{link}` is not drawn: it is a URL, and a scene never reaches the network"),
                        PASTE,
                    ),
                    None if href.is_some() => warn(at, "a <use> of another file is not drawn".into(), PASTE),
                    None => {}
                }
            }
        }
    }
}
