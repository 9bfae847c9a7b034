//! Reads the mouth shapes that Rhubarb Lip Sync writes, as TSV or JSON.

use std::path::Path;

use crate::cutout::lipsync::{Cue, Viseme};
use crate::diagnostic::{Diagnostic, Place, Report};
use crate::input::{Node, parse_document, read_text};
use crate::limits;

pub struct MouthCues {
    /// In order.
    pub cues: Vec<Cue>,
    pub duration: f64,
}

pub fn read(path: &Path, named_at: &Place) -> Result<MouthCues, Diagnostic> {
    let (text, start) = (read_text(path, named_at)?, Place::start_of(path));
    let rows = if text.trim_start().starts_with('{') { json_rows(&text, &start)? } else { tsv_rows(&text, &start) };
    let mut cues: Vec<Cue> = Vec::new();
    for [time, shape] in rows {
        let seconds = time.within(0.0, limits::SECONDS)?;
        if cues.last().is_some_and(|&(before, _)| seconds < before) {
            return Err(time.place.error("this cue is earlier than the one before it", "list cues in time order"));
        }
        let name = Node::scalar(&shape.text()?.to_uppercase(), shape.place.clone());
        cues.push((seconds, name.choice("mouth shape", &Viseme::ALL.map(|shape| (shape.name(), shape)))?));
    }
    let duration = cues.last().map(|&(time, _)| time).filter(|&time| time > 0.0);
    Ok(MouthCues {
        duration: duration.ok_or_else(|| {
            start.error("the file has no cues that take any time", "make it with Rhubarb's `tsv` or `json` format")
        })?,
        cues,
    })
}

/// A time and a shape on each line.
fn tsv_rows(text: &str, start: &Place) -> Vec<[Node; 2]> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let row = |(line, number): (&str, u32)| {
        let (time, shape) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        [Node::scalar(time, start.at(number, 1)), Node::scalar(shape.trim(), start.at(number, time.len() as u32 + 2))]
    };
    lines.map(row).collect()
}

/// Each cue's start and shape, and then rest at the last one's end.
fn json_rows(text: &str, start: &Place) -> Result<Vec<[Node; 2]>, Diagnostic> {
    let report = Report::default();
    let document = parse_document(text, start, &report);
    let document = document.ok_or_else(|| {
        report.into_sorted().into_iter().next().unwrap_or_else(|| start.error("this is not JSON", "make it again"))
    })?;
    let field = |node: &Node, key: &str| {
        node.get(key).cloned().ok_or_else(|| {
            node.place.error(format!("`{key}` is missing"), "make the file with Rhubarb's `json` format")
        })
    };
    let listed = field(&document, "mouthCues")?;
    let mut rows = listed
        .list()?
        .iter()
        .map(|cue| Ok([field(cue, "start")?, field(cue, "value")?]))
        .collect::<Result<Vec<_>, Diagnostic>>()?;
    if let Some(last) = listed.list()?.last() {
        rows.push([field(last, "end")?, Node::scalar("X", last.place.clone())]);
    }
    Ok(rows)
}
