//! How far a body bends so that a hand can get somewhere.

use glam::DVec2;

use super::{Goal, Intent, Spot};
use crate::motion::mixing::smooth;

/// The share of its length at which an arm reaches easily.
pub const EASY_REACH: f64 = 0.88;

/// How far the hips go back for each radian that the trunk bows, which keeps its weight over the feet.
pub const BALANCE: f64 = 0.16;

impl Intent<'_> {
    /// How far the hips sink and how far the trunk bows, for whichever hand asks most. `stoop_to` gives what one
    /// hand needs for one spot.
    pub fn stoop(&self, stoop_to: impl Fn(usize, &Spot) -> DVec2) -> DVec2 {
        let mut deepest = DVec2::ZERO;
        for (hand, [_, acts]) in self.hands.iter().enumerate() {
            let mut stoop = DVec2::ZERO;
            for own in acts.moves {
                let mut wanted = DVec2::ZERO;
                if let Goal::Place { spot, stoops: true, .. } = &own.goal.goal {
                    wanted = stoop_to(hand, spot);
                }
                stoop = stoop.lerp(wanted, smooth(own.progress(self.time)));
            }
            if stoop.length_squared() > deepest.length_squared() {
                deepest = stoop;
            }
        }
        deepest
    }

    /// The most that it will sink and bow for something this many arms' lengths `below` its shoulder.
    pub fn fullest_stoop(&self, below: f64) -> DVec2 {
        let lowness = smooth(below - 0.55);
        DVec2::new(0.74 * lowness * (1.0 - self.seat.weight), 0.45 + 0.41 * lowness)
    }
}

/// The least share of a stoop, from 0 to 1, that closes `gap`; or else the one that leaves it smallest.
pub fn least_share(gap: impl Fn(f64) -> f64) -> f64 {
    const ROUNDS: usize = 14;
    if gap(0.0) <= 0.0 {
        return 0.0;
    }
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..ROUNDS {
        let middle = (low + high) / 2.0;
        let here = gap(middle);
        if here > 0.0 && gap(middle + 1e-3) < here {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}
