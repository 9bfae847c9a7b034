//! Draws and hashes a film's frames, poses and sound.

use std::collections::HashMap;
use std::ops::Range;

use super::manifest::{Digest, digest};
use crate::audio::{SAMPLE_RATE, Soundtrack};
use crate::base::error::Error;
use crate::film::{Film, Image, Playhead, share_out};
use crate::raster::{DrawList, Painter, PixelFormat};
use crate::stage::{PoseValue, Stage};

/// A run of frames that is hashed by itself. Shots are given by their indices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    /// A shot's own frames, before any transition mixes them.
    Shot(usize),
    /// The finished frames of the transition into a shot.
    Transition(usize),
    Closing,
}

impl Section {
    pub fn all(film: &Film) -> impl Iterator<Item = Self> + use<> {
        (0..film.shots().len()).flat_map(|shot| [Self::Transition(shot), Self::Shot(shot)]).chain([Self::Closing])
    }

    /// Where it lies in the film. A cut has no frames.
    pub fn frames(self, film: &Film) -> Range<u32> {
        match self {
            Self::Shot(shot) => film.shots()[shot].frames.clone(),
            Self::Transition(shot) => {
                let start = film.shots()[shot].frames.start;
                let transition = &film.scene.shots[shot].transition;
                transition.as_ref().map_or(start..start, |transition| {
                    let end = start + transition.shares(shot == 0)[1];
                    end - transition.frames..end
                })
            }
            Self::Closing => {
                film.frame_count() - film.scene.settings.closing.as_ref().map_or(0, |fade| fade.frames)
                    ..film.frame_count()
            }
        }
    }
}

/// Draws any frame of any section.
pub struct SectionPainter<'a> {
    film: &'a Film,
    playhead: Playhead<'a>,
    stage: Option<(usize, Stage)>,
    painter: Painter,
}

impl<'a> SectionPainter<'a> {
    pub fn new(film: &'a Film) -> Self {
        Self { film, playhead: Playhead::new(film), stage: None, painter: Painter::new(film.size(), PixelFormat::Rgba) }
    }

    fn draw_list(&mut self, section: Section, frame: u32) -> DrawList {
        let Section::Shot(shot) = section else {
            return self.playhead.draw_list(section.frames(self.film).start + frame);
        };
        self.stage.take_if(|(own, _)| *own != shot);
        self.stage
            .get_or_insert_with(|| (shot, self.film.scene.stage(shot)))
            .1
            .draw_list(self.film.frame_rate().seconds(frame.into()), self.film.size())
    }

    pub fn image(&mut self, section: Section, frame: u32) -> Result<Image, Error> {
        let list = self.draw_list(section, frame);
        self.film.paint(&mut self.painter, list)?;
        Ok(Image::from_canvas(self.painter.canvas().clone()))
    }

    fn hashes(&mut self, section: Section, frames: Range<u32>) -> Result<Vec<Digest>, Error> {
        let mut hashes: Vec<Digest> = Vec::with_capacity(frames.len());
        for frame in frames {
            let list = self.draw_list(section, frame);
            let is_new = self.film.paint(&mut self.painter, list)?;
            let hash = match hashes.last() {
                Some(&held) if !is_new => held,
                _ => hash_pixels(&self.painter.canvas().bytes),
            };
            hashes.push(hash);
        }
        Ok(hashes)
    }
}

pub fn hash_pixels(rgba: &[u8]) -> Digest {
    digest(blake3::hash(rgba))
}

