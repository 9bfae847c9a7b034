//! Diagnostics for a person to read: each is followed by the line that it is about, with a caret at its column.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use pegbar::{Diagnostic, Place};

use super::say;
use super::width::{columns, shown_as};

/// A larger file is not read again only to be quoted.
const MOST_BYTES: u64 = 16 << 20;
/// The most characters of one line that are shown. Minified JSON or SVG is all one line.
const WINDOW: usize = 120;
const CUT: &str = "...";

/// Adds source lines to diagnostics.
pub struct SourceLines {
    /// `--root`: the only folder whose files may be quoted.
    root: Option<PathBuf>,
}

impl SourceLines {
    pub fn within(root: Option<PathBuf>) -> Self {
        Self { root }
    }

    /// Prints each diagnostic on stderr.
    pub fn say(&self, diagnostics: &[Diagnostic]) {
        for text in self.annotate(diagnostics) {
            say(text);
        }
    }

    /// The text of each diagnostic, and under it the excerpt if there is one.
    pub fn annotate(&self, diagnostics: &[Diagnostic]) -> Vec<String> {
        let mut texts = Vec::new();
        // The library sorts diagnostics by place, so each file is read once and passed through once.
        for in_one_file in diagnostics.chunk_by(|a, b| a.place.file == b.place.file) {
            let mut source = None;
            if in_one_file.iter().any(|diagnostic| !means_whole_file(&diagnostic.place)) {
                source = self.read(&in_one_file[0].place.file).map(Source::new);
            }
            for diagnostic in in_one_file {
                match source.as_mut().and_then(|source| source.excerpt(&diagnostic.place)) {
                    Some(excerpt) => texts.push(format!("{diagnostic}\n{excerpt}")),
                    None => texts.push(diagnostic.to_string()),
                }
            }
        }
        texts
    }

    /// The text of a file, unless it cannot or may not be quoted.
    fn read(&self, path: &Path) -> Option<String> {
        // Links are followed first, as they are when a scene is read.
        let path = path.canonicalize().ok()?;
        if let Some(root) = &self.root
            && !path.starts_with(root.canonicalize().ok()?)
        {
            return None;
        }
        // Opening a pipe could block, so the file's kind is found by its name.
        let metadata = fs::metadata(&path).ok()?;
        if !metadata.is_file() || metadata.len() > MOST_BYTES {
            return None;
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(&path).ok()?.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        // A byte-order mark overrides UTF-8, and is dropped.
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if is_damaged || text.contains('\0') {
            return None;
        }
        Some(text.into_owned())
    }
}

/// A problem with a file as a whole is reported at its first character.
fn means_whole_file(place: &Place) -> bool {
    place.line <= 1 && place.column <= 1
}

/// A file's text, and the last place that was found in it.
struct Source {
    text: String,
    cursor: Cursor,
}

struct Cursor {
    /// From 1, as in a [`Place`].
    line: u32,
    column: u32,
    /// In bytes from the start of the text.
    offset: usize,
}

impl Cursor {
    const START: Self = Self { line: 1, column: 1, offset: 0 };
}

fn is_line_end(character: char) -> bool {
    character == '\n' || character == '\r'
}

impl Source {
    fn new(text: String) -> Self {
        Self { text, cursor: Cursor::START }
    }

    /// The byte offset of `place`, or of its line's end if the line is too short.
    fn seek(&mut self, place: &Place) -> Option<usize> {
        let cursor = &mut self.cursor;
        if (place.line, place.column) < (cursor.line, cursor.column) {
            *cursor = Cursor::START;
        }
        while cursor.line < place.line {
            let end = cursor.offset + self.text[cursor.offset..].find(is_line_end)?;
            let end_length = if self.text[end..].starts_with("\r\n") { 2 } else { 1 };
            *cursor = Cursor { line: cursor.line + 1, column: 1, offset: end + end_length };
        }
        while cursor.column < place.column {
            let rest = &self.text[cursor.offset..];
            // A lone CR is passed over, because the XML parser counts it as a column and not as a line's end.
            if rest.starts_with('\n') || rest.starts_with("\r\n") {
                break;
            }
            let Some(character) = rest.chars().next() else { break };
            cursor.offset += character.len_utf8();
            cursor.column += 1;
        }
        Some(cursor.offset)
    }

    /// Two rows: the line at `place` after its number, and the caret. A blank line has no excerpt.
    fn excerpt(&mut self, place: &Place) -> Option<String> {
        if means_whole_file(place) {
            return None;
        }
        let offset = self.seek(place)?;
        let [before, after] = window(&self.text, offset);
        if before.trim().is_empty() && after.trim().is_empty() {
            return None;
        }
        let number = place.line.to_string();
        let gutter = " ".repeat(number.len());
        let indent = " ".repeat(before.chars().map(columns).sum());
        let line = before + &after;
        Some(format!("  {number} | {}\n  {gutter} | {indent}^", line.trim_end()))
    }
}

/// What is shown of the line around the byte at `offset`: the part before it, and the part from it on.
fn window(text: &str, offset: usize) -> [String; 2] {
    // Both lists run away from the caret. One character more than fits shows that the line goes on.
    let in_line = |character: &char| !is_line_end(*character);
    let left: Vec<char> = text[..offset].chars().rev().take_while(in_line).take(WINDOW + 1).collect();
    let right: Vec<char> = text[offset..].chars().take_while(in_line).take(WINDOW + 1).collect();

    // Each side has half of the window, and whatever the other side does not need.
    let left_count = left.len().min(WINDOW - right.len().min(WINDOW / 2));
    let right_count = right.len().min(WINDOW - left_count);

    let mut before = String::new();
    if left_count < left.len() {
        before.push_str(CUT);
    }
    before.extend(left[..left_count].iter().rev().flat_map(|&character| shown_as(character)));
    let mut after: String = right[..right_count].iter().flat_map(|&character| shown_as(character)).collect();
    if right_count < right.len() {
        after.push_str(CUT);
    }
    [before, after]
}
