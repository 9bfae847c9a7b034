//! `pegbar voice`

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::Args;
use pegbar::{Error, ErrorKind, Film};
use rayon::prelude::*;

use super::{counted, print, save};

const ENGINE: &str = "espeak-ng";

/// Make scratch speech with espeak-ng for the lines that have no audio
#[derive(Args)]
#[command(after_help = "The takes go in NAME.voice beside NAME.yaml, where every later command finds them.")]
pub struct Voice {
    /// A pegbar file
    scene: PathBuf,
    /// Make the takes that exist again
    #[arg(long)]
    force: bool,
}

impl Voice {
    pub fn run(self) -> Result<(), Error> {
        if self.scene.is_dir() || self.scene.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            return Err(Error::new(
                ErrorKind::Usage,
                "an `an` project's lines are silent; scratch speech is for pegbar files",
            ));
        }
        let lines = Film::open(&self.scene)?.lines().into_iter();
        let takes: BTreeMap<_, _> =
            lines.filter_map(|line| line.scratch.map(|(path, voice)| (path, (line.text, voice)))).collect();
        let wanted: Vec<_> = takes.iter().filter(|(path, _)| self.force || !path.exists()).collect();
        wanted.par_iter().try_for_each(|(path, (text, voice))| save(path, &speak(text, voice)?))?;
        print(|out| {
            wanted.iter().try_for_each(|(path, _)| writeln!(out, "{}", path.display()))?;
            writeln!(out, "{} made, {} kept", counted(wanted.len(), "take"), takes.len() - wanted.len())
        })
    }
}

/// The bytes of a WAV file.
fn speak(text: &str, voice: &pegbar::Voice) -> Result<Vec<u8>, Error> {
    let failed = |cause: std::io::Error| {
        Error::new(
            ErrorKind::Environment,
            format!("cannot run {ENGINE}: {cause}; install it, such as with `apt-get install {ENGINE}`"),
        )
    };
    let take = tempfile::NamedTempFile::new().map_err(failed)?;
    let mut command = Command::new(ENGINE);
    // The words go in by stdin, where none of them can be taken for a flag.
    command
        .args([
            "--stdin",
            "-b",
            "1",
            "-z",
            "-v",
            &voice.name,
            "-p",
            &voice.pitch.to_string(),
            "-s",
            &voice.speed.to_string(),
            "-w",
        ])
        .arg(take.path());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    // It may have refused the voice and gone already, which its exit status says better.
    let _ = child.stdin.take().map(|mut stdin| writeln!(stdin, "{text}"));
    let ended = child.wait_with_output().map_err(failed)?;
    let bytes = std::fs::read(take.path()).map_err(failed)?;
    if !ended.status.success() || bytes.is_empty() {
        let said = String::from_utf8_lossy(&ended.stderr);
        return Err(Error::new(
            ErrorKind::Scene,
            format!(
                "{ENGINE} cannot speak in the voice `{}`: {}; `{ENGINE} --voices` lists them",
                voice.name,
                said.trim()
            ),
        ));
    }
    Ok(bytes)
}
