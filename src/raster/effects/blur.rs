//! A Gaussian blur whose cost does not grow with its radius.
//!
//! The block is reduced until the blur is only about two samples wide, blurred there, and enlarged again.
//! Samples are 16 bits, with 8 after the point. Past the block's edges, its last pixels are repeated.

use crate::base::color::Pixel;

/// Below this standard deviation in pixels, reducing the block would show.
const FULL_SIZE_BELOW: f64 = 2.4;
/// The standard deviations beyond which a weight is less than a level of 255.
const DEVIATIONS: f64 = 3.0;

type Sample = [u16; 4];

/// How many pixels a blur spreads its picture by.
pub fn reach(deviation: f64) -> f64 {
    DEVIATIONS * deviation + 1.0
}

#[inline(always)]
pub fn apply(pixels: &mut [Pixel], size: [usize; 2], deviation: f64) {
    let factor = if deviation < FULL_SIZE_BELOW { 1 } else { ((deviation / 2.0) as usize).max(2) };
    let small_size = size.map(|side| side.div_ceil(factor));
    // Reducing and enlarging blur too, by a variance of a quarter of a sample squared.
    let in_samples = deviation / factor as f64;
    let weights = weights(in_samples * in_samples - if factor > 1 { 0.25 } else { 0.0 });
    let mut small = reduced(pixels, size, factor);
    blur_rows(&mut small, small_size[0], &weights);
    let small = blurred_columns(&small, small_size, &weights);
    if factor == 1 {
        for (byte, sample) in pixels.as_flattened_mut().iter_mut().zip(small.as_flattened()) {
            *byte = to_byte(*sample);
        }
    } else {
        enlarge(&small, small_size, factor, pixels, size[0]);
    }
}

#[inline(always)]
fn to_byte(sample: u16) -> u8 {
    (sample.wrapping_add(128) >> 8) as u8
}

/// `sample` times `weight` 65,536ths.
#[inline(always)]
fn weighted(sample: u16, weight: u16) -> u16 {
    (u32::from(sample).wrapping_mul(weight.into()) >> 16) as u16
}

/// An odd number of weights, which sum to 65,535.
fn weights(variance: f64) -> Vec<u16> {
    let variance = variance.max(1e-6);
    let radius = (DEVIATIONS * variance.sqrt()).round().max(1.0) as i32;
    let bell: Vec<f64> = (-radius..=radius).map(|tap| libm::exp(-f64::from(tap * tap) / (2.0 * variance))).collect();
    let total: f64 = bell.iter().sum();
    let mut weights: Vec<u16> = bell.iter().map(|height| (height / total * 65_535.0) as u16).collect();
    weights[radius as usize] += u16::MAX - weights.iter().sum::<u16>();
    weights
}

/// The mean of each square of `factor` pixels a side.
#[inline(always)]
fn reduced(pixels: &[Pixel], [width, height]: [usize; 2], factor: usize) -> Vec<Sample> {
    if factor == 1 {
        let mut samples = vec![[0; 4]; pixels.len()];
        for (sample, &byte) in samples.as_flattened_mut().iter_mut().zip(pixels.as_flattened()) {
            *sample = u16::from(byte) << 8;
        }
        return samples;
    }
    let mut small = Vec::with_capacity(width.div_ceil(factor) * height.div_ceil(factor));
    let mut columns = vec![[0u32; 4]; width];
    for band in pixels.chunks(width * factor) {
        columns.fill([0; 4]);
        for row in band.chunks_exact(width) {
            for (sum, &byte) in columns.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
                *sum = sum.wrapping_add(byte.into());
            }
        }
        let rows = band.len() / width;
        for square in columns.chunks(factor) {
            let mut sums = [0.0f32; 4];
            for column in square {
                for channel in 0..4 {
                    sums[channel] += column[channel] as i32 as f32;
                }
            }
            let scale = 256.0 / (rows * square.len()) as f32;
            // Adding 2²³ rounds to a whole number.
            small.push(sums.map(|sum| ((sum * scale).min(65_280.0) + 8_388_608.0).to_bits() as u16));
        }
    }
    small
}

#[inline(always)]
fn add_weighted(sums: &mut [Sample], samples: &[Sample], weight: u16) {
    for (sum, &sample) in sums.as_flattened_mut().iter_mut().zip(samples.as_flattened()) {
        *sum = sum.wrapping_add(weighted(sample, weight));
    }
}

