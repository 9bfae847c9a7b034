//! Words and numbers on stdout and stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use pegbar::{Error, ErrorKind};
use serde_json::Value;

/// A scene's names and words must not be able to command the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// As `printable`, but it keeps its lines.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Writes a line to stderr. A closed stderr is no reason to lose a render.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{}", printable_lines(&message.to_string()));
}

/// Runs `write` on stdout. A reader that stops early, such as `head`, has had what it wanted.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(no_stdout(cause)),
        _ => Ok(()),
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
