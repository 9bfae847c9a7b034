//! Paints one tile: what is visible at each sample, then see-through surfaces, then the rest.

use fearless_simd::prelude::*;

use super::coverage::{BLOCKS, BlockSweep, FOUR_SAMPLES, Sweep, TILE, block_origin};
use super::even::{even_blocks, even_tile, is_even};
use super::exposure::Exposure;
use super::fragments::Face;
use super::lanes::{Floats, Ints, Mask, floats, raised, set_bits};
use super::lighting::Lighting;
use super::triangles::{SUBPIXELS, Triangle, Triangles};
use crate::base::color::Pixel;
use crate::model3d::Alpha;
use crate::raster::sprite::Row;

/// Something for each sample of a block's pixels.
type Samples<T> = [T; FOUR_SAMPLES.len()];

#[derive(Clone, Copy)]
struct Block<S: Simd> {
    closeness: Samples<Floats<S>>,
    /// The place in the tile's list of the solid triangle that is nearest, or -1.
    nearest: Samples<Ints<S>>,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        Self { closeness: [floats(simd, 0.0); 4], nearest: [Ints::splat(simd, -1); 4] }
    }

    /// Draws the triangle of this `place` at the pixels where it is `solid`, and says whether it may show.
    #[inline(always)]
    fn draw(&mut self, sweep: &Sweep<S>, over: &BlockSweep<S>, place: usize, solid: Mask<S>) -> bool {
        let simd = self.closeness[0].simd;
        let mut any = Mask::splat(simd, false);
        for (sample, offset) in FOUR_SAMPLES.into_iter().enumerate() {
            let held = &mut self.closeness[sample];
            let nearest = &mut self.nearest[sample];
            let (nearer, closeness) = sweep.sample(over, offset, *held);
            *held = raised(*held, closeness, nearer & solid);
            *nearest = (nearer & solid).select(Ints::splat(simd, place as i32), *nearest);
            any |= nearer;
        }
        any.any_true()
    }
}

struct Tile<S: Simd> {
    blocks: [Block<S>; BLOCKS],
    /// How much of the sample the see-through surfaces in front have left, when there are any.
    unveiled: [Samples<Floats<S>>; BLOCKS],
    /// For each triangle in the list, the blocks where it was ever nearest.
    touched: Vec<u64>,
    /// For each block, at most the least closeness of its samples.
    farthest: [f32; BLOCKS],
}

#[inline(always)]
pub fn paint_band<'a, S: Simd>(
    simd: S,
    triangles: &Triangles<'a>,
    lighting: &'a Lighting<'a>,
    band: usize,
    tiles: &[Vec<&Triangle>],
    pixels: &mut [Pixel],
    rows: &mut [Row],
) {
    let width = triangles.size[0];
    let mut tile = Tile {
        blocks: [Block::empty(simd); BLOCKS],
        unveiled: [[floats(simd, 0.0); 4]; BLOCKS],
        touched: Vec::new(),
        farthest: [0.0; BLOCKS],
    };
    let mut exposure = Exposure::new(lighting);
    for (column, list) in tiles.iter().enumerate() {
        let origin = [column * TILE, band * TILE];
        let color = if list.is_empty() { Some([0; 4]) } else { even_tile(simd, triangles, list, origin, lighting) };
        let mut finished = [[color.unwrap_or_default(); TILE]; TILE];
        if color.is_none() {
            let veils = tile.find_nearest(simd, triangles, list, origin);
            tile.expose_veils(simd, triangles, &veils, origin, &mut exposure);
            if veils.is_empty() {
                tile.fill_even(simd, triangles, list, origin, lighting, &mut finished);
            }
            tile.expose_solids(simd, triangles, list, origin, !veils.is_empty(), &mut exposure);
            exposure.flush(simd);
            exposure.develop(simd, &mut finished);
        }
        for (row, finished) in pixels.chunks_exact_mut(width).zip(&finished) {
            match row[origin[0]..].first_chunk_mut() {
                Some(whole) => *whole = *finished,
                None => row[origin[0]..].copy_from_slice(&finished[..width - origin[0]]),
            }
        }
    }
    for (row, pixels) in rows.iter_mut().zip(pixels.chunks_exact(width)) {
        *row = Row::survey(pixels, 0..width);
    }
}