#[inline(always)]
fn blur_rows(samples: &mut [Sample], width: usize, weights: &[u16]) {
    let radius = weights.len() / 2;
    let mut padded = vec![[0; 4]; width + 2 * radius];
    for row in samples.chunks_exact_mut(width) {
        padded[..radius].fill(row[0]);
        padded[radius..radius + width].copy_from_slice(row);
        padded[radius + width..].fill(row[width - 1]);
        row.fill([0; 4]);
        for (tap, &weight) in weights.iter().enumerate() {
            add_weighted(row, &padded[tap..], weight);
        }
    }
}

#[inline(always)]
fn blurred_columns(samples: &[Sample], [width, height]: [usize; 2], weights: &[u16]) -> Vec<Sample> {
    let radius = weights.len() / 2;
    let mut blurred = vec![[0; 4]; samples.len()];
    for (y, row) in blurred.chunks_exact_mut(width).enumerate() {
        for (tap, &weight) in weights.iter().enumerate() {
            let from = (y + tap).saturating_sub(radius).min(height - 1);
            add_weighted(row, &samples[from * width..], weight);
        }
    }
    blurred
}

/// The two of `count` samples that a pixel lies between, and the weight of the second.
fn neighbours(pixel: usize, factor: usize, count: usize) -> (usize, usize, u16) {
    // The position is counted in halves of a pixel from the middle of the first sample.
    let position = (2 * pixel + 1).saturating_sub(factor);
    let before = position / (2 * factor);
    let weight = position % (2 * factor) * 65_536 / (2 * factor);
    (before, (before + 1).min(count - 1), weight as u16)
}

#[inline(always)]
fn between(first: u16, second: u16, weight: u16) -> u16 {
    weighted(first, !weight).wrapping_add(weighted(second, weight))
}

#[inline(always)]
fn enlarge(small: &[Sample], [columns, rows]: [usize; 2], factor: usize, pixels: &mut [Pixel], width: usize) {
    let across: Vec<_> = (0..width).map(|x| neighbours(x, factor, columns)).collect();
    // These are two rows of samples at the full width, of which the lower is row `widened - 1`.
    let mut upper = vec![[0; 4]; width];
    let mut lower = vec![[0; 4]; width];
    let mut widened = 0;
    for (y, row) in pixels.chunks_exact_mut(width).enumerate() {
        let (above, _, weight) = neighbours(y, factor, rows);
        while widened < above + 2 {
            std::mem::swap(&mut upper, &mut lower);
            let source = &small[widened.min(rows - 1) * columns..][..columns];
            for (sample, &(left, right, weight)) in lower.iter_mut().zip(&across) {
                for channel in 0..4 {
                    sample[channel] = between(source[left][channel], source[right][channel], weight);
                }
            }
            widened += 1;
        }
        let pairs = upper.as_flattened().iter().zip(lower.as_flattened());
        for (byte, (&first, &second)) in row.as_flattened_mut().iter_mut().zip(pairs) {
            *byte = to_byte(between(first, second, weight));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_colour_stays_itself_at_every_radius_and_in_a_block_of_one_pixel() {
        for deviation in [0.01, 0.7, 2.39, 2.4, 9.0, 5000.0] {
            for size in [[1, 1], [37, 5], [3, 64]] {
                let mut pixels = vec![[200, 1, 0, 255]; size[0] * size[1]];
                apply(&mut pixels, size, deviation);
                assert!(pixels.iter().all(|pixel| *pixel == [200, 1, 0, 255]), "{deviation} {size:?}");
            }
        }
    }

    #[test]
    fn an_edge_follows_the_error_function() {
        for deviation in [1.5, 2.5, 4.0, 7.0, 30.0] {
            let mut pixels: Vec<Pixel> = (0..400).map(|x| if x < 201 { [0; 4] } else { [255; 4] }).collect();
            apply(&mut pixels, [400, 1], deviation);
            for (x, pixel) in (0..).zip(pixels) {
                let exact = 127.5 * (1.0 + libm::erf((f64::from(x) - 200.5) / deviation / std::f64::consts::SQRT_2));
                assert!((f64::from(pixel[3]) - exact).abs() < 5.0, "{deviation}: {pixel:?} at {x}, not {exact}");
            }
        }
    }
}
