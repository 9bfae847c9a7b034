//! The commands for looking at a film while it is being made.

mod inspect;
mod still;

use std::process::ExitCode;

use clap::Subcommand;
use pegbar::Error;

use super::interrupt::Interrupt;

#[derive(Subcommand)]
pub enum Command {
    Still(still::Still),
    Inspect(inspect::Inspect),
}

impl Command {
    pub fn run(self, _: &Interrupt) -> Result<ExitCode, Error> {
        match self {
            Self::Still(command) => command.run(),
            Self::Inspect(command) => command.run(),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}
