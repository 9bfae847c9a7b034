//! Rewrites an SVG so that each element's `style` holds its final values, in terms that usvg reads.

use std::collections::HashMap;
use std::ops::Range;

use resvg::usvg::roxmltree::{Attribute, Document, Node, NodeId};
use simplecss::DeclarationTokenizer;

use super::cascade::{Styles, is_sheet};
use super::syntax::{Declaration, declarations};
use super::transform;
use super::values::{Variables, needs_resolving};
use crate::art::svg::markup::{elements_by_id, escaped, link_of, too_complex};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;
use crate::input::at_most;

/// Elements that others paint with. A copy of one gives up its id, so that the rest of the file keeps the original.
const RESOURCES: [&str; 7] = ["linearGradient", "radialGradient", "pattern", "marker", "mask", "clipPath", "filter"];

/// The rewritten text, in which every element keeps its line. There is none if usvg reads the file rightly as it is.
pub fn flattened<'a>(document: &'a Document<'a>, start: &Place) -> Result<Option<String>, Diagnostic> {
    let styles = Styles::of(document);
    let is_beyond = |attribute: Attribute| match attribute.name() {
        "style" => is_beyond_usvg(attribute.value()),
        _ => is_styling(&attribute) && needs_resolving(attribute.value()),
    };
    let is_needed = styles.has_rules_beyond_usvg
        || styles.blocks().any(is_beyond_usvg)
        || document.descendants().flat_map(|node| node.attributes()).any(is_beyond);
    if !is_needed {
        return Ok(None);
    }
    let mut flattener = Flattener {
        source: document.input_text(),
        start,
        styles,
        by_id: elements_by_id(document),
        inherited: HashMap::new(),
        copies: Vec::new(),
        copy_ids: HashMap::new(),
        work: 0,
        bytes: 0,
    };
    flattener.document(document.root_element()).map(Some)
}

/// Whether usvg would miss or misread any declaration in `block`.
fn is_beyond_usvg(block: &str) -> bool {
    let written = declarations(block);
    let mut read = DeclarationTokenizer::from(block);
    written.iter().any(|declaration| {
        let is_read = read.next().is_some_and(|own| own.name == declaration.name && own.value == declaration.value);
        let has_units = declaration.name == "transform" && declaration.value.parse::<svgtypes::Transform>().is_err();
        !is_read || has_units || needs_resolving(declaration.value)
    })
}

/// Whether an attribute could be a CSS property, rather than a name, a link or an editor's note.
fn is_styling(attribute: &Attribute) -> bool {
    let name = attribute.name();
    let is_free_text =
        ["id", "class", "href"].contains(&name) || name.starts_with("data-") || name.starts_with("aria-");
    attribute.namespace().is_none() && !is_free_text
}

/// Text that takes the place of some bytes of the source.
type Edit = (Range<usize>, String);

struct Flattener<'a, 'f> {
    source: &'a str,
    start: &'f Place,
    styles: Styles<'a>,
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// What each element that a `<use>` shows would inherit where it is written.
    inherited: HashMap<NodeId, Variables>,
    /// A `<use>` passes its own variables to what it shows, which then needs a copy. These are yet to be written.
    copies: Vec<(Node<'a, 'a>, Variables, String)>,
    copy_ids: HashMap<(NodeId, Variables), String>,
    /// The elements and variables that have been worked out.
    work: usize,
    bytes: usize,
}

