//! Draws and hashes a film's frames, poses and sound.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::manifest::{Digest, digest};
use crate::audio::{Cue, SAMPLE_RATE, Soundtrack};
use crate::error::Error;
use crate::film::{Film, Image, Playhead};
use crate::raster::{DrawList, Painter, PixelFormat};
use crate::review::player::stage_of;
use crate::review::wav::to_pcm;
use crate::stage::{PoseValue, Stage};

/// A run of frames that is hashed by itself. Shots are given by their indices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reel {
    /// A shot's own frames, before any transition mixes them.
    Shot(usize),
    /// The finished frames of the transition into a shot.
    Transition(usize),
    Closing,
}

impl Reel {
    pub fn all(film: &Film) -> impl Iterator<Item = Self> + use<> {
        (0..film.shots().len()).flat_map(|shot| [Self::Transition(shot), Self::Shot(shot)]).chain([Self::Closing])
    }

    /// Where it lies in the film. A cut has no frames.
    pub fn frames(self, film: &Film) -> Range<u32> {
        match self {
            Self::Shot(shot) => film.shots()[shot].frames.clone(),
            Self::Transition(shot) => {
                let (start, transition) = (film.shots()[shot].frames.start, &film.scene.shots[shot].transition);
                transition.as_ref().map_or(start..start, |transition| {
                    let end = start + transition.shares(shot == 0)[1];
                    end - transition.frames..end
                })
            }
            Self::Closing => {
                film.frame_count() - film.scene.closing.as_ref().map_or(0, |fade| fade.frames)..film.frame_count()
            }
        }
    }
}

/// Draws any frame of any reel.
pub struct Rostrum<'a> {
    film: &'a Film,
    playhead: Playhead<'a>,
    stage: Option<(usize, Stage)>,
    painter: Painter,
}

impl<'a> Rostrum<'a> {
    pub fn new(film: &'a Film) -> Self {
        Self { film, playhead: Playhead::new(film), stage: None, painter: Painter::new(film.size(), PixelFormat::Rgba) }
    }

    fn draw_list(&mut self, reel: Reel, frame: u32) -> DrawList {
        let Reel::Shot(shot) = reel else { return self.playhead.draw_list(reel.frames(self.film).start + frame) };
        self.stage.take_if(|(own, _)| *own != shot);
        self.stage.get_or_insert_with(|| (shot, stage_of(self.film, shot))).1.draw_list(frame, self.film.size())
    }

    pub fn image(&mut self, reel: Reel, frame: u32) -> Image {
        let list = self.draw_list(reel, frame);
        self.painter.paint(list);
        Image::from_canvas(self.painter.canvas().clone())
    }

    fn hashes(&mut self, reel: Reel, frames: Range<u32>) -> Vec<Digest> {
        let mut hashes: Vec<Digest> = Vec::with_capacity(frames.len());
        for frame in frames {
            let list = self.draw_list(reel, frame);
            let is_new = self.painter.paint(list);
            let held = hashes.last().copied().filter(|_| !is_new);
            hashes.push(held.unwrap_or_else(|| hash_pixels(&self.painter.canvas().bytes)));
        }
        hashes
    }
}

pub fn hash_pixels(rgba: &[u8]) -> Digest {
    digest(blake3::hash(rgba))
}

