//! Reads a rig's own animations, as far as its two formats agree.

use std::sync::Arc;

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::input::{Dialect, Fields, Keys, Node};
use crate::motion::curve::Track;
use crate::rig2d::rig::{Animation, TrackTarget};

/// The `animations` of `rig`.
pub fn read(
    rig: &Fields,
    duration: impl Fn(&Node) -> Result<f64, Diagnostic>,
    track: impl Fn(&Node) -> Option<(TrackTarget, Arc<Track>)>,
    context: &Context,
) -> Vec<Animation> {
    let labels: &[&str] = if context.dialect == Dialect::An { &["name"] } else { &[] };
    let keys = Keys::of("an animation", &["duration", "loop", "tracks"]).unlisted(labels);
    let mut animations = Vec::new();
    for (key, node) in rig.entries("animations") {
        let Some(fields) = context.fields(node, keys) else { continue };
        animations.push(Animation {
            name: key.name.clone(),
            duration: fields.required("duration", &duration).unwrap_or(1.0),
            looping: fields.optional("loop", Node::boolean).unwrap_or(true),
            tracks: fields.list("tracks").iter().filter_map(&track).collect(),
        });
    }
    animations
}

/// A list of `[time, value]`, put in time order.
pub fn keys(
    list: &Node,
    time: impl Fn(&Node) -> Result<f64, Diagnostic>,
    value: impl Fn(&Node) -> Result<f64, Diagnostic>,
) -> Result<Vec<[f64; 2]>, Diagnostic> {
    let key = |key: &Node| match key.list()? {
        [at, amount] => Ok([time(at)?, value(amount)?]),
        _ => Err(key.expected("a time and a value", "write it like [0.5, 10]")),
    };
    let mut keys = list.list()?.iter().map(key).collect::<Result<Vec<_>, _>>()?;
    keys.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Ok(keys)
}
