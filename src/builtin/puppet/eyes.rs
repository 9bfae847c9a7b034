//! The puppet's eyes and brows.
//!
//! The white never changes. A lid is a patch of skin with an opening in it, so `eye_l` alone
//! decides how much shows, and no gaze can take the pupil outside the eye.

use glam::DVec2;

use super::markup::*;
use super::{INK, Puppet, Side, View};
use crate::base::color::Color;

/// The width of an eye that is turned away.
pub const NARROWED: f64 = 0.8;

/// An opening: its upper edge from the nose outwards, and its lower edge back.
type Opening = [&'static str; 2];

const OPEN: Opening = ["M-9.8 1.5C-9.8 -14.5 9.8 -14.5 9.8 1.5", "C9.8 13.5 -9.8 13.5 -9.8 1.5Z"];
const WIDE: Opening = ["M-10.8 0C-10.8 -17.5 10.8 -17.5 10.8 0", "C10.8 16.5 -10.8 16.5 -10.8 0Z"];
const HALF: Opening = ["M-9.8 -1.5Q0 -4 9.8 -1.5", "C10.5 15 -10.5 15 -9.8 -1.5Z"];
const SMILING: Opening = ["M-9.4 7C-13 -17.5 13 -17.5 9.4 7", "Q0 3.5 -9.4 7Z"];
const DROOPING: Opening = ["M-8.8 -6Q-6.5 -10.5 -2 -9Q4 -5 9.8 -1.5", "C10.5 15 -13.5 17 -8.8 -6Z"];
const GLARING: Opening = ["M-9.8 0.5L9 -7.5", "C13 14 -9 15.5 -9.8 0.5Z"];
const SQUINTING: Opening = ["M-9.8 0Q0 -5 9.8 -4", "Q10 3 8.5 6.5Q0 3.5 -8.5 7Q-9.8 4 -9.8 0Z"];
const LEVEL: Opening = ["M-9.2 -6Q0 -8.5 9.2 -6", "C14 17 -14 17 -9.2 -6Z"];

pub fn width_in(view: View, Side { outwards, .. }: Side) -> f64 {
    if view == View::Side || (view == View::ThreeQuarter && outwards > 0.0) { NARROWED } else { 1.0 }
}

/// The white, pupil, lids and brow of one side, for an eye whose middle is `at`.
pub fn draw(puppet: &Puppet, view: View, side: Side, at: DVec2) -> String {
    let Side { suffix, outwards } = side;
    let skin = puppet.skin;
    let widest = |scale: f64| warped(&WIDE.concat(), |point| point * scale);
    let patch = |opening: &str| flat(&(widest(1.16) + opening), skin).replace("<path", r#"<path fill-rule="evenodd""#);
    let lid = |[upper, lower]: Opening| {
        let opening = across(&[upper, lower].concat(), outwards);
        patch(&opening) + &line(&opening, INK, 1.1) + &line(&across(upper, outwards), INK, 2.8)
    };
    let shut = |lashes: &str| patch("") + &line(lashes, INK, 2.8);
    let lids = [
        ("eyelid=OPEN", lid(OPEN)),
        ("eyelid=HALF", lid(HALF)),
        ("eyelid=CLOSED", shut("M-9.5 2Q0 10 9.5 2")),
        ("eyelid=WIDE", lid(WIDE)),
        ("eyelid@happy=OPEN", lid(SMILING)),
        ("eyelid@happy=CLOSED", shut("M-9.5 4Q0 -8 9.5 4")),
        ("eyelid@sad=OPEN", lid(DROOPING)),
        ("eyelid@angry=HALF", lid(GLARING)),
        ("eyelid@disgusted=HALF", lid(SQUINTING)),
        ("eyelid@skeptical=OPEN", lid(if outwards < 0.0 { LEVEL } else { HALF })),
    ];

    let iris = puppet.hair_color.mix(Color::hex(0x8a5a3c), 0.6);
    let pupil = |size: f64, x: f64, y: f64| {
        let place = |path: String| warped(&path, |point| point * size + DVec2::new(x - outwards, y));
        flat(&place(oval(0.0, 0.0, 6.8, 8.0)), INK)
            + &flat(&place("M-5.2 1.5Q0 6.5 5.2 1.5C4.5 8.5 -4.5 8.5 -5.2 1.5Z".into()), iris)
            + &flat(&place(disc(2.2, -2.6, 2.3)), Color::WHITE)
    };
    let pupils = [
        ("eyelid=OPEN", pupil(if puppet.has_loose_parts { 0.96 } else { 1.12 }, 0.0, -0.3)),
        ("eyelid@surprised=WIDE", pupil(0.78, 0.0, 0.0)),
        ("eyelid@afraid=WIDE", pupil(0.52, 0.0, 0.0)),
        ("eyelid@thinking=OPEN", pupil(0.85, 2.8, -3.6)),
    ];
    let brow = across("M-8.5 -1.2Q1.5 -5 9.5 2Q1.5 -1.5 -8.5 1.2Z", outwards);
    let brow_color = puppet.hair_color.mix(INK, 0.68);
    let brow = flat(&brow, brow_color) + &line(&brow, brow_color, 1.6);

    let add = |name: &str, at, drawings: &[(&str, String)]| {
        let name = format!("{name}_{suffix}");
        let (key, resting) = &drawings[0];
        if view != View::Front {
            return borrowed(&name, at, width_in(view, side), resting);
        }
        let others: String = drawings[1..].iter().map(|(key, drawing)| hidden_layer(key, drawing)).collect();
        part(&name, at, &if others.is_empty() { resting.clone() } else { layer(key, DVec2::ZERO, resting) + &others })
    };
    add("sclera", at, &[("", flat(&widest(1.02), Color::WHITE))])
        + &add("pupil", at, &pupils)
        + &add("eye", at, &lids)
        + &add("brow", at - DVec2::Y * 18.5, &[("", brow)])
}
