//! Instants of a film, as they are typed.

use pegbar::{Error, Film, FrameRate};

#[derive(Clone, Copy)]
pub enum When {
    Frame(u32),
    Seconds(f64),
}

impl When {
    /// A bare number is seconds, as it is in a scene.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (text, per_second) = match text.strip_suffix("ms") {
            Some(number) => (number, 1000.0),
            None => (text, 1.0),
        };
        let when = match text.strip_suffix('f') {
            Some(frame) => frame.parse().ok().map(Self::Frame),
            None => match text.trim_end_matches('s').parse::<f64>() {
                Ok(number) if number >= 0.0 => Some(Self::Seconds(number / per_second)),
                _ => None,
            },
        };
        when.ok_or_else(|| "write a frame such as 36f, or seconds such as 1.5s".into())
    }

    /// The frames that have gone by.
    pub fn at(self, rate: FrameRate) -> u32 {
        match self {
            Self::Frame(frame) => frame,
            Self::Seconds(seconds) => (rate.frames_in(seconds) + 1e-6) as u32,
        }
    }

    /// The film's frame that is on screen this long into `shot`, or into the film.
    pub fn frame(self, film: &Film, shot: Option<&str>) -> Result<u32, Error> {
        Ok(film.select(&self.at(film.frame_rate()).into(), shot)?[0])
    }
}
