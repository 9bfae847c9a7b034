//! The sound under a render's frames, on the output's clock.

use std::ops::Range;

use super::Film;
use crate::audio::{Mixer, Soundtrack, Stereo};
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

    pub fn player(&self) -> Player<'_> {
        Player { mixer: self.track.mixer(), spans: &self.spans, opens: 0 }
    }
}

/// Reads a mix forwards.
pub struct Player<'a> {
    mixer: Mixer<'a>,
    /// Those that have not been passed, and where in the output the first of them begins.
    spans: &'a [Range<u64>],
    opens: u64,
}

impl Player<'_> {
    /// Fills `out` from the output's sample `position`, which must not go back between calls.
    pub fn read(&mut self, mut position: u64, mut out: &mut [Stereo]) -> Result<(), Error> {
        while let [span, later @ ..] = self.spans
            && !out.is_empty()
        {
            let closes = self.opens + (span.end - span.start);
            if position >= closes {
                self.spans = later;
                self.opens = closes;
                continue;
            }
            let (part, rest) = out.split_at_mut((closes - position).min(out.len() as u64) as usize);
            self.mixer.read(span.start + position - self.opens, part).map_err(Error::of)?;
            position += part.len() as u64;
            out = rest;
        }
        Ok(())
    }
}
