//! Compares films with their baselines. Nothing here writes a file.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use super::comparison::{Comparison, Difference, DifferenceKind as Kind, SceneComparison, frames_text};
use super::evidence::{Illustration, gaps};
use super::manifest::{Digest, FrameHashes, Manifest, ShotRecord, Unreadable};
use super::record::{self, Section, SectionPainter};
use super::store::{self, Baseline};
use super::{PICTURE_VERSION, open};
use crate::base::error::Error;
use crate::base::settings::settings;
use crate::film::{Film, Image, OpenOptions};

/// These limits keep the report small enough to open, even for a film that has changed throughout.
const ILLUSTRATIONS_A_SCENE: usize = 60;
const ILLUSTRATIONS_A_DIFFERENCE: usize = 3;

settings! {
    /// How to compare. By default every frame must be exact.
    CheckOptions {
        /// Judges a shot by its stored pictures alone, and lets each channel of a pixel differ by this many
        /// levels. Changes to the frames between those pictures then pass, as does another picture version.
        tolerance: Option<u8> as u8 = None,
        /// With a `tolerance`, how many pixels of a picture may exceed it.
        tolerated_pixels: u32 = 0,
        /// A scene with warnings is an error.
        strict: bool = false,
        /// How to open each scene, except for its scale. It must be as when it was accepted.
        open: OpenOptions = OpenOptions::default(),
    }
}

/// Compares each of `scenes` with its baseline in `dir`, at the scale that the baseline records. A missing
/// baseline is a difference, and no scenes at all an error.
pub fn check(scenes: &[impl AsRef<Path>], dir: impl AsRef<Path>, options: &CheckOptions) -> Result<Comparison, Error> {
    let baselines = store::baselines(scenes, dir.as_ref())?;
    let scenes = baselines.iter().map(|(scene, baseline)| check_one(scene, baseline, options));
    Ok(Comparison { scenes: scenes.collect::<Result<_, _>>()? })
}

fn check_one(scene: &Path, baseline: &Baseline, options: &CheckOptions) -> Result<SceneComparison, Error> {
    let manifest = baseline.manifest().map_err(|(Unreadable::Newer(error) | Unreadable::Damaged(error))| error)?;
    let film = open(scene, &options.open, manifest.as_ref().and_then(|manifest| manifest.scale), options.strict)?;
    let (differences, tolerated) = match &manifest {
        Some(manifest) => compare(&film, manifest, baseline, options)?,
        None => {
            let message = format!("there is no baseline in {}; accept the scene first", baseline.folder.display());
            (vec![Difference::new(Kind::Baseline, None, message)], 0)
        }
    };
    let warnings = film.warnings().to_vec();
    let shots = film.shots().to_vec();
    Ok(SceneComparison { scene: scene.into(), differences, warnings, shots, tolerated })
}

fn compare(
    film: &Film,
    manifest: &Manifest,
    baseline: &Baseline,
    options: &CheckOptions,
) -> Result<(Vec<Difference>, usize), Error> {
    let (mut found, tolerated) = differences(film, manifest, baseline, options)?;
    // A release changes few scenes, and an earlier one's baseline still holds for all the others.
    let still_holds = found.is_empty() && (1..PICTURE_VERSION).contains(&manifest.picture_version);
    if manifest.picture_version != PICTURE_VERSION && options.tolerance.is_none() && !still_holds {
        let message = format!(
            "the baseline has picture version {} and this pegbar has {PICTURE_VERSION}, so the same scene may draw \
             differently; use the pegbar that stored it, or look over any changes and accept it again",
            manifest.picture_version
        );
        found.insert(0, Difference::new(Kind::PictureVersion, None, message));
    }
    Ok((found, tolerated))
}

