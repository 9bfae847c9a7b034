//! WAV files for tests.

/// 16-bit mono.
pub fn mono(rate: u32, samples: impl IntoIterator<Item = i16>) -> Vec<u8> {
    file(rate, 1, 16, &samples.into_iter().flat_map(i16::to_le_bytes).collect::<Vec<u8>>())
}

/// Samples of 32 `bits` are floating-point. Nothing is checked, so that it can make absurd files.
pub fn file(rate: u32, channels: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    let (encoding, block) = (if bits == 32 { 3 } else { 1 }, channels.wrapping_mul(bits / 8));
    let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    let format = [16, pair(encoding, channels), rate, rate.wrapping_mul(block.into()), pair(block, bits)];
    let [whole, own] = [data.len() as u32 + 36, data.len() as u32].map(u32::to_le_bytes);
    [b"RIFF", &whole[..], b"WAVEfmt ", format.map(u32::to_le_bytes).as_flattened(), b"data", &own, data].concat()
}

/// The samples of a file that pegbar wrote.
pub fn samples(file: &[u8]) -> Vec<[i16; 2]> {
    file[44..].as_chunks().0.iter().map(|&[a, b, c, d]| [[a, b], [c, d]].map(i16::from_le_bytes)).collect()
}
