//! How a line of a file appears in a terminal, so that a caret can stand under one of its characters.

use unicode_width::UnicodeWidthChar;

/// Terminals differ over their tab stops, so a tab is shown as this many spaces.
const TAB: usize = 4;

/// What is printed for `character`. Anything that could command the terminal, break the row or reorder
/// it becomes a space.
pub fn shown_as(character: char) -> impl Iterator<Item = char> {
    match character {
        '\t' => std::iter::repeat_n(' ', TAB),
        // These are the line and paragraph separators, and the bidirectional overrides and isolates.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => std::iter::repeat_n(' ', 1),
        _ if character.is_control() => std::iter::repeat_n(' ', 1),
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
