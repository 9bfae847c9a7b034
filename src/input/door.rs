//! What a load may read, and what it has asked for.
//!
//! Loaders lie many calls deep, some inside other crates' callbacks, so the door belongs to the
//! thread. Work that a load gives to other threads goes through [`Files::map_in_parallel`].

use std::cell::RefCell;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

#[derive(Clone, Default)]
pub struct Files {
    /// With its links followed.
    root: Option<Arc<Path>>,
    /// One list for each [`files_read_by`] in progress.
    listeners: Vec<Arc<Mutex<Vec<PathBuf>>>>,
}

thread_local! {
    static CURRENT: RefCell<Files> = RefCell::default();
}

impl Files {
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// The same, but letting through only what lies in the folder `root`, if one is given.
    pub fn confined_to(self, root: Option<&Path>) -> io::Result<Self> {
        let root = root.map(|root| root.join(".").canonicalize()).transpose()?;
        Ok(Self { root: root.map(Into::into).or(self.root), ..self })
    }

    /// Does `work` on each of `items`, side by side, with the current door on every thread.
    pub fn map_in_parallel<I: Send, T: Send>(items: Vec<I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
        let door = Self::current();
        // While this thread waits it may take up another load's work, which must not find this door.
        Self::default().enter(|| items.into_par_iter().map(|item| door.enter(|| work(item))).collect())
    }

    /// Runs `work` with this as the thread's door.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        /// Puts the outer door back even if `work` panics, since a pool's threads outlive it.
        struct Leave(Files);
        impl Drop for Leave {
            fn drop(&mut self) {
                CURRENT.set(std::mem::take(&mut self.0));
            }
        }
        let _leave = Leave(CURRENT.replace(self.clone()));
        work()
    }
}

/// Runs `work`, and gives every file that it asked for, whether or not that was there.
pub fn files_read_by<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    let mut door = Files::current();
    let asked_for = Arc::<Mutex<Vec<PathBuf>>>::default();
    door.listeners.push(asked_for.clone());
    let result = door.enter(work);
    (result, std::mem::take(&mut asked_for.lock().unwrap_or_else(PoisonError::into_inner)))
}

/// Records that `path` is wanted.
pub(super) fn ask_for(path: &Path) {
    CURRENT.with_borrow(|door| {
        for listener in &door.listeners {
            listener.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
        }
    });
}

/// The root, if `path` lies outside it.
pub(super) fn barred_by(path: &Path) -> Option<Arc<Path>> {
    let root = CURRENT.with_borrow(|door| door.root.clone())?;
    (!destination(path).is_some_and(|path| path.starts_with(&root))).then_some(root)
}

/// Where `path` leads, links and all. A missing file has a destination too, so that no message
/// tells what is or is not there outside the root.
fn destination(path: &Path) -> Option<PathBuf> {
    /// As Linux has it.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MOST_LINKS {
        let (mut found, mut rest) = path
            .ancestors()
            .find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?.components())))?;
        let Some(next) = rest.next() else { return Some(found) };
        if let Ok(target) = found.join(next).read_link() {
            path = found.join(target).join(rest);
            continue;
        }
        for component in [next].into_iter().chain(rest) {
            match component {
                Component::ParentDir => drop(found.pop()),
                name => found.push(name),
            }
        }
        return Some(found);
    }
    None
}
