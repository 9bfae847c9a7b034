//! A film's sound, gathered onto the film's clock.

use super::Film;
use crate::audio::{Cue, SAMPLE_RATE, Soundtrack};
use crate::base::error::Error;
use crate::resolve::Shot;

/// The sounds and recorded lines of a shot that `opens` at this many seconds.
fn cues_of(shot: &Shot, opens: f64) -> Vec<Cue> {
    let mut cues = shot.sounds.clone();
    for line in &shot.dialogue {
        if !line.is_carried
            && let Some(audio) = &line.written.audio
        {
            cues.push(Cue { gain_db: line.written.gain_db, ..Cue::plain(audio.clone(), line.start) });
        }
    }
    for cue in &mut cues {
        cue.start += opens;
    }
    cues
}

/// The start and end of each line of a shot that `opens` at this many seconds.
fn speech_of(shot: &Shot, opens: f64) -> impl Iterator<Item = [f64; 2]> {
    let lines = shot.dialogue.iter().filter(|line| !line.is_carried);
    lines.map(move |line| [opens + line.start, opens + line.start + line.written.duration])
}

impl Film {
    /// The film's sound, or `None` if it is silent.
    pub(crate) fn soundtrack(&self) -> Option<Soundtrack> {
        let mut cues = self.scene.sounds.clone();
        let mut speech = Vec::new();
        for (shot, info) in self.scene.shots.iter().zip(&self.shots) {
            // The time comes from the frame's number, so that no rounding adds up from shot to shot.
            let opens = self.scene.settings.rate.seconds(info.frames.start.into());
            cues.extend(cues_of(shot, opens));
            speech.extend(speech_of(shot, opens));
        }
        Soundtrack::new(cues, speech)
    }

    /// One shot's sounds and lines, on its own clock.
    pub(crate) fn soundtrack_of(&self, shot: usize) -> Option<Soundtrack> {
        let shot = &self.scene.shots[shot];
        Soundtrack::new(cues_of(shot, 0.0), speech_of(shot, 0.0).collect())
    }

    /// The sample of the soundtrack at which `frame` starts.
    pub(crate) fn sample_of(&self, frame: u32) -> u64 {
        let numerator = u128::from(self.scene.settings.rate.numerator());
        let denominator = u128::from(self.scene.settings.rate.denominator());
        let scaled = u128::from(frame) * denominator * u128::from(SAMPLE_RATE);
        // Adding half the divisor rounds to the nearest sample.
        ((scaled + numerator / 2) / numerator) as u64
    }

    /// Decodes every sound. Opening a film reads only their headers, so that a still of a long film is
    /// quick; a render does this before its first frame.
    pub fn check_sounds(&self) -> Result<(), Error> {
        let faults = self.soundtrack().map(|track| track.faults()).unwrap_or_default();
        if faults.is_empty() { Ok(()) } else { Err(Error::from_diagnostics(faults)) }
    }
}
