//! What a file is.

use std::path::Path;

use crate::import::model::is_model;
use crate::import::rig_file;
use crate::input::with_offered_files;

/// Which of pegbar's inputs a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// For [`Film::open`](crate::Film::open). Anything that is not recognised is taken for one.
    Scene,
    /// For [`Model::open`](crate::Model::open).
    Model,
    /// For [`RigInfo::open`](crate::RigInfo::open).
    Rig,
}

impl FileKind {
    /// Tells a file by its name, and for YAML and JSON by its keys.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        if is_model(path) {
            Self::Model
        } else if path.ends_with("prop.json") || with_offered_files(|files| rig_file::is_rig(path, files)) {
            Self::Rig
        } else {
            Self::Scene
        }
    }
}
