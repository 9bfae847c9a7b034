//! Where a preview is in its film, and how that moves.

use std::time::{Duration, Instant};

use pegbar::{Film, ShotInfo};

pub struct Transport {
    pub frame: u32,
    /// While it plays, an instant and the frame that was due then. Frames that are late are skipped.
    clock: Option<(Instant, u32)>,
}

/// A place that holds when earlier shots change in length: a shot's id, and a frame of it.
pub struct Bookmark(String, u32);

impl Transport {
    pub fn new(frame: u32, is_playing: bool) -> Self {
        let clock = if is_playing { Some((Instant::now(), frame)) } else { None };
        Self { frame, clock }
    }

    pub fn is_playing(&self) -> bool {
        self.clock.is_some()
    }

    pub fn toggle(&mut self) {
        *self = Self::new(self.frame, !self.is_playing());
    }

    pub fn seek(&mut self, film: &Film, frame: u32) {
        *self = Self::new(frame.min(film.frame_count() - 1), self.is_playing());
    }

    pub fn step(&mut self, film: &Film, frames: i32) {
        self.clock = None;
        self.seek(film, self.frame.saturating_add_signed(frames));
    }

    /// The current shot and its index. Where two shots overlap, it is the later.
    pub fn shot<'a>(&self, film: &'a Film) -> (usize, &'a ShotInfo) {
        let index = film.shots().partition_point(|shot| shot.frames.start <= self.frame) - 1;
        (index, &film.shots()[index])
    }

    pub fn next_shot(&mut self, film: &Film) {
        self.seek(film, film.shots().get(self.shot(film).0 + 1).map_or(self.frame, |shot| shot.frames.start));
    }

    /// To the start of this shot, or of the one before when it has only just begun.
    pub fn previous_shot(&mut self, film: &Film) {
        let grace = if self.is_playing() { film.frame_rate().frames_in(0.5) as u32 } else { 0 };
        let start = film.shots().iter().map(|shot| shot.frames.start).rfind(|start| start + grace < self.frame);
        self.seek(film, start.unwrap_or(0));
    }

    /// Moves to the frame that is due, looping at the end, and says how long it is until the next.
    pub fn advance(&mut self, film: &Film) -> Option<Duration> {
        let (since, from) = self.clock?;
        let rate = film.frame_rate();
        let passed = rate.frames_in(since.elapsed().as_secs_f64());
        self.frame = ((u64::from(from) + passed as u64) % u64::from(film.frame_count())) as u32;
        Some(Duration::from_secs_f64(rate.seconds(1.0 - passed.fract())))
    }

    pub fn bookmark(&self, film: &Film) -> Bookmark {
        let (_, shot) = self.shot(film);
        Bookmark(shot.id.clone(), self.frame - shot.frames.start)
    }

    /// Goes to the bookmark in a new version of the film. If the shot is gone, the frame's number is kept.
    pub fn resume(&mut self, film: &Film, bookmark: Option<Bookmark>) {
        let marked = bookmark.and_then(|Bookmark(id, frame)| {
            let frames = &film.shot(&id).ok()?.frames;
            Some((frames.start + frame).min(frames.end - 1))
        });
        self.seek(film, marked.unwrap_or(self.frame));
    }
}
