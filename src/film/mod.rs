//! A checked film: its frames, its poses, and the files that it renders to.

mod frame_set;
mod image;
#[cfg(feature = "libav")]
mod mp4;
mod numbered;
mod pending;
mod render;
mod segments;
mod y4m;

use std::ops::Range;
use std::path::Path;

pub use self::image::Image;
pub use frame_set::FrameSet;
pub use render::{Output, Progress, RenderOptions, Rendered};

use crate::diagnostic::{Diagnostic, Report, Severity, choice_help};
use crate::error::{Error, ErrorKind};
use crate::limits;
use crate::motion::Rest;
use crate::raster::{DrawList, Painter, PixelFormat};
use crate::rate::FrameRate;
use crate::scene::{self, Overrides, model::Scene};
use crate::settings::settings;
use crate::stage::{NodePose, Stage};

settings! {
    /// Changes to make to a film as it is opened.
    OpenOptions {
        /// Multiplies the frame's size, keeping its framing. Each side is rounded to an even number.
        scale: Option<f64> as f64 = None,
        /// Replaces the scene's `step_hz`; 0 is smooth. Shots and entities that have their own keep it.
        step_hz: Option<f64> as f64 = None,
        /// When opening a model file, the clip to show.
        clip: Option<String> as String = None,
    }
}

/// A scene that has been read and checked, so that nothing in it can fail during a render.
pub struct Film {
    scene: Scene,
    shots: Vec<ShotInfo>,
    size: [u32; 2],
    warnings: Vec<Diagnostic>,
}

/// Where a shot lies in its film.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShotInfo {
    /// Its `id` in the scene.
    pub id: String,
    /// Its frames, counted from the start of the film.
    pub frames: Range<u32>,
}

impl Film {
    /// Opens a pegbar file (YAML or JSON), an `an` project's folder, its `scene.md`, or a model file
    /// to show by itself. An error holds every problem that was found.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// As [`Film::open`], with changes.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let report = Report::default();
        if options.clip.is_some() && !scene::is_model(path.as_ref()) {
            return Err(Error::usage(
                "a clip can be chosen only for a model file; in a scene, give the entity a `clip`",
            ));
        }
        let scene =
            scene::read(path.as_ref(), &Overrides { step_hz: options.step_hz, clip: options.clip.as_deref() }, &report);
        if let Some(scene) = &scene {
            scene.shots.iter().for_each(|shot| drop(Stage::compile(scene, shot, &report)));
        }
        let diagnostics = report.into_sorted();
        let Some(scene) = scene.filter(|_| diagnostics.iter().all(|found| found.severity == Severity::Warning)) else {
            return Err(Error::from_diagnostics(diagnostics));
        };
        let fastest = scene.rate.fps().ceil();
        if options.step_hz.is_some_and(|hz| !(0.0..=fastest).contains(&hz)) {
            return Err(Error::usage(format!(
                "the step rate must be from 0 (smooth) to the film's {fastest} frames a second"
            )));
        }
        let mut end = 0;
        let shots = scene.shots.iter().map(|shot| {
            end += shot.frames;
            ShotInfo { id: shot.id.name.clone(), frames: end - shot.frames..end }
        });
        let size = options.scale.map_or(Ok(scene.size), |scale| scaled(scene.size, scale))?;
        Ok(Self { shots: shots.collect(), size, scene, warnings: diagnostics })
    }

    /// What may not be as the author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The frame's width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Frames a second.
    pub fn frame_rate(&self) -> FrameRate {
        self.scene.rate
    }

    /// At least 1.
    pub fn frame_count(&self) -> u32 {
        self.shots.last().map_or(0, |shot| shot.frames.end)
    }

    /// In order.
    pub fn shots(&self) -> &[ShotInfo] {
        &self.shots
    }

    /// The shot with this `id`.
    pub fn shot(&self, id: &str) -> Result<&ShotInfo, Error> {
        self.shot_index(id).map(|index| &self.shots[index])
    }

    fn shot_index(&self, id: &str) -> Result<usize, Error> {
        let ids = || self.shots.iter().map(|shot| &shot.id);
        ids()
            .position(|known| known == id)
            .ok_or_else(|| Error::usage(format!("the film has no shot `{id}`; {}", choice_help(id, ids()))))
    }

    /// Draws one frame, counted from 0.
    pub fn frame(&self, index: u32) -> Result<Image, Error> {
        self.select(&FrameSet::from(index), None)?;
        let mut painter = Painter::new(self.size, PixelFormat::Rgba);
        painter.paint(Playhead::new(self).draw_list(index));
        Ok(Image::from_canvas(painter.into_canvas()))
    }

    /// Every node's pose at each of `frames`, in order, with the frame's index in the film. With a
    /// `shot`, `frames` count from its start.
    pub fn poses(
        &self,
        frames: &FrameSet,
        shot: Option<&str>,
    ) -> Result<impl Iterator<Item = (u32, Vec<NodePose>)> + use<'_>, Error> {
        let mut playhead = Playhead::new(self);
        Ok(self.select(frames, shot)?.into_iter().map(move |index| {
            let (stage, frame) = playhead.seek(index);
            (index, stage.describe(frame))
        }))
    }

    /// The film's frames that `frames` names, in order and without repeats. With a `shot`, `frames`
    /// count from its start.
    pub fn select(&self, frames: &FrameSet, shot: Option<&str>) -> Result<Vec<u32>, Error> {
        match shot {
            Some(id) => frames.within(self.shot(id)?.frames.clone(), &format!("shot `{id}`")),
            None => frames.within(0..self.frame_count(), "the film"),
        }
    }

    fn shot_at(&self, frame: u32) -> usize {
        self.shots.partition_point(|shot| shot.frames.end <= frame)
    }
}

