//! Paints one tile: what is visible at each sample, then see-through surfaces, then the rest.

use fearless_simd::prelude::*;

use super::coverage::{BLOCKS, FOUR_SAMPLES, Sweep, TILE, block_origin};
use super::fragments::{Face, Fragments, Weights, row};
use super::lanes::{Floats, Ints, LANE_X, LANE_Y, Mask, Triple, floats, limited, set_bits, unit_range};
use super::lighting::Lighting;
use super::surface::Look;
use super::triangles::{SUBPIXELS, Triangle, Triangles};
use crate::color::Pixel;
use crate::raster::sprite::Row;
use crate::skeletal::Alpha;

/// Something for each sample of each pixel.
type Samples<T> = [[T; FOUR_SAMPLES.len()]; BLOCKS];

struct Tile<S: Simd> {
    closeness: Samples<Floats<S>>,
    /// The place in the tile's list of the solid triangle that is nearest, or -1.
    nearest: Samples<Ints<S>>,
    /// How much of the sample the see-through surfaces in front have left, when there are any.
    unveiled: Samples<Floats<S>>,
    /// For each triangle in the list, the blocks where it was ever nearest.
    touched: Vec<u64>,
    /// For each block, at most the least closeness of its samples.
    farthest: [f32; BLOCKS],
}

/// Adds up the light of a tile's pixels.
struct Exposure<'a> {
    lighting: &'a Lighting<'a>,
    /// Red, green, blue and alpha, by block and then lane.
    sums: [[f32; 16 * BLOCKS]; 4],
    fresh: Fragments,
    /// Fragments from blocks that their triangles only partly cover, until there are sixteen.
    queue: Fragments,
    queued: usize,
    /// Of the fragments in the queue, with the rows that it needs.
    look: Option<(Look<'a>, u64)>,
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
    let (width, blank) = (triangles.size[0], [[floats(simd, 0.0); 4]; BLOCKS]);
    let mut tile = Tile {
        closeness: blank,
        nearest: [[Ints::splat(simd, -1); 4]; BLOCKS],
        unveiled: blank,
        touched: Vec::new(),
        farthest: [0.0; BLOCKS],
    };
    let mut exposure = Exposure {
        lighting,
        sums: [[0.0; 16 * BLOCKS]; 4],
        fresh: Fragments::EMPTY,
        queue: Fragments::EMPTY,
        queued: 0,
        look: None,
    };
    for (column, list) in tiles.iter().enumerate() {
        let origin = [column * TILE, band * TILE];
        let mut finished = [[[0; 4]; TILE]; TILE];
        if !list.is_empty() {
            let veils = tile.find_nearest(simd, triangles, list, origin);
            exposure.sums = [[0.0; 16 * BLOCKS]; 4];
            tile.expose_veils(simd, triangles, &veils, origin, &mut exposure);
            tile.expose_solids(simd, triangles, list, origin, !veils.is_empty(), &mut exposure);
            exposure.flush(simd);
            exposure.develop(simd, &mut finished);
        }
        let columns = (width - origin[0]).min(TILE);
        for (row, finished) in pixels.chunks_exact_mut(width).zip(&finished) {
            row[origin[0]..][..columns].copy_from_slice(&finished[..columns]);
        }
    }
    for (row, pixels) in rows.iter_mut().zip(pixels.chunks_exact(width)) {
        *row = Row::survey(pixels, 0..width);
    }
}

impl<S: Simd> Tile<S> {
    /// Finds the nearest solid triangle at each sample, and returns the see-through ones, nearest first.
    #[inline(always)]
    fn find_nearest<'t>(
        &mut self,
        simd: S,
        triangles: &Triangles,
        list: &[&'t Triangle],
        origin: [usize; 2],
    ) -> Vec<&'t Triangle> {
        self.closeness.fill([floats(simd, 0.0); 4]);
        self.nearest.fill([Ints::splat(simd, -1); 4]);
        self.touched.clear();
        self.touched.resize(list.len(), 0);
        let (mut veils, mut stale, mut batch) = (Vec::new(), 0, None);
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
                let solid = match &holes {
                    Some((face, cutoff)) => face.alpha(face.weights(simd, block)).simd_ge(*cutoff),
                    None => Mask::splat(simd, true),
                };
                let mut any = Mask::splat(simd, false);
                for (sample, offset) in FOUR_SAMPLES.into_iter().enumerate() {
                    let (held, nearest) = (&mut self.closeness[block][sample], &mut self.nearest[block][sample]);
                    let (nearer, closeness) = sweep.sample(&over, offset, *held);
                    *held = (nearer & solid).select(closeness, *held);
                    *nearest = (nearer & solid).select(Ints::splat(simd, place as i32), *nearest);
                    any |= nearer;
                }
                touched |= u64::from(any.any_true()) << block;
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
            let [a, b, c, d] = self.closeness[block];
            self.farthest[block] = a.min(b).min(c.min(d)).reduce_min();
        }
    }

    #[inline(always)]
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
            let (sweep, face) = (Sweep::new(simd, triangle, origin), Face::new(triangles, triangle, origin));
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
                        .sample(&over, offset, self.closeness[block][sample])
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

    #[inline(always)]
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
                    share += self.nearest[block][sample].simd_eq(place as i32).select(quarter, floats(simd, 0.0));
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

