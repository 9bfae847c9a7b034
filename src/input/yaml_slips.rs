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
    let nearest = |cause: &dyn Fn(&str) -> Option<String>| {
        let (index, cause) = above.iter().enumerate().rev().find_map(|(index, line)| Some((index, cause(line)?)))?;
        Some(format!("line {} has {cause}", first as usize + index))
    };
    let lookalike = LOOKALIKES
        .iter()
        .find_map(|kind| nearest(&|line| kind.found_in(line)).filter(|_| is_mended_in(kind.replaced_in(text))));
    let plain_slip = || {
        SLIPS.iter().find_map(|(is_in, [slip, mended], cause)| {
            nearest(&|line| is_in(line).then(|| cause.to_string())).filter(|_| is_mended_in(text.replace(slip, mended)))
        })
    };
    // How many spaces a tab stands for is unknown, so that cannot be tried.
    let is_tabbed = |line: &str| line.trim_start_matches(' ').starts_with('\t');
    let tab = lines(text).zip(first..).skip(failed.saturating_sub(1)).take(2).find(|(line, _)| is_tabbed(line));
    let tab = || tab.map(|(_, number)| format!("line {number} starts with a tab; indent with spaces, not tabs"));
    lookalike.or_else(plain_slip).or_else(tab).unwrap_or_else(|| {
        match above.last() {
            Some(line) if line.matches(": ").count() > 1 && !line.contains('{') => {
                "put a text that holds `: ` in quotes; or check the indentation and quotes here and just above"
            }
            _ => "check the indentation, brackets and quotes here and on the lines just above",
        }
        .into()
    })
}

/// Whether a line has the slip, a replacement that mends it, and what it is.
type Slip = (fn(&str) -> bool, [&'static str; 2], &'static str);

const SLIPS: [Slip; 3] = [
    (
        |line| line.split('#').zip(line.split('#').skip(1)).any(is_bare_color),
        ["#", "x"],
        "a colour whose `#` starts a comment; put it in quotes, like \"#2e7d4f\"",
    ),
    (
        |line| line.contains('"') && line.contains('\\'),
        ["\\", "/"],
        "a backslash in double quotes, where it starts an escape; write `/`, or `\\\\`",
    ),
    (|line| line.contains("//"), ["//", " #"], "a `//` comment; start it with `#`, or remove it"),
];

fn is_bare_color((before, after): (&str, &str)) -> bool {
    before.trim_end().ends_with([':', ',', '[']) && hex_color_at(after).is_some()
}

/// The digits of a colour such as `2e7d4f`, if `text` starts with one.
pub fn hex_color_at(text: &str) -> Option<&str> {
    let word = text.split(|c: char| c.is_whitespace() || ",]}".contains(c)).next()?;
    ([3, 4, 6, 8].contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(word)
}
