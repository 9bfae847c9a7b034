//! The commands that make finished films.

mod cache;
mod farm;
mod film_args;
mod progress;
mod render;
mod report;
mod size;

use clap::Subcommand;
use pegbar::Error;

use super::interrupt::Interrupt;
use super::usage;

#[derive(Subcommand)]
pub enum Command {
    Render(render::Render),
    Farm(farm::Farm),
    Cache(cache::CacheCommand),
}

impl Command {
    pub fn run(self, interrupt: &Interrupt) -> Result<(), Error> {
        match self {
            Self::Render(command) => command.run(interrupt),
            Self::Farm(command) => command.run(),
            Self::Cache(command) => command.run(),
        }
    }
}
