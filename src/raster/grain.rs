//! Paper grain: a fixed tile of greys that multiplies whatever is behind it.

use super::blend::faded;
use super::sprite::Sprite;
use crate::base::color::Pixel;
use crate::base::digest::identified;

#[derive(Clone, Copy)]
pub struct Grain {
    greys: [u8; 16],
    seed: u64,
    tile: u32,
}

identified!(Grain { greys, seed, tile });

impl Grain {
    pub fn new(amount: f64, seed: u64, tile: u32) -> Self {
        Self {
            greys: std::array::from_fn(|level| (255.0 * (1.0 - amount * level as f64 / 15.0)).round_ties_even() as u8),
            seed,
            tile,
        }
    }

    /// One row of tiles across a frame of `width`. It has no rows of ink, so it is never laid as a picture.
    pub(super) fn rasterise(&self, width: usize) -> Sprite {
        let tile = self.tile as usize;
        let grey = |index: usize| {
            // SplitMix64, whose state is a multiple of one constant.
            let mut bits = self.seed.wrapping_add((index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            [self.greys[(bits >> 60) as usize]; 4]
        };
        Sprite {
            width,
            pixels: (0..tile * width).map(|pixel| grey(pixel / width * tile + pixel % width % tile)).collect(),
            rows: Vec::new(),
        }
    }

    /// Multiplies the stretch of row `y` that starts at `left`, and leaves its alpha.
    #[inline(always)]
    pub(super) fn darken(&self, sprite: &Sprite, row: &mut [Pixel], left: usize, y: usize) {
        for (pixel, grey) in row.iter_mut().zip(&sprite.row_pixels(y % self.tile as usize)[left..]) {
            let own = u32::from_le_bytes(*pixel);
            *pixel = (faded(own, u32::from_le_bytes(*grey) & 255) & 0x00ff_ffff | own & 0xff00_0000).to_le_bytes();
        }
    }
}
