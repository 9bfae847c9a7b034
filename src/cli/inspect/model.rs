//! What `inspect` says about a model.

use std::io::{self, Write};

use pegbar::{Model, ModelPose};
use serde_json::{Value, json};

use super::{WIDEST, column_width};
use crate::cli::{counted, number};

pub fn to_json(model: &Model, pose: &ModelPose, with_vertices: bool) -> Value {
    // Some files are a centimetre across, so positions keep all their digits.
    let clips = model.clips().into_iter().map(|clip| {
        let origin = if clip.is_procedural { "procedural" } else { "file" };
        json!({"name": clip.name, "source_name": clip.source_name, "duration": number(clip.duration), "origin": origin})
    });
    let meshes = model
        .meshes()
        .into_iter()
        .map(|mesh| json!({"name": mesh.name, "vertices": mesh.vertices, "triangles": mesh.triangles}));
    let mut described = json!({
        "clips": Value::from_iter(clips),
        "humanoid": model.humanoid().map(|roles| Value::from_iter(roles.into_iter().map(|(role, bone)| (role.name(), bone)))),
        "bounds": pose.bounds(),
        // Where names repeat, the joint nearest the root is the one meant.
        "joints": Value::from_iter(first_of_each_name(pose.joints())),
        "meshes": Value::from_iter(meshes),
        "morphs": model.morphs(),
    });
    if with_vertices {
        described["vertices"] = json!(pose.vertices());
    }
    described
}

fn first_of_each_name(joints: Vec<(String, [f32; 3])>) -> impl Iterator<Item = (String, Value)> {
    let mut seen = std::collections::HashSet::new();
    joints
        .into_iter()
        .filter(move |(name, _)| seen.insert(name.clone()))
        .map(|(name, position)| (name, json!(position)))
}

pub fn describe(model: &Model, pose: &ModelPose, out: &mut dyn Write) -> io::Result<()> {
    if let Some([min, max]) = pose.bounds() {
        let [width, height, depth] = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        writeln!(out, "size: {width:.3} wide, {height:.3} tall, {depth:.3} deep, in metres\n")?;
    }
    let clips = model.clips();
    let meshes = model.meshes();
    let skeleton = model.skeleton();
    writeln!(out, "{}", counted(clips.len(), "clip"))?;
    let width = column_width(clips.iter().map(|clip| &clip.name));
    for clip in &clips {
        let note = match (clip.is_procedural, clip.is_travelling_cycle) {
            (true, _) => "  procedural",
            (_, true) => "  travels, and plays in place",
            _ => "",
        };
        writeln!(out, "  {:width$}  {:6.2} s{note}", clip.name, clip.duration)?;
    }
    writeln!(out, "\nmeshes: {} in all", counted(meshes.iter().map(|mesh| mesh.triangles).sum(), "triangle"))?;
    meshes.iter().try_for_each(|mesh| writeln!(out, "  {}: {}", mesh.name, counted(mesh.triangles, "triangle")))?;
    if !model.morphs().is_empty() {
        writeln!(out, "\nmorphs: {}", model.morphs().join(", "))?;
    }
    let roles = model.humanoid().unwrap_or_default();
    writeln!(out, "\n{}, {} humanoid", counted(skeleton.len(), "bone"), if roles.is_empty() { "not a" } else { "a" })?;
    skeleton.iter().try_for_each(|&(name, parent)| {
        let depth = std::iter::successors(parent, |&parent| skeleton[parent].1).take(WIDEST).count();
        let role = roles
            .iter()
            .find(|&&(_, bone)| bone == name)
            .map(|(role, _)| format!("  [{}]", role.name()))
            .unwrap_or_default();
        writeln!(out, "{:indent$}{name}{role}", "", indent = 2 + depth)
    })
}
