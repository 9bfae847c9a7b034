//! Eyes, brows and a mouth, drawn flat as the face is seen from the front. Lengths are metres from the skull's middle.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec3};

use super::super::{Cloth, Mannequin};
use crate::base::color::Color;

const INK: Color = Color::hex(0x2e2433);
const THROAT: Color = Color::hex(0x63202f);
const TONGUE: Color = Color::hex(0xee7b7b);

/// The left eye's centre, and an eye's radii.
const EYE: Vec2 = Vec2::new(0.071, -0.012);
const EYE_RADII: Vec2 = Vec2::new(0.039, 0.045);
const MOUTH_LEVEL: f32 = -0.108;

/// What one side of the face is doing. Each is from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Half {
    pub blink: f32,
    pub wide: f32,
    pub squint: f32,
    /// Outwards and upwards, each from -1 to 1.
    pub look: Vec2,
    pub brow_down: f32,
    pub brow_outer_up: f32,
    pub smile: f32,
    pub frown: f32,
    pub stretch: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    /// The figure's left, and then its right.
    pub halves: [Half; 2],
    pub brow_inner_up: f32,
    pub jaw_open: f32,
    pub funnel: f32,
    pub pucker: f32,
}

/// A grid of points, whose z is how far each stands off the skin. Rows run to the left of the way that columns do.
pub struct Patch {
    pub cloth: Cloth,
    pub color: Color,
    pub columns: usize,
    pub points: Vec<Vec3>,
}

impl Patch {
    /// `point` is given the row, and the share of the way along it.
    fn new(cloth: Cloth, color: Color, [rows, columns]: [usize; 2], point: impl Fn(usize, f32) -> Vec3) -> Self {
        let mut points = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            for column in 0..columns {
                points.push(point(row, column as f32 / (columns - 1) as f32));
            }
        }
        Self { cloth, color, columns, points }
    }

    fn disc(cloth: Cloth, color: Color, centre: Vec3, radii: Vec2, grid: [usize; 2]) -> Self {
        Self::new(cloth, color, grid, |row, share| {
            let size = 1.0 - row as f32 / (grid[0] - 1) as f32;
            centre + (around(share) * radii * size).extend(0.0)
        })
    }
}

/// The point of a unit circle that is `share` of the way round it.
fn around(share: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(TAU * share.fract());
    Vec2::new(cos, sin)
}

/// Every look gives the same patches with the same numbers of points, so that two can be subtracted to make a morph.
pub fn patches(look: &Look, mannequin: &Mannequin) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (half, side) in look.halves.iter().zip([1.0, -1.0]) {
        eyeball(&mut patches, half, side, mannequin.hair_color.mix(Color::hex(0x8a5a3c), 0.6));
        lids(&mut patches, half, side);
        patches.push(brow(half, look.brow_inner_up, side, mannequin.hair_color.mix(INK, 0.35)));
    }
    mouth(&mut patches, look);
    patches
}

fn eyeball(patches: &mut Vec<Patch>, half: &Half, side: f32, iris: Color) {
    let centre = EYE * Vec2::new(side, 1.0);
    patches.push(Patch::disc(Cloth::Whites, Color::WHITE, centre.extend(0.001), EYE_RADII * 1.2, [3, 13]));
    // The eyes converge a little, or they would seem to stare past everything.
    let pupil = centre + Vec2::new(side * (0.016 * half.look.x - 0.004), 0.015 * half.look.y);
    // A frightened eye shows white all round.
    let size = Vec2::new(1.0, 1.08) * (1.0 - 0.28 * half.wide);
    patches.push(Patch::disc(Cloth::Features, iris, pupil.extend(0.0021), size * 0.0285, [2, 19]));
    patches.push(Patch::disc(Cloth::Features, INK, pupil.extend(0.0027), size * 0.019, [2, 15]));
    let glint = pupil + size * Vec2::new(0.009, 0.0095);
    patches.push(Patch::disc(Cloth::Glints, Color::WHITE, glint.extend(0.0032), size * 0.0062, [2, 10]));
}

/// A ring of skin lies over the eyeball, and the hole in it is what opens and shuts.
fn lids(patches: &mut Vec<Patch>, half: &Half, side: f32) {
    let centre = EYE * Vec2::new(side, 1.0);
    let edge = |way: Vec2| {
        // The upper lid shuts a little past the lower and in front of it, so a blink closes a squint too.
        let height = if way.y > 0.0 {
            let scowl = half.brow_down * (0.2 - 0.3 * side * way.x);
            let open = 0.76 + 0.36 * half.wide - 0.14 * half.squint - scowl + 0.14 * half.look.y.min(0.0);
            open.lerp(-0.62, half.blink)
        } else {
            (0.9 + 0.1 * half.wide - 0.62 * half.squint).lerp(0.45, half.blink)
        };
        centre + way * EYE_RADII * Vec2::new(1.0 + 0.05 * half.wide, height)
    };
    let lift = |way: Vec2| 0.0044 + 0.0016 * (way.y + 0.6).clamp(0.0, 1.0);
    patches.push(Patch::new(Cloth::Face, Color::WHITE, [4, 25], |row, share| {
        let way = around(share);
        let rim = centre + way * EYE_RADII * 1.25;
        match row {
            0 => (centre + way * EYE_RADII * 1.6).extend(-0.001),
            1 => rim.extend(0.0042),
            2 => rim.lerp(edge(way), 0.5).extend(lift(way)),
            _ => edge(way).extend(lift(way)),
        }
    }));
    patches.push(Patch::new(Cloth::Features, INK, [2, 25], |row, share| {
        let way = around(share);
        let lashes = 0.0017 + 0.0046 * (way.y + 0.25 + 0.2 * side * way.x).clamp(0.0, 1.0);
        let outwards = if row == 0 { lashes } else { -0.0004 };
        (edge(way) + (way * Vec2::new(1.0, 2.0)).normalize() * outwards).extend(lift(way) + 0.0012)
    }));
}

