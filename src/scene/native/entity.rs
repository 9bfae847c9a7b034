//! Reads the entities of a pegbar file.

use super::cards;
use super::cutouts::{character, environment, prepare_puppets, prop};
use super::solids::{self, Settings};
use crate::base::diagnostic::choice_help;
use crate::import::gait;
use crate::input::{Fields, Keys, Named, Node};
use crate::motion::Rest;
use crate::motion::presets::Side;
use crate::scene::context::Context;
use crate::scene::lettering;
use crate::scene::model::{Body, Entity, default_character_x};
use crate::scene::style::{self, Style, Surface};

/// What an entity takes from its shot unless it says otherwise.
#[derive(Clone, Copy, Default)]
pub struct Inherited {
    pub step_hz: Option<f64>,
    pub surface: Surface,
}

#[derive(Clone, Copy)]
enum ReadBody {
    /// With whether the shot's outline and shadow go behind it.
    Flat(fn(&Fields, &Named, &Context) -> Option<Body>, bool),
    Text,
    Solid(fn(&Fields, &mut Settings, &Context) -> Option<Body>),
}

/// The keys that place a flat entity on the stage or on a card, and then its own.
macro_rules! flat_keys {
    ($what:literal: $($key:literal),*) => {
        Keys::of($what, &[
            "id", "kind", "at", "scale", "rotation", "alpha", "facing", "step_hz", "style", $($key),*,
            "position", "yaw", "pitch", "roll", "height", "shadow_floor",
        ])
    };
}

const KINDS: [(&str, (Keys, ReadBody)); 7] = [
    (
        "character",
        (flat_keys!("a character": "file", "puppet", "view", "gait", "blink"), ReadBody::Flat(character, true)),
    ),
    ("prop", (flat_keys!("a prop": "file", "layer"), ReadBody::Flat(prop, true))),
    (
        "environment",
        (
            flat_keys!("an environment": "ref", "planes", "sky_color", "ground_color", "ground_y"),
            ReadBody::Flat(environment, false),
        ),
    ),
    (
        "text",
        (
            flat_keys!(
                "a text": "text", "texts", "rest", "layer", "anchor", "unit", "size", "font", "bold", "italic", "color",
                "stroke_width", "stroke_color", "align", "leading", "tracking", "max_width"
            ),
            ReadBody::Text,
        ),
    ),
    ("model", (solids::MODEL, ReadBody::Solid(super::models::model))),
    ("box", (solids::BOX, ReadBody::Solid(solids::cuboid))),
    ("light", (solids::LIGHT, ReadBody::Solid(solids::light))),
];

/// Reads each member of the cast for its errors, since no shot need use it.
pub fn check_cast(cast: &[(Named, Node)], context: &Context) {
    prepare_puppets(cast, context);
    for (id, node) in cast {
        if let Some(own_id) = node.get("id") {
            context.report.add(own_id.place.error("a member of the cast takes its id from its key", "remove `id`"));
        } else {
            read(node, id.clone(), Inherited::default(), context);
        }
    }
}

pub fn read_list(nodes: &[Node], cast: &[(Named, Node)], inherited: Inherited, context: &Context) -> Vec<Entity> {
    let mut entities = Vec::new();
    let mut characters = Vec::new();
    for node in nodes {
        let Some(id) = node.get("id") else {
            context.report.add(match node.get_nullable("id") {
                Some(_) => node.lacks("id", "an entity"),
                None => node.expected("an entity with an `id`", "write it like {id: ada, kind: character}"),
            });
            continue;
        };
        let Some(id) = context.report.ok(id.named()) else { continue };
        let node = match cast.iter().find(|(member, _)| member.name == id.name) {
            Some((_, definition)) => node.with_defaults(&definition.without(&super::staging::rivals(node))),
            None if node.get("kind").is_none() && !cast.is_empty() => {
                let help =
                    format!("add a `kind`, or {}", choice_help(&id.name, cast.iter().map(|(member, _)| &member.name)));
                context.report.add(id.place.error(format!("`{}` is not in the cast", id.name), help));
                entities.push(Entity::new(id, Body::Unreadable, None));
                continue;
            }
            None => node.clone(),
        };
        let (entity, card) = read(&node, id, inherited, context);
        if matches!(entity.body, Body::Character(_)) && card.is_none() {
            characters.push((entities.len(), node.get("at").is_some()));
        }
        entities.extend([entity].into_iter().chain(card));
    }
    for (index, &(entity, _)) in characters.iter().enumerate().filter(|(_, (_, placed))| !placed) {
        entities[entity].rest.x = default_character_x(index, characters.len());
    }
    context.check_entity_ids(&entities);
    entities
}

/// The entity, and its card if it stands in 3D.
fn read(node: &Node, id: Named, inherited: Inherited, context: &Context) -> (Entity, Option<Entity>) {
    let kind = context.report.ok(node.kind("an entity", &KINDS, &[]));
    let Some((fields, read_body)) = kind.and_then(|(keys, read_body)| Some((context.fields(node, keys)?, read_body)))
    else {
        return (Entity::new(id, Body::Unreadable, None), None);
    };
    let step_hz = context.stepping(&fields, inherited.step_hz);
    let (body, anchored_at, is_styled) = match read_body {
        ReadBody::Flat(read_body, is_styled) => (read_body(&fields, &id, context), None, is_styled),
        ReadBody::Text => {
            fields.one_of(&["at", "anchor"]);
            let text = lettering::read(&fields, context);
            let at = text.as_ref().and_then(|text| text.at);
            (text.map(|text| text.body), at, false)
        }
        ReadBody::Solid(read_body) => {
            let mut settings = solids::settings(&fields);
            let body = read_body(&fields, &mut settings, context).unwrap_or(Body::Unreadable);
            return (Entity { settings, ..Entity::new(id, body, step_hz) }, None);
        }
    };
    let [x, y] = fields.optional("at", Node::numbers).or(anchored_at.map(Into::into)).unwrap_or_default();
    let scale = fields.optional("scale", Node::positive).unwrap_or(1.0);
    let facing = fields.optional("facing", |node| node.choice("side", &Side::NAMED)).unwrap_or(Side::Right);
    let rotation = fields.optional("rotation", |node| context.angle(node)).unwrap_or(0.0);
    let alpha = fields.optional("alpha", Node::fraction).unwrap_or(1.0);
    // A paper shadow is the stage's; in 3D it has a real one.
    let surface =
        Surface { shadow: inherited.surface.shadow.filter(|_| fields.get("position").is_none()), ..inherited.surface };
    let style = Style { surface: if is_styled { surface } else { Surface::default() }, grain: None };
    let entity = Entity {
        rest: Rest { x, y, rotation, scale_x: facing.sign() * scale, scale_y: scale, alpha, pivot_y: 0.0 },
        view: fields.optional("view", Node::named),
        gait: fields.optional("gait", gait),
        blinks: fields.optional("blink", Node::boolean).unwrap_or(true),
        is_overlay: lettering::is_overlay(&fields),
        surface: fields.get("style").map_or(style, |node| style::read(node, style, true, context)).surface,
        ..Entity::new(id, body.unwrap_or(Body::Unreadable), step_hz)
    };
    let card = cards::read(&fields, &entity, context);
    (entity, card)
}
