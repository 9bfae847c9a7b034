//! Takes a model somewhere, on a clip that is timed to the ground it covers.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::model_turn::yaw_for;
use super::route::Route;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::motion::Easing;
use crate::motion::curve::Path;
use crate::motion::presets::Walk;
use crate::motion::property::Property;
use crate::motion::values::SpatialValues;
use crate::resolve::actions::subject::wrong_dimensions;
use crate::resolve::cast::{Cast, SolidNode};
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::rig3d::{AnimatedModel, ClipInstance, Obstacle, Stride, find_clip};
use crate::scene::model::{Play, Toward};
use crate::stage::three_d::acting::{Acting, ClipPlay, Journey, Pace, Pivot};
use crate::stage::three_d::{acting_transform, shortest_turn};
use crate::stage::timeline::Track;

/// The properties that a walk writes.
const WALKED: [Property; 4] = [Property::X, Property::Y, Property::Z, Property::Yaw];

/// The heights a second that a figure goes if its clip does not say.
const GLIDING_SPEED: f64 = 0.7;
/// The seconds that a step takes if its clip does not say.
const GLIDING_STEP: f64 = 0.4;
/// Asked to go this many times faster than its walk, it runs.
const BREAKS_INTO_A_RUN: f64 = 1.7;
/// It turns on the spot before it sets out, if it must turn by more degrees than this.
const TURNS_FIRST: f64 = 30.0;
const STEPS_ON_THE_SPOT: u32 = 6;

/// Returns when it arrives.
pub fn walk(
    play: &Play,
    args: &Walk,
    figure: SolidNode,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<f64, Diagnostic> {
    let cast = pass.cast;
    let start = cue.start;
    let solid = figure.solid;
    let model = &solid.model;
    let ground_speed = play.scene_arguments.speed;
    halt(figure, start, performance);
    performance.acting[figure.entity].stop_watching(start);

    // The route comes first, since its length chooses between walking and running.
    let values = performance.placing_at(cast, figure.node, start);
    let size = f64::from(solid.fit) * values[Property::Scale].abs().max(1e-6);
    let height = f64::from(model.height()) * size;
    let mut route = Route::through(&waypoints(play, args, figure, &values)?, height);
    if let Some(route) = &mut route
        && !solid.on_stage()
    {
        let climb = f64::from(solid.ik().max_step).max(0.33 * height);
        route.follow(&obstacles(figure, start, cast, performance), f64::from(model.base().y) * size, climb, height);
    }
    let length = route.as_ref().map_or(0.0, Route::length);
    let asked = play.duration.map(|duration| length / duration).or(ground_speed.map(|speed| speed * play.rate));
    let clip = match &play.scene_arguments.clip {
        Some(name) => find_clip(model, name)?,
        None => usual_clip(model, asked.map(|speed| speed / size)),
    };
    let stride = clip.and_then(|clip| model.stride(clip));
    let period = clip.map_or(0.0, |clip| model.clips[clip].duration);
    let natural = stride.as_ref().map_or(GLIDING_SPEED * height, |stride| f64::from(stride.velocity.length()) * size);

    // The way that its clip goes is put along the route, so a backwards walk goes backwards.
    let facing = yaw_for(stride.as_ref().map_or(model.ahead(), |stride| stride.velocity), Vec3::Z);
    let turn = route.as_ref().map_or(0.0, |route| shortest_turn(values[Property::Yaw], route.at(0.0).1 + facing));
    let mut steps = args.steps;
    if steps.is_none() && route.is_none() {
        steps = Some(if is_sent_somewhere(play, args) { 0 } else { STEPS_ON_THE_SPOT });
    }
    let cycles = stride.as_ref().map(|stride| match steps {
        Some(steps) => [stride.after_steps(0), stride.after_steps(steps as usize)],
        None => cycles_for(stride, length / (natural * period)),
    });
    let cruising = match (steps, ground_speed) {
        (Some(steps), None) => cycles.map_or(GLIDING_STEP * f64::from(steps), |[from, to]| (to - from) * period),
        _ => length / ground_speed.unwrap_or(natural),
    };
    let turning = if turn.abs() > TURNS_FIRST { 0.2 + turn.abs() / 360.0 } else { 0.0 };
    let unhurried = turning + cruising + Pace::EASE;
    let duration = play.duration.unwrap_or(unhurried / play.rate);
    if duration.is_nan() || duration > limits::SECONDS {
        let message = format!("this walk is past the limit of {} seconds", limits::SECONDS);
        return Err(play.animation.place.error(message, "make it shorter or faster"));
    }
    let pace = Pace {
        start: start + turning * (duration / unhurried).min(1.0),
        end: start + duration,
        cycles: cycles.unwrap_or_default(),
    };

    if let Some(route) = &route {
        write_path(route, pace, [values[Property::Yaw], turn], figure, cue, pass, performance);
    }
    let acting = &mut performance.acting[figure.entity];
    if pace.start > start {
        acting.pivots.push(Pivot { start, end: pace.start, degrees: turn });
    }
    if clip.is_some() && cruising > 0.0 {
        let fade = play.clip.fade.unwrap_or(ClipInstance::DEFAULT_FADE).min((pace.end - pace.start) / 2.0);
        let resting = resting_clip(model, acting);
        let paced_by_ground = cycles.is_some().then_some(pace);
        acting.play(ClipPlay {
            in_place: Some(true),
            pace: paced_by_ground,
            ..ClipPlay::plain(pace.start, clip, fade)
        });
        acting.play(ClipPlay::plain(pace.end - fade, resting, fade));
        acting.journeys.push(Journey { pace, until: pace.end, stride });
    }
    Ok(pace.end)
}

/// Writes its place and its yaw at each frame. `yaw` is where that starts, and `turn` takes it onto the route.
fn write_path(
    route: &Route,
    pace: Pace,
    [yaw, turn]: [f64; 2],
    figure: SolidNode,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) {
    let start = cue.start;
    let turned_by = if pace.start > start { pace.start } else { (start + Pace::EASE).min(pace.end) };
    let (_, first_heading) = route.at(0.0);
    let mut keys = Vec::new();
    for time in pass.path_times(start, pace.end) {
        let (position, heading) = route.at(pace.progress(time));
        let turned = turn * Easing::EaseInOut.apply(((time - start) / (turned_by - start)).min(1.0));
        let position = if figure.solid.on_stage() { position.xzy() } else { position };
        keys.push((time, position.extend(yaw + turned + heading - first_heading)));
    }
    for (index, property) in WALKED.into_iter().enumerate() {
        let keys = keys.iter().map(|(time, values)| [*time, values[index]]).collect();
        let path = Path { keys, step_hz: pass.cast.step_hz(figure.node) };
        performance.timeline.path(figure.node, Track::Property(property), path, cue.list_order());
    }
}

/// Stops any walk that is under way, where it has got to.
pub fn halt(figure: SolidNode, time: f64, performance: &mut Performance) {
    for property in WALKED {
        performance.timeline.cut_paths(figure.node, Track::Property(property), time);
    }
    let acting = &mut performance.acting[figure.entity];
    if acting.interrupt_journey(time) {
        acting.play(ClipPlay::plain(time, resting_clip(&figure.solid.model, acting), ClipInstance::DEFAULT_FADE));
    }
}

/// What it plays when it stops: the idle that it was in, else any idle, else whatever it was playing.
fn resting_clip(model: &AnimatedModel, acting: &Acting) -> Option<usize> {
    let before = acting.plays.last().and_then(|play| play.clip);
    before.filter(|&clip| model.clips[clip].is_idle()).or(model.clip_called("idle")).or(before)
}

/// Every other collider, where it is at `time`.
fn obstacles(figure: SolidNode, time: f64, cast: &Cast, performance: &mut Performance) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    for other in cast.solids().filter(|other| other.solid.is_collider() && other.node != figure.node) {
        let to_world = acting_transform(other.solid, &performance.placing_at(cast, other.node, time));
        obstacles.push(Obstacle { shape: other.solid.model.collider().clone(), to_world });
    }
    obstacles
}

