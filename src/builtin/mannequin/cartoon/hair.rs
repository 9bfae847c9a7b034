//! Hairstyles: a cap that follows the skull, and what is added to it. Angles are as in `skull.rs`.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec3};

use super::super::sculpt::{Bones, Sculptor};
use super::super::{Cloth, Hair};
use super::{moved, scaled, skull};
use crate::model3d::joints::{arc, ramp};

/// Below this angle, hair that hangs leaves the skull.
const WIDEST: f32 = 1.6;

struct Cap {
    /// How far down it comes at the forehead, over the ears and at the nape.
    edges: [f32; 3],
    /// How far it stands off the skull, as a share of that's size.
    fullness: f32,
    /// How far the fringe's locks hang below its edge. With none, the hair is parted and drawn back.
    locks: f32,
    /// Metres that it hangs for each radian past the widest part of the head, or 0 if it clings.
    hang: f32,
}

pub fn sculpt(sculptor: &mut Sculptor, frame: Affine3A, bone: usize, hair: Hair) {
    let short = Cap { edges: [0.86, 1.56, 2.25], fullness: 0.12, locks: 0.15, hang: 0.0 };
    let style = match hair {
        Hair::Bald => return,
        Hair::Short => short,
        Hair::Spiky => Cap { fullness: 0.08, ..short },
        Hair::Curly => Cap { edges: [0.8, 1.56, 2.25], fullness: 0.1, locks: 0.05, hang: 0.0 },
        Hair::Bob => Cap { edges: [0.96, 2.4, 2.45], fullness: 0.14, locks: 0.06, hang: 0.17 },
        Hair::Long => Cap { edges: [0.74, 2.2, 2.75], fullness: 0.13, locks: 0.0, hang: 0.23 },
        Hair::Bun | Hair::Pigtails => Cap { edges: [0.74, 1.58, 2.25], fullness: 0.08, locks: 0.0, hang: 0.0 },
        Hair::Ponytail => Cap { fullness: 0.09, locks: 0.13, ..short },
    };
    cap(sculptor, frame, bone, &style);
    // A frame on the scalp, with y out of it.
    let on_scalp = |down: f32, round: f32, towards: Vec3| {
        let at = skull::point(down, round);
        frame * Affine3A::from_rotation_translation(arc(Vec3::Y, at.normalize() + towards), at)
    };
    match hair {
        Hair::Bald | Hair::Bob | Hair::Long => {}
        Hair::Short => {
            tuft(sculptor, on_scalp(0.55, 2.9, Vec3::new(0.3, 0.0, -0.5)), bone, 0.03, 0.075);
            tuft(sculptor, on_scalp(0.6, 3.35, Vec3::new(-0.4, -0.2, -0.6)), bone, 0.026, 0.07);
        }
        Hair::Spiky => {
            for (down, count) in [(0.15, 1), (0.55, 6), (1.0, 7)] {
                for index in 0..count {
                    let round = TAU * (index as f32 + 0.5) / count as f32;
                    if down < 0.9 || (round - PI).abs() < 2.2 {
                        tuft(sculptor, on_scalp(down, round, Vec3::new(0.0, 0.5, -0.1)), bone, 0.056, 0.085);
                    }
                }
            }
        }
        Hair::Curly => {
            // Each row has an angle down, a number of curls, and the angle from the nose at which they start.
            for (down, count, from) in [(0.0, 1, 0.0), (0.6, 7, 0.45), (1.16, 8, 1.15), (1.75, 4, 2.1)] {
                for index in 0..count {
                    let round = from + (TAU - 2.0 * from) * index as f32 / (count - 1).max(1) as f32;
                    sculptor.ball(Cloth::Hair, on_scalp(down, round, Vec3::ZERO), bone, [0.069, 0.056, 0.069], 6);
                }
            }
        }
        Hair::Bun => {
            let root = on_scalp(0.8, PI, Vec3::ZERO);
            sculptor.ball(Cloth::Hair, root * moved(0.0, 0.065, 0.0), bone, [0.074, 0.062, 0.074], 8);
            sculptor.ball(Cloth::Accent, root * moved(0.0, 0.02, 0.0), bone, [0.064, 0.018, 0.064], 6);
        }
        Hair::Ponytail => tail(sculptor, frame, bone, PI, 1.15),
        Hair::Pigtails => {
            for round in [1.9, -1.9] {
                tail(sculptor, frame, bone, round, 0.85);
            }
        }
    }
}

