//! `pegbar voice`

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::Args;
use pegbar::{Error, ErrorKind, write_whole};
use rayon::prelude::*;

use super::scene_args::Reading;
use super::{counted, print, usage};

const ENGINE: &str = "espeak-ng";

const EXAMPLES: &str = "The takes go in NAME.voice beside NAME.yaml, where every later command finds them.

Examples:
  pegbar voice film.yaml          the lines that are new or changed
  pegbar voice film.yaml --force  every line";

/// Make scratch speech with espeak-ng for the lines that have no audio
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Voice {
    /// A pegbar file
    scene: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// Make the takes that exist again
    #[arg(long)]
    force: bool,
}

impl Voice {
    pub fn run(self) -> Result<(), Error> {
        if self.scene.is_dir() || self.scene.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            return Err(usage("an `an` project's lines are silent; scratch speech is for pegbar files"));
        }
        let lines = self.reading.open(&self.scene, None, |warnings| self.reading.say(warnings))?.lines().into_iter();
        let takes: BTreeMap<_, _> =
            lines.filter_map(|line| line.scratch.map(|(path, voice)| (path, (line.text, voice)))).collect();
        let wanted: Vec<_> = takes.iter().filter(|(path, _)| self.force || !path.exists()).collect();
        // The engine finds a voice by its path, and quotes what it cannot understand there.
        let is_path = |name: &&String| name.contains("..") || name.starts_with(['/', '\\']) || name.contains(":\\");
        let mut voices = wanted.iter().map(|(_, (_, voice))| &voice.name);
        if self.reading.root.is_some()
            && let Some(name) = voices.find(is_path)
        {
            let message =
                format!("the voice `{name}` is a path, which --root forbids; `{ENGINE} --voices` lists names");
            return Err(Error::new(ErrorKind::Scene, message));
        }
        wanted.par_iter().try_for_each(|(path, (text, voice))| write_whole(path, &speak(text, voice)?))?;
        print(|out| {
            for (path, _) in &wanted {
                writeln!(out, "{}", path.display())?;
            }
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
    let take = tempfile::NamedTempFile::new().map_err(|cause| {
        Error::new(ErrorKind::Environment, format!("cannot make a temporary file: {cause}; check $TMPDIR"))
    })?;
    let mut command = Command::new(ENGINE);
    // The words go in by stdin, where none of them can be taken for a flag.
    command.args(["--stdin", "-b", "1", "-z", "-v", &voice.name]);
    command.args(["-p", &voice.pitch.to_string(), "-s", &voice.speed.to_string(), "-w"]).arg(take.path());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    if let Some(mut stdin) = child.stdin.take() {
        // The engine may have refused the voice and gone already, which its exit status says better.
        let _ = writeln!(stdin, "{text}");
    }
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
