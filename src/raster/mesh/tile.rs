//! Paints one tile: what is visible at each sample, then translucent triangles, then the rest.

use fearless_simd::prelude::*;

use super::accumulator::Accumulator;
use super::coverage::{BLOCKS, BlockSweep, FOUR_SAMPLES, Sweep, TILE, block_origin};
use super::even::{even_blocks, even_tile, is_even};
use super::fragments::Face;
use super::lanes::{Floats, Ints, Mask, floats, raised, set_bits};
use super::lighting::Lighting;
use super::triangles::{SUBPIXELS, Triangle, Triangles};
use crate::base::color::Pixel;
use crate::model3d::{Alpha, Bounds};
use crate::raster::sprite::Row;

/// Something for each sample of a block's pixels.
type Samples<T> = [T; FOUR_SAMPLES.len()];

#[derive(Clone, Copy)]
struct Block<S: Simd> {
    reversed_depth: Samples<Floats<S>>,
    /// The place in the tile's list of the opaque triangle that is nearest, or -1.
    nearest: Samples<Ints<S>>,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        Self { reversed_depth: [floats(simd, 0.0); 4], nearest: [Ints::splat(simd, -1); 4] }
    }

    /// Draws the triangle of this `place` at the pixels where it is `solid`, and says whether it may show.
    #[inline(always)]
    fn draw(&mut self, sweep: &Sweep<S>, over: &BlockSweep<S>, place: usize, solid: Mask<S>) -> bool {
        let simd = self.reversed_depth[0].simd;
        let mut any = Mask::splat(simd, false);
        for (sample, offset) in FOUR_SAMPLES.into_iter().enumerate() {
            let held = &mut self.reversed_depth[sample];
            let nearest = &mut self.nearest[sample];
            let (nearer, reversed_depth) = sweep.sample(over, offset, *held);
            *held = raised(*held, reversed_depth, nearer & solid);
            *nearest = (nearer & solid).select(Ints::splat(simd, place as i32), *nearest);
            any |= nearer;
        }
        any.any_true()
    }
}

struct Tile<S: Simd> {
    blocks: [Block<S>; BLOCKS],
    /// How much of the sample the translucent triangles in front have left, when there are any.
    transmittance: [Samples<Floats<S>>; BLOCKS],
    /// For each triangle in the list, the blocks where it was ever nearest.
    touched: Vec<u64>,
    /// For each block, at most the least reversed depth of its samples.
    farthest: [f32; BLOCKS],
}

/// One row of the picture's tiles.
pub struct Band<'a> {
    pub index: usize,
    /// The tiles that are to be painted. The others are left as they are.
    pub stale: &'a [bool],
    /// For each tile, the box around the points whose shadows it shows.
    pub lit: &'a mut [Bounds],
    pub pixels: &'a mut [Pixel],
    pub rows: &'a mut [Row],
}

