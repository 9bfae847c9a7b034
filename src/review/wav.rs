//! A film's sound as a file that is never held whole.

use std::ops::Range;

use crate::audio::{SAMPLE_RATE, Soundtrack, Stereo};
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

    /// Those of these bytes that the file has.
    pub fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Error> {
        let end = bytes.end.min(self.size());
        let start = bytes.start.min(end);
        let mut read = self.header()[start.min(HEADER_BYTES) as usize..end.min(HEADER_BYTES) as usize].to_vec();
        let [start, end] = [start, end].map(|byte| byte.saturating_sub(HEADER_BYTES));
        let first = start / SAMPLE_BYTES;
        let mut mix = vec![[0.0; 2]; (end.div_ceil(SAMPLE_BYTES) - first) as usize];
        self.track.mixer().read(first, &mut mix).map_err(|fault| Error::from_diagnostics(vec![fault]))?;
        read.extend(&to_pcm(&mix)[(start % SAMPLE_BYTES) as usize..][..(end - start) as usize]);
        Ok(read)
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
