//! Splits CSS into rules, declarations and terms.

use std::borrow::Cow;

use cssparser::{ParseError, Parser, Token};

/// A token, with all that it encloses if it opens a bracket.
pub struct Term<'a> {
    pub token: Token<'a>,
    /// Where it starts in the text that was split, in bytes.
    pub start: usize,
    pub text: &'a str,
    /// What lies between its brackets.
    pub inside: &'a str,
}

#[derive(Clone)]
pub struct Declaration<'a> {
    /// In lower case, unless it is a custom property.
    pub name: Cow<'a, str>,
    pub value: &'a str,
    pub important: bool,
}

/// A rule or an at-rule.
pub struct Statement<'a> {
    /// Its selectors, or its `@` word and what follows that.
    pub prelude: &'a str,
    pub block: &'a str,
}

pub fn terms(text: &str) -> impl Iterator<Item = Term<'_>> {
    let mut parser = Parser::new(text);
    std::iter::from_fn(move || {
        let start = parser.position();
        let token = parser.next_including_whitespace_and_comments().ok()?.clone();
        let mut inside = "";
        if let Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock =
            token
        {
            inside = parser.parse_nested_block(remainder).unwrap_or_default();
        }
        Some(Term { token, start: start.byte_index(), text: parser.slice_from(start), inside })
    })
}

fn remainder<'a>(parser: &mut Parser<'a>) -> Result<&'a str, ParseError<()>> {
    let start = parser.position();
    while parser.next_including_whitespace_and_comments().is_ok() {}
    Ok(parser.slice_from(start))
}

impl Term<'_> {
    pub fn is_blank(&self) -> bool {
        matches!(self.token, Token::WhiteSpace(_) | Token::Comment(_) | Token::CDO | Token::CDC)
    }
}

/// `text` without the spaces and comments at its ends.
fn trimmed(text: &str) -> &str {
    let mut solid = terms(text).filter(|term| !term.is_blank());
    let Some(first) = solid.next() else { return "" };
    let start = first.start;
    let last = solid.last().unwrap_or(first);
    &text[start..last.start + last.text.len()]
}

/// What lies before the first `separator` that is in no bracket or string, and what lies after it.
pub fn split_once<'a>(text: &'a str, separator: &Token) -> (&'a str, Option<&'a str>) {
    match terms(text).find(|term| term.token == *separator) {
        Some(term) => (trimmed(&text[..term.start]), Some(&text[term.start + term.text.len()..])),
        None => (trimmed(text), None),
    }
}

pub fn split<'a>(text: &'a str, separator: &Token) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut rest = Some(text);
    while let Some(text) = rest {
        let (piece, after) = split_once(text, separator);
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// The declarations of a `style` attribute or of a rule's block. As in a browser, a broken one spoils no other.
pub fn declarations(block: &str) -> Vec<Declaration<'_>> {
    let mut found = Vec::new();
    for written in split(block, &Token::Semicolon) {
        let (name, Some(rest)) = split_once(written, &Token::Colon) else { continue };
        let (value, mark) = split_once(rest, &Token::Delim('!'));
        let is_custom = name.starts_with("--");
        if name.is_empty() || (value.is_empty() && !is_custom) {
            continue;
        }
        let has_capitals = name.contains(char::is_uppercase) && !is_custom;
        let name = if has_capitals { name.to_ascii_lowercase().into() } else { name.into() };
        let important = mark.is_some_and(|word| trimmed(word).eq_ignore_ascii_case("important"));
        found.push(Declaration { name, value, important });
    }
    found
}

pub fn statements(sheet: &str) -> Vec<Statement<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    for term in terms(sheet) {
        if let Token::CurlyBracketBlock | Token::Semicolon = term.token {
            found.push(Statement { prelude: trimmed(&sheet[start..term.start]), block: term.inside });
            start = term.start + term.text.len();
        }
    }
    found
}
