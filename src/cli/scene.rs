//! The arguments of every command that opens a scene.

use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, ErrorKind, Film, OpenOptions};

use super::{counted, say};

#[derive(Args)]
pub struct SceneArgs {
    /// A pegbar file (YAML or JSON), an `an` project's folder or scene.md, a model, or a rig
    #[arg(value_name = "SCENE")]
    pub path: PathBuf,
    /// Replace the scene's stepped timing: 12 is on twos at 24 fps, and 0 is smooth
    #[arg(long, value_name = "N")]
    pub step_hz: Option<f64>,
    /// When SCENE is a model file, the clip to show
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,
    /// Fail on warnings
    #[arg(long)]
    pub strict: bool,
}

impl SceneArgs {
    /// Opens the film and prints its warnings.
    pub fn open(&self, scale: Option<f64>) -> Result<Film, Error> {
        let mut options = OpenOptions::default();
        (options.scale, options.step_hz, options.clip) = (scale, self.step_hz, self.clip.clone());
        let film = Film::open_with(&self.path, &options)?;
        film.warnings().iter().for_each(say);
        match film.warnings().len() {
            count @ 1.. if self.strict => Err(Error::new(
                ErrorKind::Scene,
                format!("the scene has {}, and --strict allows none", counted(count, "warning")),
            )),
            _ => Ok(film),
        }
    }

    /// What to call the scene's output: the file's name, or the folder's for an `an` project.
    pub fn name(&self) -> String {
        let path = self.path.canonicalize().unwrap_or(self.path.clone());
        let name = match path.file_name() {
            Some(name) if name == "scene.md" => path.parent().and_then(|folder| folder.file_name()),
            name if path.is_dir() => name,
            _ => self.path.file_stem(),
        };
        name.map_or("film".into(), |name| name.to_string_lossy().into_owned())
    }
}
