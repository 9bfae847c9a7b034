//! sRGB to limited-range BT.709 4:2:0, in integers so that every instruction set agrees.

use crate::base::color::Pixel;

/// Weights of red, green and blue with 15 fractional bits. Luma's sum to 219/255, and each
/// chroma's to exactly 0, so that greys have no tinge.
const LUMA: [i32; 3] = [5983, 20127, 2032];
const BLUE_DIFFERENCE: [i32; 3] = [-3298, -11094, 14392];
const RED_DIFFERENCE: [i32; 3] = [14392, -13072, -1320];

#[inline(always)]
fn weighted(weights: [i32; 3], [r, g, b]: [u32; 3]) -> i32 {
    let term = |weight: i32, value: u32| weight.wrapping_mul(value as i32);
    term(weights[0], r).wrapping_add(term(weights[1], g)).wrapping_add(term(weights[2], b))
}

#[inline(always)]
pub fn luma_row(pixels: &[Pixel], luma: &mut [u8]) {
    for (pixel, luma) in pixels.iter().zip(luma) {
        let pixel = u32::from_le_bytes(*pixel);
        let sum = weighted(LUMA, [pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255]);
        *luma = (sum.wrapping_add((16 << 15) + (1 << 14)) >> 15) as u8;
    }
}

/// One chroma sample from the mean of each 2 × 2 block, so it is sited at the block's centre.
#[inline(always)]
pub fn chroma_row(upper: &[Pixel], lower: &[Pixel], blue: &mut [u8], red: &mut [u8]) {
    let blocks = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
    for ((&[a, b], &[c, d]), (blue, red)) in blocks.zip(blue.iter_mut().zip(red)) {
        let [a, b, c, d] = [u32::from_le_bytes(a), u32::from_le_bytes(b), u32::from_le_bytes(c), u32::from_le_bytes(d)];
        let sum = |mask: u32| (a & mask).wrapping_add(b & mask).wrapping_add(c & mask).wrapping_add(d & mask);
        let red_and_blue = sum(0x00ff_00ff);
        let green = sum(0x0000_ff00);
        let sums = [red_and_blue & 0xffff, green >> 8, red_and_blue >> 16];
        let offset = (128 << 17) + (1 << 16);
        *blue = (weighted(BLUE_DIFFERENCE, sums).wrapping_add(offset) >> 17) as u8;
        *red = (weighted(RED_DIFFERENCE, sums).wrapping_add(offset) >> 17) as u8;
    }
}

/// One pixel's luma in `depth` bits.
#[cfg(feature = "libav")]
#[inline(always)]
pub fn luma_of([r, g, b, _]: Pixel, depth: u32) -> u16 {
    let dropped = 23 - depth;
    ((weighted(LUMA, [r, g, b].map(u32::from)) + (16 << 15) + (1 << (dropped - 1))) >> dropped) as u16
}

/// The blue and red differences in `depth` bits, from the sums of four pixels' red, green and blue.
#[cfg(feature = "libav")]
#[inline(always)]
pub fn chroma_of(sums: [u32; 3], depth: u32) -> [u16; 2] {
    let dropped = 25 - depth;
    [BLUE_DIFFERENCE, RED_DIFFERENCE]
        .map(|weights| ((weighted(weights, sums) + (128 << 17) + (1 << (dropped - 1))) >> dropped) as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_colour_is_within_rounding_of_the_standards_formula() {
        let levels = || (0..=255).step_by(15);
        for [r, g, b] in levels().flat_map(|r| levels().flat_map(move |g| levels().map(move |b| [r, g, b]))) {
            let row = [[r, g, b, 255]; 2];
            let mut luma = [0];
            let mut blue = [0];
            let mut red = [0];
            luma_row(&row, &mut luma);
            chroma_row(&row, &row, &mut blue, &mut red);
            let [r, g, b] = [r, g, b].map(|channel| f64::from(channel) / 255.0);
            let y = 0.2126 * r + 0.7152 * g + 0.0722 * b;
            let exact = [16.0 + 219.0 * y, 128.0 + 224.0 * (b - y) / 1.8556, 128.0 + 224.0 * (r - y) / 1.5748];
            for (found, exact) in [luma[0], blue[0], red[0]].into_iter().zip(exact) {
                assert!((f64::from(found) - exact).abs() <= 0.51, "{found} for {exact}");
            }
        }
    }
}
