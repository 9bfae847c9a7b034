//! The words of a BVH file, with the line that each is on.

use super::super::source::Flaw;

const HELP: &str = "correct that line, or export the BVH again";

#[derive(Clone)]
pub struct Words<'a> {
    rest: &'a str,
    /// The line of the last word that was taken, from 1.
    pub line: usize,
}

/// Old programs pad a file with NULs, or end it with Ctrl-Z.
fn is_gap(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    /// A brace or a colon is a word by itself.
    fn next(&mut self) -> Option<&'a str> {
        let from_word = self.rest.trim_start_matches(is_gap);
        if from_word.is_empty() {
            return None;
        }
        let gap = &self.rest.as_bytes()[..self.rest.len() - from_word.len()];
        for (index, &byte) in gap.iter().enumerate() {
            if byte == b'\n' || (byte == b'\r' && gap.get(index + 1) != Some(&b'\n')) {
                self.line += 1;
            }
        }
        let length = from_word.find(|c| is_gap(c) || matches!(c, '{' | '}' | ':')).unwrap_or(from_word.len());
        let (word, rest) = from_word.split_at(length.max(1));
        self.rest = rest;
        Some(word)
    }
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub fn flaw(&self, cause: &str) -> Flaw {
        Flaw::new(format!("on line {}, {cause}", self.line), HELP)
    }

    pub fn unexpected(&self, wanted: &str, found: Option<&str>) -> Flaw {
        match found {
            Some(word) => {
                let shown: String = word.chars().take(40).collect();
                self.flaw(&format!("expected {wanted}, but found `{shown}`"))
            }
            None => self.flaw(&format!("expected {wanted}, but the file ends")),
        }
    }

    /// Takes the next word if it is `keyword`, in any letter case.
    pub fn take(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let is_next = ahead.next().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), Flaw> {
        if self.take(keyword) {
            return Ok(());
        }
        let found = self.next();
        Err(self.unexpected(&format!("`{keyword}`"), found))
    }

    /// The rest of the line up to any brace, since a name may hold spaces and colons.
    pub fn name(&mut self) -> &'a str {
        let (name, rest) = self.rest.split_at(self.rest.find(['\n', '\r', '{']).unwrap_or(self.rest.len()));
        self.rest = rest;
        name.trim().trim_matches('"')
    }

    pub fn number(&mut self) -> Result<f64, Flaw> {
        let word = self.next();
        // A program in a European locale may write its decimals with commas.
        let number = word.and_then(|word| word.parse().or_else(|_| word.replace(',', ".").parse::<f64>()).ok());
        match number {
            Some(number) if (number as f32).is_finite() => Ok(number),
            _ => Err(self.unexpected("a number", word)),
        }
    }

    pub fn count(&mut self) -> Result<usize, Flaw> {
        let word = self.next();
        word.and_then(|word| word.parse().ok()).ok_or_else(|| self.unexpected("a whole number", word))
    }
}
