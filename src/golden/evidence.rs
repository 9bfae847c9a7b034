//! The pictures that show a difference.

use super::store::compact_png;
use crate::film::Image;

/// One changed frame, as PNG files.
#[derive(Clone)]
pub struct Illustration {
    /// In the film.
    pub frame: u32,
    pub actual: Vec<u8>,
    /// Absent when the baseline has only a hash of this frame.
    pub against: Option<PixelDifference>,
}

#[derive(Clone)]
pub struct PixelDifference {
    pub expected: Vec<u8>,
    pub difference: Vec<u8>,
    pub pixels: usize,
    pub levels: u8,
}

impl std::fmt::Debug for Illustration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Illustration").field("frame", &self.frame).finish_non_exhaustive()
    }
}

/// For each pixel, the most that any channel differs.
pub fn gaps(expected: &Image, actual: &Image) -> impl Iterator<Item = u8> {
    let pairs = expected.rgba().as_chunks::<4>().0.iter().zip(actual.rgba().as_chunks::<4>().0);
    pairs.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0))
}

impl Illustration {
    pub fn new(frame: u32, expected: Option<&Image>, actual: &Image) -> Self {
        let against = expected.map(|expected| {
            let gaps: Vec<u8> = gaps(expected, actual).collect();
            PixelDifference {
                expected: compact_png(expected),
                difference: compact_png(&highlighted(actual, &gaps)),
                pixels: gaps.iter().filter(|&&gap| gap > 0).count(),
                levels: gaps.iter().copied().max().unwrap_or(0),
            }
        });
        Self { frame, actual: compact_png(actual), against }
    }
}

/// A pale copy with every changed pixel in strong colour however slight its change, and a wash around
/// those so that even one can be found.
fn highlighted(image: &Image, gaps: &[u8]) -> Image {
    let [width, height] = image.size().map(|side| side as usize);
    let cell = (width.max(height) / 48).max(4);
    let columns = width.div_ceil(cell);
    let rows = height.div_ceil(cell);
    let cell_of = |index: usize| index / width / cell * columns + index % width / cell;
    let mut touched = vec![false; columns * rows];
    for (index, &gap) in gaps.iter().enumerate() {
        if gap > 0 {
            touched[cell_of(index)] = true;
        }
    }
    let pixels = image.rgba().as_chunks::<4>().0.iter().zip(gaps).enumerate().flat_map(|(index, (pixel, &gap))| {
        let [r, g, b, a] = pixel.map(u32::from);
        // The pixel's rough luma is laid over white at a third of its strength.
        let grey = (255 - (255 - (2 * r + 5 * g + b) / 8) * a / 255 / 3) as u8;
        match gap {
            0 if touched[cell_of(index)] => [grey, grey - 24, grey - 130, 255],
            0 => [grey, grey, grey, 255],
            _ => [230, 0, 90, 255],
        }
    });
    Image::from_rgba(image.size(), pixels.collect())
}
