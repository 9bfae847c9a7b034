//! A film's sound as a file that is never held whole.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

use crate::audio::{Mixer, SAMPLE_RATE, Soundtrack, Stereo};
use crate::error::Error;
use crate::film::Film;

const HEADER_BYTES: u64 = 44;
const SAMPLE_BYTES: u64 = 4;

/// A film's mix as a WAV file of 16-bit stereo at 48 kHz. Its bytes are mixed when they are asked for.
pub struct Wav {
    track: Soundtrack,
    samples: u64,
}

/// Little-endian 16-bit samples, left and right in turn.
pub(super) fn to_pcm(samples: &[Stereo]) -> Vec<u8> {
    samples.as_flattened().iter().flat_map(|sample| ((sample * 32767.0).round() as i16).to_le_bytes()).collect()
}

impl Wav {
    /// `None` is a silent film.
    pub fn of(film: &Film) -> Option<Self> {
        Some(Self { track: film.soundtrack()?, samples: film.sample_of(film.frame_count()) })
    }

    /// The file's length in bytes.
    pub fn size(&self) -> u64 {
        HEADER_BYTES + self.samples * SAMPLE_BYTES
    }

    /// Reads those of these bytes that the file has. It fails if a sound cannot be decoded.
    pub fn reader(&self, bytes: Range<u64>) -> impl Read + '_ {
        let end = bytes.end.min(self.size());
        let start = bytes.start.min(end);
        let header = self.header()[start.min(HEADER_BYTES) as usize..end.min(HEADER_BYTES) as usize].to_vec();
        let unmixed = start.saturating_sub(HEADER_BYTES)..end.saturating_sub(HEADER_BYTES);
        Reader { mixer: self.track.mixer(), unmixed, ready: header.into() }
    }

    fn header(&self) -> Vec<u8> {
        let length = |after: u64| u32::try_from(self.size() - after).unwrap_or(u32::MAX).to_le_bytes();
        let pair = |low: u32, high: u32| (low | high << 16).to_le_bytes();
        let (integers_in_stereo, block_and_bits) = (pair(1, 2), pair(SAMPLE_BYTES as u32, 16));
        let [samples, bytes] = [SAMPLE_RATE, SAMPLE_RATE * SAMPLE_BYTES as u32].map(u32::to_le_bytes);
        let format = [*b"fmt ", 16u32.to_le_bytes(), integers_in_stereo, samples, bytes, block_and_bits];
        [[*b"RIFF", length(8), *b"WAVE"].concat(), format.concat(), [*b"data", length(HEADER_BYTES)].concat()].concat()
    }
}

struct Reader<'a> {
    mixer: Mixer<'a>,
    /// Bytes, counted from the end of the header.
    unmixed: Range<u64>,
    ready: VecDeque<u8>,
}

impl Read for Reader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        const BLOCK: usize = 4096;
        if self.ready.is_empty() && !self.unmixed.is_empty() {
            let (first, skipped, mut block) = (self.unmixed.start / SAMPLE_BYTES, self.unmixed.start % SAMPLE_BYTES, [[0.0; 2]; BLOCK]);
            self.mixer.read(first, &mut block).map_err(|fault| io::Error::other(Error::from_diagnostics(vec![fault])))?;
            let count = (self.unmixed.end - self.unmixed.start).min(BLOCK as u64 * SAMPLE_BYTES - skipped);
            self.ready.extend(&to_pcm(&block)[skipped as usize..][..count as usize]);
            self.unmixed.start += count;
        }
        self.ready.read(into)
    }
}
