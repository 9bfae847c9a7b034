//! Stores a hash of every frame of a film and of its sound, and finds what has changed since.

mod accept;
mod compare;
mod comparison;
mod evidence;
mod html;
mod junit;
mod manifest;
mod record;
mod store;

use std::path::Path;

pub use accept::{AcceptOptions, Accepted, accept};
pub use compare::{CheckOptions, check};
pub use comparison::{Comparison, Difference, DifferenceKind, SceneComparison};

use crate::base::error::{Error, ErrorKind};
use crate::film::{Film, OpenOptions};

/// Rises whenever a release draws the same scene differently. Every baseline records it.
pub const PICTURE_VERSION: u32 = 2;

fn open(scene: &Path, options: &OpenOptions, scale: Option<f64>, strict: bool) -> Result<Film, Error> {
    let film = Film::open_with(scene, &OpenOptions { scale, ..options.clone() })?;
    if strict && !film.warnings().is_empty() {
        let warnings: String = film.warnings().iter().map(|warning| format!("\n{warning}")).collect();
        let message = format!("{} has warnings, and a strict run allows none:{warnings}", scene.display());
        return Err(Error::new(ErrorKind::Scene, message));
    }
    Ok(film)
}
