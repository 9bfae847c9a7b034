//! The puppet's hair. A style is a crown and a fringe, drawn from the front. They are joined by
//! sides that belong to the view, and the fringe slides round the head as it turns.

use glam::DVec2;

use super::markup::*;
use super::{Hair, Hat, INK, Puppet, View};

/// From the left temple over the top to the right, which are at ±52, -20.
const SMOOTH: &str = "M-52 -20C-50 -48 -28 -60 0 -60C28 -60 50 -48 52 -20";

fn crown(puppet: &Puppet) -> &'static str {
    match puppet.hair {
        _ if hides_crown(puppet.hat) => "M-52 -20C-50 -44 -28 -56 0 -56C28 -56 50 -44 52 -20",
        Hair::Short => {
            "M-52 -20C-54 -38 -44 -50 -32 -53L-38 -60Q-26 -62 -20 -58C2 -66 28 -62 42 -49Q50 -48 56 -52Q57 -43 51 -38Q54 -30 52 -20"
        }
        Hair::Spiky => {
            "M-52 -20L-60 -32L-50 -36L-55 -52L-39 -51L-37 -68L-21 -59L-9 -75L2 -61L19 -73L24 -58L43 -64L42 -49L58 -47L51 -35L59 -28L52 -20"
        }
        _ => SMOOTH,
    }
}

fn hides_crown(hat: Hat) -> bool {
    !matches!(hat, Hat::None | Hat::Crown)
}

/// From 40, -22 across the forehead to -40, -22.
fn fringe(hair: Hair) -> &'static str {
    match hair {
        Hair::Short => "Q36 -28 33 -33Q26 -26 14 -25L18 -31Q0 -24 -14 -28Q-22 -31 -25 -37Q-30 -26 -40 -22",
        Hair::Spiky => "L33 -33L25 -25L17 -35L6 -25L-1 -36L-12 -26L-19 -36L-29 -26L-33 -33L-40 -22",
        Hair::Bob => "Q30 -26 20 -26L17 -35L13 -26.5Q-4 -28 -20 -26L-23 -33L-26 -25Q-34 -24 -40 -22",
        Hair::Bun | Hair::Pigtails => "Q12 -24 0 -41Q-12 -24 -40 -22",
        Hair::Long | Hair::Ponytail => "Q4 -22 -18 -42Q-24 -28 -40 -22",
        Hair::Curly => "Q30 -19 26 -29Q15 -22 9 -32Q0 -24 -9 -32Q-15 -22 -26 -29Q-30 -19 -40 -22",
        Hair::Bald => "",
    }
}

pub fn covers_ears(hair: Hair) -> bool {
    matches!(hair, Hair::Bob | Hair::Long)
}

/// From the right temple to the fringe, and from the fringe to the left temple.
fn sides(hair: Hair, view: View) -> [String; 2] {
    let sides = match (covers_ears(hair), view) {
        (false, View::Front) => ["Q54 -6 48 8Q47 -10 40 -22", "Q-47 -10 -48 8Q-54 -6 -52 -20"],
        (false, View::ThreeQuarter) => ["Q53 -12 49 -5Q47 -14 43 -22", "Q-27 -10 -29 8L-33 3L-39 27Q-56 8 -52 -20"],
        (false, View::Side) => ["L47 -22", "Q2 -10 0 9L-5 3L-16 16Q-20 28 -33 30Q-57 10 -52 -20"],
        (false, View::Back) => ["Q55 12 41 30Q30 37 19 38L16 34L11 40Q-22 43 -41 30", "Q-55 12 -52 -20"],
        (true, View::Front) => [
            "C55 -2 62 22 57 34Q52 45 36 42Q47 22 45 0Q44 -12 40 -22",
            "Q-44 -12 -45 0Q-47 22 -36 42Q-52 45 -57 34C-62 22 -55 -2 -52 -20",
        ],
        (true, View::ThreeQuarter) => {
            ["Q53 -10 49 0Q47 -14 43 -22", "Q-27 -8 -27 8Q-26 28 -18 42Q-48 48 -57 34C-62 22 -55 -2 -52 -20"]
        }
        (true, View::Side) => ["L47 -22", "Q1 -6 1 10Q1 28 6 41Q-44 50 -56 34C-61 22 -55 -2 -52 -20"],
        (true, View::Back) => ["C55 -2 62 22 57 34Q50 46 16 46L12 40L8 46Q-50 47 -57 34", "C-62 22 -55 -2 -52 -20"],
    };
    sides.map(|path| lengthened(path, hair))
}

