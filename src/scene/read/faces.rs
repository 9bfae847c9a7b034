//! Reads a model's `face` and `springs`, and reports what of a VRM's own cannot be used.

use std::sync::Arc;

use super::context::Context;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::import::fittings;
use crate::input::{Fields, Keys, Named, Node};
use crate::model3d::Asset;
use crate::motion::spring::Spring;
use crate::rig3d::AnimatedModel;
use crate::rig3d::face::{self, Face, FaceMap, Mix, Slider};
use crate::rig3d::springs::{SpringRig, Sprung};
use crate::scene::keys::Shape;

const BONES: [&str; 3] = ["eye_l", "eye_r", "jaw"];
const MIX: Shape = Shape::Either(&[Shape::NAMES, Shape::Entries(&Shape::Number)]);
pub const FACE: Shape = Shape::Either(&[Shape::Boolean, Shape::Uniform("Face", keys, &MIX)]);

fn keys() -> Vec<&'static str> {
    face::Shape::ALL.iter().map(|shape| shape.key()).chain(BONES).collect()
}

/// `node` is a map of shapes and bones; or `true` for the face that is found, or `false` for none.
pub fn face(node: &Node, model: &AnimatedModel, context: &Context) -> Option<Arc<Face>> {
    let asset = &model.asset;
    match node.boolean() {
        Ok(true) => return Some(model.face().clone()),
        Ok(false) => return Some(Arc::new(Face::blank(asset))),
        Err(_) => {}
    }
    let keys = keys();
    let fields = context.fields(node, Keys::of("`face`", &keys))?;
    let mut map = FaceMap::default();
    for &shape in face::Shape::ALL {
        if let Some(mix) = fields.optional(shape.key(), |node| mix(node, asset)) {
            map.shapes.push((shape, mix));
        }
    }
    let [left, right, jaw] = BONES.map(|key| fields.optional(key, |node| bone(&node.named()?, model)));
    map.eye_bones = left.zip(right).map(<[usize; 2]>::from);
    map.jaw_bone = jaw;

    let is_given = |key: &str| fields.get(key).is_some();
    if is_given("eye_l") != is_given("eye_r") {
        fields.missing(if is_given("eye_l") { "eye_r" } else { "eye_l" });
    }
    if is_given("eye_l") {
        let shapes = ["look_left", "look_right", "look_up", "look_down"];
        fields.refuse(&shapes, "these eyes are turned by their bones", "remove it, or `eye_l` and `eye_r`");
    }
    let vowels = ["ih", "ou", "ee", "oh", "pp", "ff", "nn"];
    if is_given("aa") || is_given("mouth_open") {
        fields.refuse(&["jaw"], "this mouth is opened by its morphs", "remove `jaw`, or the mouth's shapes");
    } else {
        fields.refuse(&vowels, "this mouth has no shape that opens it wide", "give it `aa` or `mouth_open` too");
    }
    Some(Arc::new(model.face().remapped(asset, map)))
}

/// A name, a list of names, or a map from names to weights.
fn mix(node: &Node, asset: &Asset) -> Result<Mix, Diagnostic> {
    let mut weighted = Vec::new();
    if node.is_map() {
        for (name, weight) in node.entries()? {
            weighted.push((name.clone(), weight.within(-1.0, 1.0)? as f32));
        }
    } else {
        for name in node.one_or_more() {
            weighted.push((name.named()?, 1.0));
        }
    }
    let mut mix = Mix::new();
    for (Named { name, place, .. }, weight) in weighted {
        let morphs = asset.morphs_called(&name);
        if let Some(expression) = asset.avatar.expression(&name) {
            mix.push((Slider::Expression(expression), weight));
        } else if morphs.is_empty() {
            let expressions = asset.avatar.expressions.iter().map(|expression| &expression.name);
            return Err(place.unknown("morph", &name, asset.morphs.iter().map(|morph| &morph.name).chain(expressions)));
        } else {
            mix.extend(morphs.into_iter().map(|morph| (Slider::Morph(morph), weight)));
        }
    }
    Ok(mix)
}

fn bone(name: &Named, model: &AnimatedModel) -> Result<usize, Diagnostic> {
    let bones = model.asset.nodes.iter().map(|node| &node.name);
    model.find_bone(&name.name).ok_or_else(|| name.place.unknown("bone", &name.name, bones))
}

pub fn springs(fields: &Fields, model: &AnimatedModel, context: &Context) -> Vec<Sprung> {
    let mut springs = Vec::new();
    for (name, node) in fields.entries("springs") {
        let spring = context.report.ok(fittings::spring(node, context)).flatten();
        let Some(bone) = context.report.ok(bone(name, model)) else { continue };
        if spring.is_some() && SpringRig::new(&model.asset, &[(bone, Some(Spring::SOFT))], false).nodes().len() == 0 {
            let help = "name the bone that it hangs from";
            context.report.add(name.place.warning(format!("`{}` has no far end, so it cannot swing", name.name), help));
        }
        springs.push((bone, spring));
    }
    springs
}

/// `place` is where the file is named.
pub fn check_vrm(asset: &Asset, file: &str, place: &Place, context: &Context) {
    let is_relied_on = context.defaults.drives_whole_faces;
    for fault in &asset.avatar.faults {
        let help = "mend that in the program that made it, and export it again";
        context.report.add(if is_relied_on {
            place.error(format!("cannot use `{file}`: {fault}"), help)
        } else {
            place.warning(format!("in `{file}`, {fault}, so they are left out"), help)
        });
    }
    if is_relied_on {
        for loss in &asset.avatar.losses {
            let help = "take that out of the expression; the rest of it shows";
            context.report.add(place.warning(format!("in `{file}`, {loss}"), help));
        }
    }
}