impl<'a> Flattener<'a, '_> {
    fn document(&mut self, root: Node<'a, 'a>) -> Result<String, Diagnostic> {
        let mut edits = self.edits(root, Variables::default(), None)?;
        let mut copies = String::new();
        while let Some((original, variables, id)) = self.copies.pop() {
            self.charge(original.range().len())?;
            let own = self.edits(original, variables, Some(&id))?;
            copies += &self.edited(original.range(), own);
        }
        if !copies.is_empty()
            && let Some(closing) = self.source[..root.range().end].rfind('<')
        {
            let name = self.source[closing..root.range().end].trim_start_matches("</");
            let prefix = name.split_once(':').map_or(String::new(), |(prefix, _)| format!("{prefix}:"));
            edits.push((closing..closing, format!("<{prefix}defs>{copies}</{prefix}defs>")));
        }
        Ok(self.edited(0..self.source.len(), edits))
    }

    /// What changes in `top` and all within it. `copy_id` is its id if this is for a copy.
    fn edits(&mut self, top: Node<'a, 'a>, outer: Variables, copy_id: Option<&str>) -> Result<Vec<Edit>, Diagnostic> {
        let mut edits = Vec::new();
        // This is a loop and not recursion, since a file can nest more deeply than the stack.
        let mut waiting = vec![(top, outer)];
        while let Some((element, inherited)) = waiting.pop() {
            let first_edit = edits.len();
            if is_sheet(element) {
                edits.extend(self.emptied(element));
                continue;
            }
            let declared = self.styles.declared(element);
            let variables = self.variables(&inherited, &declared)?;
            edits.extend(self.restyled(element, &declared, &variables));
            for attribute in element.attributes() {
                let value = match (attribute.name(), copy_id) {
                    ("style", _) => None,
                    ("id", Some(id)) if element == top => Some(id.to_owned()),
                    ("id", Some(_)) if RESOURCES.contains(&element.tag_name().name()) => Some(String::new()),
                    ("href", _) if element.has_tag_name("use") => self.link_to_copy(element, &variables)?,
                    _ if is_styling(&attribute) && needs_resolving(attribute.value()) => {
                        variables.resolve(attribute.value())
                    }
                    _ => None,
                };
                edits.extend(value.map(|value| self.reassigned(&attribute, &value)));
            }
            self.charge(edits[first_edit..].iter().map(|(_, text)| text.len()).sum())?;
            waiting.extend(element.children().filter(Node::is_element).map(|child| (child, variables.clone())));
        }
        Ok(edits)
    }

    fn variables(&mut self, inherited: &Variables, declared: &[Declaration]) -> Result<Variables, Diagnostic> {
        let variables = inherited.with(declared);
        // An element that declares a variable has its own copy of them all.
        let is_copied = declared.iter().any(|declaration| declaration.name.starts_with("--"));
        self.work += 1 + if is_copied { variables.count() / 16 } else { 0 };
        if self.work > 2 * limits::SVG_ELEMENTS {
            return Err(too_complex(self.start));
        }
        Ok(variables)
    }

    fn charge(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.bytes += bytes;
        at_most(self.source.len() + self.bytes, limits::SVG_BYTES, "bytes in an SVG, once expanded", self.start)
    }

    /// The link of a `<use>` whose variables are not those that its original has in its own place.
    fn link_to_copy(&mut self, element: Node<'a, 'a>, variables: &Variables) -> Result<Option<String>, Diagnostic> {
        let Some((id, &original)) = link_of(element).and_then(|id| self.by_id.get_key_value(id)) else {
            return Ok(None);
        };
        let id = *id;
        if !self.inherited.contains_key(&original.id()) {
            let ancestors: Vec<Node> = original.ancestors().skip(1).filter(Node::is_element).collect();
            let mut inherited = Variables::default();
            for &ancestor in ancestors.iter().rev() {
                inherited = self.variables(&inherited, &self.styles.declared(ancestor))?;
            }
            self.inherited.insert(original.id(), inherited);
        }
        if self.inherited[&original.id()] == *variables || element.ancestors().any(|above| above == original) {
            return Ok(None);
        }
        // A rig takes an id in this form for the original's name.
        let fresh = format!("{id}_{}_", 1_000_000 + self.copy_ids.len());
        let copy_id = self.copy_ids.entry((original.id(), variables.clone())).or_insert_with(|| {
            self.copies.push((original, variables.clone(), fresh.clone()));
            fresh
        });
        Ok(Some(format!("#{copy_id}")))
    }

    /// The `style` attribute that stands for all of `declared`.
    fn restyled(&self, element: Node, declared: &[Declaration], variables: &Variables) -> Option<Edit> {
        let mut style = String::new();
        let mut unreadable = String::new();
        for Declaration { name, value, .. } in declared.iter().filter(|own| !own.name.starts_with("--")) {
            let mut value = variables.resolve(value).unwrap_or_else(|| value.to_string());
            if name == "transform" && value.parse::<svgtypes::Transform>().is_err() {
                value = transform::respelt(&value).unwrap_or(value);
            }
            let written = format!("{name}:{value};");
            // usvg stops at what it cannot read, so that goes last. It is kept so that it gets its warning.
            let is_read = DeclarationTokenizer::from(written.as_str()).next().is_some_and(|own| own.value == value);
            if is_read {
                style += &written;
            } else {
                unreadable += &written;
            }
        }
        style += &unreadable;
        if let Some(own) = element.attribute_node("style") {
            return Some(self.reassigned(&own, &style));
        }
        let opening = element.range().start;
        let after_name = opening + self.source[opening..].find([' ', '\t', '\r', '\n', '/', '>'])?;
        let attribute = format!(r#" style="{}""#, on_one_line(&style));
        if style.is_empty() { None } else { Some((after_name..after_name, attribute)) }
    }

    fn reassigned(&self, attribute: &Attribute, value: &str) -> Edit {
        let name = self.source[attribute.range()].split('=').next().unwrap_or_default().trim_end();
        (attribute.range(), format!(r#"{name}="{}""#, on_one_line(value)))
    }

    /// Leaves in a style sheet only what has not been applied, so that it gets its warning.
    fn emptied(&self, sheet: Node) -> Option<Edit> {
        let whole = &self.source[sheet.range()];
        let contents = sheet.range().start + whole.find('>')? + 1..sheet.range().start + whole.rfind("</")?;
        let mut left = String::new();
        for (_, prelude) in self.styles.unread.iter().filter(|(own, _)| *own == sheet) {
            left += &format!("{prelude}{{all:unset}}");
        }
        Some((contents, on_one_line(&left)))
    }

    fn edited(&self, range: Range<usize>, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(replaced, _)| (replaced.start, replaced.end));
        let mut text = String::new();
        let mut copied = range.start;
        for (replaced, replacement) in edits {
            // An element that comes from an XML entity is written elsewhere, and may be used many times.
            if replaced.start < copied || replaced.end > range.end || replaced.start > replaced.end {
                continue;
            }
            text += &self.source[copied..replaced.start];
            text += &replacement;
            text.extend(self.source[replaced.clone()].matches('\n'));
            copied = replaced.end;
        }
        text + &self.source[copied..range.end]
    }
}

fn on_one_line(text: &str) -> String {
    escaped(text).replace(['\n', '\r'], " ")
}
