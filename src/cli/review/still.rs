//! `pegbar still`

use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, ErrorKind, FrameRate};

use crate::cli::print;
use crate::cli::scene::SceneArgs;

/// Draw one frame as a PNG
#[derive(Args)]
pub struct Still {
    #[command(flatten)]
    scene: SceneArgs,
    /// A frame (36f) or seconds (1.5s)
    #[arg(long, value_name = "WHEN", default_value = "0f", value_parser = When::parse)]
    at: When,
    /// The PNG file, or - for stdout
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// Count --at from the start of this shot
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    /// Multiply the size, keeping the framing
    #[arg(long, value_name = "F")]
    scale: Option<f64>,
}

#[derive(Clone, Copy)]
enum When {
    Frame(u32),
    Seconds(f64),
}

impl When {
    /// A bare number is seconds, as it is in a scene.
    fn parse(text: &str) -> Result<Self, String> {
        let (text, unit) = text.strip_suffix("ms").map_or((text, 1.0), |number| (number, 1000.0));
        let when = match text.strip_suffix('f') {
            Some(frame) => frame.parse().ok().map(Self::Frame),
            None => text
                .trim_end_matches('s')
                .parse()
                .ok()
                .filter(|&seconds: &f64| seconds >= 0.0)
                .map(|number| Self::Seconds(number / unit)),
        };
        when.ok_or_else(|| "write a frame such as 36f, or seconds such as 1.5s".into())
    }

    /// The frame that is on screen then.
    fn frame(self, rate: FrameRate) -> u32 {
        match self {
            Self::Frame(frame) => frame,
            Self::Seconds(seconds) => (rate.frames_in(seconds) + 1e-6) as u32,
        }
    }
}

impl Still {
    pub fn run(self) -> Result<(), Error> {
        let to_stdout = self.output.as_os_str() == "-";
        if !to_stdout && !self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("a still is a PNG; end `{}` in .png", self.output.display()),
            ));
        }
        let film = self.scene.open(self.scale)?;
        let frames = film.select(&self.at.frame(film.frame_rate()).into(), self.shot.as_deref())?;
        let image = film.frame(frames[0])?;
        if to_stdout { print(|out| out.write_all(&image.to_png())) } else { image.save_png(&self.output) }
    }
}
