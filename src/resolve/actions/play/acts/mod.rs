//! Plans an act for a cut-out or a humanoid: where it must go first, which way it must face, and which hand it uses.

pub mod cutout;
mod draft;
mod gestures;
mod held;
mod meetings;
pub mod model;
mod player;
mod seats;
mod things;

use super::preset::check_timing;
use crate::acting::Timing;
use crate::base::diagnostic::Diagnostic;
use crate::input::Named;
use crate::motion::presets::Act;
use crate::resolve::actions::places::{Survey, is_on_stage};
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::scene::model::{Play, Toward};
use crate::stage::holding::Embrace;
use cutout::Cutout;
use draft::Writer;
use meetings::Pair;
use model::Humanoid;
use player::Player;

/// Returns when a sequence may carry on. A `run` is a walk, and is not played here.
pub fn play(play: &Play, act: Act, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<f64, Diagnostic> {
    check_timing(play)?;
    let arguments = &play.scene_arguments;
    let Some(mut player) = player_named(cue.target, act, cue, pass, performance)? else { return Ok(cue.start) };
    let node = player.draft().node;
    let other = match (act, arguments.route.first(), &arguments.with) {
        (Act::Give, Some(Toward::Named(other)), _) | (Act::Handshake | Act::Hug, _, Some(other)) => Some(other),
        (Act::Give, ..) => return Err(needs(play, "to", "name the figure who takes it")),
        (Act::Handshake | Act::Hug, ..) => return Err(needs(play, "with", "name the other figure")),
        _ => None,
    };
    let is_in_space = pass.cast.solid(node).is_some_and(|own| !own.solid.on_stage());
    let mut partner = None;
    if let Some(name) = other {
        let Some(other) = player_named(name, act, cue, pass, performance)? else { return Ok(cue.start) };
        let other_node = other.draft().node;
        if other_node == node {
            return Err(name.place.error(format!("`{}` takes two figures", act.name()), "name another"));
        }
        let is_there = if is_in_space {
            !is_on_stage(other_node, pass.cast) && pass.cast.solid(other_node).is_some()
        } else {
            is_on_stage(other_node, pass.cast) && is_on_stage(node, pass.cast)
        };
        if !is_there {
            let message =
                format!("`{}` and `{}` are not both on the flat stage, or both in space", cue.target.name, name.name);
            return Err(name
                .place
                .error(message, "place them both with `at`, or use two models that have a `position`"));
        }
        partner = Some(other);
    }

    let survey = &mut Survey::new(pass, performance, cue.start);
    survey.in_space = is_in_space.then(|| player.frame(None).at);
    let mut embrace = None;
    match (act, &mut partner) {
        (Act::Sit, _) => seats::sit(&mut *player, play, survey)?,
        (Act::Stand, _) => {
            if !player.draft().is_seated() && !arguments.is_instant {
                let message = format!("`{}` is not seated at this time", cue.target.name);
                pass.report.add(cue.place.warning(message, "start it after a `sit`, or remove it"));
            }
            player.stand();
        }
        (Act::Reach, _) => things::reach(&mut *player, play, survey)?,
        (Act::PickUp, _) if arguments.what.is_none() => return Err(needs(play, "what", "name the thing")),
        (Act::PickUp, _) => _ = things::in_hand(&mut *player, play, survey)?,
        (Act::PutDown, _) => things::put_down(&mut *player, play, survey)?,
        (Act::Drink, _) => things::drink(&mut *player, play, survey)?,
        (Act::Wipe, _) => things::wipe(&mut *player, play, survey)?,
        (_, Some(other)) => {
            let mut pair = Pair { first: &mut *player, second: &mut **other };
            match act {
                Act::Give => pair.give(play, survey)?,
                Act::Handshake => pair.handshake(play, survey)?,
                _ => embrace = Some(pair.hug(play, survey)?),
            }
        }
        _ => gestures::gesture(&mut *player, act, play, survey)?,
    }

    let mut players = vec![&mut *player];
    players.extend(partner.as_deref_mut());
    let (timing, end) = commit(&mut players, play, cue, pass, performance)?;
    if let Some(embrace) = embrace.filter(|embrace| embrace.figures.iter().all(|(_, arms)| !arms.is_empty())) {
        performance.embraces.push(Embrace { start: timing.at(embrace.start), end: timing.at(embrace.end), ..embrace });
    }
    Ok(end)
}

/// `None` is an entity that could not be read.
fn player_named<'a>(
    name: &Named,
    act: Act,
    cue: &Cue,
    pass: &Pass<'a>,
    performance: &mut Performance,
) -> Result<Option<Box<dyn Player + 'a>>, Diagnostic> {
    let Some(node) = pass.cast.find(&name.name, &name.place)? else { return Ok(None) };
    if pass.cast.solid(node).is_some() {
        let figure = pass.cast.humanoid(node, &format!("`{}`", act.name()), name)?;
        return Ok(Humanoid::of(figure, name, cue.start, pass, performance).map(|own| Box::new(own) as _));
    }
    let Some(cutout) = Cutout::of(node, name, cue.start, pass, performance) else {
        let message = format!("`{}` is for a whole figure, and `{}` is not one", act.name(), name.name);
        return Err(name.place.error(message, "give the id of a character or a humanoid model"));
    };
    Ok(Some(Box::new(cutout)))
}

/// Writes the drafts of `players` at the pace that `play` asks for. Returns that, and when a sequence may carry on.
fn commit(
    players: &mut [&mut (dyn Player + '_)],
    play: &Play,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<(Timing, f64), Diagnostic> {
    let natural = players.iter().map(|player| player.draft().time).fold(0.0, f64::max);
    let mut stretch = play.duration.map_or(play.rate.recip(), |duration| duration / natural);
    if natural == 0.0 {
        stretch = 1.0;
    }
    if play.scene_arguments.is_instant {
        if play.duration.is_some() || play.speed.is_some() {
            let message = "an act that is `instant` has no duration or speed";
            return Err(play.place_of("instant").error(message, "keep one of them"));
        }
        stretch = 0.0;
    }
    if !(natural * stretch).is_finite() {
        let message = "this preset is stretched past the limit of what can be timed";
        return Err(play.animation.place.error(message, "use a higher `speed`"));
    }
    let timing = Timing { start: cue.start, stretch };
    let mut writer = Writer { timing, cue, pass, performance, leaves: 0 };
    for player in players {
        player.commit(&mut writer)?;
    }
    Ok((timing, cue.start + play.duration.unwrap_or(natural * stretch)))
}

/// The error for an act that lacks an argument.
fn needs(play: &Play, argument: &str, why: &str) -> Diagnostic {
    let message = format!("`{}` needs `{argument}`", play.animation.name);
    play.place_of(argument).error(message, format!("add `args: {{{argument}: ID}}`: {why}"))
}
