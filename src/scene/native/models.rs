//! Reads models: their files or the mannequin, their bones, and the clips that they borrow.

use std::path::Path;
use std::sync::Arc;

use super::solids::{Settings, toon};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::builtin::mannequin::{Build, Hair, Mannequin};
use crate::import::assets::identity;
use crate::input::{Fields, Keys, Node};
use crate::model3d::Asset;
use crate::model3d::role::Role;
use crate::motion::presets::Side;
use crate::motion::property::Property;
use crate::rig3d::AnimatedModel;
use crate::scene::context::Context;
use crate::scene::model::Body;
use crate::scene::solid::{Ik, Solid, find_clip, need_humanoid};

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
    let toon = toon(fields, context);
    let shadow_floor = fields.optional("shadow_floor", Node::boolean).unwrap_or(on_stage);
    let character = character(fields, context)?;

    /// As tall as the puppet.
    const STAGE_HEIGHT: f32 = 300.0;
    let clip =
        fields.nullable("clip", |node| if node.is_null() { Ok(None) } else { find_clip(&character, &node.named()?) });
    for node in ["ik", "collider"].into_iter().filter_map(|key| fields.get(key)).filter(|_| on_stage) {
        if node.get("feet").is_some() || !node.is_map() {
            context
                .report
                .add(node.place.error("the flat stage has no ground to stand on", "place the model with `position`"));
        }
    }
    let fit = height.or(on_stage.then_some(STAGE_HEIGHT)).map_or(1.0, |height| height / character.height());
    if let Some(file) = fields.get("file") {
        check_seen(&character.asset, fit, &file.place, context);
    }
    Some(Body::Solid(Solid {
        fit,
        opening_clip: clip.unwrap_or_else(|| character.default_clip()),
        hidden: fields.get("hide").map(|node| hidden_meshes(&character.asset, node, context)).unwrap_or_default(),
        ik: fields.get("ik").and_then(|node| ik(node, &character, context)).unwrap_or_default(),
        is_collider: fields.optional("collider", Node::boolean).unwrap_or(false),
        character,
        on_stage,
        toon,
        shadow_floor,
        is_box: false,
        is_card: false,
    }))
}

fn character(fields: &Fields, context: &Context) -> Option<Arc<AnimatedModel>> {
    let mut character = if fields.one_of(&["mannequin", "file"]) == "file" {
        let file = fields.required("file", Node::named)?;
        shown(&context.files.locate(&file), &file.place, context)?
    } else {
        let mannequin = fields.get("mannequin").and_then(|node| mannequin(node, context)).unwrap_or_default();
        context
            .assets
            .mannequins
            .get_or_load(mannequin, || Some(AnimatedModel::new(Arc::new(mannequin.asset().ok()?), &[])))?
    };
    if let Some(node) = fields.get("humanoid") {
        character = Arc::new(with_roles(&character.asset, node, context)?);
    }
    let files = fields.get("clips").map_or(&[][..], |node| node.list().unwrap_or(std::slice::from_ref(node)));
    // Every file is tried, so that each one's problem is reported.
    let failures = files.iter().filter(|node| borrow(Arc::make_mut(&mut character), node, context).is_none()).count();
    (failures == 0).then_some(character)
}

fn mannequin(node: &Node, context: &Context) -> Option<Mannequin> {
    let keys = Keys::of("a mannequin", &["build", "hair", "skin", "hair_color", "clothing", "trousers", "shoes"]);
    let fields = context.fields(node, keys)?;
    let usual = Mannequin::default();
    let color = |key, usual| {
        let opaque = |node: &Node| {
            Some(node.color()?)
                .filter(|color| color.is_opaque())
                .ok_or_else(|| node.expected("an opaque colour", "remove its alpha"))
        };
        fields.optional(key, opaque).unwrap_or(usual)
    };
    Some(Mannequin {
        build: fields.optional("build", |node| node.choice("build", &Build::NAMED)).unwrap_or(usual.build),
        hair: fields.optional("hair", |node| node.choice("hair", &Hair::NAMED)).unwrap_or(usual.hair),
        skin: color("skin", usual.skin),
        hair_color: color("hair_color", usual.hair_color),
        clothing: color("clothing", usual.clothing),
        trousers: color("trousers", usual.trousers),
        shoes: color("shoes", usual.shoes),
    })
}

