//! Documents to a [`Scene`]. pegbar's own files and `an` projects become the same model, and
//! nothing later knows which it was.
//!
//! Reading never stops at the first problem: a bad value is reported and left out, so that one run
//! finds the rest too.

mod actions;
mod an;
pub mod anchors;
mod camera;
pub mod context;
mod dialogue;
mod gestures;
mod lettering;
pub mod model;
mod native;
mod planes;
mod preset_arguments;
pub mod rehearsal;
pub mod schema;
pub mod solid;
mod sounds;
pub mod style;
mod subtitles;
pub mod transition;
pub mod voices;

use std::cell::Cell;
use std::path::Path;

use crate::base::diagnostic::{Place, Report};
use crate::base::rate::FrameRate;
use crate::import::model::is_model;
use crate::import::rig_file;
use crate::input::parse_document;
use crate::input::{Files, has_extension};
use model::Scene;

/// What the caller asks for in place of the scene's own.
pub struct Overrides<'a> {
    pub step_hz: Option<f64>,
    /// For a model file.
    pub clip: Option<&'a str>,
    pub burns_subtitles: bool,
    /// Only this frame is wanted, so a long pegbar file may be cut down to the shots around it.
    pub sought: Option<&'a Sought<'a>>,
}

/// One frame of a film that has not been read yet.
pub struct Sought<'a> {
    /// The shot that `frame` counts from, if not the film.
    pub shot: Option<&'a str>,
    pub frame: &'a dyn Fn(FrameRate) -> u32,
    /// Set if the scene was cut down: which of the remaining shots has the frame, and how far in.
    pub found: Cell<Option<(usize, u32)>>,
}

/// Reads a pegbar file, a model file, a rig, an `an` project's folder, or its `scene.md`.
/// `None` means that there is not even enough to check further.
pub fn read(
    path: &Path,
    overrides: &Overrides,
    rehearsal: &dyn rehearsal::Rehearsal,
    files: &Files,
    report: &Report,
) -> Option<Scene> {
    let step_hz = overrides.step_hz;
    if path.is_dir() {
        an::read(&path.join("scene.md"), step_hz, files, report)
    } else if has_extension(path, "md") {
        an::read(path, step_hz, files, report)
    } else if is_model(path) {
        native::showcase::read(path, overrides, files, report)
    } else if rig_file::is_rig(path, files) {
        native::showcase::model_sheet(path, files, report)
    } else {
        native::read(
            &files.read_document(path, &Place::start_of(path), report)?,
            path,
            overrides,
            rehearsal,
            files,
            report,
        )
    }
}

/// Reads `text` as if it were the pegbar file at `path`.
pub fn read_text(
    text: &str,
    path: &Path,
    overrides: &Overrides,
    rehearsal: &dyn rehearsal::Rehearsal,
    files: &Files,
    report: &Report,
) -> Option<Scene> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    native::read(&parse_document(text, &Place::start_of(path), report)?, path, overrides, rehearsal, files, report)
}
