//! Reads a shot's flat camera into keys.

mod subjects;

pub use subjects::Subjects;

use super::context::{Context, easing};
use super::model::{Camera, CameraKey, Shake};
use crate::input::{Dialect, Fields, Keys, Node};
use crate::motion::{Easing, INSTANT};

const CENTRED: CameraKey = CameraKey { start: 0.0, x: 0.0, y: 0.0, zoom: 1.0, rotation: 0.0, easing: Easing::Linear };

/// Where each move ends: thirds of the stage to the right and down, and zoom.
const MOVES: [(&str, [f64; 3]); 9] = [
    ("hold", [0.0, 0.0, 1.0]),
    ("push_in", [0.0, 0.0, 1.25]),
    ("pull_out", [0.0, 0.0, 0.8]),
    ("zoom_in", [0.0, 0.0, 1.5]),
    ("zoom_out", [0.0, 0.0, 0.7]),
    ("pan_left", [-1.0, 0.0, 1.0]),
    ("pan_right", [1.0, 0.0, 1.0]),
    ("tilt_up", [0.0, -1.0, 1.0]),
    ("tilt_down", [0.0, 1.0, 1.0]),
];

/// The keys that say where a camera is, and then others.
macro_rules! framing_keys {
    ($what:literal: $($key:literal),*) => {
        Keys::of($what, &["x", "y", "zoom", "rotation", "frame", "fill", "offset", $($key),*])
    };
}

/// `subjects` is absent in an `an` project, whose cameras have none.
pub fn read(node: &Node, shot_duration: f64, subjects: Option<&Subjects>, context: &Context) -> Camera {
    if let Ok(name) = node.text() {
        context.report.add(node.expected("a camera", format!("for a move, write {{move: {name}}}")));
        return Camera::default();
    }
    let keys = match context.dialect {
        // Older `an` projects carry a 3D camera that never had an effect.
        Dialect::An => Keys::of("a camera", &["move", "keys"])
            .unlisted(&["position", "target", "focal_length"])
            .unsupported(&["shake", "follow"]),
        Dialect::Pegbar => framing_keys!("a camera": "camera", "move", "keys", "follow", "shake"),
    };
    let node = &subjects.map_or(node.clone(), |subjects| subjects.with_named(node, context));
    let Some(fields) = context.fields(node, keys) else { return Camera::default() };
    let followed = subjects.and_then(|subjects| subjects.follow(&fields, shot_duration, context));
    let reader = KeyReader { subjects, followed: followed.as_ref(), context };
    let keys = reader.keys(&fields, shot_duration);
    let shakes = fields.get("shake").map_or(&[][..], |node| node.list().unwrap_or(std::slice::from_ref(node)));
    Camera {
        keys: followed
            .as_ref()
            .map_or_else(|| keys.clone(), |followed| followed.carry(&keys, shot_duration, context.rate)),
        shakes: shakes.iter().filter_map(|node| shake(node, shot_duration, context)).collect(),
    }
}

fn shake(node: &Node, shot_duration: f64, context: &Context) -> Option<Shake> {
    let fields = context.fields(
        node,
        Keys::of("a shake", &["start", "duration", "amplitude", "rotation", "frequency", "decay", "seed"]),
    )?;
    let start = fields.optional("start", |node| context.instant(node)).unwrap_or(0.0);
    let duration = fields.optional("duration", |node| context.duration(node));
    if start >= shot_duration {
        context
            .report
            .add(node.place.warning("this shake starts too late to be seen", "start it sooner, or lengthen the shot"));
    }
    Some(Shake {
        start,
        end: duration.map_or(f64::MAX, |duration| start + duration),
        amplitude: fields.optional("amplitude", Node::non_negative).unwrap_or(0.01 * f64::from(context.size[1])),
        rotation: fields.optional("rotation", |node| context.angle(node)).unwrap_or(0.0),
        frequency: fields.optional("frequency", Node::positive).unwrap_or(7.0),
        decays: fields.optional("decay", Node::boolean).unwrap_or(true) && duration.is_some(),
        seed: fields.optional("seed", Node::count).unwrap_or(0) % 10_000,
    })
}

