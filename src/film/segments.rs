//! Cuts a render into segments, and works through them on every thread.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Playhead;
use super::render::Job;
use crate::error::Error;
use crate::raster::{Canvas, Painter, PixelFormat};

/// The longest segment. Each starts with a key frame, so shorter ones make a larger file; longer
/// ones leave threads idle at the end.
const SEGMENT_SECONDS: f64 = 3.0;

/// One thread's means of drawing.
pub struct Worker<'a> {
    job: &'a Job<'a>,
    playhead: Playhead<'a>,
    painter: Painter,
    /// Another thread has failed.
    abandoned: &'a AtomicBool,
}

impl Worker<'_> {
    /// Draws `frames` in turn, handing each to `take` with whether it differs from the last one
    /// handed over in this call.
    pub fn draw(
        &mut self,
        frames: &[u32],
        mut take: impl FnMut(u32, &Canvas, bool) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for &frame in frames.iter().take_while(|_| !self.abandoned.load(Ordering::Relaxed)) {
            self.job.check_not_stopped()?;
            let changed = self.painter.paint(self.playhead.draw_list(frame));
            take(frame, self.painter.canvas(), changed || frame == frames[0])?;
            self.job.progress.frame_done();
        }
        Ok(())
    }
}

/// A segment is a few seconds of one shot, or of a transition. The cuts depend on the film alone, never on the machine.
fn cut<'a>(job: &Job<'a>) -> Vec<&'a [u32]> {
    let longest = job.film.frame_rate().frames_in(SEGMENT_SECONDS).ceil() as usize;
    let part = |frame| (job.film.shot_at(frame), job.film.transition_at(frame).is_some());
    job.frames.chunk_by(|&a, &b| part(a) == part(b)).flat_map(|shot| shot.chunks(longest)).collect()
}

/// Runs `work` on the frames of each segment, and returns the results in the film's order.
pub fn run<T: Send>(
    job: &Job,
    format: PixelFormat,
    work: impl Fn(&mut Worker, &[u32]) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let mut queue: Vec<(usize, &[u32])> = cut(job).into_iter().enumerate().collect();
    // The short ones come last, so that the threads finish together.
    queue.sort_by_key(|(_, frames)| Reverse(frames.len()));
    let (next, abandoned) = (AtomicUsize::new(0), AtomicBool::new(false));
    job.start();
    // A broadcast gives each thread one loop that no other can steal. As ordinary tasks, a thread
    // waiting for help with a frame could start a second segment, and a second encoder with it.
    // Threads that run out of segments go on to help with the others' frames.
    let outcomes = rayon::broadcast(|_| {
        let (mut worker, mut done) = (None, Vec::new());
        while let Some(&(index, frames)) =
            queue.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !abandoned.load(Ordering::Relaxed))
        {
            let worker = worker.get_or_insert_with(|| Worker {
                job,
                playhead: Playhead::new(job.film),
                painter: Painter::new(job.film.size, format),
                abandoned: &abandoned,
            });
            done.push((index, work(worker, frames).inspect_err(|_| abandoned.store(true, Ordering::Relaxed))?));
        }
        Ok(done)
    });
    let mut done: Vec<(usize, T)> =
        outcomes.into_iter().collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect();
    done.sort_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
