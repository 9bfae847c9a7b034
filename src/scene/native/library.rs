//! What shots share, and the files that it is included from.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Report};
use crate::base::limits;
use crate::import::assets::identity;
use crate::input::Files;
use crate::input::{Named, Node, at_most};

const INCLUDE: &str = "include";

/// Follows `include`s.
pub struct Includer<'a> {
    files: &'a Files,
    report: &'a Report,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    /// Each file is parsed once, however often it is included.
    parsed: HashMap<PathBuf, Option<Node>>,
    /// The files, values and shots so far, counting each as often as it is included.
    included: usize,
    values: usize,
    shots: usize,
}

impl<'a> Includer<'a> {
    pub fn new(scene: &Path, files: &'a Files, report: &'a Report) -> Self {
        Self { files, report, open: vec![identity(scene)], parsed: HashMap::new(), included: 0, values: 0, shots: 0 }
    }

    /// Runs `read` on each file that `files` names.
    fn each(&mut self, files: &Node, mut read: impl FnMut(&mut Self, &Node)) {
        let report = self.report;
        for file in files.one_or_more().iter().filter_map(|node| report.ok(node.named())) {
            if self.is_spent() {
                return;
            }
            let path = self.files.locate(&file);
            let identity = identity(&path);
            if report.ok(self.may_open(&file, &identity)).is_none() {
                continue;
            }
            let parsed =
                self.parsed.entry(path).or_insert_with_key(|path| self.files.read_document(path, &file.place, report));
            let Some(document) = parsed.clone() else { continue };
            self.values += document.size();
            if report
                .ok(at_most(self.values, limits::DOCUMENT_VALUES, "values in included files", &file.place))
                .is_some()
            {
                self.open.push(identity);
                read(self, &document);
                self.open.pop();
            }
        }
    }

    /// Whether a limit has been passed, and reported.
    fn is_spent(&self) -> bool {
        self.included > limits::INCLUDES || self.values > limits::DOCUMENT_VALUES || self.shots > limits::SHOTS
    }

    fn may_open(&mut self, file: &Named, path: &PathBuf) -> Result<(), Diagnostic> {
        self.included += 1;
        at_most(self.included, limits::INCLUDES, "included files", &file.place)?;
        if let Some(first) = self.open.iter().position(|open| open == path) {
            let names: Vec<_> = self.open[first..]
                .iter()
                .chain([path])
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy())
                .collect();
            return Err(file.place.error(
                format!("a file includes itself: {}", names.join(" → ")),
                "remove one `include` from the circle",
            ));
        }
        at_most(self.open.len(), limits::NESTING, "levels of included files", &file.place)
    }

    /// The entries of a section such as `cast`, with those of the files that it includes. Its own
    /// replace theirs. A file holds the entries alone, or whole sections of which this takes one.
    pub fn section(&mut self, name: &str, section: Option<&Node>) -> Vec<(Named, Node)> {
        let mut maps = Vec::new();
        section.inspect(|section| self.gather_section(name, section, &mut maps));
        let mut seen = HashSet::from([INCLUDE]);
        let entries = maps.iter().filter_map(|map| self.report.ok(map.entries())).flatten();
        let latest: Vec<_> = entries.rev().filter(|(key, _)| seen.insert(&key.name)).collect();
        latest.into_iter().rev().map(|(key, node)| (key.clone(), self.uncrowded(node))).collect()
    }

    /// Adds the maps that `section` includes, and then itself.
    fn gather_section(&mut self, name: &str, section: &Node, maps: &mut Vec<Node>) {
        if let Some(files) = section.get(INCLUDE) {
            self.each(files, |this, document| {
                let has_sections = ["pegbar", "cast", "sets", "gestures", "cameras", "voices"]
                    .iter()
                    .any(|key| document.get(key).is_some());
                match if has_sections { document.get(name) } else { Some(document) } {
                    Some(inner) => this.gather_section(name, inner, maps),
                    None => {
                        let message = format!("`{}` has no `{name}`", document.place.file.display());
                        this.report.add(files.place.error(message, "include another file"));
                    }
                }
            });
        }
        maps.push(section.clone());
    }

    /// `listed`, with each `include` replaced by the shot or shots in its file.
    pub fn shots(&mut self, listed: &[Node]) -> Vec<Node> {
        let mut shots = Vec::new();
        self.gather_shots(listed, &mut shots);
        // A refusal should not wait for all that came before it to be read.
        shots.truncate(if self.is_spent() { 1 } else { usize::MAX });
        shots
    }

    fn gather_shots(&mut self, listed: &[Node], shots: &mut Vec<Node>) {
        for node in listed {
            if self.shots > limits::SHOTS {
                return;
            }
            let Some(files) = node.get(INCLUDE) else {
                self.shots += 1;
                self.report.ok(at_most(self.shots, limits::SHOTS, "shots in a film", &node.place));
                shots.push(self.uncrowded(node));
                continue;
            };
            self.refuse_others(node, &[INCLUDE], "beside `include`", "write it in the included file");
            self.each(files, |this, document| {
                if document.get("shots").is_some() {
                    this.refuse_others(
                        document,
                        &["pegbar", "shots", "title", "$schema"],
                        "in a file of included shots",
                        "write it in the main scene",
                    );
                }
                this.gather_shots(document.get("shots").unwrap_or(document).one_or_more(), shots);
            });
        }
    }

    /// A shot or a set, less its entities if they are past their limit.
    fn uncrowded(&self, node: &Node) -> Node {
        let listed = node.get("entities").filter(|listed| listed.is_list());
        match listed.map(|listed| self.report.ok(listed.list_within(limits::ENTITIES, "entities in a shot"))) {
            Some(None) => node.without(&["entities"]),
            _ => node.clone(),
        }
    }

    fn refuse_others(&self, node: &Node, allowed: &[&str], situation: &str, help: &str) {
        for (key, _) in
            node.entries().unwrap_or_default().iter().filter(|(key, _)| !allowed.contains(&key.name.as_str()))
        {
            self.report.add(key.place.error(format!("`{}` would have no effect {situation}", key.name), help));
        }
    }
}

/// The entry of a section that `name` names.
pub fn lookup<'a>(what: &str, name: &Node, entries: &'a [(Named, Node)]) -> Result<&'a Node, Diagnostic> {
    let text = name.text()?;
    let found = entries.iter().find(|(key, _)| key.name == text).map(|(_, node)| node);
    found.ok_or_else(|| name.place.unknown(what, text, entries.iter().map(|(key, _)| &key.name)))
}
