//! The flat camera, which is the transform of the root node.

use super::timeline::{TimelineBuilder, Track};
use super::tree::NodeId;
use crate::base::rate::FrameRate;
use crate::motion::curve::{Path, Tween};
use crate::motion::property::{Property, PropertySet};
use crate::scene::model::{CameraKey, Shake};

type Field = fn(&CameraKey) -> f64;

const FIELDS: [(Property, Field); 5] = [
    (Property::PivotX, |key| key.x),
    (Property::PivotY, |key| key.y),
    (Property::ScaleX, |key| key.zoom),
    (Property::ScaleY, |key| key.zoom),
    (Property::Rotation, |key| key.rotation),
];

/// Writes the keys to the timeline, never stepped, and returns the properties that they move.
pub fn drive(keys: &[CameraKey], timeline: &mut TimelineBuilder) -> PropertySet {
    let mut driven = PropertySet::default();
    for (property, field) in FIELDS {
        if keys.iter().all(|key| field(key) == property.default_value()) {
            continue;
        }
        driven.insert(property);
        let track = Track::Property(property);
        timeline.set(NodeId::CAMERA, track, 0.0, field(&keys[0]), (0, 0));
        for (pair, number) in keys.windows(2).zip(1..) {
            let from = &pair[0];
            let to = &pair[1];
            let tween = Tween {
                from: field(from),
                to: field(to),
                duration: to.start - from.start,
                easing: from.easing,
                step_hz: None,
                holds_over_pose: false,
            };
            timeline.tween(NodeId::CAMERA, track, from.start, tween, (0, number));
        }
    }
    driven
}

/// Writes the sum of the shakes at each frame.
pub fn shake(shakes: &[Shake], rate: FrameRate, frames: u32, timeline: &mut TimelineBuilder) {
    for (axis, property) in Property::JOLT.into_iter().enumerate().filter(|_| !shakes.is_empty()) {
        let times = (0..=frames).map(|frame| rate.seconds(frame.into()));
        let keys = times.map(|time| [time, shakes.iter().map(|shake| jolt(shake, axis, time)).sum()]).collect();
        timeline.path(NodeId::CAMERA, Track::Property(property), Path { keys, step_hz: None }, (0, 0));
    }
}

/// Two waves whose periods never line up, which is smooth, and looks like chance.
fn jolt(shake: &Shake, axis: usize, time: f64) -> f64 {
    const GOLDEN: f64 = 1.618_033_988_749_895;
    let elapsed = time - shake.start;
    let left = shake.end - time;
    // A jolt dies away. A steady shake eases in and out over a cycle.
    let envelope = if shake.decays {
        left / (shake.end - shake.start)
    } else {
        (left * shake.frequency).min(1.0) * if shake.start > 0.0 { (elapsed * shake.frequency).min(1.0) } else { 1.0 }
    };
    let own = f64::from(shake.seed) * 3.0 + axis as f64 + 1.0;
    let cycles = elapsed * shake.frequency * [1.0, 0.83, 0.71][axis];
    let wave = |speed: f64| libm::sin(std::f64::consts::TAU * (cycles * speed + own * own * GOLDEN * speed));
    if elapsed < 0.0 || left <= 0.0 {
        0.0
    } else {
        [shake.amplitude, shake.amplitude, shake.rotation][axis]
            * envelope
            * (0.7 * wave(1.0) + 0.3 * wave(1.0 / GOLDEN))
    }
}
