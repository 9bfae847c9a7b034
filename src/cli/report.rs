//! What became of each film, for people and for scripts.

use std::path::Path;
use std::{fmt, fs, io};

use pegbar::{Error, ErrorKind, Rendered, Shard};
use serde_json::{Value, json};

use super::counted;

pub struct Outcome<'a> {
    pub scene: &'a Path,
    pub output: &'a Path,
    pub shard: Option<Shard>,
    pub result: Result<Rendered, Error>,
    pub seconds: f64,
}

impl Outcome<'_> {
    /// The frames, and how many of them were reused.
    fn frames(&self) -> [u64; 2] {
        self.result.as_ref().map_or([0; 2], |done| [done.frames, done.frames_reused].map(u64::from))
    }

    pub fn to_json(&self) -> Value {
        let error = self.result.as_ref().err();
        let [frames, reused] = self.frames();
        let status = match error.map(Error::kind) {
            None => "done",
            Some(ErrorKind::Usage) => "bad_usage",
            Some(ErrorKind::Scene) => "bad_scene",
            Some(ErrorKind::Interrupted) => "interrupted",
            Some(_) => "machine_failed",
        };
        json!({
            "scene": self.scene.to_string_lossy(),
            "output": self.output.to_string_lossy(),
            "status": status,
            "error": error.map(Error::to_string),
            "frames": frames,
            "frames_reused": reused,
            "seconds": self.seconds,
        })
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Err(error) = &self.result {
            return write!(f, "{}: {}", self.scene.display(), error.message());
        }
        let [frames, reused] = self.frames();
        let seconds = self.seconds;
        let place = if self.output == Path::new("-") { Path::new("stdout") } else { self.output };
        if let Some(shard) = self.shard {
            write!(f, "shard {shard} of ")?;
        }
        write!(f, "{}: {} in {seconds:.1} s, ", place.display(), counted(frames as usize, "frame"))?;
        match reused {
            0 => write!(f, "{:.0} a second", frames as f64 / seconds),
            _ => write!(f, "{reused} of them from the cache"),
        }
    }
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    Error::new(
        ErrorKind::Environment,
        format!("cannot write the report {}: {cause}; check that folder", path.display()),
    )
}

/// Whether `path` holds something, and that is not an earlier report.
pub fn would_replace_another_file(path: &Path) -> bool {
    let is_report =
        |file| serde_json::from_reader(io::BufReader::new(file)).is_ok_and(|found: Value| found["films"].is_array());
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !fs::File::open(path).is_ok_and(is_report)
}

/// Finds out now whether it can be written. An earlier report is emptied, so that it cannot be taken
/// for this run's if this one is killed.
pub fn create(path: &Path) -> Result<fs::File, Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|cause| unwritable(path, cause))?;
    }
    fs::File::create(path).map_err(|cause| unwritable(path, cause))
}

pub fn write(path: &Path, mut file: impl io::Write, outcomes: &[Outcome], seconds: f64) -> Result<(), Error> {
    let [frames, reused] = [0, 1].map(|which| outcomes.iter().map(|outcome| outcome.frames()[which]).sum::<u64>());
    let films: Vec<Value> = outcomes.iter().map(Outcome::to_json).collect();
    let report = json!({"frames": frames, "frames_reused": reused, "seconds": seconds, "films": films});
    file.write_all(format!("{report:#}\n").as_bytes()).map_err(|cause| unwritable(path, cause))
}
