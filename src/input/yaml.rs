//! Builds a document tree from YAML, of which JSON is a subset.

use std::collections::HashMap;
use std::path::Path;

use granit_parser::{Event, Marker, Parser, ScalarStyle};

use super::document::{Named, Node, Value};
use super::files::read_text;
use crate::diagnostic::{Diagnostic, Place, Report};
use crate::limits;

/// Reads and parses the file at `path`, which the author named at `named_at`.
pub fn read_document(path: &Path, named_at: &Place, report: &Report) -> Option<Node> {
    let text = report.ok(read_text(path, named_at))?;
    parse_document(&text, &Place::start_of(path), report)
}

/// Parses `text`, which begins on the line of `start`. Empty text is a null node.
pub fn parse_document(text: &str, start: &Place, report: &Report) -> Option<Node> {
    let builder = Builder { text, start, report, open: Vec::new(), anchors: HashMap::new(), root: None };
    report.ok(builder.build())
}

/// A finished value, with its size and depth once aliases are expanded.
#[derive(Clone)]
struct Measured {
    node: Node,
    values: usize,
    depth: usize,
}

/// A list or map whose end has not been reached. A map's children alternate key and value.
struct Open {
    place: Place,
    anchor: usize,
    children: Vec<Node>,
    values: usize,
    depth: usize,
}

struct Builder<'a> {
    text: &'a str,
    start: &'a Place,
    report: &'a Report,
    open: Vec<Open>,
    anchors: HashMap<usize, Measured>,
    root: Option<Node>,
}