fn brow(half: &Half, inner_up: f32, side: f32, color: Color) -> Patch {
    Patch::new(Cloth::Features, color, [3, 11], |row, share| {
        // Points crowd towards the ends, which are round.
        let way = around(0.5 - 0.5 * share);
        let outer = 0.5 + 0.5 * side * way.x;
        let inner = 1.0 - outer;
        let x = 0.036 + 0.074 * outer - 0.007 * half.brow_down * inner;
        let mut y = 0.056 + 0.009 * way.y * way.y - 0.003 * outer;
        y += inner_up * (0.031 * inner * inner - 0.003 * outer);
        y += half.brow_outer_up * (0.008 + 0.014 * outer);
        y -= half.brow_down * (0.028 * inner - 0.002);
        let thickness = (0.0072 - 0.002 * outer) * way.y.max(0.0).sqrt();
        let lift = if row == 1 { 0.0085 } else { 0.0068 - 0.003 * (outer - half.brow_down).max(0.0) };
        Vec3::new(side * x, y + thickness * (row as f32 - 1.0), lift)
    })
}

/// The mouth at one place along it.
struct Lips {
    x: f32,
    lower: f32,
    upper: f32,
}

/// `way` is a point on the upper half of a unit circle, which runs from corner to corner.
fn lips(look: &Look, way: Vec2) -> Lips {
    let [left, right] = look.halves;
    let leftness = 0.5 + 0.5 * way.x;
    let smile = right.smile.lerp(left.smile, leftness);
    let frown = right.frown.lerp(left.frown, leftness);
    let stretch = right.stretch.lerp(left.stretch, leftness);
    let width =
        0.04 + 0.017 * smile + 0.016 * stretch - 0.002 * look.jaw_open - 0.013 * look.funnel - 0.022 * look.pucker;
    let curve = 0.008 + 0.019 * smile
        - 0.026 * frown
        - 0.015 * stretch
        - 0.008 * look.jaw_open
        - 0.006 * look.funnel
        - 0.007 * look.pucker;
    let middle = MOUTH_LEVEL + curve * (way.x * way.x - 0.3);
    let parted = 0.006 * stretch + 0.011 * look.funnel + 0.005 * look.pucker;
    Lips {
        x: width * way.x,
        lower: middle - way.y * (0.03 * look.jaw_open + parted),
        upper: middle + way.y * (0.009 * look.jaw_open + parted),
    }
}

/// Bands lie edge to edge between the lips, so that none has to be cut to the mouth's shape.
fn mouth(patches: &mut Vec<Patch>, look: &Look) {
    const COLUMNS: usize = 15;
    const LIFT: f32 = 0.0024;
    let inside = |cloth, color, levels: &dyn Fn(Vec2) -> [f32; 2]| {
        Patch::new(cloth, color, [2, COLUMNS], |row, share| {
            let way = around(0.5 - 0.5 * share);
            let lips = lips(look, way);
            Vec3::new(lips.x, lips.lower.lerp(lips.upper, levels(way)[row]), LIFT)
        })
    };
    let tongue = |way: Vec2| 0.36 * (1.0 - 2.0 * way.x * way.x).max(0.0).sqrt();
    let teeth = |way: Vec2| 1.0 - 0.26 * (1.0 - 1.15 * way.x * way.x).max(0.0).sqrt();
    patches.push(inside(Cloth::Features, TONGUE, &|way| [0.0, tongue(way)]));
    patches.push(inside(Cloth::Features, THROAT, &|way| [tongue(way), teeth(way)]));
    patches.push(inside(Cloth::Whites, Color::WHITE, &|way| [teeth(way), 1.0]));
    patches.push(Patch::new(Cloth::Features, INK, [2, 2 * COLUMNS - 1], |row, share| {
        let way = around(share);
        let lips = lips(look, way.with_y(way.y.abs()));
        let edge = Vec2::new(lips.x, if way.y > 0.0 { lips.upper } else { lips.lower });
        let outwards = (way * Vec2::new(1.0, 4.0)).normalize() * if row == 0 { 0.0026 } else { -0.0002 };
        (edge + outwards).extend(LIFT + 0.0004)
    }));
}
