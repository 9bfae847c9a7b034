//! Reads boxes, and the keys that they share with models.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::context::Context;
use super::cutouts::PLACE;
use super::entity::COMMON;
use super::values::{count_within, vector};
use crate::base::color::Color;
use crate::builtin::puppet::INK;
use crate::input::{Fields, Node};
use crate::model3d::{Alpha, Asset, Material};
use crate::motion::property::Property;
use crate::raster::mesh::Toon;
use crate::rig3d::AnimatedModel;
use crate::scene::keys::{Key, KeyTable, Shape, key, words};
use crate::scene::model::{Cuboid, EntityKind, Placing, Solid, SolidKind, Staged};

const SHADINGS: [(&str, bool); 2] = [("smooth", false), ("toon", true)];

/// The keys that place and shade a solid.
pub const KEYS: &[Key] = &[
    key("position", Shape::NUMBERS, "Where it stands in 3D, in metres.").stages(PLACE),
    key("yaw", Shape::Quantity, "Degrees about y.").stages(&[Staged::Properties(&[Property::Yaw]), Staged::Grip]),
    key("pitch", Shape::Quantity, "Degrees about x.").stages(&[Staged::Properties(&[Property::Pitch]), Staged::Grip]),
    key("roll", Shape::Quantity, "Degrees about z.").stages(&[Staged::Properties(&[Property::Roll]), Staged::Grip]),
    key("scale", Shape::Number, "Above 0.").stages(&[Staged::Properties(&[Property::Scale])]),
    key("marks", Shape::Entries(&Shape::NUMBERS), "Named points in its own space, such as seat, grip and top."),
    key("shading", Shape::Word(|| words(&SHADINGS)), "Toon has flat bands and an outline."),
    key("bands", Shape::Integer, "Levels of light, from 2 to 16."),
    key("outline", Shape::Number, "Its width in scene pixels."),
    key("ink", Shape::Color, "The outline's colour."),
];

pub static BOX: KeyTable = KeyTable {
    name: "Entity.box",
    what: "a box",
    groups: &[
        COMMON,
        KEYS,
        &[
            key("size", Shape::NUMBERS, "Its width, height and depth in metres."),
            key("color", Shape::Color, "With alpha, it is see-through."),
        ],
    ],
};

pub fn placing(fields: &Fields) -> Placing {
    Placing { scale: fields.optional("scale", Node::positive).unwrap_or(1.0), ..unscaled_placing(fields) }
}

/// Its position and its three angles.
pub fn unscaled_placing(fields: &Fields) -> Placing {
    Placing {
        position: fields.optional("position", vector).unwrap_or_default(),
        angles: ["yaw", "pitch", "roll"].map(|key| fields.optional(key, Node::degrees).unwrap_or(0.0)),
        scale: 1.0,
    }
}

pub fn marks(fields: &Fields, context: &Context) -> Vec<(String, DVec3)> {
    let marks = fields.entries("marks");
    context.check_names("mark", marks.iter().map(|(name, _)| name));
    // A mark whose point is wrong keeps its name, so that whatever uses it raises no more errors.
    marks.iter().map(|(name, node)| (name.name.clone(), context.report.ok(vector(node)).unwrap_or_default())).collect()
}

pub fn toon(fields: &Fields) -> Option<Toon> {
    if fields.optional("shading", |node| node.choice("shading", &SHADINGS)) != Some(true) {
        let message = "only toon shading has bands, an outline and ink";
        fields.refuse(&["bands", "outline", "ink"], message, "add `shading: toon`");
        return None;
    }
    Some(Toon {
        bands: fields.optional("bands", |node| count_within(node, 2.0, 16.0)).unwrap_or(3) as f32,
        outline: fields.optional("outline", |node| node.within(0.0, 100.0)).unwrap_or(3.0) as f32,
        ink: fields.optional("ink", Node::color).unwrap_or(INK).to_linear().into(),
    })
}

pub fn cuboid(fields: &Fields, context: &Context) -> Option<EntityKind> {
    let placing = placing(fields);
    let toon = toon(fields);
    let size = fields.optional("size", |node| node.array(Node::positive)).map_or(DVec3::ONE, DVec3::from);
    let color = fields.optional("color", Node::color).unwrap_or(Color::hex(0xb8bcc4));
    let material = Material {
        color: Vec3::from(color.to_linear()).extend(f32::from(color.0[3]) / 255.0),
        alpha: if color.is_opaque() { Alpha::Opaque } else { Alpha::Blend },
        roughness: 1.0,
        ..Material::plain(Vec3::ZERO)
    };
    let asset = Asset::cuboid(size.as_vec3(), material);
    let asset = context.report.ok(asset.map_err(|cause| fields.place().error(cause, "give it a usual `size`")))?;
    let model = Arc::new(AnimatedModel::new(Arc::new(asset), &[]));
    Some(EntityKind::Solid(Solid {
        model,
        fit: 1.0,
        placing,
        marks: marks(fields, context),
        kind: SolidKind::Box(Cuboid { toon }),
    }))
}
