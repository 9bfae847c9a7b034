//! Clips being played, and the posture that they add up to.

use glam::Vec3;

use super::{Asset, Posture};

/// One playing of a clip, at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Take {
    /// The rest pose, when absent.
    pub clip: Option<usize>,
    /// The clip's own seconds since its beginning, counting every loop.
    pub elapsed: f64,
    pub looping: bool,
    /// Whether to remove the clip's travel. When absent, only a travelling cycle's is removed.
    pub in_place: Option<bool>,
    /// Where the takes before it left the figure.
    pub origin: Vec3,
    /// How far it has faded in over the takes before it, from 0 to 1.
    pub fade: f32,
}

impl Take {
    /// Seconds over which a clip fades in, unless it is told otherwise.
    pub const DEFAULT_FADE: f64 = 0.25;

    /// Whole passes, and seconds into the current one.
    pub fn progress(&self, asset: &Asset) -> (f64, f64) {
        match self.clip.map_or(0.0, |clip| asset.clips[clip].duration) {
            duration if self.looping && duration > 0.0 => {
                (self.elapsed.div_euclid(duration), self.elapsed.rem_euclid(duration))
            }
            duration => (0.0, self.elapsed.clamp(0.0, duration)),
        }
    }

    /// How much of its drift the clip has covered in this pass, and in the passes before it.
    fn drifted(&self, asset: &Asset) -> [Vec3; 2] {
        let Some(clip) = self.clip.map(|clip| &asset.clips[clip]).filter(|clip| clip.duration > 0.0) else {
            return [Vec3::ZERO; 2];
        };
        let (passes, time) = self.progress(asset);
        [time / clip.duration, passes].map(|count| clip.travel.drift * count as f32)
    }

    /// The origin for a take that starts now, so that travel that was kept is not given back.
    pub fn reached(&self, asset: &Asset) -> Vec3 {
        let [this_pass, earlier_passes] = self.drifted(asset);
        // What follows a fall is usually made to begin where the fall ends, so that is not added again.
        let is_cycle = self.clip.is_some_and(|clip| asset.clips[clip].travel.is_cycle);
        match self.in_place {
            Some(false) if is_cycle => self.origin + earlier_passes + this_pass,
            Some(false) => self.origin + earlier_passes,
            _ => self.origin,
        }
    }

    fn posture(&self, asset: &Asset) -> Posture {
        let mut posture = Posture { offset: self.origin, ..Posture::rest(asset) };
        if let Some(clip) = self.clip.map(|clip| &asset.clips[clip]) {
            clip.sample(self.progress(asset).1 as f32, &mut posture);
            let [this_pass, earlier_passes] = self.drifted(asset);
            match (self.in_place, clip.travel.is_cycle) {
                (Some(true), _) | (None, true) => posture.offset -= this_pass,
                (Some(false), _) => posture.offset += earlier_passes,
                (None, false) => {}
            }
        }
        posture
    }
}

/// Each take faded in over the blend of all those before it, which keep playing. So a fade that
/// interrupts another starts from exactly what was showing.
pub fn blend(asset: &Asset, takes: &[Take]) -> Posture {
    let first = takes.iter().rposition(|take| take.fade >= 1.0).unwrap_or(0);
    let Some((oldest, newer)) = takes[first..].split_first() else { return Posture::rest(asset) };
    newer.iter().fold(oldest.posture(asset), |mut posture, take| {
        posture.mix(&take.posture(asset), take.fade * take.fade * (3.0 - 2.0 * take.fade));
        posture
    })
}
