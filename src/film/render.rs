//! What to render and where to, and the checks that come before frame 0.

use std::io::Write;
use std::path::Path;

use super::numbered::{self, Pattern};
use super::pending::PendingFile;
use super::{Film, FrameSet, y4m};
use crate::diagnostic::choice_help;
use crate::error::{Error, ErrorKind};
use crate::scene::transition::TransitionKind;
use crate::settings::settings;

const ENCODER_PRESETS: [&str; 10] =
    ["ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow", "placebo"];

/// Where a film goes.
#[non_exhaustive]
pub enum Output<'a> {
    /// A file whose extension picks the format: `.mp4`, `.y4m`, or `.png` with `####` or `%04d`
    /// where the frame's number goes. Missing folders are made, and an earlier file is untouched
    /// until the new one is whole.
    File(&'a Path),
    /// Uncompressed 4:2:0 video in the YUV4MPEG2 format.
    Y4m(&'a mut (dyn Write + Send)),
}

settings! {
    /// Which frames to render, and how to encode them.
    RenderOptions {
        /// The frames; counted from the start of `shot` when there is one.
        frames: FrameSet = FrameSet::default(),
        /// The id of the only shot to render.
        shot: Option<String> as String = None,
        /// x264's constant rate factor, from 1 to 51. Lower is better and larger.
        crf: f64 = 18.0,
        /// x264's preset, from `ultrafast` to `placebo`. Slower is smaller.
        encoder_preset: String as &str = "veryfast".into(),
    }
}

/// Follows a render, from any of its threads. `()` ignores it.
pub trait Progress: Sync {
    /// The checks have passed, and `frames` are to be rendered.
    fn start(&self, frames: u32) {
        let _ = frames;
    }

    /// One more frame is done.
    fn frame_done(&self) {}

    /// Asked before each frame. Returning `true` ends the render with [`ErrorKind::Interrupted`].
    fn should_stop(&self) -> bool {
        false
    }
}

impl Progress for () {}

/// What a render did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rendered {
    /// How many frames it wrote.
    pub frames: u32,
}

/// A render that has passed its checks.
pub struct Job<'a> {
    pub film: &'a Film,
    /// In order.
    pub frames: &'a [u32],
    pub progress: &'a dyn Progress,
}

impl Job<'_> {
    pub fn start(&self) {
        self.progress.start(self.frames.len() as u32);
    }

    pub fn check_not_stopped(&self) -> Result<(), Error> {
        match self.progress.should_stop() {
            true => Err(Error::new(ErrorKind::Interrupted, "the render was interrupted")),
            false => Ok(()),
        }
    }

    /// 4:2:0 video has one colour for each 2 × 2 block, and no alpha.
    fn check_fits_420(&self, format: &str) -> Result<(), Error> {
        let (film, [width, height]) = (self.film, self.film.size);
        let mut errors = Vec::new();
        if width % 2 == 1 || height % 2 == 1 {
            let even =
                format!("use {} x {}, or render PNG frames", width.next_multiple_of(2), height.next_multiple_of(2));
            errors.push(
                film.scene.size_place.error(format!("{format} cannot hold the odd size {width} x {height}"), even),
            );
        }
        let shots = self.frames.iter().map(|&frame| &film.scene.shots[film.shot_at(frame)]);
        errors.extend(shots.filter(|shot| !shot.background.is_opaque()).take(1).map(|shot| {
            let message = format!("{format} cannot hold the transparent background of shot `{}`", shot.id.name);
            shot.id.place.error(message, "give it an opaque `background`, or render PNG frames")
        }));
        let transitions = self.frames.iter().filter_map(|&frame| Some((frame, film.transition_at(frame)?.0)));
        errors.extend(
            transitions
                .filter(|(_, kind)| matches!(kind, TransitionKind::Fade(color) if !color.is_opaque()))
                .take(1)
                .map(|(frame, _)| {
                    film.scene.shots[film.shot_at(frame)].id.place.error(
                        format!("{format} cannot hold this shot's fade to a transparent colour"),
                        "fade to an opaque `color`, or render PNG frames",
                    )
                }),
        );
        if errors.is_empty() { Ok(()) } else { Err(Error::from_diagnostics(errors)) }
    }
}

impl Film {
    /// Renders the film. The result is the same on any number of threads.
    pub fn render(&self, output: Output, options: &RenderOptions, progress: &dyn Progress) -> Result<Rendered, Error> {
        check_encoder_settings(options)?;
        let frames = self.select(&options.frames, options.shot.as_deref())?;
        self.check_sounds()?;
        let job = Job { film: self, frames: &frames, progress };
        match output {
            Output::Y4m(stream) => {
                job.check_fits_420("Y4M")?;
                y4m::render(&job, stream, |cause| {
                    Error::new(
                        ErrorKind::Environment,
                        format!("cannot write the video stream: {cause}; check whatever reads it"),
                    )
                })?;
            }
            Output::File(path) => render_file(&job, path, options)?,
        }
        Ok(Rendered { frames: frames.len() as u32 })
    }
}

fn check_encoder_settings(options: &RenderOptions) -> Result<(), Error> {
    let preset = options.encoder_preset.as_str();
    if !ENCODER_PRESETS.contains(&preset) {
        return Err(Error::usage(format!(
            "unknown encoder preset `{preset}`; {}",
            choice_help(preset, ENCODER_PRESETS)
        )));
    }
    // 0 would switch x264 to a lossless profile that few players open.
    if !(1.0..=51.0).contains(&options.crf) {
        return Err(Error::usage("the CRF must be from 1 (best) to 51 (smallest); 18 to 23 is usual"));
    }
    Ok(())
}

fn render_file(job: &Job, path: &Path, options: &RenderOptions) -> Result<(), Error> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("mp4") => {
            job.check_fits_420("MP4")?;
            render_mp4(job, path, options)
        }
        Some("y4m") => {
            job.check_fits_420("Y4M")?;
            let mut pending = PendingFile::beside(path)?;
            y4m::render(job, pending.file(), |cause| Error::writing(path, cause))?;
            pending.publish()
        }
        Some("png") => numbered::render(job, &Pattern::new(path, job.frames.len())?),
        _ => Err(Error::usage(format!(
            "cannot tell a format from `{}`; the choices are: NAME.mp4, NAME.y4m, FOLDER/####.png",
            path.display()
        ))),
    }
}

#[cfg(feature = "libav")]
use super::mp4::render as render_mp4;

#[cfg(not(feature = "libav"))]
fn render_mp4(_: &Job, _: &Path, _: &RenderOptions) -> Result<(), Error> {
    let message = "this pegbar was built without the `libav` feature, so it has no MP4 encoder; \
                   render Y4M and pipe it to ffmpeg, or build with the default features";
    Err(Error::new(ErrorKind::Environment, message))
}
