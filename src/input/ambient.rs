//! How [`OpenOptions::confine`](crate::OpenOptions::confine) and [`Watch::load`](crate::review::Watch::load)
//! reach the loads inside the closures that they are given.
//!
//! Each public function that opens a file takes its caller's [`Files`] from here once, and passes
//! that value down. No loader looks here, so a loader may work on any thread.

use std::cell::RefCell;

use super::Files;

thread_local! {
    static CURRENT: RefCell<Files> = RefCell::default();
}

/// Puts the outer value back even after a panic, since a pool's threads outlive it.
struct Restore(Files);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(std::mem::take(&mut self.0));
    }
}

/// Runs the caller's `work` so that the loads in it go through `files`.
pub fn offer_files<T>(files: Files, work: impl FnOnce() -> T) -> T {
    let _restore = Restore(CURRENT.replace(files));
    work()
}

/// Runs `load` with the files that the caller offered, or with all files if it offered none.
///
/// The offer is withdrawn meanwhile. A thread that waits for parallel work may take up an unrelated
/// load, and that load must not inherit this one's root.
pub fn with_offered_files<T>(load: impl FnOnce(&Files) -> T) -> T {
    let offered = Restore(CURRENT.take());
    load(&offered.0)
}
