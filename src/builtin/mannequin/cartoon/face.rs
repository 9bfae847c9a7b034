//! The head, with its features laid on it, and the morphs that move them. They have ARKit's names.

use std::f32::consts::PI;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::super::sculpt::{Bones, Sculptor};
use super::super::{Cloth, Hair, Mannequin};
use super::features::{Half, Look, patches};
use super::{moved, skull};
use crate::model3d::joints::ramp;

/// A morph's name, and what it changes at full weight.
type Morph<T> = (&'static str, fn(&mut T));

/// Each of these is two morphs, whose names end in `Left` and `Right`.
const PAIRED: [Morph<Half>; 12] = [
    ("eyeBlink", |half| half.blink = 1.0),
    ("eyeWide", |half| half.wide = 1.0),
    ("eyeSquint", |half| half.squint = 1.0),
    ("eyeLookIn", |half| half.look.x = -1.0),
    ("eyeLookOut", |half| half.look.x = 1.0),
    ("eyeLookUp", |half| half.look.y = 1.0),
    ("eyeLookDown", |half| half.look.y = -1.0),
    ("browDown", |half| half.brow_down = 1.0),
    ("browOuterUp", |half| half.brow_outer_up = 1.0),
    ("mouthSmile", |half| half.smile = 1.0),
    ("mouthFrown", |half| half.frown = 1.0),
    ("mouthStretch", |half| half.stretch = 1.0),
];

const SINGLE: [Morph<Look>; 4] = [
    ("browInnerUp", |look| look.brow_inner_up = 1.0),
    ("jawOpen", |look| look.jaw_open = 1.0),
    ("mouthFunnel", |look| look.funnel = 1.0),
    ("mouthPucker", |look| look.pucker = 1.0),
];

pub fn sculpt(sculptor: &mut Sculptor, frame: Affine3A, bone: usize, mannequin: &Mannequin) {
    let bones = Bones(bone, &[]);
    sculptor.surface(Cloth::Face, frame, bones, [21, 30], |row, round| {
        // Columns crowd towards the front, where the features must lie close to the skin.
        skull::point(PI * (1.0 - row as f32 / 20.0), round - 0.3 * libm::sinf(round))
    });
    let to_head = frame.inverse();
    let opened = |at| frame.transform_point3(skull::with_jaw(to_head.transform_point3(at), 1.0));
    sculptor.morph("jawOpen", Cloth::Face, 0, opened);
    let nose = skull::front(Vec2::new(0.0, -0.062));
    sculptor.ball(Cloth::Face, frame * Affine3A::from_translation(nose), bone, [0.021, 0.0165, 0.021], 6);
    // Ears would show through hair that hangs over them.
    if !matches!(mannequin.hair, Hair::Bob | Hair::Long) {
        for side in [1.0, -1.0] {
            let ear = frame * moved(side * 0.181, -0.04, -0.004) * Affine3A::from_rotation_y(side * 0.7);
            sculptor.ball(Cloth::Face, ear, bone, [0.028, 0.036, 0.015], 6);
        }
    }
    features(sculptor, frame, bone, mannequin);
    sculptor.paint(Cloth::Face, 0, |at| blush(to_head.transform_point3(at)));
}

/// What the skin's colour is multiplied by, which warms the cheeks and the nose.
fn blush(at: Vec3) -> Vec4 {
    let cheek = skull::front(Vec2::new(0.112, -0.078));
    let on_cheek = 1.0 - ramp(at.with_x(at.x.abs()).distance(cheek), 0.008, 0.05);
    let on_nose = ramp(at.z, 0.174, 0.19) * (1.0 - ramp(at.x.abs(), 0.02, 0.03));
    Vec4::ONE.lerp(Vec4::new(1.0, 0.68, 0.7, 1.0), on_cheek.max(0.55 * on_nose))
}

fn features(sculptor: &mut Sculptor, frame: Affine3A, bone: usize, mannequin: &Mannequin) {
    let placed = |point: Vec3, look: &Look| {
        // Layers are stacked straight ahead and not along the normal, so that their outlines stay in register.
        let on_skin = skull::with_jaw(skull::front(point.truncate()), look.jaw_open);
        frame.transform_point3(on_skin + Vec3::Z * point.z)
    };
    let calm = Look::default();
    let at_rest = patches(&calm, mannequin);
    let mut first_vertices = Vec::new();
    for patch in &at_rest {
        let first = sculptor.vertex_count(patch.cloth);
        let points: Vec<Vec3> = patch.points.iter().map(|&point| placed(point, &calm)).collect();
        sculptor.grid(patch.cloth, Affine3A::IDENTITY, Bones(bone, &[]), patch.columns, &points);
        // With the skull's own normals, a lid cannot be told from the skin around it.
        sculptor.set_normals(patch.cloth, first, patch.points.iter().map(|point| skull::normal(point.truncate())));
        if matches!(patch.cloth, Cloth::Features) {
            sculptor.paint(patch.cloth, first, |_| Vec3::from(patch.color.to_linear()).extend(1.0));
        }
        first_vertices.push(first);
    }
    for (name, look) in looks() {
        for ((patch, resting), first) in patches(&look, mannequin).iter().zip(&at_rest).zip(&first_vertices) {
            let mut offsets = Vec::new();
            for (index, (&point, &rest)) in patch.points.iter().zip(&resting.points).enumerate() {
                if point != rest {
                    offsets.push(((first + index) as u32, placed(point, &look) - placed(rest, &calm), Vec3::ZERO));
                }
            }
            sculptor.add_to_morph(&name, patch.cloth, offsets);
        }
    }
}

/// Each morph's name, and the face when it alone has its full weight.
fn looks() -> Vec<(String, Look)> {
    let mut looks = Vec::new();
    for (name, change) in PAIRED {
        for (side, word) in ["Left", "Right"].into_iter().enumerate() {
            let mut look = Look::default();
            change(&mut look.halves[side]);
            looks.push((format!("{name}{word}"), look));
        }
    }
    for (name, change) in SINGLE {
        let mut look = Look::default();
        change(&mut look);
        looks.push((name.into(), look));
    }
    looks
}
