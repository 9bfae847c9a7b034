//! Which clips a model is playing at any instant, and how far into them it is.

use glam::Vec3;

use super::Playing;
use crate::model3d::LocalPose;
use crate::motion::property::Property;
use crate::rig3d::{ClipInstance, blend, blend_upper};
use crate::stage::three_d::acting::ClipPlay;
use crate::stage::three_d::values_at;
use crate::stage::timeline::Track;

/// Samples in each frame of an animated `clip_speed`.
const SPEED_SAMPLES: f64 = 4.0;

impl<'a> Playing<'a> {
    /// How many seconds of a clip at speed 1 have gone by at `time`. Being an integral, it never
    /// jumps when the speed does.
    fn run_time(self, time: f64) -> f64 {
        let rate_at = |time| {
            let values = values_at(self.stage, self.own.node, time);
            if values[Property::Playing] >= 0.5 { values[Property::ClipSpeed] } else { 0.0 }
        };
        let is_rate = |track: &Track| matches!(track, Track::Property(Property::ClipSpeed | Property::Playing));
        if !self.stage.timeline.of(self.own.node).iter().any(|(_, track, _)| is_rate(track)) {
            return time * rate_at(0.0);
        }
        let step = self.stage.rate.seconds(1.0 / SPEED_SAMPLES);
        let run_times = self.own.baked.run_times.get_or_init(|| {
            let middles = (0..=(self.layer3d.duration / step) as usize).map(|sample| (sample as f64 + 0.5) * step);
            [0.0]
                .into_iter()
                .chain(middles.scan(0.0, |sum, middle| {
                    *sum += rate_at(middle) * step;
                    Some(*sum)
                }))
                .collect()
        });
        let sample = ((time / step) as usize).min(run_times.len() - 2);
        run_times[sample] + (run_times[sample + 1] - run_times[sample]) * (time / step - sample as f64)
    }

    fn take(self, play: &ClipPlay, time: f64, origin: Vec3) -> ClipInstance {
        let ClipPlay { start, clip, speed, looping, offset, fade, in_place, pace } = *play;
        let elapsed = match pace.zip(clip) {
            Some((pace, clip)) => pace.cycles_at(self.held(time)) * self.own.solid.model.clips[clip].duration,
            None => offset + speed * (self.run_time(time) - self.run_time(start)),
        };
        // A clip that starts with its shot has nothing to fade from. A walk still sets out from standing.
        let fades = fade > 0.0 && (start > 0.0 || pace.is_some());
        ClipInstance {
            clip,
            elapsed,
            looping,
            in_place,
            origin,
            fade: if fades { ((time - start) / fade).min(1.0) as f32 } else { 1.0 },
        }
    }

    /// Those of `plays` that show at `time`, oldest first.
    fn takes(self, plays: &[ClipPlay], origins: &[Vec3], time: f64) -> Vec<ClipInstance> {
        let started = &plays[..plays.partition_point(|play| play.start <= time)];
        let time = self.held(time).max(started.last().map_or(0.0, |latest| latest.start));
        let mut takes: Vec<ClipInstance> = Vec::new();
        for (index, play) in started.iter().enumerate().rev() {
            if takes.last().is_some_and(|newer| newer.fade >= 1.0) {
                break;
            }
            takes.push(self.take(play, time, origins.get(index).copied().unwrap_or_default()));
        }
        takes.reverse();
        takes
    }

    fn whole_takes(self, time: f64) -> Vec<ClipInstance> {
        let plays = &self.own.acting.plays;
        let origins = self.own.baked.origins.get_or_init(|| {
            let mut origins = vec![Vec3::ZERO];
            for (index, pair) in plays.windows(2).enumerate() {
                origins.push(self.take(&pair[0], pair[1].start, origins[index]).reached(&self.own.solid.model));
            }
            origins
        });
        self.takes(plays, origins, time)
    }

    pub(super) fn clips_pose(self, time: f64) -> LocalPose {
        let model = &self.own.solid.model;
        blend_upper(model, blend(model, &self.whole_takes(time)), &self.takes(&self.own.acting.upper, &[], time))
    }

    /// The play that is showing at `time`, and how far into its clip it is. A walk's is over with the shot.
    pub fn lasting_clip(self, time: f64) -> Option<(&'a ClipPlay, f64)> {
        let plays = &self.own.acting.plays;
        let play =
            plays[plays.partition_point(|play| play.start <= time) - 1..].iter().find(|play| play.pace.is_none())?;
        Some((play, self.take(play, time.max(play.start), Vec3::ZERO).progress(&self.own.solid.model).1))
    }

    pub(super) fn keeps_root_motion(self) -> bool {
        self.own.acting.plays.iter().any(|play| play.in_place == Some(false))
    }

    /// How far the clips that keep their travel have carried it, in its own space.
    pub(super) fn root_motion(self, time: f64) -> Vec3 {
        self.whole_takes(time).last().map_or(Vec3::ZERO, |take| take.reached(&self.own.solid.model))
    }

    /// The name of the latest clip to start, and the seconds into it: on the whole body, and then on the upper.
    pub fn current_clips(self, time: f64) -> [Option<(&'a str, f64)>; 2] {
        let model = &self.own.solid.model;
        [self.whole_takes(time), self.takes(&self.own.acting.upper, &[], time)].map(|takes| {
            let take = takes.last()?;
            Some((model.clips[take.clip?].name.as_str(), take.progress(model).1))
        })
    }
}
