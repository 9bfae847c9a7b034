//! Reads models, boxes and lights.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::color::Color;
use crate::cutout::puppet::INK;
use crate::diagnostic::{Diagnostic, Place};
use crate::input::{Fields, Keys, Node, resolve};
use crate::motion::presets::Side;
use crate::motion::property::Property;
use crate::raster::mesh::Toon;
use crate::scene::assets::identity;
use crate::scene::context::Context;
use crate::scene::model::Body;
use crate::scene::solid::{Lamp, LampKind, Solid, find_clip};
use crate::skeletal::{self, Alpha, Asset, Material};

/// Values that replace a node's defaults.
pub type Settings = Vec<(Property, f64)>;

/// The keys that place and shade a solid, and then its own.
macro_rules! solid_keys {
    ($what:literal: $($key:literal),*) => {
        Keys::of($what, &["id", "kind", "position", "yaw", "pitch", "roll", "scale", "shading", "bands", "outline", "ink", "step_hz", $($key),*])
    };
}

pub const MODEL: Keys =
    solid_keys!("a model": "file", "at", "height", "facing", "clip", "clip_speed", "playing", "hide", "shadow_floor")
        .unsupported(&["clips", "ik", "collider"]);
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
    let position = fields
        .optional("position", Node::numbers::<3>)
        .into_iter()
        .flat_map(|at| Property::POSITION.into_iter().zip(at));
    let angles = [Property::Yaw, Property::Pitch, Property::Roll]
        .map(|angle| Some((angle, fields.optional(angle.name(), Node::degrees)?)));
    let scale = fields.optional("scale", Node::positive).map(|scale| (Property::Scale, scale));
    position.chain(angles.into_iter().flatten()).chain(scale).collect()
}

pub fn model(fields: &Fields, settings: &mut Settings, context: &Context) -> Option<Body> {
    let in_pixels = fields.get("height").is_some_and(|node| node.text().is_ok_and(|text| text.ends_with("px")));
    let on_stage = fields.one_of(&["position", "at"]) == "at" || (in_pixels && fields.get("position").is_none());
    let height = fields.optional("height", |node| {
        match node.quantity(&["px", "m"], "a height", "write metres (1.7), or pixels (690px) with `at`")? {
            (height, _) if height <= 0.0 => Err(node.expected("a height above 0", "use a positive value")),
            (height, unit) if on_stage && unit != Some("px") => {
                Err(node.expected("a height in pixels, since it has `at`", format!("write it like {height}px")))
            }
            (_, Some("px")) if !on_stage => Err(node.place.error(
                "a height in pixels does not go with `position`",
                "use `at: [x, y]`, or give the height in metres",
            )),
            (height, _) => Ok(height as f32),
        }
    });
    settings.extend(
        fields.optional("at", Node::numbers::<2>).into_iter().flat_map(|at| Property::POSITION.into_iter().zip(at)),
    );
    fields.one_of(&["yaw", "facing"]);
    settings.extend(
        fields
            .optional("facing", |node| node.choice("side", &Side::NAMED))
            .map(|side| (Property::Yaw, 90.0 * side.sign())),
    );
    settings.extend(fields.optional("clip_speed", Node::number).map(|speed| (Property::ClipSpeed, speed)));
    settings.extend(fields.optional("playing", Node::boolean).map(|playing| (Property::Playing, playing.into())));
    let (toon, shadow_floor) =
        (toon(fields, context), fields.optional("shadow_floor", Node::boolean).unwrap_or(on_stage));
    let file = fields.required("file", Node::named)?;
    let asset = load(&resolve(&file.place.file, &file.name), &file.place, context)?;

    /// As tall as the puppet.
    const STAGE_HEIGHT: f32 = 300.0;
    let own_height = Some(asset.rest_bounds.size().y).filter(|&height| height > 0.0).unwrap_or(1.0);
    let clip =
        fields.nullable("clip", |node| if node.is_null() { Ok(None) } else { find_clip(&asset, &node.named()?) });
    Some(Body::Solid(Solid {
        fit: height.or(on_stage.then_some(STAGE_HEIGHT)).map_or(1.0, |height| height / own_height),
        opening_clip: clip.unwrap_or_else(|| asset.default_clip()),
        hidden: fields.get("hide").map(|node| hidden_meshes(&asset, node, context)).unwrap_or_default(),
        asset,
        on_stage,
        toon,
        shadow_floor,
        is_box: false,
    }))
}

/// The model at `path`, loaded once. One that holds only animation is given visible bones.
pub fn load(path: &Path, named_at: &Place, context: &Context) -> Option<Arc<Asset>> {
    context.assets.models.get_or_load(identity(path), || {
        let asset = skeletal::load(path, named_at, context.report)?;
        if !asset.meshes.is_empty() {
            return Some(asset);
        }
        let (message, help) = (format!("`{}` holds only animation", path.display()), "export it with its mesh");
        context.report.add(named_at.warning(format!("{message}, so its bones are drawn"), help));
        context
            .report
            .ok(asset.with_visible_bones().map_err(|cause| named_at.error(format!("{message}: {cause}"), help)))
    })
}

fn hidden_meshes(asset: &Asset, names: &Node, context: &Context) -> Vec<usize> {
    let called = |node: &Node| {
        let name = node.text()?;
        let meshes: Vec<usize> =
            (0..asset.meshes.len()).filter(|&index| asset.mesh_is_called(&asset.meshes[index], name)).collect();
        let mut choices: Vec<&String> = asset.meshes.iter().map(|mesh| &asset.nodes[mesh.node].name).collect();
        choices.dedup();
        if meshes.is_empty() { Err(node.place.unknown("mesh", name, choices)) } else { Ok(meshes) }
    };
    names
        .list()
        .unwrap_or(std::slice::from_ref(names))
        .iter()
        .filter_map(|node| context.report.ok(called(node)))
        .flatten()
        .collect()
}

fn toon(fields: &Fields, context: &Context) -> Option<Toon> {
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
    Some(Body::Solid(Solid { toon, is_box: true, ..Solid::plain(Arc::new(asset)) }))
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
