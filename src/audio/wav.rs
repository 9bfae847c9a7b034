//! A mix as a WAV file of 16-bit stereo.

use super::{SAMPLE_RATE, Stereo};

pub const HEADER_BYTES: u64 = 44;
/// For both sides.
pub const SAMPLE_BYTES: u64 = 4;

/// The length of a file of this many samples.
pub fn file_bytes(samples: u64) -> u64 {
    HEADER_BYTES + samples * SAMPLE_BYTES
}

/// Whether a header can state that length.
pub fn holds(samples: u64) -> bool {
    u32::try_from(file_bytes(samples) - 8).is_ok()
}

/// Lengths that it cannot hold are the largest that it can, as in a stream.
pub fn header(samples: u64) -> Vec<u8> {
    let length = |after: u64| u32::try_from(file_bytes(samples) - after).unwrap_or(u32::MAX).to_le_bytes();
    let pair = |low: u32, high: u32| (low | high << 16).to_le_bytes();
    let integers_in_stereo = pair(1, 2);
    let block_and_bits = pair(SAMPLE_BYTES as u32, 16);
    let [rate, byte_rate] = [SAMPLE_RATE, SAMPLE_RATE * SAMPLE_BYTES as u32].map(u32::to_le_bytes);
    let format = [*b"fmt ", 16u32.to_le_bytes(), integers_in_stereo, rate, byte_rate, block_and_bits];
    [[*b"RIFF", length(8), *b"WAVE"].concat(), format.concat(), [*b"data", length(HEADER_BYTES)].concat()].concat()
}

/// Left and right as 16-bit samples.
pub fn pcm(sample: &Stereo) -> [i16; 2] {
    sample.map(|side| (side * 32768.0).round() as i16)
}

/// What follows the header.
pub fn data(samples: &[Stereo]) -> Vec<u8> {
    samples.iter().flat_map(pcm).flat_map(i16::to_le_bytes).collect()
}