#[inline(always)]
pub fn paint_band<'a, S: Simd>(
    simd: S,
    triangles: &Triangles<'a>,
    lighting: &'a Lighting<'a>,
    tiles: &[Vec<&Triangle>],
    Band { index: band, stale, lit, pixels, rows }: Band,
) {
    let width = triangles.size[0];
    let mut tile = Tile {
        blocks: [Block::empty(simd); BLOCKS],
        transmittance: [[floats(simd, 0.0); 4]; BLOCKS],
        touched: Vec::new(),
        farthest: [0.0; BLOCKS],
    };
    let mut accumulator = Accumulator::new(lighting);
    for (column, list) in tiles.iter().enumerate() {
        if !stale[column] {
            continue;
        }
        let origin = [column * TILE, band * TILE];
        let color = if list.is_empty() {
            Some([0; 4])
        } else {
            even_tile(simd, triangles, list, origin, lighting, &mut accumulator.lit)
        };
        let mut finished = [[color.unwrap_or_default(); TILE]; TILE];
        if color.is_none() {
            let translucent = tile.find_nearest(simd, triangles, list, origin);
            tile.shade_translucent(simd, triangles, &translucent, origin, &mut accumulator);
            if translucent.is_empty() {
                tile.fill_even(simd, triangles, list, origin, &mut accumulator, &mut finished);
            }
            tile.shade_opaque(simd, triangles, list, origin, !translucent.is_empty(), &mut accumulator);
            accumulator.flush(simd);
            accumulator.resolve(simd, &mut finished);
        }
        lit[column] = accumulator.lit.take(simd);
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
    /// Finds the nearest opaque triangle at each sample, and returns the translucent ones, nearest first.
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
        let mut translucent = Vec::new();
        let mut stale = 0;
        let mut batch = None;
        let mut alpha = Alpha::Opaque;
        self.farthest.fill(0.0);
        for (place, &triangle) in list.iter().enumerate() {
            // `farthest` is costly to keep exact, so it catches up only between batches of triangles.
            let own_batch = Some((triangle.surface, triangle.faces_eye));
            if batch != own_batch {
                batch = own_batch;
                alpha = triangles.surfaces[triangle.surface as usize].look.material.alpha;
                self.refresh_farthest(stale);
                stale = 0;
            }
            let holes = match alpha {
                Alpha::Opaque => None,
                Alpha::Mask(cutoff) => Some((Face::new(triangles, triangle, origin), cutoff)),
                Alpha::Blend => {
                    translucent.push(triangle);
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
            self.touched[place] = touched;
            stale |= touched;
        }
        // Shadow floors lie under everything else.
        let rank = |triangle: &Triangle| {
            if triangles.surfaces[triangle.surface as usize].catches_shadow {
                f32::MIN
            } else {
                reversed_depth_near(triangle, origin)
            }
        };
        translucent.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        translucent
    }

    #[inline(always)]
    fn refresh_farthest(&mut self, blocks: u64) {
        for block in set_bits(blocks) {
            let [a, b, c, d] = self.blocks[block].reversed_depth;
            self.farthest[block] = a.min(b).min(c.min(d)).reduce_min();
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn shade_translucent<'a>(
        &mut self,
        simd: S,
        triangles: &Triangles<'a>,
        translucent: &[&Triangle],
        origin: [usize; 2],
        accumulator: &mut Accumulator<'a>,
    ) {
        if !translucent.is_empty() {
            self.transmittance.fill([floats(simd, 1.0); 4]);
        }
        for triangle in translucent {
            let sweep = Sweep::new(simd, triangle, origin);
            let face = Face::new(triangles, triangle, origin);
            for block in set_bits(sweep.likely_blocks(&self.farthest)) {
                let over = sweep.block(block);
                let weights = face.weights(simd, block);
                let alpha = if face.surface.catches_shadow {
                    accumulator.lit.add(face.position(weights));
                    accumulator.lighting.floor_shadow(face.position(weights))
                } else {
                    face.alpha(weights)
                };
                let mut share = floats(simd, 0.0);
                for (sample, offset) in FOUR_SAMPLES.into_iter().enumerate() {
                    let transmittance = &mut self.transmittance[block][sample];
                    let taken = sweep
                        .sample(&over, offset, self.blocks[block].reversed_depth[sample])
                        .0
                        .select(*transmittance * alpha, floats(simd, 0.0));
                    *transmittance -= taken;
                    share += taken * 0.25;
                }
                // A shadow is black, so it adds only alpha.
                if face.surface.catches_shadow {
                    accumulator.add_to(3, block, share);
                } else if share.simd_gt(0.0).any_true() {
                    accumulator.add(&face, block, weights, share);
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
        accumulator: &mut Accumulator,
        finished: &mut [[Pixel; TILE]; TILE],
    ) {
        /// Looking costs about as much as shading half of this many blocks.
        const FEWEST_BLOCKS: u32 = 12;
        let lighting = accumulator.lighting;
        for (place, touched) in self.touched.iter_mut().enumerate() {
            if touched.count_ones() < FEWEST_BLOCKS
                || !is_even(&triangles.surfaces[list[place].surface as usize].look, lighting)
            {
                continue;
            }
            for (blocks, color) in
                even_blocks(simd, &Face::new(triangles, list[place], origin), lighting, &mut accumulator.lit)
            {
                for block in set_bits(blocks & *touched) {
                    let [a, b, c, d] = self.blocks[block].nearest;
                    let own = place as i32;
                    if (a.simd_eq(own) & b.simd_eq(own) & c.simd_eq(own) & d.simd_eq(own)).all_true() {
                        let [x, y] = block_origin(block);
                        for row in &mut finished[y..y + 4] {
                            row[x..x + 4].fill(color);
                        }
                        *touched &= !(1 << block);
                    }
                }
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn shade_opaque<'a>(
        &self,
        simd: S,
        triangles: &Triangles<'a>,
        list: &[&Triangle],
        origin: [usize; 2],
        has_translucent: bool,
        accumulator: &mut Accumulator<'a>,
    ) {
        for (place, triangle) in list.iter().enumerate() {
            let mut face = None;
            for block in set_bits(self.touched[place]) {
                let mut share = floats(simd, 0.0);
                for sample in 0..FOUR_SAMPLES.len() {
                    let quarter =
                        if has_translucent { self.transmittance[block][sample] * 0.25 } else { floats(simd, 0.25) };
                    share +=
                        self.blocks[block].nearest[sample].simd_eq(place as i32).select(quarter, floats(simd, 0.0));
                }
                if share.simd_gt(0.0).any_true() {
                    let face = face.get_or_insert_with(|| Face::new(triangles, triangle, origin));
                    accumulator.add(face, block, face.weights(simd, block), share);
                }
            }
        }
    }
}

/// A triangle's reversed depth at the point of its box that is nearest to the middle of the tile, kept
/// within what its corners have.
fn reversed_depth_near(triangle: &Triangle, origin: [usize; 2]) -> f32 {
    let [first, right, down] = triangle.reversed_depth;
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
