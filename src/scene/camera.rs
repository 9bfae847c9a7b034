//! Reads a shot's flat camera into keys.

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

pub fn read(node: &Node, shot_duration: f64, context: &Context) -> Camera {
    if let Ok(name) = node.text() {
        context.report.add(node.expected("a camera", format!("for a move, write {{move: {name}}}")));
        return Camera::default();
    }
    let keys = match context.dialect {
        // Older `an` projects carry a 3D camera that never had an effect.
        Dialect::An => Keys::of("a camera", &["move", "keys"])
            .unlisted(&["position", "target", "focal_length"])
            .unsupported(&["shake", "follow"]),
        Dialect::Pegbar => Keys::of("a camera", &["move", "keys", "shake"]).unsupported(&["follow", "frame"]),
    };
    let Some(fields) = context.fields(node, keys) else { return Camera::default() };
    let shakes = fields.get("shake").map_or(&[][..], |node| node.list().unwrap_or(std::slice::from_ref(node)));
    Camera {
        keys: read_keys(&fields, shot_duration, context),
        shakes: shakes.iter().filter_map(|node| shake(node, shot_duration, context)).collect(),
    }
}

fn shake(node: &Node, shot_duration: f64, context: &Context) -> Option<Shake> {
    let fields = context.fields(
        node,
        Keys::of("a shake", &["start", "duration", "amplitude", "rotation", "frequency", "decay", "seed"]),
    )?;
    let (start, duration) = (
        fields.optional("start", |node| context.time(node)).unwrap_or(0.0),
        fields.optional("duration", |node| context.duration(node)),
    );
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

fn read_keys(fields: &Fields, shot_duration: f64, context: &Context) -> Vec<CameraKey> {
    if fields.list("keys").is_empty() || fields.one_of(&["keys", "move"]) == "move" {
        let Some([right, down, zoom]) = fields.optional("move", |node| node.choice("camera move", &MOVES)) else {
            return Vec::new();
        };
        let [width, height] = context.size.map(f64::from);
        let end = CameraKey { start: shot_duration, x: right * width / 3.0, y: down * height / 3.0, zoom, ..CENTRED };
        return vec![CameraKey { easing: Easing::EaseInOut, ..CENTRED }, end];
    }
    let mut keys: Vec<CameraKey> = Vec::new();
    for node in fields.list("keys") {
        let previous = keys.last().copied().unwrap_or(CENTRED);
        let Some(key) = read_key(node, previous, context) else { continue };
        if key.start < previous.start {
            context
                .report
                .add(node.place.error("this camera key is earlier than the one before it", "list keys in time order"));
        } else if key.start > shot_duration + INSTANT {
            let help = format!("the shot lasts {shot_duration} s; move the key or lengthen the shot");
            context.report.add(node.place.error("this camera key is after the end of its shot", help));
        } else {
            keys.push(key);
        }
    }
    keys
}

fn read_key(node: &Node, previous: CameraKey, context: &Context) -> Option<CameraKey> {
    let keys = Keys::of("a camera key", &["start", "x", "y", "zoom", "rotation", "easing"]);
    let fields = context.fields(node, keys.unlisted(&["at"]).unsupported(&["frame"]))?;
    let omitted = match context.dialect {
        Dialect::Pegbar => CameraKey { easing: context.default_easing, ..previous },
        Dialect::An => CENTRED,
    };
    Some(CameraKey {
        start: fields.optional(fields.one_of(&["start", "at"]), |node| context.time(node)).unwrap_or(0.0),
        x: fields.optional("x", Node::number).unwrap_or(omitted.x),
        y: fields.optional("y", Node::number).unwrap_or(omitted.y),
        zoom: fields.optional("zoom", Node::positive).unwrap_or(omitted.zoom),
        rotation: fields.optional("rotation", |node| context.angle(node)).unwrap_or(omitted.rotation),
        easing: fields.nullable("easing", easing).unwrap_or(omitted.easing),
    })
}
