//! Which declarations apply to an element, and which of them win.

use std::borrow::Cow;

use cssparser::Token;
use resvg::usvg::roxmltree::{Document, Node};
use simplecss::{AttributeOperator, PseudoClass, Selector};

use super::syntax::{Declaration, Statement, declarations, split, statements};

/// Levels of `@media` inside others.
const DEEPEST: usize = 8;

/// The style sheets of a document.
#[derive(Default)]
pub struct Styles<'a> {
    /// From the weakest to the strongest.
    rules: Vec<Rule<'a>>,
    /// The selectors and at-rules that could change the picture and are not followed, each with its `<style>`.
    pub unread: Vec<(Node<'a, 'a>, &'a str)>,
    /// Whether any rule is one that usvg would pass over.
    pub has_rules_beyond_usvg: bool,
}

struct Rule<'a> {
    selector: Selector<'a>,
    /// It was written with `:root`, which the selector cannot say.
    is_for_root: bool,
    block: &'a str,
    declarations: Vec<Declaration<'a>>,
}

impl<'a> Styles<'a> {
    pub fn of(document: &'a Document<'a>) -> Self {
        let mut styles = Self::default();
        for sheet in document.descendants().filter(|&node| is_sheet(node)) {
            for text in sheet.children().filter(Node::is_text).filter_map(|node| node.text()) {
                styles.read(text, sheet, 0);
            }
        }
        // `:root` counts as a class.
        styles.rules.sort_by_key(|rule| if rule.is_for_root { [0, 1, 0] } else { rule.selector.specificity() });
        styles
    }

    fn read(&mut self, text: &'a str, sheet: Node<'a, 'a>, depth: usize) {
        for statement in statements(text) {
            if statement.prelude.starts_with('@') {
                self.read_at_rule(&statement, sheet, depth);
                continue;
            }
            let declarations = declarations(statement.block);
            if declarations.is_empty() {
                continue;
            }
            for written in split(statement.prelude, &Token::Comma) {
                let is_for_root = [":root", "svg:root"].contains(&written);
                // Everything lies within the root.
                let plain = if is_for_root { "*" } else { written.strip_prefix(":root ").unwrap_or(written) };
                self.has_rules_beyond_usvg |= plain != written || depth > 0;
                match Selector::parse(plain) {
                    Some(selector) => {
                        let declarations = declarations.clone();
                        self.rules.push(Rule { selector, is_for_root, block: statement.block, declarations });
                    }
                    None if is_for_a_page(written) => {}
                    None => self.unread.push((sheet, written)),
                }
            }
        }
    }

    fn read_at_rule(&mut self, statement: &Statement<'a>, sheet: Node<'a, 'a>, depth: usize) {
        let prelude = statement.prelude.to_ascii_lowercase();
        let word_end = prelude.find([' ', '\t', '\r', '\n', '(', '"', '\'']).unwrap_or(prelude.len());
        let (word, condition) = prelude.split_at(word_end);
        let applies = match word {
            "@media" if depth < DEEPEST => holds(condition),
            "@media" | "@supports" | "@layer" | "@container" | "@scope" => None,
            // A font that is missing has a warning of its own.
            "@import" if !condition.contains("font") => None,
            _ => Some(false),
        };
        match applies {
            Some(true) => self.read(statement.block, sheet, depth + 1),
            Some(false) => {}
            None => self.unread.push((sheet, statement.prelude)),
        }
    }

    /// The block of each rule.
    pub fn blocks(&self) -> impl Iterator<Item = &'a str> {
        self.rules.iter().map(|rule| rule.block)
    }

    /// The declaration that wins for each property that the sheets or its own `style` give `element`.
    pub fn declared(&self, element: Node<'a, 'a>) -> Vec<Declaration<'a>> {
        let is_root = element.parent_element().is_none();
        let mut all = Vec::new();
        for rule in &self.rules {
            if (is_root || !rule.is_for_root) && rule.selector.matches(&Styled(element)) {
                all.extend_from_slice(&rule.declarations);
            }
        }
        all.extend(declarations(element.attribute("style").unwrap_or_default()));
        all.sort_by_key(|declaration| declaration.important);
        // The order is kept, since a shorthand such as `font` must stay before what overrides a part of it.
        let mut names = std::collections::HashSet::<Cow<str>>::new();
        all.reverse();
        all.retain(|declaration| names.insert(declaration.name.clone()));
        all.reverse();
        all
    }
}

pub(super) fn is_sheet(node: Node) -> bool {
    node.has_tag_name("style") && matches!(node.attribute("type"), None | Some("text/css"))
}

/// Whether a selector needs a pointer, or matches only what a web page adds around the picture.
fn is_for_a_page(selector: &str) -> bool {
    [":hover", ":focus", ":active", ":target", ":checked", ":host", "::", ":before", ":after"]
        .iter()
        .any(|word| selector.contains(word))
}

/// Whether a media query holds for a picture on a light screen, if that can be told.
fn holds(query: &str) -> Option<bool> {
    let mut any = Some(false);
    for alternative in query.split(',') {
        let mut all = Some(true);
        for test in alternative.trim().trim_start_matches("only ").split(" and ") {
            match test.replace(' ', "").as_str() {
                "" | "all" | "screen" | "(prefers-color-scheme:light)" | "(prefers-reduced-motion:no-preference)" => {}
                "print" | "speech" => all = Some(false),
                test if test.starts_with("(prefers-") || test.starts_with("(forced-colors") => all = Some(false),
                _ if all == Some(true) => all = None,
                _ => {}
            }
        }
        match all {
            Some(true) => return all,
            Some(false) => {}
            None => any = None,
        }
    }
    any
}

/// An element as a selector sees it.
pub struct Styled<'a>(pub Node<'a, 'a>);

impl simplecss::Element for Styled<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
