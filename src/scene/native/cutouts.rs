//! Reads what characters, props and environments look like.

use std::sync::Arc;

use glam::DVec2;

use crate::cutout::backdrop::Backdrop;
use crate::cutout::id_hash;
use crate::cutout::puppet::{Build, Hair, Puppet};
use crate::cutout::rig::{Drawing, Rig};
use crate::input::{Fields, Keys, Named, Node, resolve};
use crate::scene::assets::{RigKey, identity};
use crate::scene::context::Context;
use crate::scene::model::Body;
use crate::scene::{an, has_extension, planes};

pub fn character(fields: &Fields, id: &Named, context: &Context) -> Option<Body> {
    if fields.one_of(&["puppet", "file"]) == "puppet" {
        let puppet = puppet(fields.get("puppet"), id, context);
        return context
            .assets
            .rigs
            .get_or_load(RigKey::Puppet(puppet.clone()), || Some(puppet.rig()))
            .map(Body::Character);
    }
    let file = fields.required("file", Node::named)?;
    let path = resolve(&file.place.file, &file.name);
    if !has_extension(&path, "json") && path.exists() {
        let help = "name an `an` character.json, leave `file` out for the puppet, or use `kind: prop` for one picture";
        context.report.add(file.place.error("a rig from a picture is not supported by this version of pegbar", help));
        return None;
    }
    an::character(&path, &file.place, &id.name, context).map(Body::Character)
}

fn puppet(node: Option<&Node>, id: &Named, context: &Context) -> Puppet {
    let keys = Keys::of("a puppet", &["build", "hair", "skin", "hair_color", "clothing", "trousers", "seed"]);
    let Some(fields) = node.and_then(|node| context.fields(node, keys)) else {
        return Puppet::from_seed(id_hash(&id.name));
    };
    let chance = Puppet::from_seed(fields.optional("seed", Node::count).unwrap_or(id_hash(&id.name)));
    Puppet {
        build: fields.optional("build", |node| node.choice("build", &Build::NAMED)).unwrap_or(chance.build),
        hair: fields.optional("hair", |node| node.choice("hair", &Hair::NAMED)).unwrap_or(chance.hair),
        skin: fields.optional("skin", Node::color).unwrap_or(chance.skin),
        hair_color: fields.optional("hair_color", Node::color).unwrap_or(chance.hair_color),
        clothing: fields.optional("clothing", Node::color).unwrap_or(chance.clothing),
        trousers: fields.optional("trousers", Node::color).unwrap_or(chance.trousers),
    }
}

pub fn prop(fields: &Fields, _: &Named, context: &Context) -> Option<Body> {
    let file = fields.required("file", Node::named)?;
    let path = resolve(&file.place.file, &file.name);
    if has_extension(&path, "json") {
        return an::prop(&path, &file.place, context).map(Body::Scenery);
    }
    let rig = context.assets.rigs.get_or_load(RigKey::Prop(identity(&path)), || {
        let mut rig = Rig::default();
        rig.add(
            "body",
            None,
            DVec2::ZERO,
            vec![Drawing::centred(context.assets.art(&path, &file.place, context.report)?)],
        );
        Some(rig)
    });
    rig.map(Body::Scenery)
}

pub fn environment(fields: &Fields, _: &Named, context: &Context) -> Option<Body> {
    let rig = if fields.get("planes").is_some() {
        fields.one_of(&["planes", "ref", "sky_color", "ground_color", "ground_y"]);
        planes::read(fields.list("planes"), context)
    } else {
        let backdrop = fields.optional("ref", |node| match Backdrop::named(node.text()?) {
            Some(backdrop) => Ok(backdrop),
            None => node.choice("environment", &Backdrop::NAMED),
        });
        planes::recoloured(backdrop.unwrap_or(Backdrop::DEFAULT), fields)
    };
    Some(Body::Scenery(Arc::new(rig)))
}
