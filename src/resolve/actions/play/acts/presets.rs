//! What a scene adds to the flat `walk`, `turn` and `face_toward`: planted feet, and turns through views.

use glam::DVec2;

use super::player::Player;
use super::timing;
use super::travel::Going;
use crate::acting::Timing;
use crate::acting::gaits::Style;
use crate::base::diagnostic::Diagnostic;
use crate::motion::presets::{Gait, Turn, Walk};
use crate::resolve::actions::places::Survey;
use crate::resolve::actions::subject::wrong_dimensions;
use crate::resolve::binding::key_called;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::rig2d::body::Outlook;
use crate::rig2d::rig::VIEW;
use crate::scene::model::{Play, Toward};

/// The steps of a walk that goes nowhere.
const STEPS_ON_THE_SPOT: u32 = 6;

/// The points that a walk's `to` stands for.
pub fn route_of(play: &Play, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Vec<DVec2>, Diagnostic> {
    let to = &play.scene_arguments.route;
    if let Some(player) = Player::of(cue.site.node, cue.target, cue.start, pass, performance) {
        return player.route(to, &mut Survey::new(pass, performance, cue.start));
    }
    let mut points = Vec::new();
    for toward in to {
        let Toward::Point(point) = toward else {
            return Err(toward.place().error("only a whole entity can walk to something", "give a point instead"));
        };
        let [x, y] = point.numbers[..] else { return Err(wrong_dimensions(&point.place, true)) };
        points.push(DVec2::new(x, y));
    }
    Ok(points)
}

/// Where a walk goes, by its `to`, `to_x` or `distance`.
fn destinations(player: &Player, args: &Walk, route: Option<&[DVec2]>) -> Vec<DVec2> {
    match (route, args.to_x, args.distance) {
        (Some(route), ..) => route[1..].to_vec(),
        (_, Some(x), _) => vec![player.at.with_x(x)],
        (.., Some(distance)) => {
            vec![player.at + DVec2::X * args.direction.map_or(distance, |side| side.sign() * distance.abs())]
        }
        _ => Vec::new(),
    }
}

/// The view that a walk asks for, by name or by its gait.
fn view_for(player: &Player, args: &Walk) -> Option<usize> {
    let keys = &player.rig.sets[player.body.view_set?];
    let is_profile = args.gait.or(player.gait) == Some(Gait::Profile) && !player.build().outlook.is_turned();
    keys.key(&args.view).or(player.body.key_of(Outlook::Side).filter(|_| is_profile))
}

/// Walks on planted feet and returns when that ends, unless this walk is one that swings its legs instead.
/// `route` starts where the figure stands.
pub fn planted_walk(
    play: &Play,
    args: &Walk,
    route: Option<&[DVec2]>,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<Option<f64>, Diagnostic> {
    let arguments = &play.scene_arguments;
    let Some(mut player) = Player::of(cue.site.node, cue.target, cue.start, pass, performance) else { return Ok(None) };
    let gait = args.gait.unwrap_or(player.usual_gait());
    let mut style = Style::of(gait);
    let names_limbs = args.legs.is_some() || args.arms.is_some();
    if arguments.is_planted && play.has_argument("planted") {
        let place = play.place_of("planted");
        player.need(player.body.has_knees(), "`leg_l` and `leg_r`, each with a shin,", place)?;
        if names_limbs {
            return Err(place.error("a planted walk finds its own legs and arms", "remove `legs` and `arms`"));
        }
    }
    let is_planted = arguments.is_planted && player.body.has_knees() && style.steps_out && !names_limbs;
    // One who is seated must get up first, which only a planned walk can do.
    if !is_planted && !player.is_seated() {
        return Ok(None);
    }

    let own = player.going(style);
    style = own.style;
    let leg = player.body.leg;
    let on_stage = leg * player.scale();
    let spread = args.stride.or(args.hem_tilt.filter(|_| gait == Gait::Hem));
    let step = args.step_length.map(|length| length / on_stage).or(spread.map(|angle| 2.0 * libm::sin(angle).abs()));
    style.step = step.unwrap_or(style.step).max(0.01);
    style.step_time = args.step_s.unwrap_or(style.step_time);
    style.lift = args.lift.map_or(style.lift, |lift| lift / leg);
    style.dip = args.bob.map_or(style.dip, |bob| bob / on_stage);
    style.arm_swing = args.arm_swing.unwrap_or(style.arm_swing);
    style.rock = args.rock.unwrap_or(style.rock);
    style.lean = args.lean.unwrap_or(style.lean);
    let going = Going {
        style,
        steps: args.steps,
        opens_at_speed: arguments.opens_at_speed,
        faces_its_way: arguments.faces_its_way,
        view: view_for(&player, args),
    };
    let points = destinations(&player, args, route);
    if points.iter().all(|&point| point == player.at) {
        player.tread(args.steps.or(going.steps_in(play.duration)).unwrap_or(STEPS_ON_THE_SPOT), going);
    } else {
        player.travel(&points, going)?;
    }
    finish(player, play, cue, pass, performance).map(Some)
}

/// Turns a figure whose feet are not planted as it sets off, and returns the name of the view that it then has.
pub fn face_its_way(
    play: &Play,
    args: &Walk,
    route: Option<&[DVec2]>,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<Option<String>, Diagnostic> {
    let Some(mut player) = Player::of(cue.site.node, cue.target, cue.start, pass, performance) else { return Ok(None) };
    let is_character = pass.cast.entity(player.node).is_some_and(|entity| entity.character().is_some());
    let Some(&first) = destinations(&player, args, route).first() else { return Ok(None) };
    if !play.scene_arguments.faces_its_way || !(is_character || play.has_argument("turn")) {
        return Ok(None);
    }
    let going = Going {
        opens_at_speed: play.scene_arguments.opens_at_speed,
        view: view_for(&player, args),
        ..player.going(Style::of(Gait::Legs))
    };
    player.set_off(first - player.at, &going);
    let view = player.body.view_set.zip(player.view).map(|(set, key)| player.rig.sets[set].keys[key].name.clone());
    player.commit(Timing { start: cue.start, stretch: 1.0 }, cue, pass, performance)?;
    Ok(view)
}

/// Turns through the rig's views and returns when that ends, unless this turn is a flip.
/// `view` is the argument that names the view.
pub fn turn_through_views(
    play: &Play,
    args: &Turn,
    view: &str,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<Option<f64>, Diagnostic> {
    if !play.scene_arguments.turns_through_views || args.view_set != VIEW {
        return Ok(None);
    }
    let Some(mut player) = Player::of(cue.site.node, cue.target, cue.start, pass, performance) else { return Ok(None) };
    let Some(set) = player.body.view_set else { return Ok(None) };
    let key = key_called(&args.to, play.place_of(view), player.node, set, pass.cast)?;
    player.step_hz = args.step_hz.or(player.step_hz);
    if let Some(side) = args.from_direction {
        player.show(0.0, player.view, side.sign());
    }
    // A front or a back is mirrored only if it is asked for, since nothing about it shows the way that it faces.
    let is_sided = player.body.build(player.rig, Some(key)).outlook.is_turned() || play.has_argument("direction");
    let facing = if is_sided { args.direction.sign() } else { player.facing };
    player.turn(Some(key), facing, play.has_argument("duration").then_some(args.duration));
    finish(player, play, cue, pass, performance).map(Some)
}

fn finish(
    player: Player,
    play: &Play,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<f64, Diagnostic> {
    let natural = player.time;
    let timing = timing(play, natural, cue)?;
    player.commit(timing, cue, pass, performance)?;
    Ok(cue.start + play.duration.unwrap_or(natural * timing.stretch))
}
