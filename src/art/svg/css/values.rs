//! Works out `var()`, `light-dark()` and `icc-color()` in a value.

use std::collections::BTreeMap;
use std::rc::Rc;

use cssparser::Token;

use super::syntax::{Declaration, split_once, terms};

/// Levels of functions and of variables that name others. A circle of variables ends here too.
const DEEPEST: usize = 32;
/// Variables can name each other twice over, which doubles a value at each level.
const MOST_TERMS: usize = 10_000;

const SCHEME: &str = "color-scheme";

/// What an element inherits that a value can depend on: its custom properties and its colour scheme.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Variables(Rc<BTreeMap<Rc<str>, Rc<str>>>);

/// Whether `value` has a function that [`Variables::resolve`] removes.
pub fn needs_resolving(value: &str) -> bool {
    let before_bracket = |(open, _): (usize, &str)| &value.as_bytes()[..open];
    let ends_with = |text: &[u8], name: &str| {
        text.len() >= name.len() && text[text.len() - name.len()..].eq_ignore_ascii_case(name.as_bytes())
    };
    let mut calls = value.match_indices('(').map(before_bracket);
    calls.any(|text| ["var", "light-dark", "icc-color"].iter().any(|name| ends_with(text, name)))
}

impl Variables {
    /// Those of an element that inherits these and has the declarations `own`.
    pub fn with(&self, own: &[Declaration]) -> Self {
        let mut declared = BTreeMap::new();
        for declaration in own {
            if (declaration.name.starts_with("--") || declaration.name == SCHEME) && declaration.value != "inherit" {
                declared.insert(&*declaration.name, declaration.value);
            }
        }
        if declared.is_empty() {
            return self.clone();
        }
        let mut values = (*self.0).clone();
        for (&name, &value) in &declared {
            let mut resolver = Resolver { inherited: self, declared: &declared, terms: 0 };
            match resolver.value(value, 0).filter(|value| value != "initial") {
                Some(value) => values.insert(name.into(), value.into()),
                None => values.remove(name),
            };
        }
        Self(Rc::new(values))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// `value` in plain terms, unless it needs a variable that has no value.
    pub fn resolve(&self, value: &str) -> Option<String> {
        Resolver { inherited: self, declared: &BTreeMap::new(), terms: 0 }.value(value, 0)
    }
}

struct Resolver<'a> {
    inherited: &'a Variables,
    /// The element's own, as they were written.
    declared: &'a BTreeMap<&'a str, &'a str>,
    terms: usize,
}

impl Resolver<'_> {
    fn value(&mut self, text: &str, depth: usize) -> Option<String> {
        if depth > DEEPEST {
            return None;
        }
        let mut plain = String::new();
        for term in terms(text) {
            self.terms += 1 + term.text.len() / 100;
            if self.terms > MOST_TERMS {
                return None;
            }
            match &term.token {
                Token::Function(name) => plain += &self.call(name, term.inside, depth + 1)?,
                Token::Comment(_) => plain.push(' '),
                _ => plain += term.text,
            }
        }
        Some(plain.trim().into())
    }

    fn call(&mut self, function: &str, arguments: &str, depth: usize) -> Option<String> {
        let (first, second) = split_once(arguments, &Token::Comma);
        match function.to_ascii_lowercase().as_str() {
            "var" => self.variable(first, depth).or_else(|| self.value(second?, depth)),
            "light-dark" => {
                let scheme = self.variable(SCHEME, depth).unwrap_or_default();
                let is_dark = scheme.contains("dark") && !scheme.contains("light");
                self.value(if is_dark { second? } else { first }, depth)
            }
            // The sRGB colour before it is the one for a screen.
            "icc-color" => Some(String::new()),
            _ => Some(format!("{function}({})", self.value(arguments, depth)?)),
        }
    }

    fn variable(&mut self, name: &str, depth: usize) -> Option<String> {
        if let Some(written) = self.declared.get(name) {
            return self.value(written, depth);
        }
        let value = self.inherited.0.get(name)?;
        self.terms += value.len() / 100;
        Some(value.to_string())
    }
}