impl Builder<'_> {
    fn build(mut self) -> Result<Node, Diagnostic> {
        for event in Parser::new_from_str(self.text) {
            let (event, span) = event.map_err(|error| self.syntax_error(error.marker(), &error.info()))?;
            let place = self.place(&span.start);
            if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
                return Err(place.unsupported(format!("the YAML tag `{}`", tag.original())));
            }
            match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    let null = matches!(style, ScalarStyle::Plain { .. })
                        && ["", "~", "null", "Null", "NULL"].contains(&&*value);
                    if null && value != "null" {
                        self.check_commented_color(&span.start);
                    }
                    let value = if null { Value::Null } else { Value::Scalar(value.into()) };
                    self.add(Measured { node: Node { place, value }, values: 1, depth: 0 }, anchor_id)?;
                }
                Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                    self.open.push(Open { place, anchor: anchor_id, children: Vec::new(), values: 1, depth: 0 });
                }
                Event::SequenceEnd { .. } => self.close(false)?,
                Event::MappingEnd { .. } => self.close(true)?,
                Event::Alias { anchor_id, .. } => {
                    let target = self.anchors.get(&anchor_id).cloned().ok_or_else(|| {
                        place.error("this alias is inside the value that it names", "refer to an earlier value")
                    })?;
                    self.add(target, 0)?;
                }
                _ => {}
            }
        }
        Ok(self.root.unwrap_or(Node::null(self.start.clone())))
    }

    fn place(&self, marker: &Marker) -> Place {
        self.start.at(self.start.line + marker.line().saturating_sub(1) as u32, marker.col() as u32 + 1)
    }

    fn syntax_error(&self, marker: &Marker, info: &str) -> Diagnostic {
        let line = self.text.lines().nth(marker.line().saturating_sub(1)).unwrap_or_default();
        let help = if line.starts_with('\t') {
            "indent with spaces, not tabs"
        } else if line.contains(": #") {
            "`#` starts a comment: put a colour in quotes, like \"#2e7d4f\""
        } else {
            "check the indentation, brackets and quotes here and on the lines just above"
        };
        self.place(marker).error(format!("not valid YAML or JSON: {info}"), help)
    }

    /// `color: #2e7d4f` is valid YAML for no colour and a comment, which no author means.
    fn check_commented_color(&self, marker: &Marker) {
        let rest = marker.byte_offset().and_then(|offset| self.text.get(offset..)).unwrap_or_default();
        let Some(comment) = rest.trim_start_matches([':', ' ']).strip_prefix('#') else { return };
        let word = comment.split(char::is_whitespace).next().unwrap_or_default();
        if [3, 4, 6, 8].contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            let help = format!("put the colour in quotes: \"#{word}\"");
            self.report.add(self.place(marker).error(format!("YAML reads `#{word}` as a comment"), help));
        }
    }

    fn add(&mut self, value: Measured, anchor: usize) -> Result<(), Diagnostic> {
        let place = &value.node.place;
        if value.depth + self.open.len() > limits::NESTING {
            let message = format!("nesting is past the limit of {} levels", limits::NESTING);
            return Err(place.error(message, "flatten the structure"));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.values += value.values;
                parent.depth = parent.depth.max(value.depth + 1);
                if parent.values > limits::DOCUMENT_VALUES {
                    let message = format!("the document is past the limit of {} values", limits::DOCUMENT_VALUES);
                    return Err(parent.place.error(message, "use fewer aliases, or split the film"));
                }
                parent.children.push(value.node);
            }
            None if value.node.is_null() => {}
            None if self.root.is_some() => {
                return Err(place.error("a second YAML document starts here", "remove the `---` above it"));
            }
            None => self.root = Some(value.node),
        }
        Ok(())
    }

    fn close(&mut self, is_map: bool) -> Result<(), Diagnostic> {
        let Some(Open { place, anchor, children, values, depth }) = self.open.pop() else { return Ok(()) };
        let node = match is_map {
            true => self.map(place, &children)?,
            false => Node { place, value: Value::List(children.into()) },
        };
        self.add(Measured { node, values, depth }, anchor)
    }

    /// Pairs keys with values, and applies `<<` merges.
    fn map(&self, place: Place, children: &[Node]) -> Result<Node, Diagnostic> {
        let mut entries = Vec::with_capacity(children.len() / 2);
        let mut first_lines = HashMap::with_capacity(children.len() / 2);
        let mut merged = Vec::new();
        for [key, value] in children.as_chunks().0 {
            let name = key.text().map_err(|_| key.expected("a key", "write key: value"))?;
            if name == "<<" {
                merged.extend(value.list().unwrap_or(std::slice::from_ref(value)));
            } else if let Some(line) = first_lines.insert(name, key.place.line) {
                let help = format!("it is already given on line {line}; keep one");
                self.report.add(key.place.error(format!("the key `{name}` is repeated"), help));
            } else {
                entries.push((Named { name: name.to_owned(), place: key.place.clone() }, value.clone()));
            }
        }
        merged.into_iter().try_fold(Node { place, value: Value::Map(entries.into()) }, |map, defaults| {
            defaults.entries()?;
            Ok(map.with_defaults(defaults))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> (Option<Node>, Vec<String>) {
        let report = Report::default();
        let node = parse_document(text, &Place::start_of(Path::new("f")), &report);
        (node, report.into_sorted().iter().map(|d| format!("{}: {}", d.place, d.message)).collect())
    }

    #[test]
    fn values_know_their_line_and_column() {
        let node = parse("a: 1\nb:\n  - {c: héllo, d: 2}\n").0.unwrap();
        assert_eq!(node.get("b").unwrap().list().unwrap()[0].get("d").unwrap().place.to_string(), "f:3:19");
    }

    #[test]
    fn json_with_tabs_and_surrogate_pairs_is_read() {
        let node = parse("{\n\t\"a\":\"\\ud83d\\ude00\",\n\t\"b\":\t[1e3,null]\n}").0.unwrap();
        assert_eq!(node.get("a").unwrap().text().unwrap(), "😀");
        assert_eq!(node.get("b").unwrap().list().unwrap()[0].number().unwrap(), 1000.0);
    }

    #[test]
    fn a_merge_fills_only_the_missing_keys() {
        let node = parse("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}").0.unwrap();
        let value = |key| node.get("b").unwrap().get(key).unwrap().number().unwrap();
        assert_eq!([value("x"), value("y")], [1.0, 3.0]);
    }

    #[test]
    fn what_yaml_would_lose_is_reported() {
        assert_eq!(parse("a: 1\na: 2").1, ["f:2:1: the key `a` is repeated"]);
        assert_eq!(parse("a: 1\n---\na: 2").1, ["f:3:1: a second YAML document starts here"]);
        assert!(parse("a: #ff0000\nb: 1").1[0].ends_with("YAML reads `#ff0000` as a comment"));
        assert!(parse("a: # a remark\n  b: 1\nc:\n#bad\n").1.is_empty());
    }

    #[test]
    fn aliases_cannot_multiply_past_the_limit() {
        let mut text = String::from("a0: &a0 [x, x]\n");
        for level in 1..40 {
            text += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
        }
        assert!(parse(&text).1[0].contains("limit"));
    }
}
