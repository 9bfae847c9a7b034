//! The mannequin's head, face and hair. Angles are radians, down from the crown and round from the nose.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use super::sculpt::{Bones, Sculptor, on_sphere};
use super::{Cloth, Hair};
use crate::model3d::joints::{arc, ramp};

/// A point of the skull, from its middle: an egg that narrows to a chin.
fn skull(down: f32, round: f32) -> Vec3 {
    let point = on_sphere(down, round);
    let jaw = ramp(-point.y, 0.1, 1.1);
    point * Vec3::new(0.112 * (1.0 - 0.1 * jaw), 0.135, 0.12 * (1.0 - 0.06 * jaw)) + Vec3::Z * 0.026 * jaw
}

pub fn sculpt(sculptor: &mut Sculptor, bone: usize, size: f32, hair: Hair) {
    let middle = sculptor.origin(bone) + Vec3::new(0.0, 0.105, 0.012) * size;
    let frame = Affine3A::from_scale_rotation_translation(Vec3::splat(size), Quat::IDENTITY, middle);
    sculptor.surface(Cloth::Skin, frame, Bones(bone, &[]), [21, 28], |row, round| {
        skull(PI * (1.0 - row as f32 / 20.0), round)
    });
    // A frame on the skin, with z out of it.
    let on_face = |down: f32, round: f32| {
        let at = skull(down, round);
        frame * Affine3A::from_rotation_translation(arc(Vec3::Z, at.with_y(0.7 * at.y)), at)
    };
    sculptor.ball(Cloth::Skin, on_face(1.84, 0.0), bone, [0.017, 0.019, 0.02], 6);
    let sides = [1.0, -1.0];
    for side in sides {
        sculptor.ball(Cloth::Skin, on_face(1.72, side * 1.6), bone, [0.018, 0.027, 0.016], 6);
        let brow = on_face(1.34, side * 0.42) * Affine3A::from_rotation_z(side * 0.02);
        sculptor.ball(Cloth::Hair, brow, bone, [0.022, 0.0052, 0.005], 5);
    }
    for side in sides {
        let eye = on_face(1.62, side * 0.39);
        sculptor.ball(Cloth::Features, eye, bone, [0.0115, 0.0165, 0.006], 6);
        sculptor.ball(
            Cloth::Glints,
            eye * Affine3A::from_translation(Vec3::new(0.003, 0.006, 0.0046)),
            bone,
            [0.0034, 0.0038, 0.002],
            4,
        );
    }
    let eye_level = on_face(1.64, 0.39).translation.y;
    sculptor.morph("blink", Cloth::Features, 0, |at| at.with_y(eye_level + 0.14 * (at.y - eye_level)));
    sculptor.morph("blink", Cloth::Glints, 0, |at| at - Vec3::Z * 0.02);
    mouth(sculptor, frame, bone);
    hairdo(sculptor, frame, bone, hair);
}

/// A slight smile, whose lower edge drops to open it.
fn mouth(sculptor: &mut Sculptor, frame: Affine3A, bone: usize) {
    const LEVEL: f32 = 2.13;
    let shaped = |row: usize, round: f32, open: f32| {
        let point = on_sphere(PI * (1.0 - row as f32 / 8.0), round);
        let across = point.y;
        let upwards = -point.x;
        let gape = if upwards < 0.0 { 0.022 + 0.17 * open } else { 0.022 + 0.035 * open };
        let down = LEVEL - (0.055 - 0.03 * open) * across * across - upwards * gape;
        skull(down, (0.29 - 0.05 * open) * across) * (1.0 + 0.018 * point.z + 0.006)
    };
    let first = sculptor.vertex_count(Cloth::Features);
    sculptor.surface(Cloth::Features, frame, Bones(bone, &[]), [9, 12], |row, round| shaped(row, round, 0.0));
    let places = (0..9).flat_map(|row| (0..12).map(move |column| (row, column as f32 * PI / 6.0)));
    let pairs: Vec<[Vec3; 2]> =
        places.map(|(row, round)| [0.0, 1.0].map(|open| frame.transform_point3(shaped(row, round, open)))).collect();
    let opened = |at: Vec3| {
        pairs.iter().min_by(|a, b| a[0].distance(at).total_cmp(&b[0].distance(at))).map_or(at, |pair| pair[1])
    };
    sculptor.morph("mouth_open", Cloth::Features, first, opened);
}

fn hairdo(sculptor: &mut Sculptor, frame: Affine3A, bone: usize, hair: Hair) {
    const ROWS: usize = 16;
    // How far down it comes at the forehead, over the ears and at the nape, and how full it is.
    let (fringe, ears, nape, fullness) = match hair {
        Hair::Bald => return,
        Hair::Bob => (1.2, 2.3, 2.35, 0.15),
        Hair::Bun => (0.92, 1.55, 2.15, 0.08),
        _ => (1.0, 1.52, 2.2, 0.13),
    };
    sculptor.surface(Cloth::Hair, frame, Bones(bone, &[]), [ROWS + 1, 48], |row, round| {
        let signed = if round > PI { round - 2.0 * PI } else { round };
        let from_nose = signed.abs();
        // The fringe is swept to one side.
        let sweep = if hair == Hair::Bun { 0.22 * from_nose.min(1.0) } else { 0.13 * signed.clamp(-1.0, 1.0) }
            * (1.0 - ramp(from_nose, 0.8, 1.3));
        let edge =
            fringe + sweep + (ears - fringe) * ramp(from_nose, 0.75, 1.25) + (nape - ears) * ramp(from_nose, 1.65, 2.3);
        // The first rows run from the middle of the head out to the edge, which is rolled under.
        let (down, out) = match row {
            0 => return Vec3::ZERO,
            1 => (edge + 0.02, 0.96),
            2 => (edge, 1.0 + 0.55 * fullness),
            _ => (edge * 0.96 * (ROWS - row) as f32 / (ROWS - 3) as f32, 1.0 + fullness),
        };
        let point = skull(down, round) * out;
        // Long hair hangs, where short hair follows the skull in.
        let hanging = if hair == Hair::Bob && row > 1 { 1.0 + 0.36 * ramp(down, 1.55, 2.45) } else { 1.0 };
        (point * hanging).with_y(point.y)
    });
    if hair == Hair::Bun {
        sculptor.ball(
            Cloth::Hair,
            frame * Affine3A::from_translation(Vec3::new(0.0, 0.112, -0.105)),
            bone,
            [0.058, 0.054, 0.058],
            8,
        );
    }
}
