//! What word processors, web pages and other keyboards put in place of plain characters.

use std::borrow::Cow;

/// Characters that pass for plain ones.
pub struct Lookalike {
    /// What each stands for; `None` for any other character.
    plain: fn(char) -> Option<&'static str>,
    name: &'static str,
    remedy: &'static str,
}

pub const ODD_SPACE: Lookalike = Lookalike {
    plain: |c| if c.is_whitespace() && !c.is_ascii() { Some(" ") } else { None },
    name: "a no-break or wide space",
    remedy: "type a plain space",
};

pub const LOOKALIKES: [Lookalike; 5] = [
    ODD_SPACE,
    Lookalike {
        plain: |c| match c {
            '“' | '”' | '„' => Some("\""),
            '‘' | '’' => Some("'"),
            _ => None,
        },
        name: "a curly quote",
        remedy: "type a straight one",
    },
    Lookalike {
        plain: |c| match c {
            '：' => Some(": "),
            '，' => Some(", "),
            _ => None,
        },
        name: "a full-width colon or comma",
        remedy: "type a plain one and a space",
    },
    Lookalike {
        plain: |c| if "−–—‐‑".contains(c) { Some("-") } else { None },
        name: "a typographic dash",
        remedy: "type a hyphen",
    },
    Lookalike {
        plain: |c| match c {
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => Some(""),
            _ => None,
        },
        name: "an invisible character",
        remedy: "delete it",
    },
];

impl Lookalike {
    /// A sentence about the first of these in `text`.
    pub fn found_in(&self, text: &str) -> Option<String> {
        let found = text.chars().find(|&c| (self.plain)(c).is_some())?;
        Some(format!("{} (U+{:04X}); {}", self.name, u32::from(found), self.remedy))
    }

    pub fn replaced_in(&self, text: &str) -> String {
        let mut replaced = String::with_capacity(text.len());
        for c in text.chars() {
            replaced += (self.plain)(c).unwrap_or(c.encode_utf8(&mut [0; 4]));
        }
        replaced
    }
}

/// Help for a `text` that was not understood, if a lookalike may be why.
pub fn lookalike_help(text: &str) -> Option<String> {
    LOOKALIKES.iter().find_map(|kind| kind.found_in(text)).map(|found| format!("it holds {found}"))
}

/// The ASCII character that a full-width one stands for, or else `c` itself.
pub fn narrowed(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        '【' => '[',
        '】' => ']',
        _ => c,
    }
}

/// `text` less a pair of curly quotes around the whole of it.
pub fn unquoted(text: &str) -> &str {
    let inside = text.strip_prefix(['“', '”', '„', '‘']).and_then(|rest| rest.strip_suffix(['”', '“', '’']));
    inside.unwrap_or(text)
}

/// A number, colour or keyword as it would have been typed in a code editor. It is not for names or prose.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.trim().into();
    }
    let mut plain: String = unquoted(text.trim()).chars().map(narrowed).collect();
    for kind in &LOOKALIKES {
        plain = kind.replaced_in(&plain);
    }
    plain.trim().to_owned().into()
}

/// The lines of `text`, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}
