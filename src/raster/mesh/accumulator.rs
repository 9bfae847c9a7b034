//! Adds up the light of a tile's pixels.

use fearless_simd::prelude::*;

use super::coverage::{BLOCKS, TILE, block_origin};
use super::fragments::{Face, Fragments, Weights, row};
use super::lanes::{Extent, Floats, Ints, LANE_X, LANE_Y, Triple, floats, limited, set_bits, unit_range};
use super::lighting::{Lighting, shade};
use super::srgb::to_srgb;
use super::surface::Look;
use crate::base::color::Pixel;

pub struct Accumulator<'a> {
    pub lighting: &'a Lighting<'a>,
    /// Around every point of the tile whose shadow has been looked up.
    pub lit: Extent,
    /// Red, green, blue and alpha, by block and then lane.
    sums: [[f32; 16 * BLOCKS]; 4],
    /// One bit for each block that has been added to.
    filled: u64,
    /// The fragments of the block that is being added.
    fresh: Fragments,
    /// Fragments from blocks that their triangles only partly cover, until there are sixteen.
    queue: Fragments,
    queued: usize,
    /// The look that the queued fragments share, and the rows of [`Fragments`] that it needs.
    look: Option<(Look<'a>, u64)>,
}

impl<'a> Accumulator<'a> {
    #[inline(always)]
    pub fn new(lighting: &'a Lighting<'a>) -> Self {
        let fresh = Fragments::EMPTY;
        let queue = Fragments::EMPTY;
        Self {
            lighting,
            lit: Extent::EMPTY,
            sums: [[0.0; 16 * BLOCKS]; 4],
            filled: 0,
            fresh,
            queue,
            queued: 0,
            look: None,
        }
    }

    #[inline(always)]
    pub fn add_to<S: Simd>(&mut self, channel: usize, block: usize, values: Floats<S>) {
        self.filled |= 1 << block;
        let sums = &mut self.sums[channel][16 * block..][..16];
        (Floats::from_slice(values.simd, sums) + values).store_slice(sums);
    }

    /// Adds `share` of the face's colour to each pixel of a block.
    #[cfg_attr(optimised, inline(always))]
    pub fn add<S: Simd>(&mut self, face: &Face<'a>, block: usize, weights: Weights<S>, share: Floats<S>) {
        let simd = share.simd;
        let look = face.surface.look;
        let covered = share.simd_gt(0.0);
        let rows = match self.look {
            Some((queued, rows)) if queued == look => rows,
            _ => {
                // Fragments are shaded together only if they share a look.
                self.flush(simd);
                let rows = Fragments::rows_for(&look);
                self.look = Some((look, rows));
                rows
            }
        };
        self.add_to(3, block, share);
        face.describe(weights, rows, &mut self.fresh);
        self.lit.add(self.fresh.triple(simd, row::POSITION));
        if covered.all_true() {
            let Triple(red, green, blue) = shade(simd, self.lighting, &look, &self.fresh) * share;
            self.add_to(0, block, red);
            self.add_to(1, block, green);
            self.add_to(2, block, blue);
            return;
        }
        // A partly covered block would waste lanes, so its fragments are queued with their pixels.
        self.fresh.set(row::WEIGHT, share);
        self.fresh.set(
            row::PIXEL,
            (Ints::load_array(simd, LANE_X) + Ints::load_array(simd, LANE_Y) * 4 + 16 * block as i32)
                .to_float::<Floats<S>>(),
        );
        self.queue.append(simd, self.queued, &self.fresh, covered, rows);
        self.queued += covered.to_bitmask().count_ones() as usize;
        if self.queued >= 16 {
            self.flush(simd);
        }
    }

    /// Shades up to sixteen queued fragments.
    #[cfg_attr(optimised, inline(always))]
    pub fn flush<S: Simd>(&mut self, simd: S) {
        if self.queued == 0 {
            return;
        }
        let Some((look, rows)) = self.look else { return };
        let Triple(red, green, blue) =
            shade(simd, self.lighting, &look, &self.queue) * self.queue.get(simd, row::WEIGHT);
        let colors = [red.to_array(), green.to_array(), blue.to_array()];
        let count = self.queued.min(16);
        for (lane, &pixel) in
            self.queue.get(simd, row::PIXEL).to_int::<Ints<S>>().as_slice()[..count].iter().enumerate()
        {
            for (sums, color) in self.sums.iter_mut().zip(&colors) {
                sums[pixel as usize % (16 * BLOCKS)] += color[lane];
            }
        }
        self.queued -= count;
        self.queue.advance(rows);
    }

    /// Resolves the sums into sRGB pixels, multiplied by their alpha, and starts afresh.
    #[cfg_attr(optimised, inline(always))]
    pub fn resolve<S: Simd>(&mut self, simd: S, finished: &mut [[Pixel; TILE]; TILE]) {
        for block in set_bits(std::mem::take(&mut self.filled)) {
            let mut sums = [floats(simd, 0.0); 4];
            for (taken, all) in sums.iter_mut().zip(&mut self.sums) {
                *taken = Floats::from_slice(simd, &all[16 * block..][..16]);
                floats(simd, 0.0).store_slice(&mut all[16 * block..][..16]);
            }
            let alpha = unit_range(sums[3]);
            if !alpha.simd_gt(0.0).any_true() {
                continue;
            }
            // The sRGB curve applies to straight colour, so alpha is divided out and then multiplied back in.
            let inverse = if alpha.simd_eq(1.0).all_true() { alpha } else { 1.0 / limited(alpha, 1e-6, 1.0) };
            let mut packed = (alpha * 255.0 + 0.5).to_int::<Ints<S>>() << 24;
            for (channel, &sum) in sums[..3].iter().enumerate() {
                let encoded = to_srgb(unit_range(sum * inverse));
                packed |= (encoded * alpha * 255.0 + 0.5).to_int::<Ints<S>>() << (8 * channel as u32);
            }
            let [x, y] = block_origin(block);
            for (row, four) in finished[y..].iter_mut().zip(packed.to_array().as_chunks::<4>().0) {
                row[x..x + 4].copy_from_slice(&four.map(i32::to_le_bytes));
            }
        }
    }
}
