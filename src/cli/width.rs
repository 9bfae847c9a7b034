//! How a line of a file appears in a terminal, so that a caret can stand under one of its characters.

use unicode_width::UnicodeWidthChar;

use super::console::is_disruptive;

/// Terminals differ over their tab stops, so a tab is shown as this many spaces.
const TAB: usize = 4;

/// What is printed for `character`. Anything that could command the terminal, break the row or reorder
/// it becomes a space.
pub fn shown_as(character: char) -> impl Iterator<Item = char> {
    match character {
        '\t' => std::iter::repeat_n(' ', TAB),
        _ if is_disruptive(character) => std::iter::repeat_n(' ', 1),
        _ => std::iter::repeat_n(character, 1),
    }
}

/// The cells that a terminal gives to a printed character.
pub fn columns(character: char) -> usize {
    // The soft hyphen is a format character, but terminals draw it.
    if character == '\u{ad}' {
        return 1;
    }
    character.width().unwrap_or(1)
}
