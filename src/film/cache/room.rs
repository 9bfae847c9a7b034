//! Gives up old entries when the cache's disk is full, whatever the cache's limit.

use std::path::Path;

use super::Cache;
use crate::base::error::Error;

impl Cache {
    /// Runs `write`, which writes at or under `path`. While it fails because the cache's disk is full, old
    /// entries are removed and it is run again. The caller must not hold the gate.
    pub(in crate::film) fn with_room<T>(
        &self,
        path: &Path,
        mut write: impl FnMut() -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            match write() {
                Err(error) if error.is_disk_full() && are_on_one_disk(path, &self.folder) => {}
                result => return result,
            }
            // Even when no entry can go, room may have come from a dead render's files, or from another thread.
            if !self.make_room() {
                return write();
            }
        }
    }

    /// Prunes a quarter of the cache, or down to its limit if that is more. Says whether any entry went.
    fn make_room(&self) -> bool {
        let Ok(before) = self.usage() else { return false };
        let smaller = Self::new(&self.folder, self.limit.min(before.bytes / 4 * 3));
        smaller.prune().is_ok_and(|after| after.entries < before.entries)
    }
}

fn are_on_one_disk(path: &Path, other: &Path) -> bool {
    let disk = disk_of(path);
    disk.is_some() && disk == disk_of(other)
}

/// The device of `path`, or of the nearest folder above it that exists.
#[cfg(unix)]
fn disk_of(path: &Path) -> Option<u64> {
    let path = std::path::absolute(path).ok()?;
    let nearest = path.ancestors().find_map(|folder| folder.metadata().ok())?;
    Some(std::os::unix::fs::MetadataExt::dev(&nearest))
}

/// The drive or the share of `path`.
#[cfg(not(unix))]
fn disk_of(path: &Path) -> Option<std::ffi::OsString> {
    let path = std::path::absolute(path).ok()?;
    Some(path.components().next()?.as_os_str().to_ascii_uppercase())
}
