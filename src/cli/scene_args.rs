//! The arguments of every command that opens a scene.

use std::path::{Path, PathBuf};

use clap::Args;
use pegbar::review::scene_name;
use pegbar::{Diagnostic, Error, ErrorKind, Film, OpenOptions};

use super::{SourceLines, counted};

#[derive(Args)]
pub struct SceneArgs {
    /// A pegbar file (YAML or JSON), an `an` project's folder or scene.md, a model, or a rig
    #[arg(value_name = "SCENE")]
    pub path: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

/// How to read a scene.
#[derive(Args)]
pub struct Reading {
    /// Replace the scene's stepped timing: 12 is on twos at 24 fps, and 0 is smooth
    #[arg(long, value_name = "N")]
    pub step_hz: Option<f64>,
    /// When SCENE is a model file, the clip to show
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,
    /// Draw the lines into the picture as subtitles
    #[arg(long)]
    pub burn_subtitles: bool,
    /// Let the scene and its assets read only what lies in this folder
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Fail on warnings
    #[arg(long)]
    pub strict: bool,
}

impl SceneArgs {
    /// Opens the film and prints its warnings.
    pub fn open(&self, scale: Option<f64>) -> Result<Film, Error> {
        self.reading.open(&self.path, scale, |warnings| self.reading.say(warnings))
    }

    /// What to call the scene's output.
    pub fn name(&self) -> String {
        scene_name(&self.path)
    }
}

impl Reading {
    pub fn options(&self, scale: Option<f64>) -> OpenOptions {
        let mut options = OpenOptions::default().burn_subtitles(self.burn_subtitles);
        options.scale = scale;
        options.step_hz = self.step_hz;
        options.clip = self.clip.clone();
        options.root = self.root.clone();
        options
    }

    pub fn source_lines(&self) -> SourceLines {
        SourceLines::within(self.root.clone())
    }

    /// Prints diagnostics, each with its source line.
    pub fn say(&self, diagnostics: &[Diagnostic]) {
        self.source_lines().say(diagnostics);
    }

    /// Opens a film, and hands its warnings to `warn` even if `--strict` then refuses it.
    pub fn open(&self, scene: &Path, scale: Option<f64>, warn: impl FnOnce(&[Diagnostic])) -> Result<Film, Error> {
        self.open_with(scene, &self.options(scale), warn)
    }

    /// As `open`, with options that began as [`options`](Self::options).
    pub fn open_with(
        &self,
        scene: &Path,
        options: &OpenOptions,
        warn: impl FnOnce(&[Diagnostic]),
    ) -> Result<Film, Error> {
        let film = Film::open_with(scene, options)?;
        warn(film.warnings());
        if self.strict && !film.warnings().is_empty() {
            let warnings = counted(film.warnings().len(), "warning");
            return Err(Error::new(ErrorKind::Scene, format!("the scene has {warnings}, and --strict allows none")));
        }
        Ok(film)
    }
}
