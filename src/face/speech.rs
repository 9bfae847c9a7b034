//! A spoken line, as a face sees it.

use std::sync::LazyLock;

use super::lipsync::{Cue, Viseme};

/// A line's mouth shapes, placed in its shot.
pub struct Speech {
    pub start: f64,
    pub end: f64,
    /// Worked out when first wanted, since a recording must be decoded for them.
    pub cues: LazyLock<Vec<Cue>, Box<dyn FnOnce() -> Vec<Cue> + Send>>,
}

impl Speech {
    pub fn shape_at(&self, time: f64) -> Viseme {
        self.cues[..self.cues.partition_point(|(at, _)| self.start + at <= time)]
            .last()
            .map_or(Viseme::X, |&(_, shape)| shape)
    }
}