/// `asset` with the bones that `node` gives its roles. Null leaves a role empty.
fn with_roles(asset: &Arc<Asset>, node: &Node, context: &Context) -> Option<AnimatedModel> {
    let names: Vec<&str> = Role::ALL.iter().map(|role| role.name()).collect();
    let fields = context.fields(node, Keys::of("`humanoid`", &names))?;
    let bone = |node: &Node| -> Result<Option<usize>, Diagnostic> {
        let name = (!node.is_null()).then(|| node.text()).transpose()?;
        let bones = || asset.joints.iter().map(|&joint| &asset.nodes[joint].name);
        name.map(|name| asset.find_bone(name).ok_or_else(|| node.place.unknown("bone", name, bones()))).transpose()
    };
    let given = Role::ALL.iter().filter(|role| node.get_nullable(role.name()).is_some());
    let roles: Vec<_> = given.map(|&role| Some((role, fields.nullable(role.name(), bone)?))).collect();
    let character = AnimatedModel::new(asset.clone(), &roles.into_iter().collect::<Option<Vec<_>>>()?);
    context.report.ok(need_humanoid(&character, "`humanoid`", &node.place)).map(|()| character)
}

/// `node` is a path, or a map that also names the lender's bones.
fn borrow(character: &mut AnimatedModel, node: &Node, context: &Context) -> Option<()> {
    let (file, roles) = match node.is_map() {
        true => (
            context.fields(node, Keys::of("a file of clips", &["file", "humanoid"]))?.required("file", Node::named)?,
            node.get("humanoid"),
        ),
        false => (context.report.ok(node.named())?, None),
    };
    let lender = load(&context.files.locate(&file), &file.place, context)?;
    let lender = roles.map_or(Some(lender.clone()), |roles| with_roles(&lender.asset, roles, context).map(Arc::new))?;
    context.report.ok(character.borrow(&lender).map_err(|cause| {
        let help = "use a file made for this skeleton, or name the bones of each with `humanoid`";
        file.place.error(format!("cannot take clips from `{}`: {cause}", file.name), help)
    }))
}

fn ik(node: &Node, character: &AnimatedModel, context: &Context) -> Option<Ik> {
    let fields = context.fields(node, Keys::of("`ik`", &["feet", "max_step", "look_limit"]))?;
    let usual = Ik::default();
    let feet = fields.optional("feet", |node| match node.boolean()? {
        true => need_humanoid(character, "foot IK", &node.place).map(|()| true),
        false => Ok(false),
    });
    let look_limit = fields.optional("look_limit", |node| match node.degrees()? {
        degrees if (0.0..=150.0).contains(&degrees) => Ok(degrees as f32),
        _ => Err(node.expected("an angle from 0 to 150 degrees", "give the most that its head may turn")),
    });
    Some(Ik {
        feet: feet.unwrap_or(usual.feet),
        max_step: fields.optional("max_step", Node::positive).map_or(usual.max_step, |step| step as f32),
        look_limit: look_limit.unwrap_or(usual.look_limit),
    })
}

/// The model at `path`, loaded once.
fn load(path: &Path, named_at: &Place, context: &Context) -> Option<Arc<AnimatedModel>> {
    let load = || {
        Some(AnimatedModel::new(
            Arc::new(crate::import::model::load(path, named_at, context.files, context.report)?),
            &[],
        ))
    };
    context.assets.models.get_or_load(identity(path), load)
}

/// As `load`, for a model that is to be seen. One that holds only animation is given visible bones.
pub fn shown(path: &Path, named_at: &Place, context: &Context) -> Option<Arc<AnimatedModel>> {
    let character = load(path, named_at, context)?;
    if !character.asset.meshes.is_empty() {
        return Some(character);
    }
    context.assets.skeletons.get_or_load(identity(path), || {
        let message = format!("`{}` holds only animation", path.display());
        let help = "export it with its mesh, or name it in a model's `clips`";
        context.report.add(named_at.warning(format!("{message}, so its bones are drawn"), help));
        let asset = crate::import::model::load(path, named_at, context.files, context.report)?.with_visible_bones();
        let asset = context.report.ok(asset.map_err(|cause| named_at.error(format!("{message}: {cause}"), help)))?;
        Some(AnimatedModel::new(Arc::new(asset), &[]))
    })
}

/// Reports a model that would leave the picture blank, once it is scaled by `fit`.
pub fn check_seen(asset: &Asset, fit: f32, place: &Place, context: &Context) {
    /// Metres across. The camera does not come near enough to see less.
    const SMALLEST: f32 = 1e-8;
    let size = asset.rest_bounds.size().max_element() * fit;
    let largest = crate::base::limits::MODEL_NUMBER;
    let unseen = |reason: &str, help| place.warning(format!("nothing of this model can be seen: {reason}"), help);
    let problem = match asset.why_unseen {
        _ if size > 2.0 * largest || !fit.is_finite() => place.error(
            format!("at this height the model is past the limit of {largest:e} across"),
            "it has next to no height of its own, so size it with `position` and `scale`",
        ),
        Some(reason) => unseen(reason, "open it in the program that made it, and export it again"),
        None if size > 0.0 && size < SMALLEST => {
            unseen(&format!("it is {size:e} across"), "give it a usual `height` in a scene")
        }
        None => return,
    };
    context.report.add(problem);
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
