//! Which clips a model is playing at any instant, and how far into them it is.

use std::sync::OnceLock;

use glam::Vec3;

use super::values_at;
use crate::motion::curve::last_step;
use crate::motion::property::Property;
use crate::scene::solid::Solid;
use crate::skeletal::{Asset, Posture, Take, blend};
use crate::stage::Stage;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;

/// Samples in each frame of an animated `clip_speed`.
const SPEED_SAMPLES: f64 = 4.0;

pub struct ClipPlay {
    pub start: f64,
    /// The rest pose, when absent.
    pub clip: Option<usize>,
    pub speed: f64,
    pub looping: bool,
    /// Seconds into the clip at which it starts.
    pub offset: f64,
    pub fade: f64,
    pub in_place: Option<bool>,
}

pub struct Playback {
    /// In order of start, the first at 0.
    plays: Vec<ClipPlay>,
    pub step_hz: Option<f64>,
    /// The integral of an animated `clip_speed`, at every sample of the shot.
    run_times: OnceLock<Vec<f64>>,
    /// Where the earlier plays left the figure, for each play.
    origins: OnceLock<Vec<Vec3>>,
}

/// Where a model's `clip_speed` and `playing` are to be found.
pub struct Clock<'a> {
    pub stage: &'a Stage,
    pub node: NodeId,
    pub asset: &'a Asset,
    pub duration: f64,
}

impl Playback {
    pub fn new(solid: &Solid, mut plays: Vec<ClipPlay>, step_hz: Option<f64>) -> Self {
        plays.insert(
            0,
            ClipPlay {
                start: 0.0,
                clip: solid.opening_clip,
                speed: 1.0,
                looping: true,
                offset: 0.0,
                fade: 0.0,
                in_place: None,
            },
        );
        Self { plays, step_hz, run_times: OnceLock::new(), origins: OnceLock::new() }
    }

    /// How many seconds of a clip at speed 1 have gone by at `time`. Being an integral, it never
    /// jumps when the speed does.
    fn run_time(&self, clock: &Clock, time: f64) -> f64 {
        let rate_at = |time| {
            let values = values_at(clock.stage, clock.node, time);
            if values[Property::Playing] >= 0.5 { values[Property::ClipSpeed] } else { 0.0 }
        };
        let is_rate = |track: &Track| matches!(track, Track::Property(Property::ClipSpeed | Property::Playing));
        if !clock.stage.timeline.of(clock.node).iter().any(|(_, track, _)| is_rate(track)) {
            return time * rate_at(0.0);
        }
        let step = clock.stage.rate.seconds(1.0 / SPEED_SAMPLES);
        let run_times = self.run_times.get_or_init(|| {
            let middles = (0..=(clock.duration / step) as usize).map(|sample| (sample as f64 + 0.5) * step);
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

    fn take(&self, clock: &Clock, index: usize, time: f64, origin: Vec3) -> Take {
        let ClipPlay { start, clip, speed, looping, offset, fade, in_place } = self.plays[index];
        let elapsed = offset + speed * (self.run_time(clock, time) - self.run_time(clock, start));
        // A clip that starts with its shot has nothing to fade from.
        let fade = if fade > 0.0 && start > 0.0 { ((time - start) / fade).min(1.0) as f32 } else { 1.0 };
        Take { clip, elapsed, looping, in_place, origin, fade }
    }

    /// The takes that show at `time`, oldest first.
    fn takes(&self, clock: &Clock, time: f64) -> Vec<Take> {
        let origins = self.origins.get_or_init(|| {
            let mut origins = vec![Vec3::ZERO];
            for (index, next) in self.plays[1..].iter().enumerate() {
                origins.push(self.take(clock, index, next.start, origins[index]).reached(clock.asset));
            }
            origins
        });
        let latest = self.plays.partition_point(|play| play.start <= time) - 1;
        let time = self.step_hz.map_or(time, |hz| last_step(time, hz)).max(self.plays[latest].start);
        let mut takes: Vec<Take> = Vec::new();
        for index in (0..=latest).rev() {
            if takes.last().is_some_and(|newer| newer.fade >= 1.0) {
                break;
            }
            takes.push(self.take(clock, index, time, origins[index]));
        }
        takes.reverse();
        takes
    }

    pub fn posture(&self, clock: &Clock, time: f64) -> Posture {
        blend(clock.asset, &self.takes(clock, time))
    }

    pub fn keeps_travel(&self) -> bool {
        self.plays.iter().any(|play| play.in_place == Some(false))
    }

    /// How far the clips that keep their travel have carried it, in its own space.
    pub fn travel(&self, clock: &Clock, time: f64) -> Vec3 {
        self.takes(clock, time).last().map_or(Vec3::ZERO, |take| take.reached(clock.asset))
    }

    /// The name of the latest clip to start, and the seconds into it.
    pub fn current<'a>(&self, clock: &Clock<'a>, time: f64) -> Option<(&'a str, f64)> {
        let take = self.takes(clock, time).pop()?;
        Some((&clock.asset.clips[take.clip?].name, take.progress(clock.asset).1))
    }
}
