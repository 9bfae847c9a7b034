//! How each emotion carries a line.

use crate::acting::{Aim, Hand};
use crate::face::expression::Look;
use crate::motion::mixing::mix;

/// A pose that the hands beat a phrase out in.
#[derive(Clone, Copy)]
pub struct Flourish {
    pub aim: Aim,
    shape: &'static str,
    pub uses_both: bool,
}

impl Flourish {
    /// With the forearm `lift` degrees higher.
    pub fn hand(self, lift: f64) -> Hand {
        Hand::aimed(self.aim.lifted(lift)).showing(self.shape)
    }
}

const fn flourish(upper: [f64; 2], lower: [f64; 2], wrist: f64, shape: &'static str, uses_both: bool) -> Flourish {
    Flourish { aim: Aim::new(upper, lower, wrist), shape, uses_both }
}

const OFFER: Flourish = flourish([16.0, 40.0], [80.0, 42.0], -14.0, "open", false);
const EXPLAIN: Flourish = flourish([12.0, 45.0], [66.0, 40.0], 10.0, "relaxed", true);
const SPREAD: Flourish = flourish([22.0, 80.0], [86.0, 72.0], -12.0, "open", true);
const PRESENT: Flourish = flourish([30.0, 40.0], [102.0, 42.0], -20.0, "open", false);
const FINGER: Flourish = flourish([34.0, 45.0], [128.0, 45.0], 22.0, "point", false);
const JAB: Flourish = flourish([48.0, 30.0], [96.0, 30.0], -4.0, "point", false);
const FISTS: Flourish = flourish([16.0, 85.0], [72.0, 40.0], 0.0, "fist", true);
const LIMP: Flourish = flourish([8.0, 45.0], [44.0, 42.0], -8.0, "relaxed", false);
const GUARD: Flourish = flourish([18.0, 30.0], [118.0, 30.0], 34.0, "open", true);

pub struct Manner {
    /// What the size of each accent is multiplied by.
    pub energy: f64,
    /// What the time of each is multiplied by.
    pub slowness: f64,
    /// These three are held through the line.
    pub lean: f64,
    pub nod: f64,
    pub shoulders: f64,
    /// How far the brows rise on a stress.
    pub brows: f64,
    pub flourishes: &'static [Flourish],
    /// How far a listener leans towards the speaker.
    pub draws_in: f64,
}

const PLAIN: Manner = Manner {
    energy: 1.0,
    slowness: 1.0,
    lean: 0.025,
    nod: 0.0,
    shoulders: 0.0,
    brows: 0.5,
    flourishes: &[OFFER, EXPLAIN, PRESENT, SPREAD, FINGER],
    draws_in: 0.012,
};

impl Manner {
    pub fn of(emotion: Option<(Look, f64)>) -> Self {
        let Some((look, intensity)) = emotion else { return PLAIN };
        let full = match look.optional_form.or(look.mouth_form) {
            Some("happy" | "amused") => {
                Self { energy: 1.25, slowness: 0.9, nod: -0.06, flourishes: &[SPREAD, PRESENT, OFFER], ..PLAIN }
            }
            Some("sad") => Self {
                energy: 0.5,
                slowness: 1.5,
                lean: 0.06,
                nod: 0.17,
                shoulders: -0.3,
                brows: 0.25,
                flourishes: &[LIMP],
                draws_in: 0.03,
            },
            Some("angry") => Self {
                energy: 1.55,
                slowness: 0.75,
                lean: 0.11,
                nod: 0.05,
                shoulders: 0.3,
                brows: -0.35,
                flourishes: &[JAB, FISTS],
                draws_in: -0.055,
            },
            Some("surprised") => {
                Self { energy: 1.2, slowness: 0.8, lean: -0.07, nod: -0.05, flourishes: &[SPREAD, GUARD], ..PLAIN }
            }
            Some("afraid") => {
                Self { energy: 0.7, slowness: 0.7, lean: -0.08, shoulders: 0.6, flourishes: &[GUARD], ..PLAIN }
            }
            Some("disgusted") => {
                Self { lean: -0.08, nod: -0.08, brows: -0.25, flourishes: &[GUARD, OFFER], draws_in: -0.02, ..PLAIN }
            }
            Some("thinking") => {
                Self { energy: 0.7, slowness: 1.3, lean: -0.02, nod: -0.09, flourishes: &[FINGER, EXPLAIN], ..PLAIN }
            }
            Some("skeptical") => {
                Self { energy: 0.75, slowness: 1.2, lean: -0.05, nod: 0.07, flourishes: &[OFFER, FINGER], ..PLAIN }
            }
            _ => PLAIN,
        };
        let weight = intensity.min(1.5);
        Self {
            energy: mix(PLAIN.energy, full.energy, weight),
            slowness: mix(PLAIN.slowness, full.slowness, weight),
            lean: mix(PLAIN.lean, full.lean, weight),
            nod: full.nod * weight,
            shoulders: full.shoulders * weight,
            flourishes: if weight < 0.4 { PLAIN.flourishes } else { full.flourishes },
            ..full
        }
    }
}