impl<'a> Exposure<'a> {
    #[inline(always)]
    fn add_to<S: Simd>(&mut self, channel: usize, block: usize, values: Floats<S>) {
        let sums = &mut self.sums[channel][16 * block..][..16];
        (Floats::from_slice(values.simd, sums) + values).store_slice(sums);
    }

    /// Adds `share` of the face's colour to each pixel of a block.
    #[inline(always)]
    fn add<S: Simd>(&mut self, face: &Face<'a>, block: usize, weights: Weights<S>, share: Floats<S>) {
        let (simd, look, covered) = (share.simd, face.surface.look, share.simd_gt(0.0));
        let rows = match self.look {
            Some((queued, rows)) if queued == look => rows,
            _ => {
                self.flush(simd);
                self.look.insert((look, Fragments::rows_for(&look))).1
            }
        };
        self.add_to(3, block, share);
        face.describe(weights, rows, &mut self.fresh);
        if covered.all_true() {
            let Triple(red, green, blue) = shade(simd, self.lighting, &look, &self.fresh) * share;
            self.add_to(0, block, red);
            self.add_to(1, block, green);
            self.add_to(2, block, blue);
            return;
        }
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
    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S) {
        let Some((look, rows)) = self.look.filter(|_| self.queued > 0) else { return };
        let Triple(red, green, blue) =
            shade(simd, self.lighting, &look, &self.queue) * self.queue.get(simd, row::WEIGHT);
        let (colors, count) = ([red.to_array(), green.to_array(), blue.to_array()], self.queued.min(16));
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

    /// Turns the sums into sRGB pixels, multiplied by their alpha.
    #[inline(always)]
    fn develop<S: Simd>(&self, simd: S, finished: &mut [[Pixel; TILE]; TILE]) {
        for block in 0..BLOCKS {
            let alpha = unit_range(Floats::from_slice(simd, &self.sums[3][16 * block..][..16]));
            if !alpha.simd_gt(0.0).any_true() {
                continue;
            }
            let inverse = if alpha.simd_eq(1.0).all_true() { alpha } else { 1.0 / limited(alpha, 1e-6, 1.0) };
            let mut packed = (alpha * 255.0 + 0.5).to_int::<Ints<S>>() << 24;
            for channel in 0..3 {
                let encoded =
                    to_srgb(unit_range(Floats::from_slice(simd, &self.sums[channel][16 * block..][..16]) * inverse));
                packed |= (encoded * alpha * 255.0 + 0.5).to_int::<Ints<S>>() << (8 * channel as u32);
            }
            let [x, y] = block_origin(block);
            for (row, four) in finished[y..].iter_mut().zip(packed.to_array().as_chunks::<4>().0) {
                row[x..x + 4].copy_from_slice(&four.map(i32::to_le_bytes));
            }
        }
    }
}

/// Shading is long and has several callers, so it is compiled once for each instruction set and called.
#[inline(never)]
fn shade<S: Simd>(simd: S, lighting: &Lighting, look: &Look, fragments: &Fragments) -> Triple<S> {
    simd.vectorize(
        #[inline(always)]
        || lighting.shade(simd, look, fragments),
    )
}

/// A polynomial in the square root, within a fifth of a level of the standard's curve.
#[inline(always)]
fn to_srgb<S: Simd>(linear: Floats<S>) -> Floats<S> {
    let root = linear.sqrt();
    let curve = ((((root * 0.490_704_57 - 1.529_069_3) * root + 1.914_927) * root - 1.341_338_4) * root + 1.504_709_7)
        * root
        - 0.039_239_19;
    linear.simd_le(0.003_130_8).select(linear * 12.92, curve.min(1.0))
}
