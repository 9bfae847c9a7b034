//! Two pictures in one frame, for a transition.

use super::blend::mixed;
use super::list::DrawList;
use crate::base::color::Pixel;
use crate::base::digest::{Identity, identified};

/// The way that a wipe's edge travels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sweep {
    Left,
    Right,
    Up,
    Down,
    /// The list shows within a circle. Both are in sixteenths of the frame's pixels.
    Iris {
        centre: [i32; 2],
        radius: i32,
    },
}

/// The picture that a list is replacing, and how much of the list shows.
#[derive(Clone)]
pub struct Mix {
    pub other: DrawList,
    /// A numerator and a denominator.
    pub share: [u32; 2],
    /// The share is of the frame's area, and not of each pixel.
    pub sweep: Option<Sweep>,
}

identified!(Mix { other, share, sweep });

identified! { enum Sweep { Left, Right, Up, Down, Iris { centre, radius } } }

impl PartialEq for Mix {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other)
    }
}

impl Mix {
    /// Mixes `other` into `own`, which is the stretch of row `y` that starts at `left`, in a frame of `size`.
    #[inline(always)]
    pub(super) fn apply(&self, own: &mut [Pixel], other: &[Pixel], [left, y]: [usize; 2], size: [u32; 2]) {
        let [numerator, denominator] = self.share;
        let Some(sweep) = self.sweep else {
            let ours = numerator as f32;
            let theirs = (denominator - numerator) as f32;
            let whole = denominator as f32;
            for (own, &other) in own.as_flattened_mut().iter_mut().zip(other.as_flattened()) {
                // Adding 2²³ rounds to a whole number, with halves going to the even one.
                *own = ((f32::from(*own) * ours + f32::from(other) * theirs) / whole + 8_388_608.0).to_bits() as u8;
            }
            return;
        };
        let [width, height] = size.map(|side| side as usize);
        let covered = |side: usize| (side as u64 * u64::from(numerator) / u64::from(denominator)) as usize;
        let uncovered = match sweep {
            Sweep::Iris { centre, radius } => return close_iris(own, other, [left, y], centre, radius),
            Sweep::Left => 0..width - covered(width),
            Sweep::Right => covered(width)..width,
            Sweep::Up => 0..if y < height - covered(height) { width } else { 0 },
            Sweep::Down => 0..if y >= covered(height) { width } else { 0 },
        };
        let [start, end] = [uncovered.start, uncovered.end].map(|x| x.saturating_sub(left).min(own.len()));
        own[start..end].copy_from_slice(&other[start..end]);
    }
}

/// Replaces `own` with `other` outside the circle of a [`Sweep::Iris`], with a smooth edge.
#[inline(always)]
fn close_iris(own: &mut [Pixel], other: &[Pixel], [left, y]: [usize; 2], centre: [i32; 2], radius: i32) {
    let [centre_x, centre_y, radius] = [centre[0], centre[1], radius].map(|length| length as f32 / 16.0);
    let down = y as f32 + 0.5 - centre_y;
    for (x, (own, other)) in (left as i32..).zip(own.iter_mut().zip(other)) {
        let across = x as f32 + 0.5 - centre_x;
        let inside = (radius - (across * across + down * down).sqrt()).clamp(0.0, 1.0);
        *own = mixed(u32::from_le_bytes(*other), u32::from_le_bytes(*own), (inside * 256.0) as u32).to_le_bytes();
    }
}
