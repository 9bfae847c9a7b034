//! The commands that make finished films.

mod progress;
mod render;

use clap::Subcommand;
use pegbar::Error;

use super::interrupt::Interrupt;

#[derive(Subcommand)]
pub enum Command {
    Render(render::Render),
}

impl Command {
    pub fn run(self, interrupt: &Interrupt) -> Result<(), Error> {
        match self {
            Self::Render(command) => command.run(interrupt),
        }
    }
}
