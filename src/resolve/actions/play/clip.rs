//! Starts one of a model's clips.

use crate::base::diagnostic::Diagnostic;
use crate::resolve::actions::{Afterwards, Outcome};
use crate::resolve::cast::SolidNode;
use crate::resolve::performance::{Cue, Performance};
use crate::rig3d::{ClipInstance, find_clip, need_humanoid};
use crate::scene::model::Play;
use crate::stage::three_d::acting::ClipPlay;

pub fn play(play: &Play, figure: SolidNode, cue: &Cue, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
    if let Some(argument) = play.arguments.first() {
        let help = "remove them; `speed`, `fade` and `loop` go beside its name";
        return Err(argument.place.error("a clip takes no `args`", help));
    }
    let model = &figure.solid.model;
    let clip = find_clip(model, &play.animation)?;
    let started = ClipPlay {
        speed: play.rate,
        looping: play.looping.unwrap_or(true),
        offset: play.clip.offset.unwrap_or(0.0),
        in_place: play.clip.in_place,
        ..ClipPlay::plain(cue.start, clip, play.clip.fade.unwrap_or(ClipInstance::DEFAULT_FADE))
    };
    let one_pass = match clip {
        Some(clip) if play.rate > 0.0 => model.clips[clip].duration / play.rate,
        _ => 0.0,
    };
    let end = cue.start + play.duration.unwrap_or(one_pass);
    let is_endless = started.looping && play.duration.is_none();
    let acting = &mut performance.acting[figure.entity];
    if play.clip.upper_body {
        need_humanoid(model, "a clip on the upper body", &cue.target.place)?;
        acting.play_upper(started, if is_endless { None } else { Some(end) });
    } else {
        acting.interrupt_journey(cue.start);
        acting.play(started);
    }
    Ok(Outcome { end, afterwards: if is_endless { Afterwards::ClipLoops } else { Afterwards::ClipHolds } })
}
