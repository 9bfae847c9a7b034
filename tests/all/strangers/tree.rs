//! A document as a tree that can be damaged at random, and written out again.

use std::fmt;

use granit_parser::{Event, Parser};

use crate::support::seeded::Rng;

#[derive(Clone)]
pub enum Tree {
    /// As it is to be written, quotes and all.
    Scalar(String),
    List(Vec<Tree>),
    Map(Vec<[Tree; 2]>),
}

const NUMBERS: [&str; 14] =
    ["0", "-1", "1", "0.5", "3", "999", "86400", "1e9", "-1e9", "1e-9", "1e-30", "1e-200", "5e-324", "1e400"];
const STRANGE: [&str; 14] = [
    "null",
    "[]",
    "{}",
    "''",
    "true",
    "'.'",
    "'/'",
    "'$x'",
    "'end'",
    "'é：\u{202e}😀'",
    "'nan'",
    "[[]]",
    "[1e9, -1e9]",
    "'a/../a'",
];

/// An extreme number, in the place of `old` and with its unit.
pub fn extreme(old: &str, rng: &mut Rng) -> String {
    let unit = ["deg", "rad", "px", "f"].into_iter().find(|unit| old.trim_matches('"').ends_with(unit));
    format!("{}{}", rng.choice(NUMBERS).unwrap(), unit.unwrap_or_default())
}

impl Tree {
    pub fn parse(yaml: &str) -> Self {
        let mut open = vec![Vec::new()];
        for event in Parser::new_from_str(yaml) {
            let finished = match event.unwrap().0 {
                Event::Scalar { value, .. } => Self::Scalar(serde_json::Value::from(&*value).to_string()),
                Event::SequenceEnd { .. } => Self::List(open.pop().unwrap()),
                Event::MappingEnd { .. } => Self::Map(open.pop().unwrap().as_chunks().0.to_vec()),
                Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                    open.push(Vec::new());
                    continue;
                }
                _ => continue,
            };
            open.last_mut().unwrap().push(finished);
        }
        open.remove(0).remove(0)
    }

    fn children(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::List(items) => items.iter_mut().collect(),
            Self::Map(entries) => entries.iter_mut().map(|[_, value]| value).collect(),
        }
    }

    fn is_number(&self) -> bool {
        matches!(self, Self::Scalar(text) if text.trim_start_matches(['"', '-']).starts_with(|c: char| c.is_ascii_digit()))
    }

    /// Calls `change` on one of the values that `fits`, each as likely as the next.
    fn change_one(&mut self, fits: fn(&Self) -> bool, rng: &mut Rng, change: impl FnOnce(&mut Self, &mut Rng)) {
        fn routes(tree: &mut Tree, route: Vec<usize>, fits: fn(&Tree) -> bool, found: &mut Vec<Vec<usize>>) {
            for (index, child) in tree.children().into_iter().enumerate() {
                routes(child, [&route[..], &[index]].concat(), fits, found);
            }
            found.extend(fits(tree).then_some(route));
        }
        let mut found = Vec::new();
        routes(self, Vec::new(), fits, &mut found);
        if let Some(route) = rng.choice(found) {
            change(route.into_iter().fold(self, |tree, index| tree.children().swap_remove(index)), rng);
        }
    }

    pub fn make_a_number_extreme(&mut self, rng: &mut Rng) {
        self.change_one(Self::is_number, rng, |number, rng| *number = Self::Scalar(extreme(&number.to_string(), rng)));
    }

    /// Makes one value extreme, strange or a copy of another; or drops or repeats one.
    pub fn damage(&mut self, rng: &mut Rng) {
        fn drop_or_repeat<T: Clone>(items: &mut Vec<T>, rng: &mut Rng) {
            match rng.choice(0..items.len()) {
                Some(index) if rng.u8(..3) == 0 => items.push(items[index].clone()),
                Some(index) => drop(items.remove(index)),
                None => {}
            }
        }
        let is_scalar = |tree: &Self| matches!(tree, Self::Scalar(_));
        match rng.u8(..8) {
            0..3 => self.make_a_number_extreme(rng),
            3 => self.change_one(|_| true, rng, |tree, rng| *tree = Self::Scalar(rng.choice(STRANGE).unwrap().into())),
            4 | 5 => {
                let (mut copy, fits): (_, fn(&Self) -> bool) = (None, if rng.bool() { is_scalar } else { |_| true });
                self.change_one(fits, rng, |tree, _| copy = Some(tree.clone()));
                self.change_one(fits, rng, |tree, _| *tree = copy.unwrap());
            }
            _ => self.change_one(
                |tree| !matches!(tree, Self::Scalar(_)),
                rng,
                |tree, rng| match tree {
                    Self::List(items) => drop_or_repeat(items, rng),
                    Self::Map(entries) => drop_or_repeat(entries, rng),
                    Self::Scalar(_) => {}
                },
            ),
        }
    }
}

/// As JSON, until it is damaged.
impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(text) => f.write_str(text),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Map(entries) => {
                let entries: Vec<_> = entries.iter().map(|[key, value]| format!("{key}: {value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
        }
    }
}
