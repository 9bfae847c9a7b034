//! The puppet's torso and what it wears, with the hips at the origin. Clothes are drawn once, from
//! the front, and wrapped round the body for the turned views.

use glam::DVec2;

use super::markup::*;
use super::shape::Shape;
use super::{Build, Clothes, INK, Puppet, SIDES, View};
use crate::base::color::Color;

/// Half the width of the neck.
const NECK: f64 = 8.5;
/// How far a top hangs below the hips.
const HEM: f64 = 7.0;
const SHADOW: Color = Color([0x3a, 0x14, 0x48, 0x24]);

struct Torso<'a> {
    puppet: &'a Puppet,
    shape: &'a Shape,
    /// The collar, and the level at which the shoulders have reached their full width.
    top: f64,
    chest: f64,
}

pub fn draw(puppet: &Puppet, shape: &Shape) -> String {
    let top = shape.top();
    let cloth = puppet.clothing;
    let torso = Torso { puppet, shape, top, chest: top + 20.0 };
    let neck =
        format!("M-{NECK} {0}L-{NECK} {1}L{NECK} {1}L{NECK} {0}Q0 {2} -{NECK} {0}Z", top - 14.0, top + 6.0, top - 24.0);
    let is_on_edge = |side| shape.view != View::Side && !shape.is_far(side);
    let on_edge = SIDES.into_iter().filter(|&side| is_on_edge(side));
    let shoulders: String = on_edge
        .map(|side| shape.shoulder_joint(side))
        .map(|at| outlined(&disc(at.x, at.y, shape.arm), cloth))
        .collect();

    let hip = torso.width(HEM);
    let belly = torso.control();
    let shoulder = torso.width(torso.chest);
    let chest = torso.chest;
    let waist = 0.5 * (chest + HEM);
    let slope = top + 2.0;
    // A shoulder on the edge slopes down to touch its ball, and the arm hides the line beyond that.
    let [left, right] = SIDES.map(|side| {
        if is_on_edge(side) {
            let DVec2 { x, y } = shape.shoulder_joint(side) + DVec2::new(0.4 * side.outwards, -0.917) * shape.arm;
            [format!("{x} {y}"), format!("{} {}", 0.6 * x, top + 1.5)]
        } else {
            [format!("{} {chest}", side.outwards * shoulder), format!("{} {slope}", side.outwards * shoulder)]
        }
    });
    let sides = format!(
        "M-{hip} {HEM}Q-{belly} {waist} -{shoulder} {chest}L{}Q{} -{NECK} {top}L{NECK} {top}Q{} {}\
         L{shoulder} {chest}Q{belly} {waist} {hip} {HEM}",
        left[0], left[1], right[1], right[0]
    );
    let body = format!("{sides}Q0 {} -{hip} {HEM}Z", HEM + 8.0);
    let shade = format!(
        "M{shoulder} {chest}Q{belly} {waist} {hip} {HEM}L{} {}Q{} {waist} {shoulder} {chest}Z",
        0.55 * hip,
        HEM + 2.7,
        0.8 * belly
    );
    let (under, over) = torso.clothes();
    // Overalls run on into the legs, so their hem is drawn only outside those.
    let seat = SIDES.map(|side| {
        let thigh = shape.hip_joint(side).x + side.outwards * shape.leg;
        format!("M{} {HEM}L{thigh} {}", side.outwards * hip, HEM + 5.0 * (1.0 - (thigh / hip) * (thigh / hip)))
    });
    let edge = outline(&if puppet.clothes == Clothes::Overalls { sides + &seat.concat() } else { body.clone() });
    [outlined(&neck, flushed(puppet.skin)), shoulders, flat(&body, cloth), under, flat(&shade, SHADOW), edge, over]
        .concat()
}

