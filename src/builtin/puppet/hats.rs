//! The puppet's hats.

use super::markup::*;
use super::{Hat, INK, Puppet, View};
use crate::base::color::Color;

const STRAW: Color = Color::hex(0xf0d08a);
const GOLD: Color = Color::hex(0xf7c843);
const FELT: Color = Color::hex(0x4a4358);

pub fn draw(puppet: &Puppet, view: View) -> String {
    let accent = puppet.accent;
    // How far the middle of the forehead has come round.
    let front = match view {
        View::Front | View::Back => 0.0,
        View::ThreeQuarter => 15.0,
        View::Side => 32.0,
    };
    let on_front = |art: String| if view == View::Back { String::new() } else { art };
    let shine = |path: &str, color| line(path, lit(color), 3.2);
    let brim = |reach: f64, color| {
        let path = format!(
            "M-{reach} -29Q-{0} -40 0 -42Q{0} -40 {reach} -29Q{1} -22 {2} -25Q0 -35 -{2} -25Q-{1} -22 -{reach} -29Z",
            0.7 * reach,
            reach + 1.0,
            reach - 12.0
        );
        outlined(&path, color)
    };
    let band = |color| detailed("M-47 -34L-46 -47Q0 -56 46 -47L47 -34Z", color);
    match puppet.hat {
        Hat::None => String::new(),
        Hat::Cap => {
            let peak = match view {
                View::Front => {
                    outlined("M-46 -28Q0 -50 46 -28Q50 -20 41 -23Q0 -35 -41 -23Q-50 -20 -46 -28Z", shaded(accent))
                }
                View::ThreeQuarter => outlined("M-16 -30Q28 -50 76 -28Q78 -21 66 -23Q28 -33 -16 -30Z", shaded(accent)),
                View::Side => outlined("M16 -29Q50 -44 86 -28Q86 -22 74 -23Q46 -29 16 -29Z", shaded(accent)),
                View::Back => detailed("M-11 -30Q0 -52 11 -30Z", puppet.hair_color),
            };
            [
                outlined(&oval(0.0, -67.0, 5.5, 3.5), shaded(accent)),
                outlined("M-54 -22C-58 -80 58 -80 54 -25Q0 -37 -54 -22Z", accent),
                shine("M-42 -42Q-36 -54 -24 -58", accent),
                on_front(flat(&oval(front, -50.0, 7.0 - front / 12.0, 6.5), CREAM)),
                peak,
            ]
            .concat()
        }
        Hat::Beanie => {
            let ribs: String = (-4..=4).map(f64::from).map(|i| moved("M0 -40L0 -32", 11.0 * i, 0.34 * i * i)).collect();
            [
                merged(&[disc(-5.0, -77.0, 6.0), disc(5.0, -77.0, 6.0), disc(0.0, -83.0, 6.0)], CREAM),
                outlined("M-52 -30C-54 -86 54 -86 52 -30Z", accent),
                shine("M-38 -50Q-32 -61 -20 -64", accent),
                outlined("M-55 -21Q-59 -28 -55 -36Q0 -52 55 -36Q59 -28 55 -21Q0 -36 -55 -21Z", lit(accent)),
                line(&ribs, accent, 2.0),
            ]
            .concat()
        }
        Hat::Bowler => {
            outlined("M-47 -34C-52 -92 52 -92 47 -34Z", FELT)
                + &shine("M-32 -59Q-26 -68 -14 -70", FELT)
                + &band(accent)
                + &brim(63.0, FELT)
        }
        Hat::Straw => {
            let weave = line("M-28 -60L-20 -62M-4 -65L6 -65M20 -61L28 -59", shaded(STRAW), 2.0);
            outlined("M-47 -34C-50 -86 50 -86 47 -34Z", STRAW) + &weave + &band(accent) + &brim(84.0, STRAW)
        }
        Hat::Top => {
            outlined("M-45 -34L-49 -104Q0 -115 49 -104L45 -34Z", FELT)
                + &shine("M-37 -96L-35 -60", FELT)
                + &band(accent)
                + &brim(66.0, FELT)
        }
        Hat::Wizard => {
            let cloth = puppet.clothing;
            let spark = |x, y, size| {
                flat(
                    &warped("M0 -1Q.2 -.2 1 0Q.2 .2 0 1Q-.2 .2 -1 0Q-.2 -.2 0 -1Z", |point| {
                        point * size + glam::DVec2::new(x, y)
                    }),
                    GOLD,
                )
            };
            let cone = outlined("M-47 -34Q-34 -70 -22 -104Q-30 -112 -46 -106Q-32 -134 -4 -122Q20 -100 47 -34Z", cloth);
            cone + &spark(0.4 * front - 8.0, -70.0, 9.0) + &spark(-4.0, -96.0, 6.0) + &band(accent) + &brim(78.0, cloth)
        }
        Hat::Crown => {
            let points = [[-41.0, -76.0], [-15.0, -83.0], [15.0, -83.0], [41.0, -76.0]];
            let pearls: String = points.iter().map(|&[x, y]| detailed(&disc(x, y, 3.8), CREAM)).collect();
            let gold =
                outlined("M-35 -43L-41 -76L-25 -62L-15 -83L0 -65L15 -83L25 -62L41 -76L35 -43Q0 -51 -35 -43Z", GOLD);
            gold + &line("M-36 -50Q0 -58 36 -50", GOLD.mix(INK, 0.3), DETAIL)
                + &pearls
                + &on_front(detailed(&oval(0.8 * front, -56.0, 4.0, 5.0), accent))
        }
    }
}
