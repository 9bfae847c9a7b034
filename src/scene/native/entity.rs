//! Reads the entities of a pegbar file.

use std::sync::Arc;

use glam::DVec2;

use super::solids::{self, Settings};
use crate::cutout::backdrop::Backdrop;
use crate::cutout::id_hash;
use crate::cutout::puppet::{Build, Hair, Puppet};
use crate::cutout::rig::{Drawing, Rig};
use crate::diagnostic::choice_help;
use crate::input::{Fields, Keys, Named, Node, resolve};
use crate::motion::Rest;
use crate::motion::presets::Side;
use crate::scene::assets::{RigKey, identity};
use crate::scene::context::{Context, gait};
use crate::scene::model::{Body, Entity, default_character_x};
use crate::scene::{an, has_extension, planes};

#[derive(Clone, Copy)]
enum ReadBody {
    Flat(fn(&Fields, &Named, &Context) -> Option<Body>),
    Solid(fn(&Fields, &mut Settings, &Context) -> Option<Body>),
}

/// The keys that place a flat entity, and then its own.
macro_rules! flat_keys {
    ($what:literal: $($key:literal),*) => {
        Keys::of($what, &["id", "kind", "at", "scale", "rotation", "alpha", "facing", "step_hz", $($key),*])
    };
}

const KINDS: [(&str, (Keys, ReadBody)); 6] = [
    ("character", (flat_keys!("a character": "file", "puppet", "view", "gait", "blink"), ReadBody::Flat(character))),
    ("prop", (flat_keys!("a prop": "file"), ReadBody::Flat(prop))),
    (
        "environment",
        (
            flat_keys!("an environment": "ref", "planes", "sky_color", "ground_color", "ground_y"),
            ReadBody::Flat(environment),
        ),
    ),
    ("model", (solids::MODEL, ReadBody::Solid(solids::model))),
    ("box", (solids::BOX, ReadBody::Solid(solids::cuboid))),
    ("light", (solids::LIGHT, ReadBody::Solid(solids::light))),
];

const UNSUPPORTED_KINDS: [&str; 1] = ["text"];

/// Reads each member of the cast for its errors, since no shot need use it.
pub fn check_cast(cast: &[(Named, Node)], context: &Context) {
    for (id, node) in cast {
        if id.name == "include" {
            context.report.add(id.place.unsupported("`include`"));
        } else if let Some(own_id) = node.get("id") {
            context.report.add(own_id.place.error("a member of the cast takes its id from its key", "remove `id`"));
        } else {
            read(node, id.clone(), None, context);
        }
    }
}

pub fn read_list(nodes: &[Node], cast: &[(Named, Node)], step_hz: Option<f64>, context: &Context) -> Vec<Entity> {
    let mut entities = Vec::new();
    let mut characters = Vec::new();
    for node in nodes {
        let Some(id) = node.get("id") else {
            context.report.add(node.expected("an entity with an `id`", "write it like {id: ada, kind: character}"));
            continue;
        };
        let Some(id) = context.report.ok(id.named()) else { continue };
        let node = match cast.iter().find(|(member, _)| member.name == id.name) {
            Some((_, definition)) => node.with_defaults(definition),
            None if node.get("kind").is_none() && !cast.is_empty() => {
                let help =
                    format!("add a `kind`, or {}", choice_help(&id.name, cast.iter().map(|(member, _)| &member.name)));
                context.report.add(id.place.error(format!("`{}` is not in the cast", id.name), help));
                entities.push(Entity::new(id, Body::Unreadable, None));
                continue;
            }
            None => node.clone(),
        };
        let entity = read(&node, id, step_hz, context);
        if matches!(entity.body, Body::Character(_)) {
            characters.push((entities.len(), node.get("at").is_some()));
        }
        entities.push(entity);
    }
    for (index, &(entity, _)) in characters.iter().enumerate().filter(|(_, (_, placed))| !placed) {
        entities[entity].rest.x = default_character_x(index, characters.len());
    }
    context.check_entity_ids(&entities);
    entities
}

fn read(node: &Node, id: Named, step_hz: Option<f64>, context: &Context) -> Entity {
    let kind = context.report.ok(node.kind("an entity", &KINDS, &UNSUPPORTED_KINDS));
    let Some((fields, read_body)) = kind.and_then(|(keys, read_body)| Some((context.fields(node, keys)?, read_body)))
    else {
        return Entity::new(id, Body::Unreadable, None);
    };
    let body = match read_body {
        ReadBody::Flat(read_body) => read_body(&fields, &id, context).unwrap_or(Body::Unreadable),
        ReadBody::Solid(read_body) => {
            let mut settings = solids::settings(&fields);
            let body = read_body(&fields, &mut settings, context).unwrap_or(Body::Unreadable);
            return Entity { settings, ..Entity::new(id, body, context.stepping(&fields, step_hz)) };
        }
    };
    let [x, y] = fields.optional("at", Node::numbers).unwrap_or_default();
    let scale = fields.optional("scale", Node::positive).unwrap_or(1.0);
    let facing = fields.optional("facing", |node| node.choice("side", &Side::NAMED)).unwrap_or(Side::Right);
    let rotation = fields.optional("rotation", |node| context.angle(node)).unwrap_or(0.0);
    let alpha = fields.optional("alpha", Node::fraction).unwrap_or(1.0);
    Entity {
        rest: Rest { x, y, rotation, scale_x: facing.sign() * scale, scale_y: scale, alpha, pivot_y: 0.0 },
        view: fields.optional("view", Node::named),
        gait: fields.optional("gait", gait),
        blinks: fields.optional("blink", Node::boolean).unwrap_or(true),
        ..Entity::new(id, body, context.stepping(&fields, step_hz))
    }
}

fn character(fields: &Fields, id: &Named, context: &Context) -> Option<Body> {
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

fn prop(fields: &Fields, _: &Named, context: &Context) -> Option<Body> {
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

fn environment(fields: &Fields, _: &Named, context: &Context) -> Option<Body> {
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
