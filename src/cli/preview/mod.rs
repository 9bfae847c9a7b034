//! `pegbar preview`

mod screen;
mod source;
mod terminal;
mod transport;
mod web;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::Args;
use pegbar::Error;

use super::interrupt::Interrupt;
use super::scene_args::SceneArgs;
use super::terminal::Graphics;
use super::usage;
use super::when::When;
use source::Source;

const EXAMPLES: &str = "Keys: space pauses; left and right step a frame; up and down jump a shot; q quits.

Examples:
  pegbar preview film.yaml --watch
  pegbar preview film.yaml --shot stop --at 1s --paused
  pegbar preview film.yaml --web                  with sound, in a browser";

/// Play the film, in the terminal or a browser
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Preview {
    #[command(flatten)]
    scene: SceneArgs,
    /// Reload whenever the scene or an asset is saved
    #[arg(long)]
    watch: bool,
    /// Serve a page on 127.0.0.1, with a scrubber and sound; it always reloads
    #[arg(long)]
    web: bool,
    /// The page's port [default: any that is free]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    /// Begin at this frame (36f) or time (1.5s)
    #[arg(long, value_name = "WHEN", default_value = "0f", value_parser = When::parse)]
    at: When,
    /// Begin in this shot; --at then counts from its start
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    /// Begin paused, as the page always does
    #[arg(long)]
    paused: bool,
    /// Draw no larger than this multiple of the film's size
    #[arg(long, value_name = "F")]
    scale: Option<f64>,
    /// How to draw in the terminal [default: the best that it has]
    #[arg(long, value_name = "KIND", conflicts_with = "web")]
    graphics: Option<Graphics>,
}

impl Preview {
    pub fn run(self, interrupt: &Interrupt) -> Result<ExitCode, Error> {
        if !self.web && !io::stdout().is_terminal() {
            let message = "a preview needs a terminal; add --web for a browser, or use `still` or `render` for a file";
            return Err(usage(message));
        }
        let source = Source::open(&self)?;
        if self.web { web::serve(source, self.port.unwrap_or(0)) } else { terminal::play(source, &self, interrupt) }
    }
}
