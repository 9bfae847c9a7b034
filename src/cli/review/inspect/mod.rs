//! `pegbar inspect`

mod film;
mod model;
mod rig;

use std::path::PathBuf;

use clap::Args;
use pegbar::review::FileKind;
use pegbar::{Error, ErrorKind, Film, Model, RigInfo};

use crate::cli::{print, say};

const EXAMPLES: &str = "Examples:
  pegbar inspect film.yaml                       who does what when
  pegbar inspect film.yaml --shot stop --expand  with presets as sets and tweens
  pegbar inspect anna.glb --json";

/// List a scene's shots and actions, a model's clips and bones, or a rig's parts
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    /// A scene, a model (glTF, GLB, VRM or FBX) or a rig (a layered SVG, its YAML, or an `an` character.json)
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Only this shot of a scene
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    /// List the sets and tweens that each preset of a scene comes to
    #[arg(long)]
    expand: bool,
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
        let kind = FileKind::of(&self.file);
        let misplaced = |flags: &str, whose: &str| {
            Err(Error::new(ErrorKind::Usage, format!("{flags} are for {whose}; leave them out for this file")))
        };
        match kind {
            _ if kind != FileKind::Model && (self.clip.is_some() || self.vertices) => {
                misplaced("--clip and --vertices", "models")
            }
            _ if kind != FileKind::Scene && (self.shot.is_some() || self.expand) => {
                misplaced("--shot and --expand", "scenes")
            }
            FileKind::Model => self.model(),
            FileKind::Rig => self.rig(),
            _ => self.film(),
        }
    }

    fn film(self) -> Result<(), Error> {
        let film = Film::open(&self.file)?;
        film.warnings().iter().for_each(say);
        let sheets = film::Sheets::new(&film, self.shot.as_deref(), self.expand)?;
        print(|out| if self.json { writeln!(out, "{}", sheets.to_json()) } else { sheets.describe(out) })
    }

    fn rig(self) -> Result<(), Error> {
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
