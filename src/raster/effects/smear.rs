//! Motion blur, by drawing a block out along the way that it travels.
//!
//! Each pass averages two copies that lie either way along the travel, and the next halves that distance.
//! So six passes are 64 evenly spaced exposures.

use glam::{DAffine2, DMat2, DVec2};

use super::longest_travel;
use crate::base::color::Pixel;
use crate::base::geometry::PixelRect;
use crate::raster::blend::mixed;

const MOST_PASSES: u32 = 7;

/// `pixels` fill `area` of the frame, and `travel` gives the travel of a point of the frame.
#[inline(always)]
pub fn apply(pixels: &mut [Pixel], area: PixelRect, travel: &DAffine2) {
    let size = [area.width(), area.height()];
    let length = longest_travel(travel, area);
    let at_corner = travel.transform_point2(area.to_rect().min + 0.5);
    let mut source = vec![[0; 4]; pixels.len()];
    let mut other = vec![[0; 4]; size[0]];
    // The two copies of a pass lie twice this share of the travel apart.
    let mut share = 0.25;
    for pass in 0..MOST_PASSES {
        source.copy_from_slice(pixels);
        let [ahead, behind] = [share, -share].map(|share| moved(travel.matrix2 * share, at_corner * share));
        for (y, row) in pixels.chunks_exact_mut(size[0]).enumerate() {
            sample_row(&source, size, &ahead, y, row);
            sample_row(&source, size, &behind, y, &mut other);
            // Rounding goes up and down by turns, so that the picture grows no lighter.
            let rounding = (pass & 1) as u16;
            for (own, &other) in row.as_flattened_mut().iter_mut().zip(other.as_flattened()) {
                *own = ((u16::from(*own) + u16::from(other) + rounding) >> 1) as u8;
            }
        }
        if 2.0 * share * length <= 1.5 {
            break;
        }
        share /= 2.0;
    }
}

/// Where a steady flow takes each point. The second-order term keeps a turning thing on its circle.
fn moved(linear: DMat2, shift: DVec2) -> DAffine2 {
    DAffine2::from_mat2_translation(DMat2::IDENTITY + linear + linear * linear * 0.5, shift + linear * shift * 0.5)
}

/// Fills `row` with bilinear samples of `source`, at where `transform` takes the pixels of row `y`.
#[inline(always)]
fn sample_row(source: &[Pixel], [width, height]: [usize; 2], transform: &DAffine2, y: usize, row: &mut [Pixel]) {
    // Positions have 16 bits after the point.
    let fixed = |point: DVec2| point.to_array().map(|value| (value.clamp(-1e6, 1e6) * 65_536.0).round() as i64);
    let start = fixed(transform.transform_point2(DVec2::new(0.0, y as f64)));
    let step = fixed(transform.matrix2.x_axis);
    let split = |position: i64, count: usize| {
        let position = position.clamp(0, (count as i64 - 1) << 16);
        let before = (position >> 16) as usize;
        (before, (before + 1).min(count - 1), (position >> 8) as u32 & 255)
    };
    let texel = |pixel: &Pixel| u32::from_le_bytes(*pixel);
    // A row that only slides has the same weights all along, so all but its ends can be vectorised.
    let mut sliding = 0..0;
    if step == [1 << 16, 0] {
        let shift = start[0] >> 16;
        let last = width as i64 - 1;
        sliding = (-shift).clamp(0, last) as usize..(last - shift).clamp(0, last) as usize;
    }
    if !sliding.is_empty() {
        let (top, bottom, down) = split(start[1], height);
        let (first, _, across) = split(start[0] + ((sliding.start as i64) << 16), width);
        let upper = &source[top * width + first..];
        let lower = &source[bottom * width + first..];
        let squares = upper.iter().zip(&upper[1..]).zip(lower.iter().zip(&lower[1..]));
        for (pixel, ((a, b), (c, d))) in row[sliding.clone()].iter_mut().zip(squares) {
            *pixel = mixed(mixed(texel(a), texel(b), across), mixed(texel(c), texel(d), across), down).to_le_bytes();
        }
    }
    for x in (0..sliding.start).chain(sliding.end.max(sliding.start)..width) {
        let (left, right, across) = split(start[0] + step[0] * x as i64, width);
        let (top, bottom, down) = split(start[1] + step[1] * x as i64, height);
        let upper = mixed(texel(&source[top * width + left]), texel(&source[top * width + right]), across);
        let lower = mixed(texel(&source[bottom * width + left]), texel(&source[bottom * width + right]), across);
        row[x] = mixed(upper, lower, down).to_le_bytes();
    }
}
