//! The puppet's eyes, brows and mouth, and where each view puts them.

use std::sync::LazyLock;

use glam::DVec2;

use super::head::FACE_HEIGHT;
use super::{INK, Puppet, SIDES, VIEWS, outlined, shaded};
use crate::color::Color;
use crate::cutout::face::{EYELID, OPEN, VISEME};
use crate::cutout::lipsync::Viseme;
use crate::cutout::rig::{Drawing, Rig, Shift, VIEW};
use crate::motion::Rest;

const EYE_SPACING: f64 = 17.0;
const EYE: &str = r#"rx="8.5" ry="10""#;
const WIDE_EYE: &str = r#"rx="9.8" ry="12""#;

/// How a view moves a feature: to the right, and narrower. `None` hides it.
type Turned = Option<(f64, f64)>;

/// For the three-quarter, side and back views.
const EYE_TURNS: [[Turned; 3]; 2] = [[Some((11.0, 1.0)), Some((41.0, 0.9)), None], [Some((9.0, 0.86)), None, None]];
const MOUTH_TURNS: [Turned; 3] = [Some((11.0, 0.9)), Some((28.0, 0.62)), None];

/// Each form's swap set, and how far it curls the corners of the mouth up.
const FORMS: [(&str, f64); 7] = [
    ("", 0.3),
    ("@happy", 1.0),
    ("@sad", -0.9),
    ("@angry", -0.55),
    ("@surprised", 0.0),
    ("@afraid", -0.7),
    ("@disgusted", -0.7),
];

/// Every puppet has the same mouths, so they are drawn once.
static MOUTHS: LazyLock<[[Drawing; 9]; FORMS.len()]> = LazyLock::new(|| {
    FORMS.map(|(form, smile)| {
        Viseme::ALL.map(|viseme| {
            let shape = match (form, viseme) {
                ("@surprised", Viseme::X) => Viseme::E,
                ("@afraid" | "@angry", Viseme::X) => Viseme::B,
                _ => viseme,
            };
            outlined(&mouth(shape, smile))
        })
    })
});

pub fn add(rig: &mut Rig, puppet: &Puppet, head: usize) {
    (rig.brow_travel, rig.gaze_travel) = (6.0, DVec2::new(3.0, 3.8));
    let skin = puppet.skin;
    let white = |size| outlined(&format!(r##"<ellipse {size} fill="#fff" stroke="none"/>"##));
    let rim = |size| format!(r#"<ellipse {size} stroke-width="1.8"/>"#);
    let half = format!(r#"<path d="M-8.4 -1.5A8.5 10 0 0 1 8.4 -1.5Z" fill="{}" stroke-width="1.8"/>"#, shaded(skin));
    let closed = format!(r#"<ellipse {WIDE_EYE} fill="{skin}" stroke="none"/><path d="M-8 2Q0 8 8 2"/>"#);
    let lids = [(OPEN, rim(EYE)), ("HALF", half + &rim(EYE)), ("CLOSED", closed), ("WIDE", rim(WIDE_EYE))];
    let lids = lids.map(|(key, markup)| (key, outlined(&markup)));
    let pupil = outlined(&format!(
        r##"<g stroke="none"><circle r="5.6" fill="{INK}"/><circle cx="1.8" cy="-2" r="1.6" fill="#fff"/></g>"##
    ));
    let brow = outlined(&format!(
        r#"<path d="M-7.5 1Q0 -2.5 7.5 1" stroke="{}" stroke-width="3.2"/>"#,
        puppet.hair_color.mix(INK, 0.75)
    ));

    for ((suffix, outwards), turns) in SIDES.into_iter().zip(EYE_TURNS) {
        let mut add = |name: &str, y: f64, drawings| {
            add_feature(rig, &format!("{name}_{suffix}"), head, DVec2::new(outwards * EYE_SPACING, y), drawings, turns)
        };
        let sclera = add("sclera", 1.0, vec![white(EYE)]);
        add("pupil", 1.5, vec![pupil.clone()]);
        let eye = add("eye", 1.0, Vec::new());
        add("brow", -14.5, vec![brow.clone()]);
        for (key, drawing) in &lids {
            rig.add_swap(EYELID, key, eye, drawing.clone());
        }
        rig.add_swap(EYELID, "WIDE", sclera, white(WIDE_EYE));
    }
    let part = add_feature(rig, "mouth", head, DVec2::new(0.0, 26.0), Vec::new(), MOUTH_TURNS);
    for ((form, _), drawings) in FORMS.iter().zip(&*MOUTHS) {
        for (viseme, drawing) in Viseme::ALL.iter().zip(drawings) {
            rig.add_swap(&format!("{VISEME}{form}"), viseme.name(), part, drawing.clone());
        }
    }
}

/// `at` is from the middle of the face.
fn add_feature(rig: &mut Rig, name: &str, head: usize, at: DVec2, drawings: Vec<Drawing>, turns: [Turned; 3]) -> usize {
    let part = rig.add(name, Some(head), at - DVec2::Y * FACE_HEIGHT, drawings);
    for ((view, _), turned) in VIEWS[1..].iter().zip(turns) {
        let shift = turned.map_or(Rest::default().alpha(0.0), |(x, width)| Rest::default().x(x).scale_x(width));
        rig.key_mut(VIEW, view).pose.push((part, Shift(shift)));
    }
    part
}

fn mouth(viseme: Viseme, smile: f64) -> String {
    // Half its width, how far the lips part upwards and downwards, and how much tooth shows.
    let (half, up, down, teeth): (f64, f64, f64, f64) = match viseme {
        Viseme::X => (9.0, 0.0, 0.0, 0.0),
        Viseme::A => (7.5, 0.0, 0.0, 0.0),
        Viseme::B => (10.5, 2.0, 4.0, 9.0),
        Viseme::C => (10.0, 2.0, 7.0, 3.0),
        Viseme::D => (10.5, 3.0, 10.5, 3.0),
        Viseme::E => (6.5, 4.0, 8.0, 0.0),
        Viseme::F => (4.2, 3.0, 5.0, 0.0),
        Viseme::G => (9.0, 2.5, 2.5, 3.6),
        Viseme::H => (9.0, 2.5, 8.0, 2.5),
    };
    let half = half * (1.0 + 0.2 * smile.max(0.0));
    let corner = 1.0 - 0.4 * smile * half;
    if down == 0.0 {
        return format!(r#"<path d="M-{half} {corner}Q0 {} {half} {corner}"/>"#, 1.0 + 0.6 * smile * half);
    }
    // A cubic whose inner points are both at `control` reaches three quarters of the way there.
    let control = |reach: f64| corner + (reach - corner) / 0.75;
    let (top, bottom, inner) = (control(-up), control(down), 0.85 * half);
    let lips = format!(
        "M-{half} {corner}C-{inner} {top} {inner} {top} {half} {corner}C{inner} {bottom} -{inner} {bottom} -{half} {corner}Z"
    );
    let tongue = if viseme == Viseme::H { down - 2.5 } else { down + 1.0 };
    format!(
        r##"<clipPath id="lips"><path d="{lips}"/></clipPath><g clip-path="url(#lips)" stroke="none">
        <path d="{lips}" fill="{}"/><ellipse cy="{tongue}" rx="6.5" ry="4.5" fill="#e0706f"/>
        <rect x="-15" y="-10" width="30" height="{}" fill="#fff"/></g><path d="{lips}" stroke-width="2"/>"##,
        Color::hex(0x5c2230),
        if teeth > 0.0 { 10.0 - up + teeth } else { 0.0 },
    )
}
