//! `pegbar new`

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use pegbar::{Error, ErrorKind};

use crate::cli::{print, say};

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
        let in_the_way = files.iter().map(|(path, _)| path).find(|path| path.symlink_metadata().is_ok());
        if let Some(path) = in_the_way.or(self.dir.is_file().then_some(&self.dir)) {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("{} already exists; choose another folder", path.display()),
            ));
        }
        for (path, text) in &files {
            let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
            folder.and_then(|()| File::create_new(path)?.write_all(text.as_bytes())).map_err(|cause| {
                let message =
                    format!("cannot write {}: {cause}; check the folder's permissions and free space", path.display());
                Error::new(ErrorKind::Environment, message)
            })?;
        }
        print(|out| files.iter().try_for_each(|(path, _)| writeln!(out, "{}", path.display())))?;
        say(format_args!("Play it while you edit: pegbar preview {} --watch", files[0].0.display()));
        Ok(())
    }
}
