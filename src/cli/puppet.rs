//! `pegbar puppet`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use pegbar::{Error, ErrorKind, PuppetFiles};

use super::print;

/// Save the built-in puppet as a layered SVG rig, to be redrawn
#[derive(Args)]
pub struct Puppet {
    /// The keys of `puppet` in a scene, such as hair=bun or clothing=teal
    #[arg(value_name = "KEY=VALUE", value_parser = parse_option)]
    options: Vec<(String, String)>,
    /// The SVG file. Its YAML goes beside it, and its name stands for the character's id
    #[arg(short, long, value_name = "SVG")]
    output: PathBuf,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
}

fn parse_option(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it like hair=bun")?;
    Ok((key.trim().into(), value.trim().into()))
}

impl Puppet {
    pub fn run(self) -> Result<(), Error> {
        let (svg, yaml) = (&self.output, &self.output.with_extension("yaml"));
        if !svg.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("a puppet is saved as SVG; end `{}` in .svg", svg.display()),
            ));
        }
        let options: Vec<(&str, &str)> = self.options.iter().map(|(key, value)| (&**key, &**value)).collect();
        let files = PuppetFiles::new(&svg.file_stem().unwrap_or_default().to_string_lossy(), &options)?;
        // Someone may have redrawn it since.
        if let Some(taken) = [svg, yaml].into_iter().find(|path| path.exists() && !self.force) {
            let message =
                format!("{} already exists; choose another name, or add --force to replace it", taken.display());
            return Err(Error::new(ErrorKind::Usage, message));
        }
        for (path, text) in [(svg, &files.svg), (yaml, &files.yaml)] {
            write_whole(path, text).map_err(|cause| {
                let message = format!(
                    "cannot write {}: {}; check the folder's permissions and free space",
                    path.display(),
                    cause.kind()
                );
                Error::new(ErrorKind::Environment, message)
            })?;
        }
        print(|out| writeln!(out, "{}\n{}", svg.display(), yaml.display()))
    }
}

/// The file appears whole or not at all.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".pegbar-")
        .suffix(".part")
        .make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
