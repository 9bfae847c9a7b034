//! `pegbar inspect`

mod model;
mod rig;

use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, ErrorKind, Model, RigInfo};

use crate::cli::{print, say};

/// List a model's clips, bones and meshes, or a rig's parts and swap sets
#[derive(Args)]
pub struct Inspect {
    /// A model (glTF, GLB, VRM or FBX) or a rig (a layered SVG, its YAML, or an `an` character.json)
    file: PathBuf,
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
        let extension = self.file.extension().unwrap_or_default();
        if ["svg", "yaml", "yml", "json"].iter().any(|rig| extension.eq_ignore_ascii_case(rig)) {
            self.rig()
        } else {
            self.model()
        }
    }

    fn rig(self) -> Result<(), Error> {
        if self.clip.is_some() || self.vertices {
            return Err(Error::new(ErrorKind::Usage, "--clip and --vertices are for models; leave them out for a rig"));
        }
        let rig = RigInfo::open(&self.file)?;
        rig.warnings.iter().for_each(say);
        print(|out| if self.json { writeln!(out, "{}", rig::to_json(&rig)) } else { rig::describe(&rig, out) })
    }

    fn model(self) -> Result<(), Error> {
        let model = Model::open(&self.file)?;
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
