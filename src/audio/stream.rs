//! A sound at the mix's rate, from any point of it, looped if need be.

use super::resample::Filter;
use super::spool::{Cursor, NEGLIGIBLE};
use super::{SAMPLE_RATE, Sound, Stereo};
use crate::base::diagnostic::Diagnostic;

/// The most samples of a loop that are kept, where a longer one is decoded again for each pass.
const SHORT_LOOP: u64 = 1 << 16;
/// The silence that is added at once after a sound's end, in samples.
const SILENT_BLOCK: usize = 4096;

pub struct Stream<'a> {
    sound: &'a Sound,
    looping: bool,
    /// `None` before the first pass.
    cursor: Option<Cursor<'a>>,
    filter: Filter,
    /// A short loop's samples, as far as they have been decoded.
    pass: Vec<Stereo>,
    /// Samples of this pass that are still to be decoded.
    left_in_pass: u64,
    /// The sound's own samples, from the one numbered `first`, counting every pass.
    window: Vec<Stereo>,
    first: u64,
}

impl<'a> Stream<'a> {
    pub fn new(sound: &'a Sound, looping: bool) -> Self {
        let filter = Filter::new(sound.rate);
        Self { sound, looping, cursor: None, filter, pass: Vec::new(), left_in_pass: 0, window: Vec::new(), first: 0 }
    }

    /// Whether it has stopped just short of the mix-rate sample `start` of `sound`, and so can play on from there.
    pub fn leads_to(&self, sound: &Sound, looping: bool, start: u64) -> bool {
        let from = self.filter.span(start, 0).start;
        let is_near = (self.first..self.first + NEGLIGIBLE * u64::from(sound.rate)).contains(&from);
        std::ptr::eq(self.sound, sound) && self.looping == looping && is_near
    }

    /// Fills `out` from the mix-rate sample `start`, which must not go back between calls.
    pub fn read(&mut self, start: u64, out: &mut [Stereo]) -> Result<(), Diagnostic> {
        let span = self.filter.span(start, out.len() as u64);
        self.cover(span.start, span.end)?;
        if self.sound.rate == SAMPLE_RATE {
            out.copy_from_slice(&self.window[(start - self.first) as usize..][..out.len()]);
            return Ok(());
        }
        for (sample, number) in out.iter_mut().zip(start..) {
            *sample = self.filter.apply(number, &self.window, self.first);
        }
        Ok(())
    }

    /// Makes the window run from `from` to at least `to`.
    fn cover(&mut self, from: u64, to: u64) -> Result<(), Diagnostic> {
        let length = self.sound.samples;
        let is_short_loop = self.looping && length <= SHORT_LOOP;
        loop {
            let passed = from.saturating_sub(self.first).min(self.window.len() as u64);
            self.window.drain(..passed as usize);
            self.first += passed;
            let held = self.window.len();
            if self.first + held as u64 >= to {
                return Ok(());
            }
            if self.left_in_pass == 0 && (self.looping || self.cursor.is_none()) {
                if self.looping {
                    // Whole passes before `from` need no decoding.
                    self.first += from.saturating_sub(self.first) / length * length;
                }
                if !self.pass.is_empty() {
                    self.window.extend(&self.pass);
                    continue;
                }
                let wanted = if is_short_loop { 0 } else { from.saturating_sub(self.first).min(length) };
                let (cursor, reached) = Cursor::before(self.sound, wanted);
                self.cursor = Some(cursor);
                self.first += reached;
                self.left_in_pass = length - reached;
            }
            let has_read = match &mut self.cursor {
                Some(cursor) if self.left_in_pass > 0 => cursor.read(&mut self.window)?,
                _ => false,
            };
            if !has_read {
                self.window.resize(held + SILENT_BLOCK, [0.0; 2]);
            }
            // A pass is exactly as long as the header says, so that a loop keeps its time.
            if self.left_in_pass > 0 {
                let taken = self.left_in_pass.min((self.window.len() - held) as u64);
                self.window.truncate(held + taken as usize);
                self.left_in_pass -= taken;
                if is_short_loop {
                    self.pass.extend(&self.window[held..]);
                }
            }
        }
    }
}
