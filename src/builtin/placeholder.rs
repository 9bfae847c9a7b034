//! The figure of plain shapes that stands in for an `an` character with no art.

use glam::DVec2;

use crate::base::color::Color;
use crate::face::lipsync::Viseme;
use crate::rig2d::face::VISEME;
use crate::rig2d::rig::{Drawing, Rig};

pub const PARTS: [&str; 6] = ["head", "torso", "left_arm", "right_arm", "left_leg", "right_leg"];
pub const DEFAULT_PARTS: [&str; 4] = ["head", "torso", "left_arm", "right_arm"];

/// Skin, clothing and hair.
const PALETTES: [[u32; 3]; 5] = [
    [0xf4c89a, 0x3a6ea5, 0x3b2a1a],
    [0xd8a47f, 0xa83249, 0x1a1a1a],
    [0xfbe1c1, 0x2e7d4f, 0xa8743f],
    [0xa87a5d, 0x5b3a8a, 0x2a2a2a],
    [0xe8c39e, 0xd97706, 0x5e3a1f],
];

/// Which colours the entity `id` wears.
pub fn palette_of(id: &str) -> usize {
    id.chars().map(|character| character as usize).sum::<usize>() % PALETTES.len()
}

/// A figure of `parts`, which are among [`PARTS`], back to front.
pub fn rig(palette: usize, parts: &[&str]) -> Rig {
    let [skin, clothing, hair] = PALETTES[palette].map(Color::hex);
    let limb = |fill: Color| format!(r#"<rect x="-15" width="30" height="70" fill="{fill}"/>"#);
    let mut rig = Rig::default();
    for &name in parts {
        let side = if name.starts_with("left") { -1.0 } else { 1.0 };
        let (at, markup) = match name {
            "head" => ([0.0, -55.0], format!(r#"<circle r="25" fill="{skin}"/>"#)),
            "torso" => ([0.0, 0.0], format!(r#"<rect x="-30" y="-40" width="60" height="80" fill="{clothing}"/>"#)),
            "left_arm" | "right_arm" => ([side * 50.0, -45.0], limb(clothing)),
            _ => ([side * 18.0, 30.0], limb(Color::hex(0x2c3e50))),
        };
        let part = rig.add(name, None, at.into(), vec![Drawing::from_markup(&markup)]);
        if name == "head" {
            add_face(&mut rig, part, hair);
        }
    }
    rig
}

fn add_face(rig: &mut Rig, head: usize, hair: Color) {
    let brow = format!(r#"<rect x="-5" y="-1.25" width="10" height="2.5" fill="{hair}"/>"#);
    let eye = r##"<ellipse rx="5" ry="4" fill="#fff" stroke="#222" stroke-opacity="0.6" stroke-width="0.6"/>
        <ellipse rx="2.5" ry="2.667" fill="#1a1a1a"/>"##;
    for (name, at, markup) in [
        ("hair", [0.0, -20.0], format!(r#"<ellipse rx="23" ry="9" fill="{hair}"/>"#).as_str()),
        ("left_brow", [-10.0, -10.0], &brow),
        ("right_brow", [10.0, -10.0], &brow),
        ("left_eye", [-10.0, -3.0], eye),
        ("right_eye", [10.0, -3.0], eye),
    ] {
        rig.add(name, Some(head), at.into(), vec![Drawing::from_markup(markup)]);
    }
    let part = rig.add("mouth", Some(head), DVec2::new(0.0, 14.0), Vec::new());
    for viseme in Viseme::ALL {
        rig.add_swap(VISEME, viseme.name(), part, Drawing::from_markup(&mouth(viseme)));
    }
}

fn mouth(viseme: Viseme) -> String {
    let (width, height, open, smile): (f64, f64, f64, f64) = match viseme {
        Viseme::X => (22.0, 3.0, 0.0, 0.05),
        Viseme::A => (22.0, 4.0, 0.05, 0.1),
        Viseme::B => (22.0, 9.0, 0.4, 0.0),
        Viseme::C => (24.0, 14.0, 0.7, 0.0),
        Viseme::D => (26.0, 20.0, 1.0, 0.0),
        Viseme::E => (20.0, 17.0, 0.85, -0.05),
        Viseme::F => (14.0, 14.0, 0.9, -0.1),
        Viseme::G => (22.0, 7.0, 0.2, 0.0),
        Viseme::H => (18.0, 6.0, 0.15, 0.0),
    };
    let half = width / 2.0;
    let corner = 1.5 * smile * height;
    let top = -0.3 * height - 0.2 * corner;
    let bottom = height * (1.0 + open) / 4.0;
    let inside = match viseme {
        Viseme::G => {
            format!(r##"<rect x="{}" y="-1.5" width="{}" height="2.5" fill="#fafafa"/>"##, -0.35 * width, 0.7 * width)
        }
        Viseme::H => {
            format!(r##"<ellipse cy="{}" rx="{}" ry="{}" fill="#b04848"/>"##, 0.1 * height, 0.18 * width, 0.18 * height)
        }
        _ => String::new(),
    };
    format!(
        r##"<path d="M-{half} {corner}Q0 {top} {half} {corner}Q0 {bottom} -{half} {corner}Z" fill="#2a1010"
        stroke="#6b2b2b" stroke-linejoin="round"/>{inside}"##
    )
}
