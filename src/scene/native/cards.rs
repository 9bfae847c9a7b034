//! Stands a flat entity in the 3D layer, on a card.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::solids;
use crate::base::geometry::Rect;
use crate::input::{Fields, Named, Node};
use crate::model3d::Asset;
use crate::motion::property::Values;
use crate::rig3d::AnimatedModel;
use crate::scene::context::Context;
use crate::scene::model::{Body, Entity};
use crate::scene::solid::Solid;

/// So that the puppet is as tall as the mannequin.
const METRES_A_PIXEL: f32 = 1.75 / 300.0;

/// The card for `entity`, if its keys ask for one. It is the entity `ID/card`, and comes next in the list.
pub fn read(fields: &Fields, entity: &Entity, context: &Context) -> Option<Entity> {
    if fields.get("position").is_none() {
        for key in ["yaw", "pitch", "roll", "height", "shadow_floor"] {
            let flat = if key == "height" { "on the flat stage, size it with `scale`" } else { "remove it" };
            let help = format!("{flat}; or give it a `position: [x, y, z]`");
            fields
                .get(key)
                .inspect(|node| context.report.add(node.place.error("this is for a cut-out that stands in 3D", help)));
        }
        return None;
    }
    if let Some(node) = fields.get("layer").filter(|_| entity.is_overlay) {
        context.report.add(node.place.error("an overlay cannot stand in 3D", "remove `layer` or `position`"));
    }
    let own = entity
        .rig()?
        .bounds()
        .unwrap_or(Rect::from_size(DVec2::ONE))
        .transformed(&Values::from(&entity.rest).transform());
    let corners = [DVec2::new(own.min.x, -own.max.y), DVec2::new(own.max.x, -own.min.y)].map(|corner| corner.as_vec2());
    let character = AnimatedModel::new(
        Arc::new(Asset::card([corners[0], corners[1].max(corners[0] + Vec2::splat(1e-3))], None).ok()?),
        &[],
    );
    let fit =
        fields.optional("height", Node::positive).map_or(METRES_A_PIXEL, |height| height as f32 / character.height());
    let shadow_floor = fields.optional("shadow_floor", Node::boolean).unwrap_or(false);
    let solid = Solid { fit, shadow_floor, is_card: true, ..Solid::plain(Arc::new(character)) };
    let id = Named { name: format!("{}/card", entity.id.name), place: entity.id.place.clone() };
    Some(Entity { settings: solids::placing(fields), ..Entity::new(id, Body::Solid(solid), entity.step_hz) })
}
