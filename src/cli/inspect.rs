//! `pegbar inspect`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, Model, ModelPose};
use serde_json::{Value, json};

use super::pose::number;
use super::{counted, print, say};

/// List a model's clips, bones, meshes and size
#[derive(Args)]
pub struct Inspect {
    /// A glTF, GLB, VRM or FBX file
    model: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Take the bounds and joints from this clip, exactly as it was authored
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Seconds into that clip
    #[arg(long, value_name = "T", requires = "clip", default_value_t = 0.0)]
    time: f64,
    /// Add every deformed vertex to the JSON
    #[arg(long, requires = "json")]
    vertices: bool,
}

impl Inspect {
    pub fn run(self) -> Result<(), Error> {
        let model = Model::open(&self.model)?;
        model.warnings().iter().for_each(say);
        let pose = self.clip.as_ref().map_or_else(|| Ok(model.rest_pose()), |clip| model.pose_at(clip, self.time))?;
        print(
            |out| {
                if self.json { writeln!(out, "{}", self.to_json(&model, &pose)) } else { describe(&model, &pose, out) }
            },
        )
    }

    fn to_json(&self, model: &Model, pose: &ModelPose) -> Value {
        // Some files are a centimetre across, so positions keep all their digits.
        let clips = model.clips().into_iter().map(|clip| {
            json!({"name": clip.name, "source_name": clip.source_name, "duration": number(clip.duration), "origin": "file"})
        });
        let meshes = model
            .meshes()
            .into_iter()
            .map(|mesh| json!({"name": mesh.name, "vertices": mesh.vertices, "triangles": mesh.triangles}));
        let mut described = json!({
            "clips": Value::from_iter(clips),
            "humanoid": null,
            "bounds": pose.bounds(),
            // Where names repeat, the joint nearest the root is the one meant.
            "joints": Value::from_iter(first_of_each_name(pose.joints())),
            "meshes": Value::from_iter(meshes),
            "morphs": model.morphs(),
        });
        if self.vertices {
            described["vertices"] = json!(pose.vertices());
        }
        described
    }
}

fn first_of_each_name(joints: Vec<(String, [f32; 3])>) -> impl Iterator<Item = (String, Value)> {
    let mut seen = std::collections::HashSet::new();
    joints
        .into_iter()
        .filter(move |(name, _)| seen.insert(name.clone()))
        .map(|(name, position)| (name, json!(position)))
}

fn describe(model: &Model, pose: &ModelPose, out: &mut dyn Write) -> io::Result<()> {
    if let Some([min, max]) = pose.bounds() {
        let [width, height, depth] = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        writeln!(out, "size: {width:.3} wide, {height:.3} tall, {depth:.3} deep, in metres\n")?;
    }
    let (clips, meshes, skeleton) = (model.clips(), model.meshes(), model.skeleton());
    writeln!(out, "{}", counted(clips.len(), "clip"))?;
    let width = clips.iter().map(|clip| clip.name.chars().count()).max().unwrap_or(0);
    for clip in &clips {
        let travel = if clip.is_travelling_cycle { "  travels, and plays in place" } else { "" };
        writeln!(out, "  {:width$}  {:6.2} s{travel}", clip.name, clip.duration)?;
    }
    writeln!(out, "\nmeshes: {} in all", counted(meshes.iter().map(|mesh| mesh.triangles).sum(), "triangle"))?;
    meshes.iter().try_for_each(|mesh| writeln!(out, "  {}: {}", mesh.name, counted(mesh.triangles, "triangle")))?;
    if !model.morphs().is_empty() {
        writeln!(out, "\nmorphs: {}", model.morphs().join(", "))?;
    }
    writeln!(out, "\n{}", counted(skeleton.len(), "bone"))?;
    skeleton.iter().try_for_each(|&(name, parent)| {
        let depth = std::iter::successors(parent, |&parent| skeleton[parent].1).count();
        writeln!(out, "{:indent$}{name}", "", indent = 2 + depth)
    })
}
