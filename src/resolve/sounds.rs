//! Gives sound cues their times.

use super::anchors::Anchors;
use crate::audio::Cue;
use crate::base::diagnostic::Report;
use crate::scene::model::{SoundCue, SoundEnd};

/// The cues of a shot, or of the film, which lasts until `anchors.end`.
pub fn place(written: &[SoundCue], anchors: &Anchors, report: &Report) -> Vec<Cue> {
    let mut cues = Vec::new();
    for cue in written {
        let &SoundCue { offset, gain_db, pan, looping, fades, duck, .. } = cue;
        let start = anchors.checked(&cue.start, report).unwrap_or(0.0);
        let asked = match &cue.end {
            Some(SoundEnd::After(duration)) => Some(*duration),
            Some(SoundEnd::At(end)) => anchors.checked(end, report).map(|end| end - start),
            None => None,
        };
        let duration = if looping {
            asked.unwrap_or(anchors.end - start)
        } else {
            asked.unwrap_or(f64::MAX).min(cue.sound.duration() - offset)
        };
        let help = "start it sooner, or check its `offset` and `until`";
        if start >= anchors.end {
            report.add(cue.place.warning("this sound starts after the end", help));
        } else if duration <= 0.0 {
            report.add(cue.place.warning("none of this sound is heard", help));
        }
        if duration > 0.0 {
            cues.push(Cue { sound: cue.sound.clone(), start, duration, offset, gain_db, pan, looping, fades, duck });
        }
    }
    cues
}