fn is_sent_somewhere(play: &Play, args: &Walk) -> bool {
    !play.scene_arguments.route.is_empty() || args.distance.is_some() || args.to_x.is_some()
}

/// The points that it goes through, from where it stands. On the flat stage, the ground's z is the stage's y.
fn waypoints(play: &Play, args: &Walk, figure: SolidNode, values: &SpatialValues) -> Result<Vec<DVec3>, Diagnostic> {
    if let Some(second) = ["to", "distance", "to_x"].into_iter().filter(|name| play.has_argument(name)).nth(1) {
        let message = "a walk can have only one of `to`, `distance` and `to_x`";
        return Err(play.place_of(second).error(message, "keep one of them"));
    }
    if args.direction.is_some() && args.distance.is_none() {
        return Err(play.place_of("direction").error("`direction` needs `distance`", "add a `distance`"));
    }
    let on_stage = figure.solid.on_stage();
    let position = DVec3::from(Property::POSITION.map(|property| values[property]));
    let here = if on_stage { position.xzy() } else { position };
    let mut points = vec![here];
    for toward in &play.scene_arguments.route {
        let Toward::Point(point) = toward else {
            return Err(toward.place().error("a model walks only to points", "give the place as numbers"));
        };
        points.push(match point.numbers[..] {
            [x, y] if on_stage => DVec3::new(x, 0.0, y),
            [x, y, z] if !on_stage => DVec3::new(x, y, z),
            _ => return Err(wrong_dimensions(&point.place, on_stage)),
        });
    }
    if let Some(distance) = args.distance {
        let ahead = acting_transform(figure.solid, values).transform_vector3(figure.solid.model.ahead());
        let offset = match args.direction {
            Some(side) => DVec3::X * side.sign() * distance.abs(),
            None if on_stage => DVec3::X * distance,
            None => ahead.with_y(0.0).normalize_or(Vec3::Z).as_dvec3() * distance,
        };
        points.push(here + offset);
    } else if let Some(x) = args.to_x {
        points.push(here.with_x(x));
    }
    Ok(points)
}

/// `Walk`, or `Run` if `speed`, in the model's own units, is too fast for that.
fn usual_clip(model: &AnimatedModel, speed: Option<f64>) -> Option<usize> {
    let [walk, run] = ["walk", "run"].map(|name| model.find_clip(name).ok().or_else(|| model.clip_called(name)));
    let natural = walk.and_then(|walk| model.stride(walk)).map(|stride| f64::from(stride.velocity.length()));
    if speed.zip(natural).is_some_and(|(speed, natural)| speed > BREAKS_INTO_A_RUN * natural) {
        run.or(walk)
    } else {
        walk.or(run)
    }
}

/// The stretch of a clip that covers `cycles` of ground. A humanoid takes the nearest whole number of
/// steps, and its footwork makes up the difference.
fn cycles_for(stride: &Stride, cycles: f64) -> [f64; 2] {
    if stride.passes.is_empty() {
        return [0.0, cycles];
    }
    let steps = (cycles * stride.passes.len() as f64 + 0.2).round().max(1.0);
    [0, steps as usize].map(|steps| stride.after_steps(steps))
}
