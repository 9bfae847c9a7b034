//! `pegbar inspect`

mod model;

use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, Model};

use super::{print, say};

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
        print(|out| {
            if self.json {
                writeln!(out, "{}", model::to_json(&model, &pose, self.vertices))
            } else {
                model::describe(&model, &pose, out)
            }
        })
    }
}
