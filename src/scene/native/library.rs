//! What shots share, and the files that it is included from.

use std::path::PathBuf;

use crate::diagnostic::{Diagnostic, Report};
use crate::input::{Named, Node, read_document, resolve};
use crate::limits;
use crate::scene::assets::identity;

const INCLUDE: &str = "include";

/// Follows `include`s.
pub struct Includer<'a> {
    report: &'a Report,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    opened: usize,
}

impl<'a> Includer<'a> {
    pub fn new(scene: &std::path::Path, report: &'a Report) -> Self {
        Self { report, open: vec![identity(scene)], opened: 0 }
    }

    /// Runs `read` on each file that `files` names.
    fn each(&mut self, files: &Node, mut read: impl FnMut(&mut Self, &Node)) {
        for file in
            files.list().unwrap_or(std::slice::from_ref(files)).iter().filter_map(|node| self.report.ok(node.named()))
        {
            let path = resolve(&file.place.file, &file.name);
            if self.report.ok(self.may_open(&file, &identity(&path))).is_none() {
                continue;
            }
            self.open.push(identity(&path));
            read_document(&path, &file.place, self.report).inspect(|document| read(self, document));
            self.open.pop();
        }
    }

    fn may_open(&mut self, file: &Named, path: &PathBuf) -> Result<(), Diagnostic> {
        self.opened += 1;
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
        match self.opened > limits::INCLUDES || self.open.len() > limits::NESTING {
            true => Err(file.place.error(
                format!("this is past the limit of {} includes, {} deep", limits::INCLUDES, limits::NESTING),
                "use fewer files",
            )),
            false => Ok(()),
        }
    }

    /// The entries of a section such as `cast`, with those of the files that it includes. Its own
    /// replace theirs. A file holds the entries alone, or whole sections of which this takes one.
    pub fn section(&mut self, name: &str, section: Option<&Node>) -> Vec<(Named, Node)> {
        let own = section.and_then(|section| self.report.ok(section.entries())).unwrap_or_default();
        let mut entries: Vec<(Named, Node)> = Vec::new();
        if let Some(files) = section.and_then(|section| section.get(INCLUDE)) {
            self.each(files, |this, document| {
                let has_sections = ["pegbar", "cast", "sets", "gestures", "cameras", "voices"]
                    .iter()
                    .any(|key| document.get(key).is_some());
                if has_sections && document.get(name).is_none() {
                    this.report.add(
                        files.place.error(
                            format!("`{}` has no `{name}`", document.place.file.display()),
                            "include another file",
                        ),
                    );
                }
                entries.extend(this.section(name, if has_sections { document.get(name) } else { Some(document) }));
            });
        }
        entries.extend(own.iter().filter(|(key, _)| key.name != INCLUDE).cloned());
        let mut seen = std::collections::HashSet::new();
        let mut latest: Vec<_> = entries.into_iter().rev().filter(|(key, _)| seen.insert(key.name.clone())).collect();
        latest.reverse();
        latest
    }

    /// `listed`, with each `include` replaced by the shot or shots in its file.
    pub fn shots(&mut self, listed: &[Node]) -> Vec<Node> {
        let mut shots = Vec::new();
        for node in listed {
            let Some(files) = node.get(INCLUDE) else {
                shots.push(node.clone());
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
                let inner = document.get("shots").unwrap_or(document);
                shots.extend(this.shots(inner.list().unwrap_or(std::slice::from_ref(inner))));
            });
        }
        shots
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
