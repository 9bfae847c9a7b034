//! Plans an act for a cut-out: where it must go first, which way it must face, and which hand it uses.

mod meetings;
mod player;
mod presets;
mod seats;
mod things;
mod travel;
mod turning;

use glam::DVec2;

pub use presets::{face_its_way, planted_walk, route_of, turn_through_views};

use super::preset::check_timing;
use crate::acting::gaits::Style;
use crate::acting::{Gaze, Timing, gestures};
use crate::base::diagnostic::Diagnostic;
use crate::input::Named;
use crate::motion::presets::Act;
use crate::resolve::actions::places::{self, Survey, Use};
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::rig2d::body::Outlook;
use crate::scene::model::{Play, Toward};
use crate::stage::holding::Embrace;
use player::Player;
use travel::Going;

/// The steps of a run that goes nowhere.
const STEPS_ON_THE_SPOT: u32 = 8;

/// Returns when a sequence may carry on.
pub fn play(play: &Play, act: Act, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<f64, Diagnostic> {
    check_timing(play)?;
    let arguments = &play.scene_arguments;
    let mut player = player_named(cue.target, act, cue, pass, performance)?.expect("the target has been found");
    let mut partner = None;
    let mut embrace = None;
    let other = match (act, arguments.route.first()) {
        (Act::Give, Some(Toward::Named(to))) => Some(to),
        (Act::Give, _) => return Err(needs(play, "to", "name the figure who takes it")),
        (Act::Handshake | Act::Hug, _) => {
            Some(arguments.with.as_ref().ok_or_else(|| needs(play, "with", "name the other figure"))?)
        }
        _ => None,
    };
    if let Some(other) = other {
        let Some(other) = player_named(other, act, cue, pass, performance)? else { return Ok(cue.start) };
        if other.node == player.node {
            return Err(other.name.place.error(format!("`{}` takes two figures", act.name()), "name another"));
        }
        partner = Some(other);
    }

    let survey = &mut Survey::new(pass, performance, cue.start);
    match (act, &mut partner) {
        (Act::Run, _) => run(&mut player, play, survey)?,
        (Act::Sit, _) => seats::sit(&mut player, play, survey)?,
        (Act::Stand, _) => {
            if !player.is_seated() && !arguments.is_instant {
                let message = format!("`{}` is not seated at this time", cue.target.name);
                pass.report.add(cue.place.warning(message, "start it after a `sit`, or remove it"));
            }
            player.stand();
        }
        (Act::Reach, _) => things::reach(&mut player, play, survey)?,
        (Act::PickUp, _) if arguments.what.is_none() => return Err(needs(play, "what", "name the thing")),
        (Act::PickUp, _) => _ = things::in_hand(&mut player, play, survey)?,
        (Act::PutDown, _) => things::put_down(&mut player, play, survey)?,
        (Act::Drink, _) => things::drink(&mut player, play, survey)?,
        (Act::Give, Some(taker)) => {
            if let Some(held) = things::in_hand(&mut player, play, survey)? {
                if held.thing == taker.node {
                    let message = format!("`{}` cannot be given to itself", taker.name.name);
                    return Err(taker.name.place.error(message, "name another figure"));
                }
                meetings::give(&mut player, taker, held, play)?;
            }
        }
        (Act::Handshake, Some(other)) => meetings::handshake(&mut player, other, play)?,
        (Act::Hug, Some(other)) => embrace = Some(meetings::hug(&mut player, other, play)?),
        _ => gesture(&mut player, act, play, survey)?,
    }

    let natural = partner.as_ref().map_or(player.time, |partner| partner.time.max(player.time));
    let timing = timing(play, natural, cue)?;
    for player in [Some(player), partner].into_iter().flatten() {
        player.commit(timing, cue, pass, performance)?;
    }
    if let Some(embrace) = embrace {
        performance.embraces.push(Embrace { start: timing.at(embrace.start), end: timing.at(embrace.end), ..embrace });
    }
    Ok(cue.start + play.duration.unwrap_or(natural * timing.stretch))
}

/// `None` is an entity that could not be read.
fn player_named<'a>(
    name: &Named,
    act: Act,
    cue: &Cue,
    pass: &Pass<'a>,
    performance: &mut Performance,
) -> Result<Option<Player<'a>>, Diagnostic> {
    let Some(node) = pass.cast.find(&name.name, &name.place)? else { return Ok(None) };
    let Some(player) = Player::of(node, name, cue.start, pass, performance) else {
        let message = format!("`{}` is for a whole cut-out, and `{}` is not one", act.name(), name.name);
        return Err(name.place.error(message, "give a character's id"));
    };
    Ok(Some(player))
}

