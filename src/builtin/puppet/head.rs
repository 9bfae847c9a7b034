//! The puppet's head in each view. The head, its hair and its hats are drawn around the middle of
//! the face, on a skull 100 pixels across.

use glam::DVec2;

use super::markup::*;
use super::{Beard, Glasses, INK, Puppet, SIDES, View, eyes, hair, hats, mouth};
use crate::base::color::Color;

/// The middle of the face, from the neck joint.
const FACE: DVec2 = DVec2::new(0.0, -45.0);
const EYE_LEVEL: f64 = 3.0;
const MOUTH_LEVEL: f64 = 28.0;

/// The hair that hangs behind the body, as a part of the head.
pub fn behind(puppet: &Puppet, view: View) -> Option<String> {
    hair::hanging(puppet, view).map(|hair| part("hair", FACE, &hair))
}

/// `chart` is where the chart of mouths begins, from the neck joint.
pub fn draw(puppet: &Puppet, view: View, chart: DVec2) -> String {
    let skin = puppet.skin;
    let skull = match view {
        View::Front | View::Back => {
            "M-49 -4C-49 -36 -28 -51 0 -51C28 -51 49 -36 49 -4C49 6 51 14 48 23C43 39 24 47 0 47C-24 47 -43 39 -48 23C-51 14 -49 6 -49 -4Z"
        }
        View::ThreeQuarter => {
            "M-48 -4C-48 -36 -26 -51 2 -51C30 -51 48 -36 48 -8C48 2 52 10 51 21C49 38 32 47 10 47C-22 47 -48 32 -48 -4Z"
        }
        View::Side => {
            "M-48 -4C-48 -36 -26 -51 0 -51C28 -51 46 -36 46 -10C46 -4 45 2 47 6C51 8 57 11 56 16C55 20 51 21 47 21C49 37 38 47 16 47C-18 47 -48 32 -48 -4Z"
        }
    };
    let ear = |x: f64, outwards: f64| {
        let fold = moved(&across("M-1.5 -3.5Q4 -4 2 3", outwards), x, 9.0);
        outlined(&oval(x, 9.0, 7.5, 9.0), skin) + &line(&fold, flushed(flushed(skin)), 2.0)
    };
    // An ear on the cheek has no line where it joins.
    let near_ear = |x: f64| {
        outlined(&moved("M4 -7C-10 -15 -13 10 3 9", x, 9.0), skin)
            + &line(&moved("M0 -3Q-5 -3 -2 3", x, 9.0), flushed(flushed(skin)), 2.0)
    };
    let (ears_behind, ear_in_front) = match view {
        _ if hair::covers_ears(puppet.hair) => Default::default(),
        View::Front | View::Back => (ear(-52.0, -1.0) + &ear(52.0, 1.0), String::new()),
        View::ThreeQuarter => (String::new(), near_ear(-37.0)),
        View::Side => (String::new(), near_ear(-8.0)),
    };
    let (cheeks, nose, jaw): (&[f64], _, _) = match view {
        View::Front => (&[-32.0, 32.0], "M-4.5 16Q0 21 4.5 16", "M48 23C43 39 24 47 0 47C26 43 42 32 49 6Z"),
        View::ThreeQuarter => {
            (&[-16.0, 41.0], "M17 11C26 13 25 20 17 19.5", "M-48 -4C-48 32 -22 47 10 47C-18 42 -42 28 -48 -4Z")
        }
        View::Side => (&[13.0], "", "M-48 -4C-48 32 -18 47 16 47C-16 42 -42 28 -48 -4Z"),
        View::Back => (&[], "", "M-48 23C-43 39 -24 47 0 47C24 47 43 39 48 23Q0 50 -48 23Z"),
    };
    let blush = skin.mix(Color::hex(0xf4585c), 0.32);
    let cheeks: String =
        cheeks.iter().map(|&x| flat(&oval(x, 22.0, if x > 40.0 { 5.0 } else { 7.5 }, 4.6), blush)).collect();
    let nose = if nose.is_empty() { String::new() } else { line(nose, flushed(skin).mix(INK, 0.45), 2.0) };
    let hair = hair::draw(puppet, view);
    let art = [
        hair.behind,
        ears_behind,
        flat(skull, skin),
        flat(jaw, skin.mix(flushed(skin), 0.55)),
        cheeks,
        hair.on_skin,
        outline(skull),
        beard(puppet, view),
        nose,
        hair.in_front,
        ear_in_front,
        hats::draw(puppet, view),
    ];
    format!(r#"<g transform="translate(0 {})">{}</g>"#, FACE.y, art.concat()) + &features(puppet, view, chart)
}

/// Where a view puts the eyes that it shows, from the viewer's left, and the mouth.
fn layout(view: View) -> Option<(&'static [f64], f64)> {
    match view {
        View::Front => Some((&[-20.0, 20.0], 0.0)),
        View::ThreeQuarter => Some((&[-4.0, 33.0], 15.0)),
        View::Side => Some((&[29.0], 31.0)),
        View::Back => None,
    }
}

fn features(puppet: &Puppet, view: View, chart: DVec2) -> String {
    let Some((eye_places, mouth_x)) = layout(view) else { return String::new() };
    let eyes =
        eye_places.iter().zip(SIDES).map(|(&x, side)| eyes::draw(puppet, view, side, FACE + DVec2::new(x, EYE_LEVEL)));
    let at = FACE + DVec2::new(mouth_x, MOUTH_LEVEL);
    eyes.collect::<String>() + &glasses(puppet, view, eye_places) + &mouth::draw(view, at, chart - at)
}

fn glasses(puppet: &Puppet, view: View, eye_places: &[f64]) -> String {
    let lens = match puppet.glasses {
        Glasses::None => return String::new(),
        Glasses::Round => disc(0.0, 0.0, 15.5),
        Glasses::Square => {
            "M-11 -13L11 -13Q15.5 -13 15.5 -8L15 7Q14.5 14 8 14L-8 14Q-14.5 14 -15 7L-15.5 -8Q-15.5 -13 -11 -13Z".into()
        }
    };
    let lenses =
        eye_places.iter().zip(SIDES).map(|(&x, side)| moved(&across(&lens, eyes::width_in(view, side)), x, 0.0));
    let wire = match view {
        View::ThreeQuarter => "M11.5 -2Q16 -5 20.5 -2M-19.5 -2L-35 -3",
        View::Side => "M16.5 -2L-7 -3M41.5 -2L46 -2",
        _ => "M-4.5 -2Q0 -5 4.5 -2M-35.5 -2L-46 -4M35.5 -2L46 -4",
    };
    let frame = line(&(lenses.collect::<String>() + wire), puppet.accent.mix(INK, 0.78), 2.6);
    part("glasses", FACE + DVec2::Y * EYE_LEVEL, &frame)
}

fn beard(puppet: &Puppet, view: View) -> String {
    if puppet.beard == Beard::None {
        return String::new();
    }
    let Some((_, middle)) = layout(view) else { return String::new() };
    let chin = match view {
        _ if puppet.beard != Beard::Full => String::new(),
        View::Front => outlined(
            "M-49 4C-56 42 -28 64 0 64C28 64 56 42 49 4Q44 22 23 23Q25 44 0 45Q-25 44 -23 23Q-44 22 -49 4Z",
            puppet.hair_color,
        ),
        View::ThreeQuarter => outlined(
            "M-33 4C-42 42 -12 64 16 64C42 62 56 42 51 16Q46 23 36 23Q38 44 15 45Q-9 44 -7 23Q-25 22 -27 4Z",
            puppet.hair_color,
        ),
        _ => outlined("M-5 4C-14 40 8 62 32 63Q50 60 46 38Q40 46 30 45Q13 42 15 23Q2 20 2 4Z", puppet.hair_color),
    };
    let whiskers = across(&both("M0 20Q8 15 15 20Q19 23 24 21Q21 29 11 27Q4 26 0 23Z"), mouth::width_in(view));
    chin + &detailed(&moved(&whiskers, middle + if view.is_turned() { 3.0 } else { 0.0 }, 0.0), puppet.hair_color)
}
