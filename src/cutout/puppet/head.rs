//! The puppet's head and hair in each view.

use super::{Hair, Puppet, View, shaded};
use crate::color::Color;

/// How far the middle of the face is above the neck joint. This file draws around that middle.
pub const FACE_HEIGHT: f64 = 44.0;

pub fn draw(puppet: &Puppet, view: View) -> String {
    let Puppet { skin, hair, hair_color, .. } = *puppet;
    let (crease, blush) = (shaded(shaded(skin)), skin.mix(Color::hex(0xf0605a), 0.3));
    let skull = match view {
        View::Front | View::Back => "M-43 -2C-43 -58 43 -58 43 -2C43 28 24 43 0 43C-24 43 -43 28 -43 -2Z",
        View::ThreeQuarter => "M-42 -2C-42 -58 42 -58 42 -2C46 26 30 43 8 43C-20 43 -42 28 -42 -2Z",
        View::Side => "M-42 -2C-42 -58 40 -58 41 -4Q41 3 47 9Q53 16 42 18C41 34 30 43 12 43C-18 43 -42 28 -42 -2Z",
    };
    let ear = |x: f64| {
        format!(
            r#"<ellipse cx="{x}" cy="6" rx="7" ry="9" fill="{skin}"/><path d="M{x} 3v6" stroke="{crease}" stroke-width="2"/>"#
        )
    };
    let cheek = |x: f64| format!(r#"<ellipse cx="{x}" cy="19" rx="7" ry="4.5" fill="{blush}" stroke="none"/>"#);
    let nose = |path: &str| format!(r#"<path d="{path}" stroke="{crease}" stroke-width="2.2"/>"#);
    let (ears_behind, ear_in_front, features) = match view {
        View::Front => {
            (ear(-45.0) + &ear(45.0), String::new(), cheek(-27.0) + &cheek(27.0) + &nose("M-4 14Q0 18 4 14"))
        }
        View::ThreeQuarter => (String::new(), ear(-39.0), cheek(-17.0) + &cheek(31.0) + &nose("M15 9Q22 15 13 17")),
        View::Side => (String::new(), ear(-9.0), cheek(14.0)),
        View::Back => (ear(-45.0) + &ear(45.0), String::new(), String::new()),
    };
    let [ears_behind, ear_in_front] =
        [ears_behind, ear_in_front].map(|ears| if hair == Hair::Bob { String::new() } else { ears });
    let (hair_behind, hair_in_front) = (behind(hair, view), in_front(hair, view));
    format!(
        r#"<g transform="translate(0 -{FACE_HEIGHT})"><g fill="{hair_color}">{hair_behind}</g>{ears_behind}
        <path d="{skull}" fill="{skin}"/>{features}<path d="{hair_in_front}" fill="{hair_color}"/>{ear_in_front}</g>"#
    )
}

/// The hair that the skull hides part of.
fn behind(hair: Hair, view: View) -> String {
    let back = match view {
        View::Front | View::Back => 0.0,
        View::ThreeQuarter => -0.4,
        View::Side => -1.0,
    };
    match hair {
        Hair::Bun => format!(r#"<circle cx="{}" cy="{}" r="16"/>"#, 34.0 * back, -56.0 - 12.0 * back),
        Hair::Bob if view != View::Side => {
            r#"<path d="M-50 0C-50 -50 50 -50 50 0Q54 38 36 39H-36Q-54 38 -50 0Z"/>"#.into()
        }
        _ => String::new(),
    }
}

/// The path of the hair that covers the skull.
fn in_front(hair: Hair, view: View) -> String {
    // Each crown runs from the viewer's left over the top, and its hairline comes back.
    let crown = match (hair, view) {
        (Hair::Bald, _) => return String::new(),
        (Hair::Bob, View::Side) => "M-36 39Q-53 38 -49 0C-52 -62 40 -64 44 -18".into(),
        (Hair::Bob, _) => "M-38 39Q-55 38 -51 0C-52 -68 52 -68 51 0Q55 38 38 39".into(),
        (Hair::Curly, View::Side) => {
            curls(&[[-30, 26], [-47, 8], [-49, -16], [-38, -38], [-18, -51], [6, -53], [28, -44], [40, -25]])
        }
        (Hair::Curly, _) => {
            curls(&[[-44, 2], [-50, -20], [-37, -41], [-13, -53], [13, -53], [37, -41], [50, -20], [44, 2]])
        }
        (Hair::Short, View::Side) => "M-32 25C-52 6 -50 -34 -22 -46Q8 -58 34 -44L47 -45Q49 -30 38 -24".into(),
        (Hair::Short, _) => "M-43 2C-52 -26 -38 -48 -12 -51Q12 -56 30 -47L41 -50L40 -39Q50 -22 43 2".into(),
        (Hair::Bun, View::Side) => "M-32 25C-54 4 -48 -46 -4 -48Q28 -49 39 -22".into(),
        (Hair::Bun, _) => "M-43 2C-52 -65 52 -65 43 2".into(),
    };
    let hairline = match (hair, view) {
        (Hair::Bob, View::Back) => "Q0 45 -38 39".into(),
        (_, View::Back) => "Q38 30 0 33Q-38 30 -43 2".into(),
        (Hair::Bob, View::Front) => "Q42 10 35 -22Q10 -24 -8 -33Q-18 -24 -35 -20Q-42 10 -38 39".into(),
        (Hair::Bob, View::ThreeQuarter) => "Q50 10 40 -22Q20 -24 4 -33Q-8 -24 -24 -20Q-30 10 -22 39".into(),
        (Hair::Bob, View::Side) => "Q24 -28 6 -22Q-2 10 4 37Q-16 42 -36 39".into(),
        (Hair::Curly, View::Front) => {
            curls_through(&[[35, -18], [18, -29], [0, -31], [-18, -29], [-35, -18], [-44, 2]], 13)
        }
        (Hair::Curly, View::ThreeQuarter) => {
            curls_through(&[[39, -22], [22, -30], [3, -30], [-16, -24], [-29, -6], [-44, 2]], 13)
        }
        (Hair::Curly, View::Side) => curls_through(&[[21, -28], [4, -19], [-6, -2], [-16, 14], [-30, 26]], 13),
        (Hair::Short, View::Front) => "Q38 -10 35 -24Q4 -22 -20 -33Q-26 -24 -36 -21Q-38 -8 -43 2".into(),
        (Hair::Short, View::ThreeQuarter) => "Q42 -12 39 -25Q14 -23 -8 -33Q-14 -24 -25 -21L-29 2".into(),
        (Hair::Bun, View::Front) => "Q34 -26 0 -34Q-34 -26 -43 2".into(),
        (Hair::Bun, View::ThreeQuarter) => "Q40 -26 12 -34Q-20 -26 -30 2".into(),
        (_, View::Side) => "Q18 -30 4 -20L0 2L-14 8Q-18 22 -32 25".into(),
        (Hair::Bald, _) => String::new(),
    };
    format!("{crown}{hairline}Z")
}

/// A scalloped edge from the first point through the rest.
fn curls(points: &[[i32; 2]]) -> String {
    format!("M{} {}{}", points[0][0], points[0][1], curls_through(&points[1..], 14))
}

fn curls_through(points: &[[i32; 2]], radius: i32) -> String {
    points.iter().map(|[x, y]| format!("A{radius} {radius} 0 0 1 {x} {y}")).collect()
}
