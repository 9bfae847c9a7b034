//! `pegbar completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use pegbar::Error;

use super::{Cli, print};

const EXAMPLES: &str = "Examples:
  pegbar completions bash > ~/.local/share/bash-completion/completions/pegbar
  pegbar completions zsh > ~/.zfunc/_pegbar
  pegbar completions fish > ~/.config/fish/completions/pegbar.fish";

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that will read it
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<(), Error> {
        // The generator panics if it cannot write, so it is given memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pegbar", &mut script);
        print(|out| out.write_all(&script))
    }
}
