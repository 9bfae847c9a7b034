//! Where one render keeps its entries.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Entry, EntryWriter};
use crate::art::Digest;
use crate::error::Error;
use crate::film::pending::{CLAIM, PREFIX, SUFFIX};

pub struct Store {
    /// The system unlocks it however the process ends. It is closed before its folder is removed.
    _claim: File,
    /// Holds the claim, and the entries that are being written.
    own: TempDir,
    finished: PathBuf,
}

impl Store {
    /// Works in a folder within `jobs`, and leaves its entries in `finished`.
    pub(super) fn shared(jobs: &Path, finished: PathBuf, keys: &[Digest]) -> io::Result<Self> {
        let own = tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempdir_in(jobs);
        // tempfile would add the folder's random name to the message.
        let own = own.map_err(|cause| io::Error::from(cause.kind()))?;
        let mut claim = File::create(own.path().join(CLAIM))?;
        let _ = claim.lock();
        claim.write_all(&keys.iter().flat_map(Digest::as_bytes).copied().collect::<Vec<u8>>())?;
        // On a network file system, other machines see only what has been flushed.
        claim.sync_data()?;
        Ok(Self { _claim: claim, own, finished })
    }

    /// One that is removed with its entries. It belongs in the film's own `folder`, which must have room
    /// for them anyway; the system's temporary folder may be in memory.
    pub fn private(folder: &Path) -> io::Result<Self> {
        // A claim that is not empty can be told from one that is about to be locked.
        let store = Self::shared(folder, PathBuf::new(), &[Digest::from_bytes([0; 32])])?;
        Ok(Self { finished: store.own.path().into(), ..store })
    }

    /// The entry, if it is there and undamaged.
    pub fn find(&self, key: &Digest) -> Option<Entry> {
        Entry::verified(self.finished.join(key.to_hex().as_str()), *key)
    }

    pub fn create(&self, key: &Digest) -> Result<EntryWriter, Error> {
        let name = key.to_hex();
        EntryWriter::new(self.own.path().join(name.as_str()), self.finished.join(name.as_str()), *key)
    }
}