struct KeyReader<'a, 's> {
    subjects: Option<&'a Subjects<'s>>,
    followed: Option<&'a subjects::Followed>,
    context: &'a Context<'a>,
}

impl KeyReader<'_, '_> {
    fn keys(&self, fields: &Fields, shot_duration: f64) -> Vec<CameraKey> {
        let context = self.context;
        let unplaced = self.followed.map_or(CENTRED, |followed| CameraKey {
            x: followed.opening.x,
            y: followed.opening.y,
            ..CENTRED
        });
        let opening = if self.subjects.is_some() { self.framing(fields, unplaced) } else { CENTRED };
        if fields.list("keys").is_empty() || fields.one_of(&["keys", "move"]) == "move" {
            let Some([right, down, zoom]) = fields.optional("move", |node| node.choice("camera move", &MOVES)) else {
                return vec![opening];
            };
            let [width, height] = context.size.map(|side| f64::from(side) / opening.zoom);
            let end = CameraKey {
                start: shot_duration,
                x: opening.x + right * width / 3.0,
                y: opening.y + down * height / 3.0,
                zoom: opening.zoom * zoom,
                ..opening
            };
            return vec![CameraKey { easing: Easing::EaseInOut, ..opening }, end];
        }
        // The camera's own framing is a key at 0.
        let is_framed = ["x", "y", "zoom", "rotation", "frame"].iter().any(|key| fields.get(key).is_some())
            && self.subjects.is_some();
        let mut keys = Vec::from_iter(is_framed.then_some(CameraKey { easing: context.default_easing, ..opening }));
        for node in fields.list("keys") {
            let previous = keys.last().copied().unwrap_or(opening);
            let Some(key) = self.key(node, previous) else { continue };
            if key.start < previous.start {
                context.report.add(
                    node.place.error("this camera key is earlier than the one before it", "list keys in time order"),
                );
            } else if key.start > shot_duration + INSTANT {
                let help = format!("the shot lasts {shot_duration} s; move the key or lengthen the shot");
                context.report.add(node.place.error("this camera key is after the end of its shot", help));
            } else {
                keys.push(key);
            }
        }
        keys
    }

    fn key(&self, node: &Node, previous: CameraKey) -> Option<CameraKey> {
        let context = self.context;
        let (keys, omitted) = match context.dialect {
            Dialect::Pegbar => (
                framing_keys!("a camera key": "camera", "start", "easing"),
                CameraKey { easing: context.default_easing, ..previous },
            ),
            Dialect::An => (Keys::of("a camera key", &["start", "x", "y", "zoom", "rotation", "easing"]), CENTRED),
        };
        let node = &self.subjects.map_or(node.clone(), |subjects| subjects.with_named(node, context));
        let fields = context.fields(node, keys.unlisted(&["at"]))?;
        let start = fields.optional(fields.one_of(&["start", "at"]), |node| context.instant(node)).unwrap_or(0.0);
        Some(self.framing(
            &fields,
            CameraKey { start, easing: fields.nullable("easing", easing).unwrap_or(omitted.easing), ..omitted },
        ))
    }

    /// `key`, with whatever `fields` says about where it is.
    fn framing(&self, fields: &Fields, mut key: CameraKey) -> CameraKey {
        let zoom = fields.optional("zoom", Node::positive);
        if let Some((centre, fitting)) =
            self.subjects.and_then(|subjects| subjects.frame(fields, key.start, zoom, self.context))
        {
            // What it follows carries it that far already.
            [key.x, key.y] =
                (centre - self.followed.map(|followed| followed.drift(key.start)).unwrap_or_default()).into();
            key.zoom = fitting;
        }
        CameraKey {
            x: fields.optional("x", Node::number).unwrap_or(key.x),
            y: fields.optional("y", Node::number).unwrap_or(key.y),
            zoom: zoom.unwrap_or(key.zoom),
            rotation: fields.optional("rotation", |node| self.context.angle(node)).unwrap_or(key.rotation),
            ..key
        }
    }
}
