//! A line's words as the text of a subtitle cue, in which nothing can pass for the file's own syntax.

/// U+2060, which has no width and no glyph. SRT has no escapes, so this is put inside whatever would be syntax.
const WORD_JOINER: char = '\u{2060}';

/// The tags that players obey even when a space follows the `<`.
const KNOWN_TAGS: [&str; 6] = ["b", "i", "u", "s", "br", "font"];

pub fn web_vtt(speaker: &str, text: &str) -> String {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<v {}>{}", escaped(&rows(speaker).join(" ")), escaped(&rows(text).join("\n")))
}

pub fn srt(text: &str) -> String {
    let text = rows(text).join("\n");
    let last_tag_end = text.rfind('>').unwrap_or(0);
    let mut cue = String::new();
    let mut is_in_override = false;
    for (index, character) in text.char_indices() {
        let after = &text[index + character.len_utf8()..];
        match character {
            // Players that draw with libass hide anything in braces, joiner or not, so these become full-width ones.
            '{' if opens_override(after) => {
                cue.push('｛');
                is_in_override = true;
            }
            '}' if is_in_override => {
                cue.push('｝');
                is_in_override = false;
            }
            '<' if index < last_tag_end && opens_tag(after) => cue.extend(['<', WORD_JOINER]),
            // A row with an arrow passes for the times of another cue.
            '>' if text[..index].ends_with("--") => cue.extend([WORD_JOINER, '>']),
            // These are ASS's line breaks and hard space.
            '\\' if after.starts_with(['N', 'n', 'h']) => cue.extend(['\\', WORD_JOINER]),
            _ => cue.push(character),
        }
    }
    cue
}

/// The rows of `text` that hold something, since a blank one would end the cue. A control character becomes a space,
/// since a NUL ends the whole file for some players, and others pass an escape on to a terminal.
fn rows(text: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for row in text.split(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']) {
        let row = row.replace(|character: char| character.is_control() && character != '\t', " ");
        if !row.trim().is_empty() {
            rows.push(row);
        }
    }
    rows
}

/// Whether a `{` before `after` starts an override of ASS, such as `{\an8}`, or of MicroDVD, such as `{y:i}`.
fn opens_override(after: &str) -> bool {
    matches!(after.as_bytes(), [b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}

/// Whether a `<` before `after` starts a tag. Players drop a tag that they do not know.
fn opens_tag(after: &str) -> bool {
    if after.starts_with(|next: char| next.is_ascii_alphanumeric() || "/_>!?".contains(next)) {
        return true;
    }
    let name = after.trim_start_matches(' ').split(|next: char| !next.is_ascii_alphabetic()).next().unwrap_or_default();
    KNOWN_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
}
