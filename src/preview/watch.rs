//! The files that a film was read from.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::base::error::Error;
use crate::film::Pattern;
use crate::input::{FileLog, offer_files, with_offered_files};

/// The files that a load asked for, as they were then. That includes any that were missing.
///
/// ```
/// use pegbar::{Film, review::Watch};
///
/// let (film, watch) = Watch::load(|| Film::open("scenes/hello.yaml"));
/// assert!(watch.check_output("scenes/hello.yaml").is_err());
/// if watch.has_changed() {
///     // Open it again.
/// }
/// ```
#[derive(Debug)]
pub struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    /// One of them was saved during the load, which may have read it before that.
    is_stale: bool,
}

/// A file's time and length.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    /// Runs `load`, such as [`Film::open`](crate::Film::open), and watches its files whether or not it succeeds.
    pub fn load<T>(load: impl FnOnce() -> T) -> (T, Self) {
        /// File times come from a coarser clock than the process's.
        const TICK: Duration = Duration::from_millis(10);
        let began = SystemTime::now() - TICK;
        let log = FileLog::default();
        let loaded = offer_files(with_offered_files(|files| files.logged_to(&log)), load);
        let mut paths = log.take();
        paths.sort();
        paths.dedup();
        let files: Vec<(PathBuf, Stamp)> = paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect();
        let during = began..=SystemTime::now();
        let is_stale = files.iter().any(|(_, stamp)| stamp.is_some_and(|(saved, _)| during.contains(&saved)));
        (loaded, Self { files, is_stale })
    }

    /// Whether any of the files has been saved, made or removed since. It looks at each of them.
    pub fn has_changed(&self) -> bool {
        self.is_stale || self.files.iter().any(|(path, then)| stamp(path) != *then)
    }

    /// Fails with [`Usage`](crate::ErrorKind::Usage) if writing to `output`, or to any of its numbered
    /// frames, would replace one of the files.
    pub fn check_output(&self, output: impl AsRef<Path>) -> Result<(), Error> {
        let output = output.as_ref();
        let frames = Pattern::new(output, usize::MAX);
        let target = output.canonicalize().ok();
        for (file, _) in &self.files {
            let frame = frames.path_like(file).and_then(|frame| frame.canonicalize().ok());
            let mut written = target.iter().chain(&frame);
            if written.any(|written| file.canonicalize().is_ok_and(|read| read == *written)) {
                let output = output.display();
                let file = file.display();
                let message = format!("writing {output} would replace {file}, which is an input; choose another name");
                return Err(Error::usage(message));
            }
        }
        Ok(())
    }
}
