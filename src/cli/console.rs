//! Words and numbers on stdout and stderr. All of them go through [`say`] or [`print`], so that no name or line
//! from a user's file can command a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use pegbar::{Error, ErrorKind};
use serde_json::Value;

/// Whether `character` could command a terminal, break its row, or reorder what follows on the row.
pub fn is_disruptive(character: char) -> bool {
    // These are the line and paragraph separators, and the bidirectional embeddings, overrides and isolates.
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with a space for each control character, so that it stays on its line wherever it is printed.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// As `printable`, but it keeps its lines.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// For a row of a terminal that is drawn in place, where each character must keep to its cell.
pub fn for_one_row(text: &str) -> String {
    text.replace(is_disruptive, " ")
}

/// `text` with each disruptive character but newline and tab spelt as JSON spells it, such as `\u001b`. A person can
/// then see what is there, and JSON keeps its meaning.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_disruptive(character) && character != '\n' && character != '\t' {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Writes a line to stderr. A closed stderr is no reason to lose a render.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{}", escaped(&printable_lines(&message.to_string())));
}

/// Runs `write` on stdout. A file or a pipe gets exactly what is written, and a terminal gets it [`escaped`].
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    if io::stdout().is_terminal() { print_raw(|out| write(&mut Escaping(out))) } else { print_raw(write) }
}

/// As `print`, for a picture, whose bytes even a terminal must get as they are. A reader that stops early, such as
/// `head`, has had what it wanted.
pub fn print_raw(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(no_stdout(cause)),
        _ => Ok(()),
    }
}

/// Each write to it must be of whole characters, as those of `write!` are.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(escaped(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn no_stdout(cause: io::Error) -> Error {
    Error::new(ErrorKind::Environment, format!("cannot write to stdout: {cause}; check where it leads"))
}

/// `1 shot`, `2 shots`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// To six decimals, and whole numbers with no point.
pub fn number(value: f64) -> Value {
    let rounded = (value * 1e6).round() / 1e6;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 { (rounded as i64).into() } else { rounded.into() }
}
