//! `pegbar subtitles`

use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, ErrorKind, SubtitleFormat};

use super::print;
use super::scene::SceneArgs;

/// Write the dialogue as SRT or WebVTT
#[derive(Args)]
#[command(after_help = "Example: pegbar subtitles film.yaml -o film.vtt")]
pub struct Subtitles {
    #[command(flatten)]
    scene: SceneArgs,
    /// NAME.srt or NAME.vtt [default: SRT on stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Subtitles {
    pub fn run(self) -> Result<(), Error> {
        let Some(path) = self.output.filter(|path| path.as_os_str() != "-") else {
            let film = self.scene.open(None)?;
            return print(|out| out.write_all(film.subtitles(SubtitleFormat::Srt).as_bytes()));
        };
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("srt") => SubtitleFormat::Srt,
            Some("vtt") => SubtitleFormat::WebVtt,
            _ => {
                return Err(Error::new(
                    ErrorKind::Usage,
                    format!("cannot tell a format from `{}`; the choices are: NAME.srt, NAME.vtt", path.display()),
                ));
            }
        };
        super::save(&path, self.scene.open(None)?.subtitles(format).as_bytes())
    }
}