/// Long hair is a bob that falls further.
fn lengthened(path: &str, hair: Hair) -> String {
    let stretch = if hair == Hair::Long { 1.0 } else { 0.0 };
    warped(path, |point| point + DVec2::Y * stretch * (point.y - 12.0).max(0.0))
}

/// A path on the forehead, as `view` shows it.
fn turned(path: &str, view: View) -> String {
    warped(path, |DVec2 { x, y }| match view {
        View::Front | View::Back => DVec2::new(x, y),
        View::ThreeQuarter => DVec2::new(14.0 + 0.8 * x - 0.0019 * x * x, y),
        View::Side => DVec2::new(35.0 + 0.5 * x - 0.005 * x * x, y),
    })
}

/// What hangs behind the neck and shoulders.
pub fn hanging(puppet: &Puppet, view: View) -> Option<String> {
    let hair = puppet.hair;
    let color = puppet.hair_color;
    let mass = match view {
        View::Front => "M-50 -10L-54 30Q-50 42 -36 42L36 42Q50 42 54 30L50 -10Z",
        View::ThreeQuarter => "M-48 -10L-52 30L-30 42L38 42Q54 44 58 32C61 20 55 -2 52 -20Z",
        View::Side | View::Back => return None,
    };
    if !covers_ears(hair) {
        return None;
    }
    Some(outlined(&lengthened(mass, hair), shaded(color).mix(INK, 0.12)))
}

/// The hair's markup, in the three places that it takes in the head's paint order.
pub struct HairArt {
    /// What lies behind the skull.
    pub behind: String,
    /// The shadow on the forehead, or the shine on a bald head.
    pub on_skin: String,
    /// What covers the skull.
    pub in_front: String,
}

pub fn draw(puppet: &Puppet, view: View) -> HairArt {
    let hair = puppet.hair;
    let color = puppet.hair_color;
    if hair == Hair::Bald {
        let shine = line("M-32 -31Q-24 -42 -10 -43", lit(puppet.skin), 4.0);
        return HairArt { behind: String::new(), on_skin: shine, in_front: String::new() };
    }
    let fringe = if view == View::Back { String::new() } else { turned(fringe(hair), view) };
    let [right, left] = sides(hair, view);
    let cap = format!("{}{right}{fringe}{left}Z", crown(puppet));
    let start = turned("M40 -22", view);
    let shadow = match view {
        View::Back => String::new(),
        _ => flat(&moved(&format!("{start}{fringe}L0 -48Z"), 0.0, 4.0), puppet.skin.mix(flushed(puppet.skin), 0.7)),
    };
    let shine = match hair {
        _ if hides_crown(puppet.hat) => String::new(),
        Hair::Curly => line("M-42 -40Q-38 -48 -30 -46M-18 -56Q-11 -61 -5 -55M16 -50Q23 -55 29 -48", lit(color), 2.6),
        _ => line("M-40 -36Q-34 -47 -21 -50M-13 -52L-8 -52.5", lit(color), 3.6),
    };

    let cap = match (hair, view) {
        (Hair::Curly, View::Back) => merged(&curls(view, puppet.hat), color),
        (Hair::Curly, _) => {
            let temples = match view {
                View::Front => &both("M40 -22Q47 -10 48 8"),
                View::ThreeQuarter => "M-21 -22Q-27 -10 -29 8M43 -22Q47 -14 49 -5",
                _ => "M7 -22Q2 -10 0 9L-5 3M-16 16Q-20 28 -33 30",
            };
            let nape = if view == View::Side { flat(&disc(-40.0, 17.0, 15.0), color) } else { String::new() };
            flat(&cap, color) + &nape + &outline(&(start + &fringe + temples))
        }
        _ => outlined(&cap, color),
    };
    let extras = extras(puppet, view);
    // From behind, a bun or a tail is nearer than the skull.
    if view == View::Back && hair != Hair::Curly {
        HairArt { behind: String::new(), on_skin: shadow, in_front: cap + &shine + &extras }
    } else {
        HairArt { behind: extras, on_skin: shadow, in_front: cap + &shine }
    }
}

