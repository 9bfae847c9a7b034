//! Where one render keeps its entries.

use std::io;
use std::path::{Path, PathBuf};

use super::{Entry, EntryWriter};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::film::pending::Workspace;

pub struct Store {
    /// Holds the entries that are being written.
    own: Workspace,
    finished: PathBuf,
}

impl Store {
    /// Works in a folder within `jobs`, whose claim lists `keys`, and leaves its entries in `finished`.
    pub(super) fn shared(jobs: &Path, finished: PathBuf, keys: &[Digest]) -> io::Result<Self> {
        let keys: Vec<u8> = keys.iter().flat_map(Digest::as_bytes).copied().collect();
        Ok(Self { own: Workspace::new(jobs, &keys)?, finished })
    }

    /// One that is removed with its entries. It belongs in the film's own `folder`, which must have room
    /// for them anyway; the system's temporary folder may be in memory.
    pub fn private(folder: &Path) -> io::Result<Self> {
        Workspace::new(folder, &[]).map(|own| Self { finished: own.path().into(), own })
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