impl<S: Simd> Tile<S> {
    /// Finds the nearest solid triangle at each sample, and returns the see-through ones, nearest first.
    #[cfg_attr(optimised, inline(always))]
    fn find_nearest<'t>(
        &mut self,
        simd: S,
        triangles: &Triangles,
        list: &[&'t Triangle],
        origin: [usize; 2],
    ) -> Vec<&'t Triangle> {
        for block in &mut self.blocks {
            *block = Block::empty(simd);
        }
        self.touched.clear();
        self.touched.resize(list.len(), 0);
        let mut veils = Vec::new();
        let mut stale = 0;
        let mut batch = None;
        self.farthest.fill(0.0);
        for (place, &triangle) in list.iter().enumerate() {
            if batch.replace((triangle.surface, triangle.faces_eye)) != Some((triangle.surface, triangle.faces_eye)) {
                self.refresh_farthest(std::mem::take(&mut stale));
            }
            let holes = match triangles.surfaces[triangle.surface as usize].look.material.alpha {
                Alpha::Opaque => None,
                Alpha::Mask(cutoff) => Some((Face::new(triangles, triangle, origin), cutoff)),
                Alpha::Blend => {
                    veils.push(triangle);
                    continue;
                }
            };
            let sweep = Sweep::new(simd, triangle, origin);
            let mut touched = 0;
            for block in set_bits(sweep.likely_blocks(&self.farthest)) {
                let over = sweep.block(block);
                let own = &mut self.blocks[block];
                let any = match &holes {
                    Some((face, cutoff)) => {
                        own.draw(&sweep, &over, place, face.alpha(face.weights(simd, block)).simd_ge(*cutoff))
                    }
                    None => own.draw(&sweep, &over, place, Mask::splat(simd, true)),
                };
                touched |= u64::from(any) << block;
            }
            (self.touched[place], stale) = (touched, stale | touched);
        }
        // Shadow floors lie under everything else.
        let rank = |triangle: &Triangle| {
            if triangles.surfaces[triangle.surface as usize].catches_shadow {
                f32::MIN
            } else {
                closeness_near(triangle, origin)
            }
        };
        veils.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        veils
    }

    #[inline(always)]
    fn refresh_farthest(&mut self, blocks: u64) {
        for block in set_bits(blocks) {
            let [a, b, c, d] = self.blocks[block].closeness;
            self.farthest[block] = a.min(b).min(c.min(d)).reduce_min();
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn expose_veils<'a>(
        &mut self,
        simd: S,
        triangles: &Triangles<'a>,
        veils: &[&Triangle],
        origin: [usize; 2],
        exposure: &mut Exposure<'a>,
    ) {
        if !veils.is_empty() {
            self.unveiled.fill([floats(simd, 1.0); 4]);
        }
        for triangle in veils {
            let sweep = Sweep::new(simd, triangle, origin);
            let face = Face::new(triangles, triangle, origin);
            for block in set_bits(sweep.likely_blocks(&self.farthest)) {
                let over = sweep.block(block);
                let weights = face.weights(simd, block);
                let alpha = if face.surface.catches_shadow {
                    exposure.lighting.floor_shadow(face.position(weights))
                } else {
                    face.alpha(weights)
                };
                let mut share = floats(simd, 0.0);
                for (sample, offset) in FOUR_SAMPLES.into_iter().enumerate() {
                    let unveiled = &mut self.unveiled[block][sample];
                    let taken = sweep
                        .sample(&over, offset, self.blocks[block].closeness[sample])
                        .0
                        .select(*unveiled * alpha, floats(simd, 0.0));
                    *unveiled -= taken;
                    share += taken * 0.25;
                }
                if face.surface.catches_shadow {
                    exposure.add_to(3, block, share);
                } else if share.simd_gt(0.0).any_true() {
                    exposure.add(&face, block, weights, share);
                }
            }
        }
    }

    /// Finishes the blocks that one triangle fills with one colour, and leaves them out of `touched`.
    #[cfg_attr(optimised, inline(always))]
    fn fill_even(
        &mut self,
        simd: S,
        triangles: &Triangles,
        list: &[&Triangle],
        origin: [usize; 2],
        lighting: &Lighting,
        finished: &mut [[Pixel; TILE]; TILE],
    ) {
        /// Looking costs about as much as shading half of this many blocks.
        const FEWEST_BLOCKS: u32 = 12;
        for (place, touched) in self.touched.iter_mut().enumerate() {
            if touched.count_ones() < FEWEST_BLOCKS
                || !is_even(&triangles.surfaces[list[place].surface as usize].look, lighting)
            {
                continue;
            }
            for (blocks, color) in even_blocks(simd, &Face::new(triangles, list[place], origin), lighting) {
                for block in set_bits(blocks & *touched) {
                    let [a, b, c, d] = self.blocks[block].nearest;
                    let own = place as i32;
                    if (a.simd_eq(own) & b.simd_eq(own) & c.simd_eq(own) & d.simd_eq(own)).all_true() {
                        let [x, y] = block_origin(block);
                        finished[y..y + 4].iter_mut().for_each(|row| row[x..x + 4].fill(color));
                        *touched &= !(1 << block);
                    }
                }
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn expose_solids<'a>(
        &self,
        simd: S,
        triangles: &Triangles<'a>,
        list: &[&Triangle],
        origin: [usize; 2],
        is_veiled: bool,
        exposure: &mut Exposure<'a>,
    ) {
        for (place, triangle) in list.iter().enumerate() {
            let mut face = None;
            for block in set_bits(self.touched[place]) {
                let mut share = floats(simd, 0.0);
                for sample in 0..FOUR_SAMPLES.len() {
                    let quarter = if is_veiled { self.unveiled[block][sample] * 0.25 } else { floats(simd, 0.25) };
                    share +=
                        self.blocks[block].nearest[sample].simd_eq(place as i32).select(quarter, floats(simd, 0.0));
                }
                if share.simd_gt(0.0).any_true() {
                    let face = face.get_or_insert_with(|| Face::new(triangles, triangle, origin));
                    exposure.add(face, block, face.weights(simd, block), share);
                }
            }
        }
    }
}

/// A triangle's closeness at the point of its box that is nearest to the middle of the tile, kept
/// within what its corners have.
fn closeness_near(triangle: &Triangle, origin: [usize; 2]) -> f32 {
    let [first, right, down] = triangle.closeness;
    let at = |[x, y]: [i32; 2]| {
        first
            + (right * (x - triangle.corners[0][0]) as f32 + down * (y - triangle.corners[0][1]) as f32)
                / SUBPIXELS as f32
    };
    let middle = [0, 1].map(|axis| {
        ((origin[axis] + TILE / 2) as i32).clamp(triangle.extent[axis].into(), triangle.extent[axis + 2].into())
            * SUBPIXELS
    });
    let [a, b, c] = triangle.corners.map(at);
    at(middle).max(a.min(b).min(c)).min(a.max(b).max(c))
}
