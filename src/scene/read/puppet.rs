//! Reads a puppet's options.

use crate::base::random::id_hash;
use crate::builtin::puppet::{Beard, Build, Clothes, Glasses, Hair, Hat, Puppet};
use crate::import::Context;
use crate::input::Node;
use crate::scene::keys::{Key, KeyTable, Shape, key, words};

/// The mannequin has these too.
pub const COLORS: &[Key] = &[
    key("skin", Shape::Color, "The skin's colour."),
    key("hair_color", Shape::Color, "The hair's colour."),
    key("clothing", Shape::Color, "The top's colour."),
    key("trousers", Shape::Color, "Their colour."),
    key("shoes", Shape::Color, "Their colour."),
];

pub static PUPPET: KeyTable = KeyTable {
    name: "Puppet",
    what: "a puppet",
    groups: &[
        &[
            key("build", Shape::Word(|| words(Build::NAMED)), "Its proportions."),
            key("hair", Shape::Word(|| words(Hair::NAMED)), "Its hairstyle."),
            key("hat", Shape::Word(|| words(Hat::NAMED)), "What it wears on its head."),
            key("clothes", Shape::Word(|| words(Clothes::NAMED)), "What it wears."),
            key("beard", Shape::Word(|| words(Beard::NAMED)), "Its facial hair."),
            key("glasses", Shape::Word(|| words(Glasses::NAMED)), "Their shape."),
        ],
        COLORS,
        &[
            key("accent", Shape::Color, "Of a hat, tie, belt or hair band."),
            key("seed", Shape::Integer, "Chooses whatever is omitted."),
            key("loose_parts", Shape::Boolean, "Its tails and hems are parts that swing. On in format 2."),
        ],
    ],
};

/// Whatever `options` leaves out follows from its seed, or else from `id`. `has_loose_parts` is the default.
pub fn read(options: Option<&Node>, id: &str, has_loose_parts: bool, context: &Context) -> Puppet {
    let by_id = Puppet { has_loose_parts, ..Puppet::from_seed(id_hash(id)).unadorned() };
    let Some(fields) = options.and_then(|node| context.fields(node, &PUPPET)) else { return by_id };
    let chance = fields.optional("seed", Node::count).map_or(by_id, Puppet::from_seed);
    let color = |key, chance| fields.optional(key, Node::color).unwrap_or(chance);
    let build = fields.optional("build", |node| node.choice("build", Build::NAMED)).unwrap_or(chance.build);
    if build == Build::Robed {
        fields.refuse(&["clothes"], "a `robed` puppet wears its robe", "remove `clothes`, or choose another `build`");
    }
    Puppet {
        build,
        hair: fields.optional("hair", |node| node.choice("hair", Hair::NAMED)).unwrap_or(chance.hair),
        hat: fields.optional("hat", |node| node.choice("hat", Hat::NAMED)).unwrap_or(chance.hat),
        clothes: fields.optional("clothes", |node| node.choice("clothes", Clothes::NAMED)).unwrap_or(chance.clothes),
        beard: fields.optional("beard", |node| node.choice("beard", Beard::NAMED)).unwrap_or(chance.beard),
        glasses: fields.optional("glasses", |node| node.choice("glasses", Glasses::NAMED)).unwrap_or(chance.glasses),
        skin: color("skin", chance.skin),
        hair_color: color("hair_color", chance.hair_color),
        clothing: color("clothing", chance.clothing),
        trousers: color("trousers", chance.trousers),
        shoes: color("shoes", chance.shoes),
        accent: color("accent", chance.accent),
        has_loose_parts: fields.optional("loose_parts", Node::boolean).unwrap_or(has_loose_parts),
    }
}