fn differences(
    film: &Film,
    manifest: &Manifest,
    baseline: &Baseline,
    options: &CheckOptions,
) -> Result<(Vec<Difference>, usize), Error> {
    let mut found = Vec::new();
    let format = |[width, height]: [u32; 2], fps: &str| format!("{width} x {height} at {fps} fps");
    let was = format(manifest.size, &manifest.fps);
    let now = format(film.size(), &film.frame_rate().to_string());
    if was != now {
        found.push(Difference::new(Kind::Format, None, format!("the frames were {was}, and are now {now}")));
        return Ok((found, 0));
    }
    film.check_sounds()?;
    let hashes = record::hash_frames(film)?;
    let painter = SectionPainter::new(film);
    let mut comparer = Comparer { film, baseline, options, hashes, painter, found, illustrations: 0, tolerated: 0 };
    comparer.order(manifest);
    comparer.shots(manifest)?;
    comparer.sound(None, "the film's mix", manifest.sound, record::hash_mix(film)?);
    Ok((comparer.found, comparer.tolerated))
}

struct Comparer<'a> {
    film: &'a Film,
    baseline: &'a Baseline,
    options: &'a CheckOptions,
    hashes: HashMap<Section, Vec<Digest>>,
    painter: SectionPainter<'a>,
    found: Vec<Difference>,
    illustrations: usize,
    tolerated: usize,
}