impl Torso<'_> {
    /// The middle point of the curve down each side.
    fn control(&self) -> f64 {
        let Shape { shoulder, belly, hip, .. } = *self.shape;
        (2.0 * belly - 0.5 * (shoulder + hip)) * self.shape.narrowing()
    }

    /// Half its width at the level `y`, in this view.
    fn width(&self, y: f64) -> f64 {
        let [shoulder, hip] = [self.shape.shoulder, self.shape.hip].map(|width| width * self.shape.narrowing());
        if y < self.chest {
            let rise = 1.0 - ((y - self.top) / (self.chest - self.top)).max(0.0).sqrt();
            return shoulder - (shoulder - NECK) * rise * rise;
        }
        let down = ((y - self.chest) / (HEM - self.chest)).min(1.0);
        shoulder * (1.0 - down) * (1.0 - down) + 2.0 * self.control() * down * (1.0 - down) + hip * down * down
    }

    /// A path on the front of the body, as this view shows it.
    fn wrapped(&self, path: &str) -> String {
        warped(path, |DVec2 { x, y }| {
            let width = self.width(y);
            let x = match self.shape.view {
                View::Front | View::Back => x,
                View::ThreeQuarter => 0.9 * x + 0.3 * width * (1.0 - (x / width) * (x / width)).max(0.0),
                View::Side => width + 0.75 * x.min(0.0),
            };
            DVec2::new(x, y)
        })
    }

    /// A strip right round the body, between two levels.
    fn band(&self, from: f64, to: f64) -> String {
        let upper = self.width(from);
        let middle = 0.5 * (from + to);
        let lower = self.width(to);
        let bulge = 2.0 * self.width(middle) - 0.5 * (upper + lower);
        format!(
            "M-{upper} {from}Q0 {} {upper} {from}Q{bulge} {middle} {lower} {to}Q0 {} -{lower} {to}Q-{bulge} {middle} -{upper} {from}Z",
            from + 8.0,
            to + 8.0
        )
    }

    /// A path in the collar's space, or nothing from behind.
    fn on_chest(&self, path: &str, draw: impl Fn(&str) -> String) -> String {
        let fitted = warped(path, |point| {
            point * DVec2::new((self.shape.shoulder / 28.0).clamp(0.72, 1.1), 1.0) + DVec2::Y * self.top
        });
        if self.shape.view == View::Back { String::new() } else { draw(&self.wrapped(&fitted)) }
    }

    /// A round neck, edged in `trim`.
    fn collar(&self, trim: Color) -> String {
        let (lean, dip) = match self.shape.view {
            View::Front => (0.0, 10.0),
            View::ThreeQuarter => (3.0, 10.0),
            View::Side => (6.0, 6.0),
            View::Back => (0.0, 3.0),
        };
        let scoop = |width: f64, dip: f64| {
            moved(&format!("M-{width} 0C{} {dip} {} {dip} {width} 0", lean - width, lean + width), 0.0, self.top)
        };
        let throat = moved(&format!("M-{0} -2L{0} -2L{0} 1L-{0} 1Z", NECK - LINE / 2.0), 0.0, self.top);
        let skin = flushed(self.puppet.skin);
        detailed(&scoop(NECK + 4.5, dip + 6.0), trim) + &flat(&throat, skin) + &detailed(&scoop(NECK, dip), skin)
    }

    /// A skirt between two levels, which ends `flare` wider than the hips.
    fn skirt(&self, waist: f64, hem: f64, flare: f64, trim: Color) -> String {
        let narrow = self.width(waist);
        let wide = self.width(HEM).max(self.width(waist)) + flare;
        let hip = wide - 0.3 * flare;
        let cloth = self.puppet.clothing;
        let skirt = format!(
            "M-{narrow} {waist}L{narrow} {waist}Q{hip} 0 {wide} {hem}Q0 {} -{wide} {hem}Q-{hip} 0 -{narrow} {waist}Z",
            hem + 14.0
        );
        let band = format!("M-{0} {1}Q0 {2} {0} {1}", wide - 3.0, hem - 6.0, hem + 7.5);
        let pleats = both(&format!("M{} {}L{} {}", 0.35 * narrow, waist + 22.0, 0.38 * wide, hem - 8.0));
        let art = flat(&skirt, cloth) + &line(&pleats, shaded(cloth), 2.0) + &line(&band, trim, 3.2) + &outline(&skirt);
        if !self.puppet.has_loose_parts {
            return art;
        }
        // Seated, it covers only the hips here. The legs carry the rest of it.
        let seat = self.width(HEM) + 3.0;
        let sides =
            format!("M-{seat} {HEM}Q-{0} -10 -{narrow} {waist}L{narrow} {waist}Q{0} -10 {seat} {HEM}", seat + 1.0);
        let back = format!("M-{seat} {HEM}Q-{seat} 15 -{} 15", 0.5 * seat);
        let under = if self.shape.view.is_turned() { outline(&back) } else { String::new() };
        let seated = flat(&format!("{sides}Q{seat} 13 0 14L-{} 15Q-{seat} 15 -{seat} {HEM}Z", 0.5 * seat), cloth)
            + &outline(&sides);
        loose(self.puppet, "hem", DVec2::new(0.0, waist), with_lap(&art, &(seated + &under)))
    }

    /// What goes under the body's outline, and what goes over it.
    fn clothes(&self) -> (String, String) {
        let Puppet { clothing: cloth, accent, trousers, .. } = *self.puppet;
        let length = HEM - self.top;
        let view = self.shape.view;
        let level = |share: f64| self.top + share * length;
        let ribbing = || detailed(&self.band(HEM - 8.0, HEM), shaded(cloth));
        if self.puppet.build == Build::Robed {
            let lapels = self.on_chest(
                &format!("M-13 1L-7 -1L13 {0}L6 {1}ZM13 1L7 -1L0 13L3 21Z", 0.52 * length, 0.6 * length),
                |path| detailed(path, accent),
            );
            let throat = self.on_chest("M-8 -1L8 -1L0 14Z", |path| flat(path, flushed(self.puppet.skin)));
            // The tunic covers the tops of the two halves below it, which swing with the legs.
            let tunic = self.skirt(level(0.68), 0.55 * self.shape.leg_bone, 9.0, accent);
            return (throat + &lapels, tunic + &detailed(&self.band(level(0.62), level(0.73)), trousers));
        }
        match self.puppet.clothes {
            Clothes::Tee => {
                let star = "M0 23L3.2 30L10.5 30.8L5 35.8L6.5 43L0 39.3L-6.5 43L-5 35.8L-10.5 30.8L-3.2 30Z";
                (self.on_chest(star, |path| flat(path, accent) + &line(path, accent, 2.0)), self.collar(lit(cloth)))
            }
            Clothes::Sweater => {
                let width = self.width(level(0.5)) - 2.0;
                let zigzag: Vec<String> = (-4..=4)
                    .map(|i| {
                        let share = f64::from(i) / 4.0;
                        format!(
                            "{} {}",
                            share * width,
                            level(0.5) + 4.0 * (1.0 - share * share) + if i % 2 == 0 { -2.5 } else { 2.5 }
                        )
                    })
                    .collect();
                let borders = [0.38, 0.59].map(|share| flat(&self.band(level(share), level(share + 0.03)), accent));
                let pattern = borders.concat() + &line(&format!("M{}", zigzag.join("L")), CREAM, 2.8);
                (pattern + &ribbing(), self.collar(shaded(cloth)))
            }
            Clothes::Stripes => {
                let stripes =
                    [0.24, 0.43, 0.62, 0.81].map(|share| flat(&self.band(level(share), level(share + 0.09)), CREAM));
                (stripes.concat(), self.collar(CREAM))
            }
            Clothes::Hoodie => {
                let pocket =
                    moved("M-11 -30L11 -30Q12 -21 18 -18L17 -9Q0 -7 -17 -9L-18 -18Q-12 -21 -11 -30Z", 0.0, length);
                let strings = self.on_chest(&both("M5 10Q7 20 6 29"), |path| line(path, CREAM, 2.2));
                let hood = match view {
                    View::Front => "M-20 -9Q-29 4 -12 11Q-4 14 0 10Q4 14 12 11Q29 4 20 -9Q8 2 0 4Q-8 2 -20 -9Z",
                    View::ThreeQuarter => {
                        "M-22 -10Q-34 4 -10 11Q1 14 6 10Q10 13 15 9Q25 2 17 -8Q12 2 6 4Q-8 2 -22 -10Z"
                    }
                    View::Side => "M-16 -12Q-38 -6 -31 12Q-24 20 -8 13Q8 11 15 6Q16 0 10 -1Q-4 0 -16 -12Z",
                    View::Back => "M-20 -8Q-30 8 -14 25Q0 36 14 25Q30 8 20 -8Q0 2 -20 -8Z",
                };
                let hood = outlined(&moved(hood, 0.0, self.top), lit(cloth));
                (
                    self.on_chest(&pocket, |path| detailed(path, shaded(cloth))) + &ribbing() + &strings,
                    self.collar(cloth) + &hood,
                )
            }
            Clothes::Jacket => {
                let buttons = [0.64, 0.8].map(|share| disc(-4.5, share * length, 1.9)).concat();
                let front = [
                    self.on_chest("M-12 1L12 1L0 50Z", |path| flat(path, CREAM)),
                    self.on_chest("M-3 8L3 8L2 14L5 34L0 46L-5 34L-2 14Z", |path| detailed(path, accent)),
                    self.on_chest(&both("M11 1L19 14L14 18L17 23L0 50Q8 24 11 1Z"), |path| {
                        detailed(path, shaded(cloth))
                    }),
                    self.on_chest(&format!("M0 50L0 {}", length + 3.0), |path| line(path, INK, DETAIL)),
                    self.on_chest(&buttons, |path| flat(path, INK)),
                ];
                let collar = self.on_chest(&both("M9 -2L0 7L6 13L12 3Z"), |path| detailed(path, CREAM));
                let throat = self.on_chest("M-8 -2L8 -2L0 7Z", |path| flat(path, flushed(self.puppet.skin)));
                (front.concat(), if view == View::Back { self.collar(shaded(cloth)) } else { throat + &collar })
            }
            Clothes::Overalls => {
                let waist = level(0.66);
                let seat = self.width(level(0.66));
                let bib = format!("M-15 27L15 27L17 {0}L-17 {0}Z", 0.66 * length + 5.0);
                let straps = both("M13 2L19 4L15 30L9 30Z");
                let crossed = moved(&both(&format!("M12 2L19 4L-9 {0}L-17 {0}Z", 0.66 * length + 5.0)), 0.0, self.top);
                let front = [
                    if view == View::Back { detailed(&crossed, trousers) } else { String::new() },
                    self.on_chest(&bib, |path| detailed(path, trousers)),
                    self.on_chest(&straps, |path| detailed(path, trousers)),
                    self.on_chest(&both(&disc(11.5, 31.0, 2.3)), |path| flat(path, accent)),
                    self.on_chest("M-7 39L7 39L7 47Q0 53 -7 47Z", |path| line(path, lit(trousers), DETAIL)),
                    flat(&self.band(waist, HEM + 1.0), trousers),
                    line(&format!("M-{seat} {waist}Q0 {} {seat} {waist}", waist + 8.0), INK, DETAIL),
                ];
                (front.concat(), self.collar(lit(cloth)))
            }
            Clothes::Dress => {
                let waist = level(0.58);
                let skirt = self.skirt(waist, 0.85 * self.shape.leg_bone, 17.0, CREAM);
                let sash = detailed(&self.band(waist - 4.0, waist + 3.0), accent);
                let collar = self.on_chest(&both("M0 7Q2 17 11 15Q19 11 12 0Q7 7 0 7Z"), |path| detailed(path, CREAM));
                (String::new(), skirt + &sash + &self.collar(CREAM) + &collar)
            }
        }
    }
}
