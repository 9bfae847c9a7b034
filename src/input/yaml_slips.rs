//! Finds the likely cause of a YAML syntax error, which is often some way above it.

use granit_parser::Parser;

use super::typography::{LOOKALIKES, lines};

/// The help for an error on line `failed` of `text`. Its lines count from 1, and are called by numbers from `first`.
///
/// A cause is named only if mending it takes the parser past that line.
pub fn help(text: &str, failed: usize, first: u32) -> String {
    let is_mended_in = |mended: String| {
        mended != text && Parser::new_from_str(&mended).find_map(Result::err).is_none_or(|e| e.marker().line() > failed)
    };
    let above: Vec<&str> = lines(text).take(failed).collect();
    // The lines above the error with their numbers, the nearest first.
    let nearest_first = || above.iter().enumerate().rev().map(|(index, &line)| (first as usize + index, line));
    for kind in &LOOKALIKES {
        if let Some((number, cause)) = nearest_first().find_map(|(number, line)| Some((number, kind.found_in(line)?)))
            && is_mended_in(kind.replaced_in(text))
        {
            return format!("line {number} has {cause}");
        }
    }
    for Slip { is_in, written, mended, cause } in SLIPS {
        if let Some((number, _)) = nearest_first().find(|(_, line)| is_in(line))
            && is_mended_in(text.replace(written, mended))
        {
            return format!("line {number} has {cause}");
        }
    }
    // How many spaces a tab stands for is unknown, so that cannot be tried.
    for (line, number) in lines(text).zip(first..).skip(failed.saturating_sub(1)).take(2) {
        if line.trim_start_matches(' ').starts_with('\t') {
            return format!("line {number} starts with a tab; indent with spaces, not tabs");
        }
    }
    match above.last() {
        Some(line) if line.matches(": ").count() > 1 && !line.contains('{') => {
            "put a text that holds `: ` in quotes; or check the indentation and quotes here and just above".into()
        }
        _ => "check the indentation, brackets and quotes here and on the lines just above".into(),
    }
}

/// A common mistake that can be mended by replacing some text.
struct Slip {
    /// Whether a line has it.
    is_in: fn(&str) -> bool,
    written: &'static str,
    mended: &'static str,
    /// What it is and how to cure it, to follow "line 3 has".
    cause: &'static str,
}

const SLIPS: [Slip; 3] = [
    Slip {
        is_in: |line| line.split('#').zip(line.split('#').skip(1)).any(is_bare_color),
        written: "#",
        mended: "x",
        cause: "a colour whose `#` starts a comment; put it in quotes, like \"#2e7d4f\"",
    },
    Slip {
        is_in: |line| line.contains('"') && line.contains('\\'),
        written: "\\",
        mended: "/",
        cause: "a backslash in double quotes, where it starts an escape; write `/`, or `\\\\`",
    },
    Slip {
        is_in: |line| line.contains("//"),
        written: "//",
        mended: " #",
        cause: "a `//` comment; start it with `#`, or remove it",
    },
];

fn is_bare_color((before, after): (&str, &str)) -> bool {
    before.trim_end().ends_with([':', ',', '[']) && hex_color_at(after).is_some()
}

/// The digits of a colour such as `2e7d4f`, if `text` starts with one.
pub fn hex_color_at(text: &str) -> Option<&str> {
    let word = text.split(|c: char| c.is_whitespace() || ",]}".contains(c)).next()?;
    let is_color = [3, 4, 6, 8].contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_color { Some(word) } else { None }
}
