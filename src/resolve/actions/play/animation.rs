//! Plays one of a flat rig's own animations.

use crate::base::diagnostic::Diagnostic;
use crate::motion::curve::{Clip, Curve, Playback};
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::rig2d::rig::{Animation, TrackTarget};
use crate::scene::model::Play;
use crate::stage::timeline::Track;

/// Returns when a sequence may carry on.
pub fn play(
    play: &Play,
    animation: &Animation,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<f64, Diagnostic> {
    if let Some(argument) = play.arguments.first() {
        let message = format!("`{}` is the rig's own animation, which takes no `args`", animation.name);
        return Err(argument.place.error(message, "remove them; `speed`, `duration` and `loop` go beside `animation`"));
    }
    let root = cue.site.node;
    let start = cue.start;
    let looping = play.looping.unwrap_or(animation.looping);
    let once = animation.duration / play.rate;
    let (end, waited) = match play.duration {
        // As in `an`, a written speed shortens the playing but not the wait.
        Some(duration) => (start + duration / play.speed.unwrap_or(1.0), duration),
        None if looping => (pass.shot_end().max(start), 0.0),
        None => (start + once, once),
    };
    for ((target, keys), number) in animation.tracks.iter().zip(0..) {
        let (node, track) = match *target {
            TrackTarget::Drawing(part) => (root.part(part), Track::Drawing),
            TrackTarget::Property(part, property) => {
                (part.map_or(root, |part| root.part(part)), Track::Property(property))
            }
        };
        let playback = Playback {
            track: keys.clone(),
            base: pass.cast.rest(node, track),
            length: animation.duration,
            speed: play.rate,
            looping,
            fps: pass.settings.rate.fps(),
        };
        performance.timeline.clip(
            node,
            track,
            Clip { start, end, curve: Curve::Animation(playback) },
            (cue.order, number),
        );
    }
    Ok(start + waited)
}
