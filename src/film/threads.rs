//! Shares work among threads that each keep something large, such as a canvas or an encoder.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::base::error::Error;

/// Runs `work` on each task, on up to `most_threads` threads with a `state` each. Tasks are started in
/// order and their results are returned in order. The first failure raises `abandoned`, and no more start.
pub fn share_out<T: Sync, S, R: Send>(
    tasks: &[T],
    most_threads: usize,
    abandoned: &AtomicBool,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let next = AtomicUsize::new(0);
    let failure = Mutex::new(None);
    // A broadcast gives each thread one loop that no other can steal. As ordinary tasks, a thread
    // waiting for help with a frame could start a second segment, and a second encoder with it.
    // Threads that have no task go on to help with the others' frames.
    let done = rayon::broadcast(|thread| {
        let mut own = None;
        let mut done = Vec::new();
        while thread.index() < most_threads {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(task) = tasks.get(index) else { break };
            match work(own.get_or_insert_with(&state), task) {
                Ok(result) => done.push((index, result)),
                Err(error) => {
                    failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                    next.store(tasks.len(), Ordering::Relaxed);
                    abandoned.store(true, Ordering::Relaxed);
                }
            }
        }
        done
    });
    if let Some(error) = failure.into_inner().unwrap_or_else(PoisonError::into_inner) {
        return Err(error);
    }
    let mut done: Vec<(usize, R)> = done.into_iter().flatten().collect();
    done.sort_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_more_threads_work_than_are_allowed() {
        let tasks: Vec<u32> = (0..96).collect();
        let work = |(): &mut (), &task: &u32| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            Ok((task, rayon::current_thread_index().unwrap()))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(64).build().unwrap();
        let done = pool.install(|| share_out(&tasks, 3, &false.into(), || (), work)).unwrap();
        assert!(done.iter().map(|(task, _)| task).eq(&tasks) && done.iter().all(|&(_, thread)| thread < 3));
    }
}
