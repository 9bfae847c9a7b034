//! A film's sound, gathered onto the film's clock.

use super::Film;
use crate::audio::{Cue, SAMPLE_RATE, Soundtrack};
use crate::error::Error;

impl Film {
    /// `None` is a silent film.
    pub(crate) fn soundtrack(&self) -> Option<Soundtrack> {
        let (mut cues, mut speech) = (self.scene.sounds.clone(), Vec::new());
        for (shot, info) in self.scene.shots.iter().zip(&self.shots) {
            // From the frame's number, so that no rounding adds up from shot to shot.
            let opens = self.scene.rate.seconds(info.frames.start.into());
            cues.extend(shot.sounds.iter().map(|cue| Cue { start: opens + cue.start, ..cue.clone() }));
            for line in shot.dialogue.iter().filter(|line| !line.is_carried) {
                speech.push([opens + line.start, opens + line.start + line.duration]);
                cues.extend(
                    line.audio
                        .clone()
                        .map(|sound| Cue { gain_db: line.gain_db, ..Cue::plain(sound, opens + line.start) }),
                );
            }
        }
        Soundtrack::new(cues, speech)
    }

    /// The sample of the soundtrack at which `frame` starts.
    pub(crate) fn sample_of(&self, frame: u32) -> u64 {
        let (numerator, denominator) =
            (u64::from(self.scene.rate.numerator()), u64::from(self.scene.rate.denominator()));
        ((u128::from(frame) * u128::from(denominator * u64::from(SAMPLE_RATE)) + u128::from(numerator / 2))
            / u128::from(numerator)) as u64
    }

    /// Decodes every sound. Opening a film reads only their headers, so that a still of a long film is
    /// quick; a render does this before its first frame.
    pub fn check_sounds(&self) -> Result<(), Error> {
        let faults = self.soundtrack().map(|track| track.faults()).unwrap_or_default();
        if faults.is_empty() { Ok(()) } else { Err(Error::from_diagnostics(faults)) }
    }
}
