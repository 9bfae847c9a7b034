//! The sound under a render's frames, on the output's clock.

use std::ops::Range;

use super::Film;
use crate::audio::{Soundtrack, Stereo};
#[cfg(feature = "libav")]
use crate::base::digest::{Digest, Digester};
use crate::base::error::Error;

pub struct Mix {
    track: Soundtrack,
    /// The film's samples, in the order that they are heard.
    spans: Vec<Range<u64>>,
}

impl Mix {
    /// `None` is a silent film.
    pub fn under(film: &Film, frames: &[u32]) -> Option<Self> {
        let track = film.soundtrack()?;
        let mut spans = Vec::new();
        let mut shown = 0;
        // A run's length is taken from its place in the output, so that no rounding adds up from run to run.
        for run in frames.chunk_by(|a, b| a + 1 == *b) {
            let first = film.sample_of(run[0]);
            let opens = film.sample_of(shown);
            shown += run.len() as u32;
            spans.push(first..first + film.sample_of(shown) - opens);
        }
        Some(Self { track, spans })
    }

    /// In samples.
    pub fn length(&self) -> u64 {
        self.spans.iter().map(|span| span.end - span.start).sum()
    }

    /// Equal for two mixes only if they sound alike. It reads every file.
    #[cfg(feature = "libav")]
    pub fn digest(&self) -> Result<Digest, Error> {
        let track = self.track.digest().map_err(Error::of)?;
        let spans: Vec<[u64; 2]> = self.spans.iter().map(|span| [span.start, span.end]).collect();
        Ok(Digester::default().add(&track).add(&spans).finish())
    }

    /// Hands over every sample, in blocks of `length` but for the last.
    pub fn play(&self, length: usize, mut take: impl FnMut(&[Stereo]) -> Result<(), Error>) -> Result<(), Error> {
        let mut mixer = self.track.mixer();
        let mut block = vec![[0.0; 2]; length];
        let mut filled = 0;
        for mut span in self.spans.iter().cloned() {
            while !span.is_empty() {
                let count = (span.end - span.start).min((length - filled) as u64);
                let part = &mut block[filled..][..count as usize];
                mixer.read(span.start, part).map_err(Error::of)?;
                span.start += count;
                filled = (filled + count as usize) % length;
                if filled == 0 {
                    take(&block)?;
                }
            }
        }
        if filled > 0 { take(&block[..filled]) } else { Ok(()) }
    }
}
