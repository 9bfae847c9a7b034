//! `pegbar render`

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use pegbar::{Error, ErrorKind, FrameSet, Output, RenderOptions, Rendered};
use serde_json::json;

use super::progress::{Bar, Mode};
use crate::cli::interrupt::Interrupt;
use crate::cli::scene::SceneArgs;
use crate::cli::{counted, say};

/// Render the film
#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    scene: SceneArgs,
    /// NAME.mp4, NAME.y4m, FOLDER/####.png, or - for Y4M on stdout [default: the scene's name with .mp4]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Only these frames, such as 0-99,120,200-300:2 (from 0, inclusive)
    #[arg(long, value_name = "RANGES")]
    frames: Option<FrameSet>,
    /// Only this shot; --frames then counts from its start
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    /// Multiply the size, keeping the framing
    #[arg(long, value_name = "F")]
    scale: Option<f64>,
    /// H.264 quality, from 1 (best) to 51 (smallest)
    #[arg(long, value_name = "N", default_value_t = RenderOptions::default().crf)]
    crf: f64,
    /// x264's preset, from ultrafast to placebo; slower is smaller
    #[arg(long, value_name = "NAME", default_value_t = RenderOptions::default().encoder_preset)]
    encoder_preset: String,
    /// Reuse nothing from earlier renders (this version never does)
    #[arg(long)]
    no_cache: bool,
    /// How to show progress
    #[arg(long, value_enum, default_value_t = Mode::Auto)]
    progress: Mode,
    /// Write a JSON summary of the render here
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Render {
    pub fn run(self, interrupt: &Interrupt) -> Result<(), Error> {
        let started = Instant::now();
        let film = self.scene.open(self.scale)?;
        let mut options = RenderOptions::default().crf(self.crf).encoder_preset(&self.encoder_preset);
        (options.frames, options.shot) = (self.frames.clone().unwrap_or_default(), self.shot.clone());
        let destination = self.destination();
        let bar = Bar::new(self.progress, interrupt);
        let rendered = if destination == Path::new("-") {
            film.render(Output::Y4m(&mut video_stdout()?), &options, &bar)?
        } else {
            interrupt.defer();
            film.render(Output::File(&destination), &options, &bar)?
        };
        drop(bar);
        let seconds = started.elapsed().as_secs_f64();
        if self.progress == Mode::Auto {
            let (frames, speed) = (counted(rendered.frames as usize, "frame"), f64::from(rendered.frames) / seconds);
            let place = if destination == Path::new("-") { Path::new("stdout") } else { &destination };
            say(format_args!("{}: {frames} in {seconds:.1} s, {speed:.0} a second", place.display()));
        }
        self.report.map_or(Ok(()), |path| write_report(&path, &rendered, seconds))
    }

    fn destination(&self) -> PathBuf {
        let default_name = format!("{}.mp4", self.scene.name());
        match &self.output {
            Some(folder) if folder.is_dir() || folder.to_string_lossy().ends_with(std::path::is_separator) => {
                folder.join(default_name)
            }
            Some(file) => file.clone(),
            None => default_name.into(),
        }
    }
}

/// Stdout without its line buffering, which would search every frame for line ends.
fn video_stdout() -> Result<impl Write + Send, Error> {
    if io::stdout().is_terminal() {
        return Err(Error::new(ErrorKind::Usage, "`-o -` writes video, not text; pipe it to a program such as ffmpeg"));
    }
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(fs::File::from).map_err(|cause| {
        Error::new(ErrorKind::Environment, format!("cannot write to stdout: {cause}; check where it leads"))
    });
    #[cfg(not(unix))]
    Ok(io::stdout())
}

fn write_report(path: &Path, rendered: &Rendered, seconds: f64) -> Result<(), Error> {
    let report = json!({"frames": rendered.frames, "frames_reused": 0, "seconds": seconds});
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(path, format!("{report:#}\n"))).map_err(|cause| {
        let message = format!(
            "the film is done, but its report {} cannot be written: {cause}; check that folder",
            path.display()
        );
        Error::new(ErrorKind::Environment, message)
    })
}
