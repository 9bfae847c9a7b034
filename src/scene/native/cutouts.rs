//! Reads what characters, props and environments look like.

use std::sync::Arc;

use glam::DVec2;

use crate::cutout::backdrop::Backdrop;
use crate::cutout::rig::{Drawing, Rig};
use crate::cutout::scenery::{Colors, Scenery};
use crate::input::{Fields, Named, Node, resolve};
use crate::scene::assets::{RigKey, identity};
use crate::scene::context::Context;
use crate::scene::model::Body;
use crate::scene::{an, has_extension, layered, planes, rig_file};

pub fn character(fields: &Fields, id: &Named, context: &Context) -> Option<Body> {
    if fields.one_of(&["puppet", "file"]) == "puppet" {
        let puppet = layered::puppet::read(fields.get("puppet"), &id.name, context);
        let load = || layered::of_puppet(&puppet, &id.place, context);
        return context.assets.rigs.get_or_load(RigKey::Puppet(puppet.clone()), load).map(Body::Character);
    }
    let file = fields.required("file", Node::named)?;
    rig_file::load(&resolve(&file.place.file, &file.name), &file.place, &id.name, context).map(Body::Character)
}

pub fn prop(fields: &Fields, id: &Named, context: &Context) -> Option<Body> {
    let file = fields.required("file", Node::named)?;
    let path = resolve(&file.place.file, &file.name);
    if has_extension(&path, "json") {
        return an::prop(&path, &file.place, context).map(Body::Scenery);
    }
    if rig_file::is_yaml(&path) {
        return rig_file::load(&path, &file.place, &id.name, context).map(Body::Scenery);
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
