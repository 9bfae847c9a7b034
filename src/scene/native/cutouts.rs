//! Reads what characters, props and environments look like.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;

use crate::base::diagnostic::Report;
use crate::builtin::backdrop::Backdrop;
use crate::builtin::scenery::{Colors, Scenery};
use crate::import::an;
use crate::import::assets::{RigKey, identity};
use crate::import::{layered, rig_file};
use crate::input::has_extension;
use crate::input::{Fields, Named, Node};
use crate::rig2d::rig::{Drawing, Rig};
use crate::scene::context::Context;
use crate::scene::model::Body;
use crate::scene::planes;

pub fn character(fields: &Fields, id: &Named, context: &Context) -> Option<Body> {
    if fields.one_of(&["puppet", "file"]) == "puppet" {
        let puppet = layered::puppet::read(fields.get("puppet"), &id.name, context);
        let load = || layered::of_puppet(&puppet, &id.place, context);
        return context.assets.rigs.get_or_load(RigKey::Puppet(puppet.clone()), load).map(Body::Character);
    }
    let file = fields.required("file", Node::named)?;
    rig_file::load(&context.files.locate(&file), &file.place, &id.name, context).map(Body::Character)
}

/// Builds the puppets of `cast` side by side, so that `character` finds them ready. They are most
/// of what it costs to open a film. Mistakes are left for `character` to report.
pub fn prepare_puppets(cast: &[(Named, Node)], context: &Context) {
    let is_puppet =
        |node: &Node| node.get("kind").is_some_and(|kind| kind.text() == Ok("character")) && node.get("file").is_none();
    let unheard = Report::default();
    let quiet = context.reporting_to(&unheard);
    let members = cast.iter().filter(|(_, node)| is_puppet(node));
    let puppets: HashMap<_, _> =
        members.map(|(id, node)| (layered::puppet::read(node.get("puppet"), &id.name, &quiet), &id.place)).collect();
    let built = context.map_in_parallel(puppets.into_iter().collect(), |(puppet, place), own| {
        layered::of_puppet(&puppet, place, own).map(|rig| (puppet, rig))
    });
    for (puppet, rig) in built.into_iter().filter_map(|(built, _)| built) {
        context.assets.rigs.get_or_load(RigKey::Puppet(puppet), || Some(rig));
    }
}

pub fn prop(fields: &Fields, id: &Named, context: &Context) -> Option<Body> {
    let file = fields.required("file", Node::named)?;
    let path = context.files.locate(&file);
    if has_extension(&path, "json") {
        return an::prop(&path, &file.place, context).map(Body::Scenery);
    }
    if rig_file::is_yaml(&path) {
        return rig_file::load(&path, &file.place, &id.name, context).map(Body::Scenery);
    }
    let rig = context.assets.rigs.get_or_load(RigKey::Prop(identity(&path)), || {
        let mut rig = Rig::default();
        rig.add("body", None, DVec2::ZERO, vec![Drawing::centred(context.art(&path, &file.place)?)]);
        Some(rig)
    });
    rig.map(Body::Scenery)
}

pub fn environment(fields: &Fields, _: &Named, context: &Context) -> Option<Body> {
    if fields.get("planes").is_some() {
        fields.one_of(&["planes", "ref", "sky_color", "ground_color", "ground_y"]);
        return Some(Body::Scenery(Arc::new(planes::read(fields.list("planes"), context))));
    }
    let name = fields.optional("ref", Node::named);
    let drawn = name
        .as_ref()
        .and_then(|name| Scenery::NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.name)));
    if let Some((name, scenery)) = drawn {
        let colors = Colors {
            sky: fields.optional("sky_color", Node::color),
            ground: fields.optional("ground_color", Node::color),
        };
        let ground_y = fields.optional("ground_y", Node::number);
        let key = RigKey::Scenery(name, colors, ground_y.map(f64::to_bits));
        return context
            .assets
            .rigs
            .get_or_load(key, || Some(scenery.rig(context.size, colors, ground_y)))
            .map(Body::Scenery);
    }
    let backdrop = name.and_then(|Named { name, place }| {
        let choices = Backdrop::NAMED.map(|(name, _)| name).into_iter().chain(Scenery::NAMED.map(|(name, _)| name));
        context.report.ok(Backdrop::named(&name).ok_or_else(|| place.unknown("environment", &name, choices)))
    });
    Some(Body::Scenery(Arc::new(planes::recoloured(backdrop.unwrap_or(Backdrop::DEFAULT), fields))))
}
