//! `pegbar new`

use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, write_whole};

use super::{print, say, usage};

/// Write a starter film that renders as it is
#[derive(Args)]
#[command(after_help = "Example:\n  pegbar new pilot && pegbar preview pilot/film.yaml --watch")]
pub struct New {
    /// The folder for it, which is made if it is missing
    dir: PathBuf,
}

impl New {
    pub fn run(self) -> Result<(), Error> {
        let schema = pegbar::review::scene_schema() + "\n";
        let files = [
            ("film.yaml", include_str!("film.yaml")),
            ("art/balloon.svg", include_str!("balloon.svg")),
            ("pegbar.schema.json", &schema),
        ];
        let files = files.map(|(name, text)| (self.dir.join(name), text));
        let mut in_the_way = files.iter().map(|(path, _)| path).find(|path| path.symlink_metadata().is_ok());
        if self.dir.is_file() {
            in_the_way = Some(&self.dir);
        }
        if let Some(path) = in_the_way {
            return Err(usage(format!("{} already exists; choose another folder", path.display())));
        }
        for (path, text) in &files {
            write_whole(path, text.as_bytes())?;
        }
        print(|out| {
            for (path, _) in &files {
                writeln!(out, "{}", path.display())?;
            }
            Ok(())
        })?;
        say(format_args!("Play it while you edit: pegbar preview {} --watch", files[0].0.display()));
        Ok(())
    }
}