fn runs(frames: impl IntoIterator<Item = u32>) -> Vec<Range<u32>> {
    let frames: Vec<u32> = frames.into_iter().collect();
    frames.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

impl Comparer<'_> {
    fn order(&mut self, manifest: &Manifest) {
        let was: Vec<&str> = manifest.shots.iter().map(|shot| &*shot.id).collect();
        let now: Vec<&str> = self.film.shots().iter().map(|shot| &*shot.id).collect();
        let were_there: HashSet<&str> = was.iter().copied().collect();
        let are_there: HashSet<&str> = now.iter().copied().collect();
        for gone in was.iter().filter(|id| !are_there.contains(*id)) {
            self.found.push(Difference::new(Kind::Shots, Some(gone), "it is no longer in the film"));
        }
        let old_order = was.iter().filter(|id| are_there.contains(*id));
        let new_order = now.iter().filter(|id| were_there.contains(*id));
        if let Some((was, now)) = old_order.zip(new_order).find(|(was, now)| was != now) {
            let message = format!("the shots are in another order: `{now}` comes where `{was}` did");
            self.found.push(Difference::new(Kind::Shots, None, message));
        }
    }

    fn shots(&mut self, manifest: &Manifest) -> Result<(), Error> {
        let shots = self.film.shots();
        let mut places: HashMap<&str, usize> = HashMap::new();
        for (place, record) in manifest.shots.iter().enumerate() {
            places.entry(&record.id).or_insert(place);
        }
        let stored: Vec<Option<usize>> = shots.iter().map(|shot| places.get(shot.id.as_str()).copied()).collect();
        // The frames at which a transition is bound to differ, because a shot that it shows does.
        let mut explained: HashSet<u32> = HashSet::new();
        for (index, shot) in shots.iter().enumerate() {
            let Some(record) = stored[index].map(|at| &manifest.shots[at]) else {
                let frames = vec![shot.frames.clone()];
                let message = format!("it is new, at {}", frames_text(&frames));
                let middle = [shot.frames.len() as u32 / 2];
                let illustrations = self.illustrations(Section::Shot(index), &FrameHashes::default(), &middle)?;
                self.found.push(Difference {
                    frames,
                    illustrations,
                    ..Difference::new(Kind::Shots, Some(&shot.id), message)
                });
                explained.extend(shot.frames.clone());
                continue;
            };
            let changed = self.shot(index, record)?;
            if record.own.frames.len() == shot.frames.len() {
                explained.extend(changed.into_iter().map(|frame| shot.frames.start + frame));
            } else {
                explained.extend(shot.frames.clone());
            }
            self.sound(Some(&shot.id), "its sound", record.sound, record::hash_shot_sound(self.film, index)?);
            // A transition from another shot than before must differ, and the change of shots is reported already.
            let was_after = stored[index].and_then(|at| at.checked_sub(1)).map(|at| &manifest.shots[at].id);
            let is_after = index.checked_sub(1).map(|before| &shots[before].id);
            let follows_same = was_after == is_after;
            let excused = |frame| !follows_same || explained.contains(&frame);
            self.transition(Section::Transition(index), Some(&shot.id), &record.transition, excused)?;
        }
        let ends_same = stored.last() == Some(&manifest.shots.len().checked_sub(1));
        self.transition(Section::Closing, None, &manifest.closing, |frame| !ends_same || explained.contains(&frame))
    }

    /// Returns the shot's own frames that differ.
    fn shot(&mut self, index: usize, record: &ShotRecord) -> Result<Vec<u32>, Error> {
        let section = Section::Shot(index);
        let id = Some(&*record.id);
        let changed = self.changed(section, id, &record.own);
        let Some(mut difference) = self.difference(Kind::Frames, section, id, &record.own, &changed)? else {
            return Ok(changed);
        };
        // A pose hash covers all of the stored frames, so the poses of a shortened shot cannot be compared.
        let stored = record.own.frames.len();
        if stored <= self.hashes[&section].len() {
            let now = record::hash_poses(self.film, index, stored as u32);
            difference.nodes = changed_nodes(&record.poses, &now);
        }
        self.found.push(difference);
        Ok(changed)
    }

    fn transition(
        &mut self,
        section: Section,
        shot: Option<&str>,
        recorded: &FrameHashes,
        excused: impl Fn(u32) -> bool,
    ) -> Result<(), Error> {
        let mut changed = self.changed(section, shot, recorded);
        let span = section.frames(self.film);
        if recorded.frames.len() == span.len() {
            changed.retain(|frame| !excused(span.start + frame));
        }
        if let Some(mut difference) = self.difference(Kind::Transition, section, shot, recorded, &changed)? {
            let subject = if shot.is_some() { "in its transition" } else { "in the closing transition" };
            difference.message = format!("{subject}, {}", difference.message);
            self.found.push(difference);
        }
        Ok(())
    }

    /// The section's frames that differ or are new. It also reports stored pictures that are not what they were.
    fn changed(&mut self, section: Section, shot: Option<&str>, recorded: &FrameHashes) -> Vec<u32> {
        for (frame, file) in &recorded.pictures {
            let hash = self.baseline.picture(file).map(|picture| record::hash_pixels(picture.rgba()));
            if hash == Some(recorded.frames[*frame as usize]) {
                continue;
            }
            let message = format!(
                "the stored picture of its frame {frame}, {}, is missing or altered; restore it, or accept the scene again",
                self.baseline.folder.join(file).display()
            );
            self.found.push(Difference::new(Kind::Baseline, shot, message));
        }
        let mut changed = Vec::new();
        for (frame, hash) in self.hashes[&section].iter().enumerate() {
            if recorded.frames.get(frame) != Some(hash) {
                changed.push(frame as u32);
            }
        }
        changed
    }

    /// Any stored picture with the frame's hash will do, since a held frame is the same picture.
    fn expected(&self, recorded: &FrameHashes, frame: u32) -> Option<Image> {
        let hash = recorded.frames.get(frame as usize)?;
        let (_, file) = recorded.pictures.iter().find(|(stored, _)| recorded.frames[*stored as usize] == *hash)?;
        self.baseline.picture(file).filter(|picture| picture.size() == self.film.size())
    }

    fn is_tolerated(&mut self, section: Section, recorded: &FrameHashes, changed: &[u32]) -> Result<bool, Error> {
        let Some(levels) = self.options.tolerance else { return Ok(false) };
        if recorded.pictures.is_empty() {
            return Ok(false);
        }
        for &(frame, _) in &recorded.pictures {
            if changed.binary_search(&frame).is_err() {
                continue;
            }
            let Some(expected) = self.expected(recorded, frame) else { return Ok(false) };
            let actual = self.painter.image(section, frame)?;
            let beyond = gaps(&expected, &actual).filter(|&gap| gap > levels).count();
            if beyond > self.options.tolerated_pixels as usize {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn difference(
        &mut self,
        kind: Kind,
        section: Section,
        shot: Option<&str>,
        recorded: &FrameHashes,
        changed: &[u32],
    ) -> Result<Option<Difference>, Error> {
        let span = section.frames(self.film);
        let stored = recorded.frames.len();
        if stored == span.len() && (changed.is_empty() || self.is_tolerated(section, recorded, changed)?) {
            self.tolerated += changed.len();
            return Ok(None);
        }
        let frames = runs(changed.iter().map(|frame| span.start + frame));
        let mut said = Vec::new();
        if stored != span.len() {
            said.push(format!("there were {stored} frames, and are now {}", span.len()));
        }
        if !changed.is_empty() {
            let within = frames_text(&runs(changed.iter().copied()));
            let within =
                if kind == Kind::Frames && span.start > 0 { format!(" (its own {within})") } else { "".into() };
            said.push(format!("{} changed{within}", frames_text(&frames)));
        }
        let illustrations = self.illustrations(section, recorded, changed)?;
        Ok(Some(Difference { frames, illustrations, ..Difference::new(kind, shot, said.join("; ")) }))
    }

    /// The changed frames that have a stored picture, or else the first that changed.
    fn illustrations(
        &mut self,
        section: Section,
        recorded: &FrameHashes,
        changed: &[u32],
    ) -> Result<Vec<Illustration>, Error> {
        // A stored picture serves for any frame with its hash, so the nearest such frame that changed is shown.
        let like = |stored: u32| {
            let is_same = |frame: &&u32| recorded.frames.get(**frame as usize) == recorded.frames.get(stored as usize);
            changed.iter().filter(is_same).min_by_key(|frame| frame.abs_diff(stored)).copied()
        };
        let mut frames: Vec<u32> = recorded.pictures.iter().filter_map(|&(stored, _)| like(stored)).collect();
        if frames.is_empty() {
            frames.extend(changed.first());
        }
        frames.truncate(ILLUSTRATIONS_A_DIFFERENCE.min(ILLUSTRATIONS_A_SCENE - self.illustrations));
        self.illustrations += frames.len();
        let start = section.frames(self.film).start;
        let mut illustrations = Vec::new();
        for frame in frames {
            let expected = self.expected(recorded, frame);
            let actual = self.painter.image(section, frame)?;
            illustrations.push(Illustration::new(start + frame, expected.as_ref(), &actual));
        }
        Ok(illustrations)
    }

    fn sound(&mut self, shot: Option<&str>, subject: &str, was: Option<Digest>, now: Option<Digest>) {
        let fate = match (was, now) {
            _ if was == now => return,
            (None, _) => "was silent, and no longer is",
            (_, None) => "is now silent",
            _ => "changed",
        };
        self.found.push(Difference::new(Kind::Sound, shot, format!("{subject} {fate}")));
    }
}

/// The nodes that differ, have come or have gone. An entity that has come or gone stands for its parts.
fn changed_nodes(was: &[(String, u32)], now: &[(String, u32)]) -> Vec<String> {
    let before: HashMap<&str, u32> = was.iter().map(|(name, hash)| (name.as_str(), *hash)).collect();
    let after: HashMap<&str, u32> = now.iter().map(|(name, hash)| (name.as_str(), *hash)).collect();
    let gone = was.iter().filter(|(name, _)| !after.contains_key(name.as_str()));
    let mut changed = Vec::new();
    for (name, _) in now.iter().chain(gone) {
        if before.get(name.as_str()) == after.get(name.as_str()) {
            continue;
        }
        if let Some((entity, _)) = name.split_once('/')
            && !(before.contains_key(entity) && after.contains_key(entity))
        {
            continue;
        }
        changed.push(name.clone());
    }
    changed
}
