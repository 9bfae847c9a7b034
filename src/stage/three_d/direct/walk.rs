//! Takes a model somewhere, on a clip that is timed to the ground it covers.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::Model;
use super::attention::yaw_for;
use super::presets::only_arguments;
use super::route::Route;
use super::subject::wrong_dimensions;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::motion::Easing;
use crate::motion::curve::Path;
use crate::motion::presets::Walk;
use crate::motion::property::{Property, Values};
use crate::rig3d::{AnimatedModel, ClipInstance, Obstacle, Stride};
use crate::scene::model::Play;
use crate::scene::solid::find_clip;
use crate::stage::director::Director;
use crate::stage::play::place_of;
use crate::stage::schedule::Cue;
use crate::stage::three_d::acting::{ClipPlay, Journey, Pace, Pivot};
use crate::stage::three_d::performer::transform;
use crate::stage::three_d::shortest_turn;
use crate::stage::timeline::Track;

const TRAVEL: [Property; 4] = [Property::X, Property::Y, Property::Z, Property::Yaw];

/// Its heights a second, for a figure whose clip does not say.
const GLIDING_SPEED: f64 = 0.7;
/// Asked to go this many times faster than its walk, it runs.
const BREAKS_INTO_A_RUN: f64 = 1.7;
/// It turns on the spot before it sets out, if it must turn by more degrees than this.
const TURNS_FIRST: f64 = 30.0;
const STEPS_ON_THE_SPOT: u32 = 6;

impl Director<'_> {
    pub(super) fn walk_model(&mut self, model: Model, args: &Walk, play: &Play, cue: &Cue) -> Result<f64, Diagnostic> {
        only_arguments(play, &["to", "until", "distance", "to_x", "direction", "steps", "clip", "speed"])?;
        let start = cue.start;
        let character = &model.solid.character;
        self.halt(model, start);
        self.stop_watching(model, start);
        let values = self.values_of(model.node, start);
        let size = f64::from(model.solid.fit) * values[Property::Scale].abs().max(1e-6);
        let height = f64::from(character.height()) * size;
        let mut route = Route::through(&waypoints(model, &values, args, play)?, height);
        if let Some(route) = route.as_mut().filter(|_| !model.solid.on_stage) {
            let climb = f64::from(model.solid.ik.max_step).max(0.33 * height);
            route.follow(&self.obstacles(model, start), f64::from(character.base().y) * size, climb, height);
        }
        let length = route.as_ref().map_or(0.0, Route::length);
        let asked = play.duration.map(|duration| length / duration).or(play.extras.speed);
        let clip = match &play.extras.clip {
            Some(name) => find_clip(character, name)?,
            None => usual_clip(character, asked.map(|speed| speed * play.speed.unwrap_or(1.0) / size)),
        };
        let stride = clip.and_then(|clip| character.stride(clip));
        let period = clip.map_or(0.0, |clip| character.clips[clip].duration);
        let natural =
            stride.as_ref().map_or(GLIDING_SPEED * height, |stride| f64::from(stride.velocity.length()) * size);

        // The way that its clip goes is put along the route, so a backwards walk goes backwards.
        let facing = yaw_for(stride.as_ref().map_or(character.ahead(), |stride| stride.velocity), Vec3::Z);
        let turn = route.as_ref().map_or(0.0, |route| shortest_turn(values[Property::Yaw], route.at(0.0).1 + facing));
        let steps =
            args.steps.or(route.is_none().then_some(if is_sent_somewhere(args, play) { 0 } else { STEPS_ON_THE_SPOT }));
        let counted = steps
            .zip(stride.as_ref())
            .map(|(steps, stride)| [0, steps as usize].map(|steps| stride.after_steps(steps)));
        let cycles = counted.or(stride.as_ref().map(|stride| cycles_for(stride, length / (natural * period))));
        let on_its_clip = steps
            .filter(|_| play.extras.speed.is_none())
            .map(|steps| cycles.map_or(0.4 * f64::from(steps), |[from, to]| (to - from) * period));
        let cruising = on_its_clip.unwrap_or(length / play.extras.speed.unwrap_or(natural));
        let turning = if turn.abs() > TURNS_FIRST { 0.2 + turn.abs() / 360.0 } else { 0.0 };
        let unhurried = turning + cruising + Pace::EASE;
        let duration = play.duration.unwrap_or(unhurried / play.speed.unwrap_or(1.0));
        if duration.is_nan() || duration > limits::SECONDS {
            return Err(play.animation.place.error(
                format!("this walk is past the limit of {} seconds", limits::SECONDS),
                "make it shorter or faster",
            ));
        }
        let pace = Pace {
            start: start + turning * (duration / unhurried).min(1.0),
            end: start + duration,
            cycles: cycles.unwrap_or_default(),
        };
        if let Some(route) = &route {
            self.travel(model, route, pace, [values[Property::Yaw], turn], cue);
        }
        if pace.start > start {
            self.acting(model).pivots.push(Pivot { start, end: pace.start, degrees: turn });
        }
        if clip.is_some() && cruising > 0.0 {
            let fade = play.clip.fade.unwrap_or(ClipInstance::DEFAULT_FADE).min((pace.end - pace.start) / 2.0);
            let resting = self.resting_clip(model);
            let acting = self.acting(model);
            acting.play(ClipPlay {
                in_place: Some(true),
                pace: cycles.map(|_| pace),
                ..ClipPlay::plain(pace.start, clip, fade)
            });
            acting.play(ClipPlay::plain(pace.end - fade, resting, fade));
            acting.journeys.push(Journey { pace, until: pace.end, stride });
        }
        Ok(pace.end)
    }

    /// Writes its place and its yaw at each frame. `yaw` is where that starts, and `turn` takes it onto the route.
    fn travel(&mut self, model: Model, route: &Route, pace: Pace, [yaw, turn]: [f64; 2], cue: &Cue) {
        let rate = self.scene.rate;
        let start = cue.start;
        let turned_by = if pace.start > start { pace.start } else { (start + Pace::EASE).min(pace.end) };
        let frames =
            rate.frames_in(start) as u32 + 1..rate.frames_in(pace.end.min(self.shot.duration + 1.0)).ceil() as u32;
        let times = [start].into_iter().chain(frames.map(|frame| rate.seconds(frame.into()))).chain([pace.end]);
        let keys = times.map(|time| {
            let (position, heading) = route.at(pace.progress(time));
            let turned = turn * Easing::EaseInOut.apply(((time - start) / (turned_by - start)).min(1.0));
            let position = if model.solid.on_stage { position.xzy() } else { position };
            (time, position.extend(yaw + turned + heading - route.at(0.0).1))
        });
        let keys: Vec<_> = keys.collect();
        for (index, property) in TRAVEL.into_iter().enumerate() {
            let path = Path {
                keys: keys.iter().map(|(time, values)| [*time, values[index]]).collect(),
                step_hz: self.step_hz(model.node),
            };
            self.timeline.path(model.node, Track::Property(property), path, (cue.order, 0));
        }
    }

    /// Stops any walk that is under way, where it has got to.
    pub(super) fn halt(&mut self, model: Model, time: f64) {
        TRAVEL.into_iter().for_each(|property| self.timeline.cut_paths(model.node, Track::Property(property), time));
        if self.acting(model).interrupt_journey(time) {
            let resting = self.resting_clip(model);
            self.acting(model).play(ClipPlay::plain(time, resting, ClipInstance::DEFAULT_FADE));
        }
    }

    /// What it plays when it stops: the idle that it was in, else any idle, else whatever it was playing.
    fn resting_clip(&mut self, model: Model) -> Option<usize> {
        let character = &model.solid.character;
        let before = self.acting(model).plays.last().and_then(|play| play.clip);
        before.filter(|&clip| character.clips[clip].is_idle()).or(character.clip_called("idle")).or(before)
    }

    fn obstacles(&mut self, model: Model, time: f64) -> Vec<Obstacle> {
        let solids = (0..self.shot.entities.len()).filter_map(|entity| self.model(self.tree.root_of(entity)));
        let others: Vec<Model> = solids.filter(|other| other.solid.is_collider && other.node != model.node).collect();
        let obstacle = |other: Model| Obstacle {
            shape: other.solid.character.collider().clone(),
            to_world: transform(other.solid, &self.values_of(other.node, time), None),
        };
        others.into_iter().map(obstacle).collect()
    }
}