/// A bun, tails or curls.
fn extras(puppet: &Puppet, view: View) -> String {
    let color = puppet.hair_color;
    // A tail that is tied at the origin and falls to the right.
    let tail = |x: f64, y: f64, way: f64, size: f64| {
        let place = |path: &str| warped(path, |point| point * DVec2::new(way, 1.0) * size + DVec2::new(x, y));
        let art = outlined(&place("M-2 -5C14 -20 34 -6 30 18C28 32 30 42 36 50C16 54 2 38 4 18Q4 8 -2 5Z"), color)
            + &line(&place("M14 -3Q22 2 21 14"), lit(color), 2.6)
            + &detailed(&place(&oval(2.0, 0.0, 5.0, 8.0)), puppet.accent);
        let name = match puppet.hair {
            Hair::Pigtails if way < 0.0 => "pigtail_l",
            Hair::Pigtails => "pigtail_r",
            _ => "ponytail",
        };
        loose(puppet, name, DVec2::new(x, y), art)
    };
    let bun = |x: f64, y: f64| {
        outlined(&disc(x, y, 16.0), color) + &line(&moved("M-9 -3Q-7 -9 0 -10", x, y), lit(color), 2.6)
    };
    match (puppet.hair, view) {
        (Hair::Curly, _) => merged(&curls(view, puppet.hat), color),
        (Hair::Bun, View::Back) if hides_crown(puppet.hat) => bun(0.0, 8.0),
        (Hair::Bun, _) if hides_crown(puppet.hat) => {
            if view.is_turned() {
                bun(-57.0, 4.0)
            } else {
                String::new()
            }
        }
        (Hair::Bun, View::Front) => bun(0.0, -69.0),
        (Hair::Bun, View::ThreeQuarter) => bun(-20.0, -66.0),
        (Hair::Bun, View::Side) => bun(-40.0, -56.0),
        (Hair::Bun, View::Back) => bun(0.0, -56.0),
        // A tail that swings stays on one side of the head as that turns from the front.
        (Hair::Ponytail, View::Front) if puppet.has_loose_parts => tail(-46.0, -28.0, -0.75, 1.15),
        (Hair::Ponytail, View::Front) => tail(46.0, -28.0, 0.75, 1.15),
        (Hair::Ponytail, View::Back) => {
            let art = outlined("M0 -20C24 -18 22 18 12 36Q6 48 8 58C-20 44 -28 -16 0 -20Z", color)
                + &line("M-9 -4Q-12 6 -10 16", lit(color), 2.6)
                + &detailed(&oval(0.0, -20.0, 9.5, 5.0), puppet.accent);
            loose(puppet, "ponytail", DVec2::new(0.0, -20.0), art)
        }
        (Hair::Ponytail, _) => tail(-52.0, -24.0, -1.0, 1.15),
        (Hair::Pigtails, View::Side) => tail(-52.0, -10.0, -1.0, 0.85),
        (Hair::Pigtails, View::ThreeQuarter) => tail(-53.0, -14.0, -1.0, 0.85) + &tail(49.0, -16.0, 0.7, 0.85),
        (Hair::Pigtails, _) => tail(-53.0, -14.0, -1.0, 0.85) + &tail(53.0, -14.0, 1.0, 0.85),
        _ => String::new(),
    }
}

fn curls(view: View, hat: Hat) -> Vec<String> {
    let round = [[-50.0, -4.0], [-50.0, -26.0], [-37.0, -46.0], [-14.0, -56.0], [12.0, -56.0], [35.0, -47.0]];
    let others: &[[f64; 2]] = match view {
        View::Front => &[[50.0, -26.0], [50.0, -4.0]],
        View::ThreeQuarter => &[[47.0, -27.0], [-42.0, 16.0]],
        View::Side => &[[41.0, -33.0], [-40.0, 17.0]],
        View::Back => &[[50.0, -26.0], [50.0, -4.0], [-38.0, 17.0], [38.0, 17.0], [-14.0, 25.0], [14.0, 25.0]],
    };
    let shown = round.iter().chain(others).filter(|[_, y]| *y > -30.0 || !hides_crown(hat));
    shown.map(|&[x, y]| disc(x, y, 15.5)).chain([oval(0.0, -14.0, 47.0, 42.0)]).collect()
}
