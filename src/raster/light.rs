//! Flat lighting: an ambient colour and pools of lamplight, which multiply whatever is behind them in their group.

use glam::{DVec2, Vec3};

use crate::base::color::Pixel;
use crate::base::digest::identified;

#[derive(Clone)]
pub struct Light {
    /// What red, green and blue are multiplied by where no lamp reaches.
    pub ambient: Vec3,
    pub pools: Vec<Pool>,
}

/// The light of one lamp, in the frame's pixels.
#[derive(Clone)]
pub struct Pool {
    pub centre: DVec2,
    /// Where its light ends, across and down.
    pub radii: DVec2,
    /// What it adds to the ambient light at its centre.
    pub lift: Vec3,
}

identified!(Light { ambient, pools });
identified!(Pool { centre, radii, lift });

/// Pixels whose light is worked out together.
const BLOCK: usize = 64;

/// The share of a lamp's light at this square of a distance in radii. It is level at both ends.
#[inline(always)]
fn falloff(squared: f32) -> f32 {
    let inside = (1.0 - squared).max(0.0);
    inside * inside
}

impl Light {
    /// Where pools overlap they are no brighter than the brightest, so that art keeps its colours there.
    fn ceiling(&self) -> Vec3 {
        self.ambient + self.pools.iter().fold(Vec3::ZERO, |most, pool| most.max(pool.lift))
    }

    /// What a colour at `point` is multiplied by.
    pub fn at(&self, point: DVec2) -> Vec3 {
        let mut gain = self.ambient;
        for pool in &self.pools {
            gain += pool.lift * falloff(((point - pool.centre) / pool.radii).length_squared() as f32);
        }
        gain.min(self.ceiling())
    }

    /// Lights the stretch of row `y` that starts at `left`, and leaves its alpha.
    #[inline(always)]
    pub(super) fn shine(&self, row: &mut [Pixel], left: usize, y: usize) {
        let ceiling = self.ceiling().to_array();
        for (number, block) in row.chunks_mut(BLOCK).enumerate() {
            let start = left + number * BLOCK;
            let mut gains = None;
            for pool in &self.pools {
                let down = ((y as f64 + 0.5 - pool.centre.y) / pool.radii.y) as f32;
                let centre = (pool.centre.x - 0.5) as f32;
                let scale = pool.radii.x.recip() as f32;
                let nearest = (centre.clamp(start as f32, (start + block.len() - 1) as f32) - centre) * scale;
                if nearest * nearest + down * down >= 1.0 {
                    continue;
                }
                let [reds, greens, blues] = gains.get_or_insert_with(|| self.ambient_block());
                for x in 0..BLOCK {
                    let across = ((start as i32).wrapping_add(x as i32) as f32 - centre) * scale;
                    let share = falloff(across * across + down * down);
                    reds[x] += pool.lift.x * share;
                    greens[x] += pool.lift.y * share;
                    blues[x] += pool.lift.z * share;
                }
            }
            if gains.is_none() && self.ambient == Vec3::ONE {
                continue;
            }
            let [reds, greens, blues] = gains.get_or_insert_with(|| self.ambient_block());
            for (((pixel, red), green), blue) in block.iter_mut().zip(reds).zip(greens).zip(blues) {
                let own = u32::from_le_bytes(*pixel);
                let lit = lit(own, 0, least(*red, ceiling[0]))
                    | lit(own, 8, least(*green, ceiling[1]))
                    | lit(own, 16, least(*blue, ceiling[2]));
                *pixel = (lit | own & 0xff00_0000).to_le_bytes();
            }
        }
    }

    #[inline(always)]
    fn ambient_block(&self) -> [[f32; BLOCK]; 3] {
        [[self.ambient.x; BLOCK], [self.ambient.y; BLOCK], [self.ambient.z; BLOCK]]
    }
}

/// `f32::min` takes several instructions, for the sake of NaN.
#[inline(always)]
fn least(first: f32, second: f32) -> f32 {
    if first < second { first } else { second }
}

/// The byte of `pixel` at bit `shift`, times `gain` and no more than the alpha, in its place.
#[inline(always)]
fn lit(pixel: u32, shift: u32, gain: f32) -> u32 {
    // Adding 2²³ rounds to a whole number.
    let product = ((pixel >> shift & 255) as i32 as f32 * gain + 8_388_608.0).to_bits() & 0xffff;
    product.min(pixel >> 24) << shift
}