/// Runs `work` for each of `jobs`, and returns the results in order. Each thread has one loop that no
/// other can steal, so there are never more canvases than threads.
pub fn on_every_thread<J: Sync, T: Send>(
    film: &Film,
    jobs: &[J],
    work: impl Fn(&mut Rostrum, &J) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let done = rayon::broadcast(|_| {
        let mut rostrum = None;
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = turns.map_while(|turn| {
            let job = jobs.get(turn)?;
            Some((turn, work(rostrum.get_or_insert_with(|| Rostrum::new(film)), job)))
        });
        results.collect::<Vec<_>>()
    });
    let mut done: Vec<(usize, T)> = done.into_iter().flatten().collect();
    done.sort_by_key(|&(turn, _)| turn);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Every frame of every reel.
pub fn hash_frames(film: &Film) -> HashMap<Reel, Vec<Digest>> {
    const FRAMES_A_JOB: u32 = 48;
    let jobs = Reel::all(film).flat_map(|reel| {
        let length = reel.frames(film).len() as u32;
        (0..length).step_by(FRAMES_A_JOB as usize).map(move |first| (reel, first..length.min(first + FRAMES_A_JOB)))
    });
    let jobs: Vec<(Reel, Range<u32>)> = jobs.collect();
    let hashes = on_every_thread(film, &jobs, |rostrum, (reel, frames)| rostrum.hashes(*reel, frames.clone()));
    let mut reels: HashMap<Reel, Vec<Digest>> = Reel::all(film).map(|reel| (reel, Vec::new())).collect();
    jobs.iter().zip(hashes).for_each(|((reel, _), hashes)| reels.entry(*reel).or_default().extend(hashes));
    reels
}

/// Each node's poses in the first `frames` of a shot. A part is named without its ancestors when that is enough.
pub fn hash_poses(film: &Film, shot: usize, frames: u32) -> Vec<(String, u32)> {
    let stage = stage_of(film, shot);
    let paths: Vec<String> = stage.describe(0).into_iter().map(|node| node.path).collect();
    let (mut hashers, mut bytes) = (vec![blake3::Hasher::new(); paths.len()], Vec::new());
    for frame in 0..frames {
        for (node, hasher) in stage.describe(frame).iter().zip(&mut hashers) {
            bytes.clear();
            node.values.iter().for_each(|(name, value)| write_value(name, value, &mut bytes));
            hasher.update(&bytes);
        }
    }
    let short = |path: &str| match (path.split_once('/'), path.rsplit_once('/')) {
        (Some((entity, _)), Some((_, part))) => format!("{entity}/{part}"),
        _ => path.to_owned(),
    };
    let mut uses: HashMap<String, u32> = HashMap::new();
    paths.iter().for_each(|path| *uses.entry(short(path)).or_default() += 1);
    let names = paths.iter().map(|path| if uses[&short(path)] == 1 { short(path) } else { path.clone() });
    names.zip(hashers).map(|(name, hasher)| (name, (digest(hasher.finalize()) >> 32) as u32)).collect()
}

fn write_value(name: &str, value: &PoseValue, bytes: &mut Vec<u8>) {
    let rounded = |number: &f64| ((number * 1e6).round() as i64).to_le_bytes();
    bytes.extend(name.as_bytes());
    match value {
        PoseValue::Number(number) => bytes.extend(rounded(number)),
        PoseValue::Key(key) => bytes.extend(key.as_bytes()),
        PoseValue::Vector(vector) => bytes.extend(vector.iter().flat_map(rounded)),
        PoseValue::Bounds(corners) => bytes.extend(corners.as_flattened().iter().flat_map(rounded)),
        PoseValue::Points(points) => bytes.extend(points.iter().flat_map(|(_, at)| at).flat_map(rounded)),
    }
}

/// The finished mix, or `None` for a silent film.
pub fn hash_mix(film: &Film) -> Result<Option<Digest>, Error> {
    film.soundtrack().map(|track| hash_sound(&track, film.sample_of(film.frame_count()))).transpose()
}

/// A shot's sounds and lines by themselves and to their ends, so that nothing else in the film can change them.
pub fn hash_shot_sound(film: &Film, shot: usize) -> Result<Option<Digest>, Error> {
    let shot = &film.scene.shots[shot];
    let lines = || shot.dialogue.iter().filter(|line| !line.is_carried);
    let spoken =
        lines().filter_map(|line| Some(Cue { gain_db: line.gain_db, ..Cue::plain(line.audio.clone()?, line.start) }));
    let cues: Vec<Cue> = shot.sounds.iter().cloned().chain(spoken).collect();
    let end = cues.iter().map(|cue| cue.start + cue.duration).fold(0.0, f64::max);
    let track = Soundtrack::new(cues, lines().map(|line| [line.start, line.start + line.duration]).collect());
    track.map(|track| hash_sound(&track, (end * f64::from(SAMPLE_RATE)).ceil() as u64)).transpose()
}

fn hash_sound(track: &Soundtrack, samples: u64) -> Result<Digest, Error> {
    const BLOCK: u64 = 1 << 14;
    let (mut mixer, mut hasher, mut block) = (track.mixer(), blake3::Hasher::new(), Vec::new());
    for first in (0..samples).step_by(BLOCK as usize) {
        block.resize(BLOCK.min(samples - first) as usize, [0.0; 2]);
        mixer.read(first, &mut block).map_err(|fault| Error::from_diagnostics(vec![fault]))?;
        hasher.update(&to_pcm(&block));
    }
    Ok(digest(hasher.finalize()))
}