/// Runs `work` for each of `tasks`, with one canvas a thread, and returns the results in order.
pub fn on_every_thread<T: Sync, R: Send>(
    film: &Film,
    tasks: &[T],
    work: impl Fn(&mut SectionPainter, &T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    /// The canvas, and about three frames of sprites.
    const BYTES_PER_PIXEL: u64 = 16;
    let threads = film.workers_within(None, BYTES_PER_PIXEL)?;
    share_out(tasks, threads, &false.into(), || SectionPainter::new(film), work)
}

/// Every frame of every section.
pub fn hash_frames(film: &Film) -> Result<HashMap<Section, Vec<Digest>>, Error> {
    const FRAMES_A_JOB: u32 = 48;
    let mut jobs: Vec<(Section, Range<u32>)> = Vec::new();
    for section in Section::all(film) {
        let length = section.frames(film).len() as u32;
        for first in (0..length).step_by(FRAMES_A_JOB as usize) {
            jobs.push((section, first..length.min(first + FRAMES_A_JOB)));
        }
    }
    let hashes = on_every_thread(film, &jobs, |painter, (section, frames)| painter.hashes(*section, frames.clone()))?;
    let mut sections: HashMap<Section, Vec<Digest>> = Section::all(film).map(|section| (section, Vec::new())).collect();
    for ((section, _), hashes) in jobs.iter().zip(hashes) {
        sections.entry(*section).or_default().extend(hashes);
    }
    Ok(sections)
}

/// Each node's poses in the first `frames` of a shot. A part is named without its ancestors when that is enough.
pub fn hash_poses(film: &Film, shot: usize, frames: u32) -> Vec<(String, u32)> {
    let stage = film.scene.stage(shot);
    let paths: Vec<String> = stage.describe(0.0).into_iter().map(|node| node.path).collect();
    let mut hashers = vec![blake3::Hasher::new(); paths.len()];
    let mut bytes = Vec::new();
    for frame in 0..frames {
        for (node, hasher) in stage.describe(stage.time_of(frame)).iter().zip(&mut hashers) {
            bytes.clear();
            for (name, value) in &node.values {
                write_value(name, value, &mut bytes);
            }
            hasher.update(&bytes);
        }
    }
    let short = |path: &str| match (path.split_once('/'), path.rsplit_once('/')) {
        (Some((entity, _)), Some((_, part))) => format!("{entity}/{part}"),
        _ => path.to_owned(),
    };
    let mut uses: HashMap<String, u32> = HashMap::new();
    for path in &paths {
        *uses.entry(short(path)).or_default() += 1;
    }
    let names = paths.iter().map(|path| if uses[&short(path)] == 1 { short(path) } else { path.clone() });
    names.zip(hashers).map(|(name, hasher)| (name, (digest(hasher.finalize()) >> 32) as u32)).collect()
}

fn write_value(name: &str, value: &PoseValue, bytes: &mut Vec<u8>) {
    let rounded = |number: &f64| ((number * 1e6).round() as i64).to_le_bytes();
    // A node's place on the stage follows from its own values and its parents', so it would only spread the blame.
    if let PoseValue::Point(_) = value {
        return;
    }
    bytes.extend(name.as_bytes());
    match value {
        PoseValue::Point(_) => {}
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
    let to_its_end = |track: Soundtrack| hash_sound(&track, (track.end() * f64::from(SAMPLE_RATE)).ceil() as u64);
    film.soundtrack_of(shot).map(to_its_end).transpose()
}

fn hash_sound(track: &Soundtrack, samples: u64) -> Result<Digest, Error> {
    const BLOCK: u64 = 1 << 14;
    let mut mixer = track.mixer();
    let mut hasher = blake3::Hasher::new();
    let mut block = Vec::new();
    for first in (0..samples).step_by(BLOCK as usize) {
        block.resize(BLOCK.min(samples - first) as usize, [0.0; 2]);
        mixer.read(first, &mut block).map_err(Error::of)?;
        // The manifest's format fixes this scale, which is not that of a WAV file.
        let levels = block.as_flattened().iter().map(|sample| (sample * 32767.0).round() as i16);
        hasher.update(&levels.flat_map(i16::to_le_bytes).collect::<Vec<u8>>());
    }
    Ok(digest(hasher.finalize()))
}