fn cap(sculptor: &mut Sculptor, frame: Affine3A, bone: usize, cap: &Cap) {
    const ROWS: usize = 13;
    let [fringe, ears, nape] = cap.edges;
    sculptor.surface(Cloth::Hair, frame, Bones(bone, &[]), [ROWS + 1, 56], |row, even| {
        let signed = if even > PI { even - TAU } else { even };
        // Columns crowd towards the front, where the locks are.
        let round = signed - 0.42 * libm::sinf(signed);
        let from_nose = round.abs();
        let shaping = if cap.locks > 0.0 {
            // Each lock is five columns wide, and comes to a point that is swept to one side.
            let along = (signed * 56.0 / TAU / 5.0 + 8.001).fract();
            cap.locks * (along / 0.8).min((1.0 - along) / 0.2) + 0.05 * round
        } else {
            0.42 * from_nose.min(1.0).sqrt()
        };
        let temple = ramp(from_nose, 0.85, 1.3);
        let edge = (fringe + shaping) * (1.0 - temple) + ears * temple + (nape - ears) * ramp(from_nose, 1.7, 2.35);
        // The first rows run from the middle of the head out to the edge, which is rolled under.
        let (down, out) = match row {
            0 => return Vec3::ZERO,
            1 => (edge + 0.01, 0.97),
            2 => (edge, 1.0 + 0.55 * cap.fullness),
            _ => ((edge - 0.07) * (ROWS - row) as f32 / (ROWS - 3) as f32, 1.0 + cap.fullness),
        };
        if cap.hang == 0.0 || down < WIDEST {
            return skull::point(down, round) * out;
        }
        let tucked = if row == 1 { 0.78 } else { out * (1.0 + 0.05 * ramp(down, WIDEST, 2.2)) };
        let widest = skull::point(WIDEST, round);
        (widest * tucked).with_y(widest.y - cap.hang * (down - WIDEST))
    });
}

/// A pointed lock that stands along the y of `frame`.
fn tuft(sculptor: &mut Sculptor, frame: Affine3A, bone: usize, radius: f32, length: f32) {
    let rings = [(-0.3, 1.0), (0.3, 0.9), (1.0, 0.08)].map(|(up, girth)| [up, girth, girth, 0.0]);
    sculptor.loft(Cloth::Hair, frame * scaled(radius, length, radius), Bones(bone, &[]), 8, 1.0, &rings);
}

/// A bunch that is tied at this angle round the head, and hangs.
fn tail(sculptor: &mut Sculptor, frame: Affine3A, bone: usize, round: f32, size: f32) {
    let root = Affine3A::from_translation(skull::point(1.25, round) * 1.08) * Affine3A::from_rotation_y(round);
    let root = frame * root * scaled(size, size, size);
    let rings = [
        [-0.21, 0.004, 0.004, 0.075],
        [-0.15, 0.032, 0.03, 0.05],
        [-0.07, 0.058, 0.054, 0.066],
        [0.01, 0.052, 0.054, 0.058],
        [0.045, 0.02, 0.024, 0.045],
    ];
    sculptor.loft(Cloth::Hair, root, Bones(bone, &[]), 10, 1.0, &rings);
    sculptor.ball(Cloth::Accent, root * moved(0.0, 0.002, 0.008), bone, [0.042, 0.042, 0.018], 5);
}