/// How a draft that takes `natural` seconds is laid on the shot's clock.
fn timing(play: &Play, natural: f64, cue: &Cue) -> Result<Timing, Diagnostic> {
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
    Ok(Timing { start: cue.start, stretch })
}

/// The error for an act that lacks an argument.
fn needs(play: &Play, argument: &str, why: &str) -> Diagnostic {
    let message = format!("`{}` needs `{argument}`", play.animation.name);
    play.place_of(argument).error(message, format!("add `args: {{{argument}: ID}}`: {why}"))
}

fn run(player: &mut Player, play: &Play, survey: &mut Survey) -> Result<(), Diagnostic> {
    let arguments = &play.scene_arguments;
    player.need(player.body.legs.is_some(), "`leg_l` and `leg_r`", &play.animation.place)?;
    if arguments.distance.is_some() && !arguments.route.is_empty() {
        return Err(play.place_of("distance").error("a run cannot have both `to` and `distance`", "keep one of them"));
    }
    let going = Going {
        opens_at_speed: arguments.opens_at_speed,
        faces_its_way: arguments.faces_its_way,
        ..player.going(Style::RUN)
    };
    let mut points = player.route(&arguments.route, survey)?;
    points.extend(arguments.distance.map(|distance| player.at + DVec2::X * distance));
    if points.is_empty() {
        player.tread(going.steps_in(play.duration).unwrap_or(STEPS_ON_THE_SPOT), going);
        return Ok(());
    }
    player.travel(&points, going)
}

/// One of the acts that need nothing but a body.
fn gesture(player: &mut Player, act: Act, play: &Play, survey: &mut Survey) -> Result<(), Diagnostic> {
    let place = &play.animation.place;
    let arguments = &play.scene_arguments;
    match act {
        Act::Wave | Act::Shrug | Act::Cheer => player.need_an_arm(place)?,
        _ => player.need(player.body.head.is_some(), "`head`", place)?,
    }
    let mut gaze = None;
    let mut way = player.facing;
    if let Some(toward) = &arguments.toward {
        let found = places::gaze_toward(toward, player.node, survey.pass.cast)?;
        if let Gaze::At { .. } = found
            && let Some(place) = survey.find(toward, Use::GoTo)?
        {
            way = player.way_to(place.at.x);
        }
        gaze = Some(found);
    }
    let is_turned = player.build().outlook.is_turned();
    if act == Act::DoubleTake {
        // With nothing named, it is something behind it.
        let way = if gaze.is_none() && is_turned { -way } else { way };
        let away = if is_turned && way == player.facing { Gaze::Heading(0.0) } else { Gaze::Ahead };
        let at = gaze.unwrap_or(Gaze::Heading(way));
        let hands = player.free_hands(way);
        player.time = gestures::double_take(&mut player.score, 0.0, &hands, at, away);
        return Ok(());
    }
    // A wave is no use behind one's back.
    if act == Act::Wave && is_turned {
        player.face(way);
    }
    let mut hands = player.free_hands(way);
    if act == Act::Wave || arguments.hand.is_some() {
        let hand = things::free_hand(player, arguments.hand, way, play.place_of("hand"))?;
        hands.retain(|&other| other != hand);
        hands.insert(0, hand);
    }
    let start = player.time;
    // A head that is shaken goes between the body's view and the next one towards the camera.
    let outlook = player.build().outlook;
    let middle = if is_turned { Gaze::Heading(player.facing * (outlook.yaw() - 0.5)) } else { Gaze::Ahead };
    // Arms that went up in profile would hide the face, so the body opens out to the camera meanwhile.
    let cheated = player.body.key_of(Outlook::ThreeQuarter).filter(|_| act == Act::Cheer && outlook == Outlook::Side);
    let jumps = !player.is_seated();
    let score = &mut player.score;
    player.time = match act {
        Act::Wave => gestures::wave(score, start, hands[0]),
        Act::Shrug => gestures::shrug(score, start, &hands),
        Act::Laugh => gestures::laugh(score, start, &hands),
        Act::Cheer => gestures::cheer(score, start, &hands, jumps),
        Act::Think => gestures::think(score, start, &hands),
        _ => gestures::shake_head(score, start, middle),
    };
    if let Some(open) = cheated {
        let view = player.view;
        player.show(start + 0.26, Some(open), player.facing);
        player.show(start + 1.62, view, player.facing);
    }
    // One who thinks looks at nobody.
    if let Some(gaze) = gaze.or((act == Act::Think).then_some(Gaze::Ahead)) {
        player.score.look(start, gaze);
        player.score.look(player.time - 0.3, Gaze::Free);
    }
    Ok(())
}
