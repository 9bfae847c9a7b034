//! The flat camera, which is the transform of the root node.

use super::timeline::{TimelineBuilder, Track};
use super::tree::NodeId;
use crate::motion::curve::Tween;
use crate::motion::property::{Property, PropertySet};
use crate::scene::model::CameraKey;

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
            let (from, to) = (&pair[0], &pair[1]);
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
