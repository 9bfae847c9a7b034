//! Reads a mannequin's options.

use super::context::Context;
use super::puppet;
use super::values::opaque_color;
use crate::builtin::mannequin::{Build, Clothes, Hair, Mannequin, Style};
use crate::input::Node;
use crate::scene::keys::{KeyTable, Shape, key, words};

pub static MANNEQUIN: KeyTable = KeyTable {
    name: "Mannequin",
    what: "a mannequin",
    groups: &[
        &[
            key("build", Shape::Word(|| words(&Build::NAMED)), "Its proportions."),
            key("hair", Shape::Word(|| words(&Hair::NAMED)), "Its hairstyle."),
        ],
        puppet::COLORS,
        &[
            key("clothes", Shape::Word(|| words(&Clothes::NAMED)), "What it wears."),
            key("accent", Shape::Color, "Of a tie, a sash, buttons and hair bands."),
            key("style", Shape::Word(|| words(&Style::NAMED)), "Which figure it is. `cartoon` in format 2."),
        ],
    ],
};

pub fn read(options: Option<&Node>, context: &Context) -> Mannequin {
    let usual = Mannequin { style: context.defaults.mannequin, ..Mannequin::default() };
    let Some(fields) = options.and_then(|node| context.fields(node, &MANNEQUIN)) else { return usual };
    let hair = fields.optional("hair", |node| node.choice("hair", &Hair::NAMED)).unwrap_or(usual.hair);
    // Asking for what only the cartoon has chooses the cartoon.
    let cartoon_keys: &[&str] = if hair.is_classic() { &["clothes", "accent"] } else { &["clothes", "accent", "hair"] };
    let implied = if cartoon_keys.iter().any(|key| fields.get(key).is_some()) { Style::Cartoon } else { usual.style };
    let style = fields.optional("style", |node| node.choice("style", &Style::NAMED)).unwrap_or(implied);
    if style == Style::Classic {
        fields.refuse(cartoon_keys, "the `classic` mannequin does not have this", "remove it, or use `style: cartoon`");
    }
    let color = |key, usual| fields.optional(key, |node| opaque_color(node, "remove its alpha")).unwrap_or(usual);
    Mannequin {
        style,
        build: fields.optional("build", |node| node.choice("build", &Build::NAMED)).unwrap_or(usual.build),
        hair,
        clothes: fields.optional("clothes", |node| node.choice("clothes", &Clothes::NAMED)).unwrap_or(usual.clothes),
        skin: color("skin", usual.skin),
        hair_color: color("hair_color", usual.hair_color),
        clothing: color("clothing", usual.clothing),
        trousers: color("trousers", usual.trousers),
        shoes: color("shoes", usual.shoes),
        accent: color("accent", usual.accent),
    }
}
