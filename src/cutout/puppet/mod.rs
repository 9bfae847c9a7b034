//! pegbar's own character, drawn by code. It is about 300 pixels tall, with its origin between its
//! feet.
//!
//! ```text
//! torso ─┬─ head ── sclera_l, pupil_l, eye_l, brow_l, the same with _r, and mouth
//!        ├─ arm_l ── forearm_l ── hand_l      and the same with _r
//!        └─ leg_l ── shin_l ── foot_l         and the same with _r
//! ```

mod body;
mod features;
mod head;

use std::sync::Arc;

use glam::DVec2;

use super::rig::{Animation, Drawing, Rig, Shift, TrackTarget, VIEW};
use super::scramble;
use crate::color::Color;
use crate::motion::Rest;
use crate::motion::curve::Track;
use crate::motion::property::Property;

/// The colour of the outline.
pub const INK: Color = Color::hex(0x2e2433);
/// The width of the outline, in pixels.
const LINE: f64 = 2.4;

/// Everything that makes one puppet differ from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puppet {
    pub build: Build,
    pub hair: Hair,
    pub skin: Color,
    pub hair_color: Color,
    pub clothing: Color,
    pub trousers: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Build {
    Regular,
    Squat,
    Tall,
    Stick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hair {
    Short,
    Bob,
    Bun,
    Curly,
    Bald,
}

/// The turned views face right.
#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Front,
    ThreeQuarter,
    Side,
    Back,
}

const VIEWS: [(&str, View); 4] =
    [("front", View::Front), ("three_quarter", View::ThreeQuarter), ("side", View::Side), ("back", View::Back)];

/// The suffix of each side's parts, and which way is outwards.
const SIDES: [(&str, f64); 2] = [("l", -1.0), ("r", 1.0)];

impl Build {
    pub const NAMED: [(&str, Self); 4] =
        [("regular", Self::Regular), ("squat", Self::Squat), ("tall", Self::Tall), ("stick", Self::Stick)];
}

impl Hair {
    pub const NAMED: [(&str, Self); 5] =
        [("short", Self::Short), ("bob", Self::Bob), ("bun", Self::Bun), ("curly", Self::Curly), ("bald", Self::Bald)];
}

impl Puppet {
    /// A puppet of regular build whose hair and colours follow from `seed`.
    pub fn from_seed(seed: u32) -> Self {
        let bytes = scramble(seed.into()).to_le_bytes().map(usize::from);
        let pick = |byte: usize, colors: &[u32]| Color::hex(colors[bytes[byte] % colors.len()]);
        Self {
            build: Build::Regular,
            hair: Hair::NAMED[bytes[0] % 4].1,
            skin: pick(1, &[0xf8d5b8, 0xeebb94, 0xd69b6f, 0xb57850, 0x96603f]),
            hair_color: pick(2, &[0x3b2a33, 0x5b3826, 0x9c4a24, 0xd9a441, 0x33344d]),
            clothing: pick(3, &[0xe2574c, 0xf0a93b, 0x3f9e83, 0x4583c9, 0x8e6bbf, 0xe27ba0]),
            trousers: pick(4, &[0x3f4a6b, 0x54485e, 0x44605f, 0x6b5446]),
        }
    }

    pub fn rig(&self) -> Rig {
        let shape = body::Shape::of(self.build);
        let mut rig = Rig { rest_view: Some(VIEWS[0].0.into()), ..Rig::default() };
        let torso =
            add_viewed(&mut rig, "torso", None, DVec2::new(0.0, -shape.hip_height()), |view| shape.torso(self, view));
        let legs = SIDES.map(|side| shape.add_leg(&mut rig, self, torso, side));
        let arms = SIDES.map(|side| shape.add_arm(&mut rig, self, torso, side));
        let head =
            add_viewed(&mut rig, "head", Some(torso), DVec2::new(0.0, -shape.torso), |view| head::draw(self, view));
        features::add(&mut rig, self, head);

        let head_and_face: Vec<usize> = (head..rig.parts.len()).collect();
        let ([leg_l, leg_r], [arm_l, arm_r]) = (&legs, &arms);
        rig.paint_order = [leg_r, leg_l, &[torso][..], &head_and_face, arm_l, arm_r].concat();
        // Facing right, the limbs that were on the viewer's right are the far ones.
        let turned_order = [arm_r, leg_r, leg_l, &[torso][..], &head_and_face, arm_l].concat();
        for ((name, _), share) in [(VIEWS[1], [0.22, 0.2]), (VIEWS[2], [0.9, 0.85])] {
            for (limbs, share) in [(&arms, share[0]), (&legs, share[1])] {
                for limb in limbs {
                    let inwards = Rest::default().x(-share * rig.parts[limb[0]].rest.x);
                    rig.key_mut(VIEW, name).pose.push((limb[0], Shift(inwards)));
                }
            }
            rig.key_mut(VIEW, name).paint_order = Some(turned_order.clone());
        }
        rig.animations.push(breathing(torso, head, arms.map(|arm| arm[0])));
        rig
    }
}

/// Adds a part with a drawing for each view.
fn add_viewed(rig: &mut Rig, name: &str, parent: Option<usize>, at: DVec2, draw: impl Fn(View) -> String) -> usize {
    let part = rig.add(name, parent, at, Vec::new());
    for (key, view) in VIEWS {
        rig.add_swap(VIEW, key, part, outlined(&draw(view)));
    }
    part
}

/// A drawing whose shapes have the puppet's outline and no fill, unless they say otherwise.
fn outlined(markup: &str) -> Drawing {
    Drawing::from_markup(&format!(
        r#"<g fill="none" stroke="{INK}" stroke-width="{LINE}" stroke-linecap="round" stroke-linejoin="round">{markup}</g>"#
    ))
}

/// `color` in shadow.
fn shaded(color: Color) -> Color {
    color.mix(INK, 0.2)
}

/// It moves only what presets leave alone, so that it can run under any of them.
fn breathing(torso: usize, head: usize, arms: [usize; 2]) -> Animation {
    let sine = |part, property, amplitude, phase| {
        (TrackTarget::Property(Some(part), property), Arc::new(Track::Sine { amplitude, phase }))
    };
    let tracks = vec![
        sine(torso, Property::ScaleX, 0.008, 0.0),
        sine(head, Property::Y, -1.0, 0.92),
        sine(arms[0], Property::Y, -1.2, 0.0),
        sine(arms[1], Property::Y, -1.2, 0.0),
    ];
    Animation { name: "idle_breath".into(), duration: 4.0, looping: true, tracks }
}
