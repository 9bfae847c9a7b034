//! A render in progress, and how its work is shared among threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::{Film, Progress, RenderOptions};
use crate::error::{Error, ErrorKind};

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
        match self.progress.should_stop() || self.abandoned.load(Ordering::Relaxed) {
            true => Err(Error::new(ErrorKind::Interrupted, "the render was interrupted")),
            false => Ok(()),
        }
    }

    /// Runs `work` on each task, on up to `most_threads` threads with a `state` each. Tasks are
    /// started in order and their results are returned in order. The first failure stops the rest.
    pub fn share_out<T: Sync, S, R: Send>(
        &self,
        tasks: &[T],
        most_threads: usize,
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let (next, failure) = (AtomicUsize::new(0), Mutex::new(None));
        // A broadcast gives each thread one loop that no other can steal. As ordinary tasks, a thread
        // waiting for help with a frame could start a second segment, and a second encoder with it.
        // Threads that have no task go on to help with the others' frames.
        let done = rayon::broadcast(|thread| {
            let (mut own, mut done) = (None, Vec::new());
            while thread.index() < most_threads {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(task) = tasks.get(index) else { break };
                match self.check_not_stopped().and_then(|()| work(own.get_or_insert_with(&state), task)) {
                    Ok(result) => done.push((index, result)),
                    Err(error) => {
                        failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                        self.abandoned.store(true, Ordering::Relaxed);
                        break;
                    }
                }
            }
            done
        });
        failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)?;
        let mut done: Vec<(usize, R)> = done.into_iter().flatten().collect();
        done.sort_by_key(|&(index, _)| index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_more_threads_work_than_are_allowed() {
        let (film, options) = (Film::open("scenes/hello.yaml").unwrap(), RenderOptions::default());
        let job = Job::new(&film, &options, &()).unwrap();
        let work = |(): &mut (), &task: &u32| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            Ok((task, rayon::current_thread_index().unwrap()))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(64).build().unwrap();
        let done = pool.install(|| job.share_out(&job.frames, 3, || (), work)).unwrap();
        assert!(done.iter().map(|(task, _)| task).eq(&job.frames) && done.iter().all(|&(_, thread)| thread < 3));
    }
}
