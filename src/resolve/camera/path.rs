//! The flat camera with its times and subjects resolved. It is the transform of the root node.

use crate::base::rate::FrameRate;
use crate::motion::Easing;
use crate::motion::curve::{Path, Tween};
use crate::motion::property::{Property, PropertySet};
use crate::scene::model::Shake;
use crate::stage::effects::FocusKey;
use crate::stage::timeline::{TimelineBuilder, Track};
use crate::stage::tree::NodeId;

#[derive(Clone, Default)]
pub struct CameraPath {
    /// In time order.
    pub keys: Vec<PathKey>,
    pub shakes: Vec<TimedShake>,
    pub focus: Vec<FocusKey>,
}

#[derive(Clone, Copy)]
pub struct PathKey {
    pub start: f64,
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
    pub rotation: f64,
    /// The easing of the move that leaves this key.
    pub easing: Easing,
}

#[derive(Clone)]
pub struct TimedShake {
    pub start: f64,
    pub end: f64,
    pub written: Shake,
}

type Field = fn(&PathKey) -> f64;

const FIELDS: [(Property, Field); 5] = [
    (Property::PivotX, |key| key.x),
    (Property::PivotY, |key| key.y),
    (Property::ScaleX, |key| key.zoom),
    (Property::ScaleY, |key| key.zoom),
    (Property::Rotation, |key| key.rotation),
];

impl CameraPath {
    /// Writes it to the timeline of a shot of this many `frames`, and returns the properties that its keys move.
    pub fn write(&self, rate: FrameRate, frames: u32, timeline: &mut TimelineBuilder) -> PropertySet {
        if !self.shakes.is_empty() {
            self.write_shakes(rate, frames, timeline);
        }
        let mut driven = PropertySet::default();
        for (property, field) in FIELDS {
            if self.keys.iter().all(|key| field(key) == property.default_value()) {
                continue;
            }
            driven.insert(property);
            let track = Track::Property(property);
            timeline.set(NodeId::CAMERA, track, 0.0, field(&self.keys[0]), (0, 0));
            for (pair, number) in self.keys.windows(2).zip(1..) {
                // The camera is never stepped.
                let tween = Tween {
                    from: field(&pair[0]),
                    to: field(&pair[1]),
                    duration: pair[1].start - pair[0].start,
                    easing: pair[0].easing,
                    step_hz: None,
                    holds_over_pose: false,
                };
                timeline.tween(NodeId::CAMERA, track, pair[0].start, tween, (0, number));
            }
        }
        driven
    }

    /// Writes the sum of the shakes at each frame.
    fn write_shakes(&self, rate: FrameRate, frames: u32, timeline: &mut TimelineBuilder) {
        for (axis, property) in Property::SHAKE.into_iter().enumerate() {
            let times = (0..=frames).map(|frame| rate.seconds(frame.into()));
            let keys = times.map(|time| [time, self.shakes.iter().map(|shake| shake.at(axis, time)).sum()]).collect();
            timeline.path(NodeId::CAMERA, Track::Property(property), Path { keys, step_hz: None }, (0, 0));
        }
    }
}

impl TimedShake {
    /// How far it has moved the camera's x, y or rotation. It is two waves whose periods never line
    /// up, which is smooth and looks like chance.
    fn at(&self, axis: usize, time: f64) -> f64 {
        const GOLDEN: f64 = 1.618_033_988_749_895;
        let Shake { amplitude, rotation, frequency, decays, seed, .. } = self.written;
        let elapsed = time - self.start;
        let left = self.end - time;
        if elapsed < 0.0 || left <= 0.0 {
            return 0.0;
        }
        // A jolt dies away. A steady shake eases in and out over a cycle.
        let envelope = if decays {
            left / (self.end - self.start)
        } else {
            (left * frequency).min(1.0) * if self.start > 0.0 { (elapsed * frequency).min(1.0) } else { 1.0 }
        };
        let own = f64::from(seed) * 3.0 + axis as f64 + 1.0;
        let cycles = elapsed * frequency * [1.0, 0.83, 0.71][axis];
        let wave = |speed: f64| libm::sin(std::f64::consts::TAU * (cycles * speed + own * own * GOLDEN * speed));
        [amplitude, amplitude, rotation][axis] * envelope * (0.7 * wave(1.0) + 0.3 * wave(1.0 / GOLDEN))
    }
}
