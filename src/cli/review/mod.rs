//! The commands for looking at a film while it is being made.

mod completions;
mod golden;
mod inspect;
mod new;
mod preview;
mod sheet;
mod still;
mod terminal;
mod when;

use std::path::Path;
use std::process::ExitCode;

use clap::Subcommand;
use pegbar::{Error, Image};

use super::interrupt::Interrupt;
use super::{print, usage};

#[derive(Subcommand)]
pub enum Command {
    Still(still::Still),
    Sheet(sheet::Sheet),
    Preview(preview::Preview),
    Inspect(inspect::Inspect),
    Golden(golden::Golden),
    New(new::New),
    /// Print the JSON Schema of a scene, which gives editors completion
    #[command(after_help = "Example:\n  pegbar schema > pegbar.schema.json\n\n\
                            Then begin a YAML scene with:\n  # yaml-language-server: $schema=pegbar.schema.json")]
    Schema,
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, interrupt: &Interrupt) -> Result<ExitCode, Error> {
        match self {
            Self::Golden(command) => return command.run(),
            Self::Preview(command) => return command.run(interrupt),
            Self::Still(command) => command.run(),
            Self::Sheet(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Schema => print(|out| writeln!(out, "{}", pegbar::review::scene_schema())),
            Self::Completions(command) => command.run(),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// Refuses an `-o` that is neither a PNG's name nor `-`, before anything is drawn.
fn check_png_name(what: &str, output: &Path) -> Result<(), Error> {
    match output == "-" || output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        true => Ok(()),
        false => Err(usage(format!("{what} is a PNG; end `{}` in .png", output.display()))),
    }
}

fn write_png(image: &Image, output: &Path) -> Result<(), Error> {
    if output == "-" { print(|out| out.write_all(&image.to_png())) } else { image.save_png(output) }
}
