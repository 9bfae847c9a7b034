//! Reads the mouth shapes that Rhubarb Lip Sync writes, as TSV or JSON.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::face::lipsync::{Cue, Viseme};
use crate::input::typography::lines;
use crate::input::{Files, Node, parse_document};

const REMAKE: &str = "make the file with Rhubarb's `tsv` or `json` format";

pub struct MouthCues {
    /// In order.
    pub cues: Vec<Cue>,
    pub duration: f64,
}

pub fn read(path: &Path, named_at: &Place, files: &Files) -> Result<MouthCues, Diagnostic> {
    let text = files.read_text(path, named_at)?;
    let start = Place::start_of(path);
    let other_format = |name| start.error(format!("these cues are in Rhubarb's `{name}` format"), REMAKE);
    let rows = match text.trim_start() {
        json if json.starts_with(['{', '[']) || json.contains("\"mouthCues\"") => json_rows(&text, &start)?,
        xml if xml.starts_with('<') => return Err(other_format("xml")),
        // A DAT file's times are frames, at a rate that it does not give.
        dat if dat.starts_with("MohoSwitch") => return Err(other_format("dat")),
        _ => table_rows(&text, &start),
    };
    let mut cues: Vec<Cue> = Vec::new();
    for [time, shape] in rows {
        let seconds = time.within(0.0, limits::SECONDS)?;
        if cues.last().is_some_and(|&(before, _)| seconds < before) {
            return Err(time.place.error("this cue is earlier than the one before it", "list cues in time order"));
        }
        cues.push((seconds, viseme(&shape)?));
    }
    let duration = cues.last().map(|&(time, _)| time).filter(|&time| time > 0.0);
    let duration = duration.ok_or_else(|| start.error("the file has no cues that take any time", REMAKE))?;
    Ok(MouthCues { cues, duration })
}

/// A time and a shape on each line, as Rhubarb writes them or a spreadsheet saves them. Headings above them are passed over.
fn table_rows(text: &str, start: &Place) -> Vec<[Node; 2]> {
    let is_padding = |c: char| c.is_whitespace() || ",;|\"'".contains(c);
    let rows = lines(text).zip(1..).filter_map(|(line, number)| {
        let row =
            Some(line.trim_end_matches(is_padding)).filter(|row| !row.is_empty() && !row.starts_with(['#', '`']))?;
        let (time, shape) = row.rsplit_once(is_padding).unwrap_or((row, ""));
        let shape_place = start.at(number, time.chars().count() as u32 + 2);
        Some([Node::scalar(time.trim_matches(is_padding), start.at(number, 1)), Node::scalar(shape, shape_place)])
    });
    let is_heading = |[time, shape]: &[Node; 2]| {
        time.text().is_ok_and(|time| time.starts_with(char::is_alphabetic)) && viseme(shape).is_err()
    };
    rows.skip_while(is_heading).collect()
}

fn viseme(node: &Node) -> Result<Viseme, Diagnostic> {
    let name = Node::scalar(&node.text()?.to_uppercase(), node.place.clone());
    name.choice("mouth shape", &Viseme::ALL.map(|shape| (shape.name(), shape)))
}

/// Each cue's start and shape, and then rest at the last one's end.
fn json_rows(text: &str, start: &Place) -> Result<Vec<[Node; 2]>, Diagnostic> {
    let report = Report::default();
    let document = parse_document(text, start, &report).unwrap_or(Node::null(start.clone()));
    if let Some(fault) = report.into_sorted().into_iter().next() {
        return Err(fault);
    }
    let field = |node: &Node, key: &str| {
        node.get(key).cloned().ok_or_else(|| node.place.error(format!("`{key}` is missing"), REMAKE))
    };
    let listed = if document.is_list() { document } else { field(&document, "mouthCues")? };
    let mut rows = Vec::new();
    for cue in listed.list()? {
        rows.push([field(cue, "start")?, field(cue, "value")?]);
    }
    if let Some(last) = listed.list()?.last() {
        rows.push([field(last, "end")?, Node::scalar("X", last.place.clone())]);
    }
    Ok(rows)
}
