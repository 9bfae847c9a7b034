//! Stores baselines.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::manifest::{FrameHashes, Manifest, ShotRecord, Unreadable};
use super::record::{self, Section};
use super::store::{self, Baseline, picture_name};
use super::{PICTURE_VERSION, open};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::settings::settings;
use crate::film::{Film, OpenOptions, write_whole};

const PICTURES_PER_SHOT: u32 = 3;

settings! {
    /// How to store baselines. Where a setting is absent, an existing baseline keeps its own.
    AcceptOptions {
        /// Multiplies the size of the frames that are hashed and stored; full size at first.
        scale: Option<f64> as f64 = None,
        /// How many frames of each shot to store as PNG files; 3 at first.
        pictures: Option<u32> as u32 = None,
        /// A scene with warnings is an error.
        strict: bool = false,
        /// How to open each scene, except for its scale. A check must be given the same.
        open: OpenOptions = OpenOptions::default(),
    }
}

/// What [`accept`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Accepted {
    /// The folders of the baselines that are new or different.
    pub written: Vec<PathBuf>,
    /// The folders of those that were right already.
    pub unchanged: Vec<PathBuf>,
    /// Stale pictures, and the folders of baselines whose scenes no longer exist.
    pub removed: Vec<PathBuf>,
    /// The scenes' warnings.
    pub warnings: Vec<Diagnostic>,
}

/// Stores a baseline for each of `scenes` in `dir`, and removes whatever is stale there.
pub fn accept(scenes: &[impl AsRef<Path>], dir: impl AsRef<Path>, options: &AcceptOptions) -> Result<Accepted, Error> {
    let mut accepted = Accepted::default();
    for (scene, baseline) in store::baselines(scenes, dir.as_ref())? {
        accept_one(scene, &baseline, options, &mut accepted)?;
    }
    accepted.removed.extend(remove_orphans(dir.as_ref())?);
    Ok(accepted)
}

fn accept_one(scene: &Path, baseline: &Baseline, options: &AcceptOptions, log: &mut Accepted) -> Result<(), Error> {
    let old = match baseline.manifest() {
        Err(Unreadable::Newer(error)) => return Err(error),
        read => read.ok().flatten(),
    };
    // Two scenes of one name in different folders would take turns at replacing the baseline.
    if let Some(old) = &old {
        let owner = baseline.scene_of(old);
        if owner.exists() && owner != store::resolved(scene) {
            return Err(baseline.shared_by(&owner, scene));
        }
    }
    let scale = options.scale.or(old.as_ref().and_then(|old| old.scale)).filter(|&scale| scale != 1.0);
    let pictures = options.pictures.or(old.as_ref().map(|old| old.pictures_per_shot)).unwrap_or(PICTURES_PER_SHOT);
    let film = open(scene, &options.open, scale, options.strict)?;
    film.check_sounds()?;
    log.warnings.extend_from_slice(film.warnings());
    let manifest = Manifest { scene: baseline.way_to(scene), scale, ..record_film(&film, pictures)? };
    film.check_assets()?;

    let mut stored = Vec::new();
    for (section, recorded) in Section::all(&film).zip(manifest.sections()) {
        for picture in &recorded.pictures {
            stored.push((section, picture));
        }
    }
    record::on_every_thread(&film, &stored, |painter, (section, (frame, file))| {
        baseline.store_picture(file, &painter.image(*section, *frame)?)
    })?;
    let text = manifest.to_text();
    if old.is_some_and(|old| old.to_text() == text) {
        log.unchanged.push(baseline.folder.clone());
    } else {
        write_whole(baseline.manifest_path(), text.as_bytes())?;
        log.written.push(baseline.folder.clone());
    }
    log.removed.extend(baseline.remove_pictures(Some(&manifest))?);
    Ok(())
}

fn record_film(film: &Film, pictures: u32) -> Result<Manifest, Error> {
    let hashes = record::hash_frames(film)?;
    let record_section = |section: Section, id: &str, part: &str, wanted: u32| {
        let frames = hashes[&section].clone();
        // The pictures come from the middles of equal spans, since a shot's first and last frames often show the least.
        let count = u64::from(wanted).min(frames.len() as u64);
        let mut chosen: Vec<u32> =
            (0..count).map(|n| ((2 * n + 1) * frames.len() as u64 / (2 * count)) as u32).collect();
        chosen.dedup_by_key(|frame| frames[*frame as usize]);
        FrameHashes {
            pictures: chosen.into_iter().map(|frame| (frame, picture_name(id, part, frame))).collect(),
            frames,
        }
    };
    let shots = film.shots().par_iter().enumerate().map(|(index, shot)| {
        Ok(ShotRecord {
            id: shot.id.clone(),
            own: record_section(Section::Shot(index), &shot.id, "", pictures),
            transition: record_section(Section::Transition(index), &shot.id, ".transition", pictures.min(1)),
            sound: record::hash_shot_sound(film, index)?,
            poses: record::hash_poses(film, index, shot.frames.len() as u32),
        })
    });
    Ok(Manifest {
        picture_version: PICTURE_VERSION,
        scene: String::new(),
        scale: None,
        pictures_per_shot: pictures,
        size: film.size(),
        fps: film.frame_rate().to_string(),
        sound: record::hash_mix(film)?,
        shots: shots.collect::<Result<_, Error>>()?,
        closing: record_section(Section::Closing, "film", ".closing", pictures.min(1)),
    })
}

/// Removes each baseline whose scene is gone. The scene's folder must still be there, since otherwise it
/// may be the baselines that have moved, or a checkout that is partial.
fn remove_orphans(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut folders: Vec<PathBuf> = fs::read_dir(dir).into_iter().flatten().flatten().map(|own| own.path()).collect();
    folders.sort();
    let mut removed = Vec::new();
    for baseline in folders.into_iter().map(|folder| Baseline { folder }) {
        let Ok(Some(manifest)) = baseline.manifest() else { continue };
        let scene = baseline.scene_of(&manifest);
        if matches!(scene.try_exists(), Ok(false)) && scene.parent().is_some_and(Path::is_dir) {
            baseline.remove_pictures(None)?;
            store::remove(&baseline.manifest_path())?;
            // It stays if someone keeps other files in it.
            let _ = fs::remove_dir(&baseline.folder);
            removed.push(baseline.folder);
        }
    }
    Ok(removed)
}
