//! Chooses the colours of one GIF frame.
//!
//! Every entry is a colour that the picture really has, never an average, and common colours are taken
//! first. So a flat area keeps its exact colour from frame to frame, and only edges and gradients are
//! approximated. There is no dithering, which would crawl.

use std::cmp::Reverse;

pub type Rgb = [u8; 3];

/// The index of a pixel that is not drawn.
pub const CLEAR: u8 = 0;

struct Shade {
    color: Rgb,
    pixels: u64,
    /// Its entry so far, and the square of its distance from that.
    index: u8,
    error: u64,
}

/// A palette, and each pixel's index in it.
pub fn quantise(pixels: &[Option<Rgb>]) -> (Vec<Rgb>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b);
    let mut counts: Vec<(Rgb, usize)> = runs().filter_map(|run| Some((run[0]?, run.len()))).collect();
    counts.sort_unstable();
    let shade = |same: &[(Rgb, usize)]| {
        let pixels = same.iter().map(|&(_, count)| count as u64).sum();
        Shade { color: same[0].0, pixels, index: CLEAR, error: u32::MAX.into() }
    };
    let mut shades: Vec<Shade> = counts.chunk_by(|a, b| a.0 == b.0).map(shade).collect();
    let mut palette = vec![[0; 3]];
    for index in 1..=u8::MAX {
        // The next entry is the colour that is worst served so far, weighted by its pixels.
        let worst = shades.iter().min_by_key(|shade| Reverse(shade.pixels * shade.error));
        let Some(color) = worst.filter(|shade| shade.error > 0).map(|shade| shade.color) else { break };
        palette.push(color);
        for shade in &mut shades {
            let error = color.iter().zip(shade.color).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum();
            if error < shade.error {
                shade.index = index;
                shade.error = error;
            }
        }
    }
    let index_of = |color: Rgb| shades[shades.partition_point(|shade| shade.color < color)].index;
    (palette, runs().flat_map(|run| std::iter::repeat_n(run[0].map_or(CLEAR, index_of), run.len())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flat_colours_stay_exact_among_thousands_of_others() {
        let flats = [[200, 30, 30], [203, 30, 33], [1, 2, 3]];
        let edges = (0..4096u32).map(|at| [at % 16 * 17, at / 16 % 16 * 17, at / 256 * 17].map(|level| level as u8));
        let pixels: Vec<_> = flats.iter().flat_map(|&flat| [flat; 400]).chain(edges).map(Some).chain([None]).collect();
        let (palette, indices) = quantise(&pixels);
        assert_eq!([0, 400, 800].map(|at| palette[usize::from(indices[at])]), flats);
        assert_eq!((palette.len(), indices.iter().position(|&index| index == CLEAR)), (256, Some(pixels.len() - 1)));
    }
}
