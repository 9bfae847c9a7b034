//! Frame rates as exact fractions.

use std::fmt;

use super::limits;

/// Frames a second as a fraction in lowest terms, such as 30000/1001.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    numerator: u32,
    denominator: u32,
}

impl FrameRate {
    pub(crate) const fn whole(fps: u32) -> Self {
        Self { numerator: fps, denominator: 1 }
    }

    /// Reads `24`, `12.5` or `30000/1001`. The usual roundings of the NTSC rates, such as 29.97,
    /// stand for the exact ones.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (numerator, denominator) = match text.split_once('/') {
            Some((top, bottom)) => (top.trim().parse().ok()?, bottom.trim().parse().ok()?),
            None => Self::fraction_of(text.trim().parse().ok()?),
        };
        let divisor = greatest_common_divisor(numerator, denominator).max(1);
        let rate = Self { numerator: numerator / divisor, denominator: denominator / divisor };
        // Containers hold each term in a signed 32-bit field, with room for a film's length.
        let fits = rate.numerator.max(rate.denominator) <= 1_000_000;
        if fits && rate.numerator > 0 && rate.fps() <= limits::FPS { Some(rate) } else { None }
    }

    fn fraction_of(fps: f64) -> (u32, u32) {
        // An NTSC rate is a whole rate divided by 1.001.
        for whole in [12, 15, 24, 30, 48, 60, 120] {
            if (fps - f64::from(whole) / 1.001).abs() < 0.005 {
                return (whole * 1000, 1001);
            }
        }
        ((fps * 1000.0).round() as u32, 1000)
    }

    /// The top of the fraction.
    pub fn numerator(self) -> u32 {
        self.numerator
    }

    /// The bottom of the fraction.
    pub fn denominator(self) -> u32 {
        self.denominator
    }

    /// The rate as the nearest floating-point number.
    pub fn fps(self) -> f64 {
        self.frames_in(1.0)
    }

    /// The seconds that `frames` last, which is also the instant that frame `frames` shows.
    pub fn seconds(self, frames: f64) -> f64 {
        frames * f64::from(self.denominator) / f64::from(self.numerator)
    }

    /// How many frames, not rounded, fit in `seconds`.
    pub fn frames_in(self, seconds: f64) -> f64 {
        seconds * f64::from(self.numerator) / f64::from(self.denominator)
    }

    /// As [`FrameRate::frames_in`], but a frame's own instant gives exactly that frame's number.
    pub(crate) fn position_of(self, seconds: f64) -> f64 {
        let frames = self.frames_in(seconds);
        if (frames - frames.round()).abs() < Self::ROUNDING { frames.round() } else { frames }
    }

    /// The first frame whose instant is not before `seconds`.
    pub(crate) fn first_frame_from(self, seconds: f64) -> u32 {
        (self.frames_in(seconds) - Self::ROUNDING).ceil() as u32
    }

    /// The share of a frame by which a time may miss that frame's instant through rounding alone.
    const ROUNDING: f64 = 1e-6;
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_kept_as_exact_fractions() {
        for (written, exact) in [
            ("24", "24"),
            ("24.0", "24"),
            ("23.976", "24000/1001"),
            ("23.98", "24000/1001"),
            ("29.97", "30000/1001"),
            ("59.94", "60000/1001"),
            ("30000/1001", "30000/1001"),
            ("50/2", "25"),
            ("12.5", "25/2"),
        ] {
            assert_eq!(FrameRate::parse(written).unwrap().to_string(), exact);
        }
    }

    #[test]
    fn impossible_rates_are_refused() {
        for written in ["0", "-24", "24/0", "0/0", "nan", "inf", "1e9", "fast", ""] {
            assert_eq!(FrameRate::parse(written), None, "{written}");
        }
    }
}
