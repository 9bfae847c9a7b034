//! Reads boxes and lights, and the keys that every solid has.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::base::color::Color;
use crate::base::diagnostic::Diagnostic;
use crate::builtin::puppet::INK;
use crate::input::{Fields, Keys, Node};
use crate::model3d::{Alpha, Asset, Material};
use crate::motion::property::Property;
use crate::raster::mesh::Toon;
use crate::rig3d::AnimatedModel;
use crate::scene::context::Context;
use crate::scene::model::Body;
use crate::scene::solid::{Lamp, LampKind, Solid};

/// Values that replace a node's defaults.
pub type Settings = Vec<(Property, f64)>;

/// The keys that place and shade a solid, and then its own.
macro_rules! solid_keys {
    ($what:literal: $($key:literal),*) => {
        Keys::of($what, &["id", "kind", "position", "yaw", "pitch", "roll", "scale", "shading", "bands", "outline", "ink", "step_hz", $($key),*])
    };
}

pub const MODEL: Keys = solid_keys!(
    "a model": "file", "mannequin", "at", "height", "facing", "clip", "clips", "clip_speed", "playing", "hide",
    "shadow_floor", "humanoid", "ik", "collider"
);
pub const BOX: Keys = solid_keys!("a box": "size", "color");
pub const LIGHT: Keys = Keys::of(
    "a light",
    &[
        "id",
        "kind",
        "type",
        "color",
        "intensity",
        "direction",
        "position",
        "target",
        "cone",
        "ground",
        "shadows",
        "step_hz",
    ],
);

fn vector(node: &Node) -> Result<DVec3, Diagnostic> {
    node.numbers().map(DVec3::from)
}

fn linear(color: Color) -> Vec3 {
    color.to_linear().into()
}

/// The values that the keys of a model, box or light give its node.
pub fn settings(fields: &Fields) -> Settings {
    placing(fields)
        .into_iter()
        .chain(fields.optional("scale", Node::positive).map(|scale| (Property::Scale, scale)))
        .collect()
}

/// Its position and its three angles.
pub fn placing(fields: &Fields) -> Settings {
    let position = fields
        .optional("position", Node::numbers::<3>)
        .into_iter()
        .flat_map(|at| Property::POSITION.into_iter().zip(at));
    let angles = [Property::Yaw, Property::Pitch, Property::Roll]
        .map(|angle| Some((angle, fields.optional(angle.name(), Node::degrees)?)));
    position.chain(angles.into_iter().flatten()).collect()
}

pub fn toon(fields: &Fields, context: &Context) -> Option<Toon> {
    if fields.optional("shading", |node| node.choice("shading", &[("smooth", false), ("toon", true)])) != Some(true) {
        for node in ["bands", "outline", "ink"].into_iter().filter_map(|key| fields.get(key)) {
            context
                .report
                .add(node.place.error("only toon shading has bands, an outline and ink", "add `shading: toon`"));
        }
        return None;
    }
    Some(Toon {
        bands: fields.optional("bands", |node| node.within(2.0, 16.0).and(node.count())).unwrap_or(3) as f32,
        outline: fields.optional("outline", |node| node.within(0.0, 100.0)).unwrap_or(3.0) as f32,
        ink: linear(fields.optional("ink", Node::color).unwrap_or(INK)),
    })
}

pub fn cuboid(fields: &Fields, _: &mut Settings, context: &Context) -> Option<Body> {
    let size = fields
        .optional("size", |node| node.array(Node::positive))
        .map_or(Vec3::ONE, |size| DVec3::from(size).as_vec3());
    let color = fields.optional("color", Node::color).unwrap_or(Color::hex(0xb8bcc4));
    let material = Material {
        color: linear(color).extend(f32::from(color.0[3]) / 255.0),
        alpha: if color.is_opaque() { Alpha::Opaque } else { Alpha::Blend },
        roughness: 1.0,
        ..Material::plain(Vec3::ZERO)
    };
    let asset = context
        .report
        .ok(Asset::cuboid(size, material).map_err(|cause| fields.place().error(cause, "give it a usual `size`")))?;
    let toon = toon(fields, context);
    Some(Body::Solid(Solid {
        toon,
        is_box: true,
        is_collider: true,
        ..Solid::plain(Arc::new(AnimatedModel::new(Arc::new(asset), &[])))
    }))
}

pub fn light(fields: &Fields, settings: &mut Settings, context: &Context) -> Option<Body> {
    let cone = fields.optional("cone", |node| match context.angle(node)? {
        angle if angle > 0.0 && angle <= 80f64.to_radians() => Ok(angle as f32),
        _ => Err(node.expected("an angle above 0 and up to 80deg", "give the angle from the beam's axis to its edge")),
    });
    let kinds: [(&str, (LampKind, &[&str])); 4] = [
        ("sun", (LampKind::Sun, &["direction", "shadows"])),
        ("point", (LampKind::Point, &["position", "shadows"])),
        (
            "spot",
            (
                LampKind::Spot { cone: cone.unwrap_or(30f32.to_radians()) },
                &["position", "direction", "target", "cone", "shadows"],
            ),
        ),
        ("ambient", (LampKind::Ambient { ground: fields.optional("ground", Node::color).map(linear) }, &["ground"])),
    ];
    let (kind, own_keys) = fields.optional("type", |node| node.choice("type of light", &kinds)).unwrap_or(kinds[0].1);
    for key in ["position", "direction", "target", "cone", "ground", "shadows"]
        .into_iter()
        .filter(|key| !own_keys.contains(key))
    {
        if let Some(node) = fields.get(key) {
            context.report.add(
                node.place
                    .error(format!("this type of light has no `{key}`"), format!("it takes: {}", own_keys.join(", "))),
            );
        }
    }
    if own_keys.contains(&"position") && fields.get("position").is_none() {
        fields.missing("position");
    }
    let position = fields.optional("position", vector).unwrap_or_default();
    let aim = fields.one_of(&["direction", "target"]);
    let direction =
        fields.optional(aim, |node| match vector(node)? - if aim == "target" { position } else { DVec3::ZERO } {
            DVec3::ZERO => Err(node.place.error(
                "this gives the light no direction",
                "point it somewhere, such as [0, -1, 0] for straight down",
            )),
            direction => Ok(direction),
        });
    let unaimed = if kind == LampKind::Sun { DVec3::new(-0.5, -0.8, -0.45) } else { DVec3::NEG_Y };
    settings.extend(Property::DIRECTION.into_iter().zip(direction.unwrap_or(unaimed).to_array()));
    // A lamp's light thins with distance, so by default it is as strong as it needs to be at its target.
    let is_lamp = own_keys.contains(&"position");
    let lit_point = fields.optional("target", vector).unwrap_or_default();
    let enough = if is_lamp { position.distance_squared(lit_point).max(1.0) } else { 1.0 };
    settings.push((Property::Intensity, fields.optional("intensity", Node::non_negative).unwrap_or(enough)));
    let color = fields.optional("color", Node::color).unwrap_or(Color::WHITE);
    settings.extend(Property::TINT.into_iter().zip(color.0.map(|channel| f64::from(channel) / 255.0)));
    Some(Body::Light(Lamp {
        kind,
        shadows: fields.optional("shadows", Node::boolean).unwrap_or(kind != LampKind::Point),
    }))
}