/// The path and rest pose of every node in the shot `id`, parents first: what a preset needs to
/// know about its target.
///
/// ```
/// use pegbar::motion::presets::{Hop, hop};
///
/// let film = pegbar::Film::open("scenes/hello.yaml")?;
/// let poses = pegbar::stage_poses(&film, "hello")?;
/// let (path, rest) = poses.iter().find(|(path, _)| path == "ada").unwrap();
/// assert_eq!(rest.y, 130.0);
/// let jump = hop(path, rest, &Hop::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn stage_poses(film: &Film, id: &str) -> Result<Vec<(String, Rest)>, Error> {
    Ok(Stage::rest_poses(&film.scene, &film.scene.shots[film.shot_index(id)?]))
}

fn scaled(size: [u32; 2], scale: f64) -> Result<[u32; 2], Error> {
    if !(scale > 0.0 && scale.is_finite()) {
        return Err(Error::usage("the scale must be above 0; 0.5 gives half the width and height"));
    }
    let size = size.map(|side| (f64::from(side) * scale / 2.0).round().max(1.0) * 2.0);
    if size.iter().any(|&side| side > limits::SIDE.into()) {
        let message = format!(
            "a scale of {scale} takes the size past the limit of {} pixels a side; use a smaller one",
            limits::SIDE
        );
        return Err(Error::new(ErrorKind::Scene, message));
    }
    Ok(size.map(|side| side as u32))
}

/// Moves about a film, keeping only the shot that it is in compiled.
struct Playhead<'a> {
    film: &'a Film,
    current: Option<(usize, Stage)>,
}

impl<'a> Playhead<'a> {
    fn new(film: &'a Film) -> Self {
        Self { film, current: None }
    }

    /// The stage that shows the film's `frame`, and that frame's index within it.
    fn seek(&mut self, frame: u32) -> (&Stage, u32) {
        let (scene, shot) = (&self.film.scene, self.film.shot_at(frame));
        self.current.take_if(|(compiled, _)| *compiled != shot);
        // The film was checked when it was opened, so the report has nothing new to say.
        let (_, stage) =
            self.current.get_or_insert_with(|| (shot, Stage::compile(scene, &scene.shots[shot], &Report::default())));
        (stage, frame - self.film.shots[shot].frames.start)
    }

    fn draw_list(&mut self, frame: u32) -> DrawList {
        let size = self.film.size;
        let (stage, frame) = self.seek(frame);
        stage.draw_list(frame, size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_paints_the_same_bytes() {
        for (scene, scale, frames) in [("demo", 0.25, [30, 170]), ("crabs", 0.5, [20, 110])] {
            let film = Film::open_with(format!("scenes/{scene}.yaml"), &OpenOptions::default().scale(scale)).unwrap();
            for format in [PixelFormat::Rgba, PixelFormat::Yuv420] {
                let mut painters = Painter::for_each_instruction_set(film.size, format);
                for frame in frames {
                    assert!(painters.iter_mut().all(|painter| painter.paint(Playhead::new(&film).draw_list(frame))));
                    assert!(
                        painters.windows(2).all(|pair| pair[0].canvas().bytes == pair[1].canvas().bytes),
                        "{scene} {frame}"
                    );
                }
            }
        }
    }
}