fn is_sent_somewhere(args: &Walk, play: &Play) -> bool {
    !play.extras.to.is_empty() || args.distance.is_some() || args.to_x.is_some()
}

/// From where it stands. On the flat stage, the ground's z is the stage's y.
fn waypoints(model: Model, values: &Values, args: &Walk, play: &Play) -> Result<Vec<DVec3>, Diagnostic> {
    let given =
        ["to", "distance", "to_x"].into_iter().filter(|name| play.arguments.iter().any(|given| given.name == *name));
    if let Some(second) = given.into_iter().nth(1) {
        return Err(
            place_of(play, second).error("a walk can have only one of `to`, `distance` and `to_x`", "keep one of them")
        );
    }
    if args.direction.is_some() && args.distance.is_none() {
        return Err(place_of(play, "direction").error("`direction` needs `distance`", "add a `distance`"));
    }
    let on_stage = model.solid.on_stage;
    let position = DVec3::from(Property::POSITION.map(|property| values[property]));
    let here = if on_stage { position.xzy() } else { position };
    let ahead = transform(model.solid, values, None)
        .transform_vector3(model.solid.character.ahead())
        .with_y(0.0)
        .normalize_or(Vec3::Z);
    let by_distance = args.distance.map(|distance| match args.direction {
        Some(side) => DVec3::X * side.sign() * distance.abs(),
        None if on_stage => DVec3::X * distance,
        None => ahead.as_dvec3() * distance,
    });
    let listed = play.extras.to.iter().map(|(point, place)| match (&point[..], on_stage) {
        (&[x, y], true) => Ok(DVec3::new(x, 0.0, y)),
        (&[x, y, z], false) => Ok(DVec3::new(x, y, z)),
        _ => Err(wrong_dimensions(place, on_stage)),
    });
    let single = by_distance.map(|offset| here + offset).or(args.to_x.map(|x| here.with_x(x)));
    [Ok(here)].into_iter().chain(listed).chain(single.map(Ok)).collect()
}

/// `Walk`, or `Run` if `speed`, in the model's own units, is too fast for that.
fn usual_clip(character: &AnimatedModel, speed: Option<f64>) -> Option<usize> {
    let [walk, run] =
        ["walk", "run"].map(|name| character.find_clip(name).ok().or_else(|| character.clip_called(name)));
    let natural = walk.and_then(|walk| character.stride(walk)).map(|stride| f64::from(stride.velocity.length()));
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
