//! A render in progress.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Film, Progress, RenderOptions, threads};
use crate::base::error::{Error, ErrorKind};

pub struct Job<'a> {
    pub film: &'a Film,
    /// In order.
    pub frames: Vec<u32>,
    pub options: &'a RenderOptions,
    pub progress: &'a dyn Progress,
    /// One of its threads has failed.
    abandoned: AtomicBool,
}

impl<'a> Job<'a> {
    pub fn new(film: &'a Film, options: &'a RenderOptions, progress: &'a dyn Progress) -> Result<Self, Error> {
        let frames = film.select(&options.frames, options.shot.as_deref())?;
        Ok(Self { film, frames, options, progress, abandoned: false.into() })
    }

    pub fn check_not_stopped(&self) -> Result<(), Error> {
        if self.progress.should_stop() || self.abandoned.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "the render was interrupted"));
        }
        Ok(())
    }

    /// As [`threads::share_out`], until the render is stopped.
    pub fn share_out<T: Sync, S, R: Send>(
        &self,
        tasks: &[T],
        most_threads: usize,
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let unless_stopped = |own: &mut S, task: &T| self.check_not_stopped().and_then(|()| work(own, task));
        let results = threads::share_out(tasks, most_threads, &self.abandoned, state, unless_stopped);
        // Every thread has stopped, and the caller may try again.
        self.abandoned.store(false, Ordering::Relaxed);
        results
    }

    /// Runs `write`, which writes `path`. If that shares a full disk with the cache, old entries give way to it.
    pub fn with_room<T>(&self, path: &Path, mut write: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
        match &self.options.cache {
            Some(cache) => cache.with_room(path, write),
            None => write(),
        }
    }

    /// Checks the count of frames in a file that is about to replace the earlier one.
    pub fn check_count(&self, found: usize) -> Result<(), Error> {
        let wanted = self.frames.len();
        if found == wanted {
            return Ok(());
        }
        let message = format!("the new file has {found} frames and not {wanted}, so it was discarded; check its disk");
        Err(Error::new(ErrorKind::Environment, message))
    }
}
