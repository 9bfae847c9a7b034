//! Plans where a humanoid's feet go: held still while they are down in a walk, and on the ground
//! under them. A stretch of frames is planned at once, so a foot can rise before it meets a step.

use std::ops::{Range, RangeInclusive};

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::Playing;
use crate::model3d::LocalPose;
use crate::model3d::joints::{arc, ramp};
use crate::rig3d::humanoid::{Body, FootGoal, Footing, Footprint, LEGS, SIDES, bearing};
use crate::rig3d::{Ground, Obstacle, ground_under};
use crate::stage::three_d::acting::Journey;

/// The planned stretches of a shot, in order.
pub struct Footwork(Vec<Stretch>);

struct Stretch {
    first_frame: usize,
    /// One footing for each frame.
    footings: Vec<Footing>,
}

/// Seconds over which feet and hips anticipate a change of level.
const ANTICIPATION: f64 = 0.1;

/// Seconds that a standing foot takes to change level, when its ground comes or goes at a stroke.
const CHANGE_OF_LEVEL: f64 = 0.5;

/// The figure as its clips pose it at one frame. Points and lengths are in the world.
struct Sample {
    to_world: Affine3A,
    leg: f32,
    weight_on_feet: f32,
    feet: [Foot; 2],
}

#[derive(Clone, Copy)]
struct Foot {
    hip: Vec3,
    ankle: Vec3,
    sole: [Vec3; 2],
    print: Footprint,
    /// This field and those below are filled in by the plan.
    is_planted: bool,
    offset: Vec3,
    normal: Vec3,
    /// Lifts a foot that would be dragged.
    raise: f32,
    /// Radians by which it is turned about its ankle, to the left.
    swivel: f32,
}

impl Foot {
    fn floor(&self) -> f32 {
        self.print.0[1].y
    }

    fn lift(&self) -> f32 {
        (self.sole[0].y.min(self.sole[1].y) - self.floor()).max(0.0)
    }
}

impl Playing<'_> {
    pub(super) fn on_its_feet(self, time: f64) -> LocalPose {
        let pose = self.played(time);
        let frame = self.frame_of(time);
        let Footwork(stretches) = self.own.baked.footwork.get_or_init(|| self.plan_footwork());
        let started = &stretches[..stretches.partition_point(|stretch| stretch.first_frame <= frame)];
        if let Some(stretch) = started.last()
            && let Some(footing) = stretch.footings.get(frame - stretch.first_frame)
        {
            return self.own.solid.model.adjust(pose, |body| body.stand(footing));
        }
        pose
    }

    fn frames_of(self, journey: &Journey) -> RangeInclusive<usize> {
        // With stepped timing, a walk lasts to the end of the step in which it arrives.
        let until = match self.own.step_hz {
            Some(hz) => (journey.until * hz).ceil() / hz,
            None => journey.until,
        };
        // The margins absorb rounding, so that a time on a frame gives that frame.
        let first = (self.stage.rate.frames_in(journey.pace.start) + 1e-6) as usize;
        let last = (self.stage.rate.frames_in(until) - 1e-6).ceil() as usize;
        first..=last.min(self.frames() - 1)
    }

    fn plan_footwork(self) -> Footwork {
        let solid = &self.own.solid;
        // Feet that follow the ground need a plan for the whole shot. Other feet need one only in a walk.
        let ranges = if solid.ik().feet {
            vec![0..=self.frames() - 1]
        } else if solid.on_stage() {
            Vec::new()
        } else {
            self.own.acting.journeys.iter().map(|journey| self.frames_of(journey)).collect()
        };
        let mut stretches = Vec::new();
        for frames in ranges {
            let first_frame = *frames.start();
            if let Some(footings) = self.plan(frames) {
                stretches.push(Stretch { first_frame, footings });
            }
        }
        Footwork(stretches)
    }

    /// A footing for each of `frames`, or `None` if the model is no humanoid.
    fn plan(self, frames: RangeInclusive<usize>) -> Option<Vec<Footing>> {
        let first = *frames.start();
        let mut samples = Vec::new();
        for frame in frames.clone() {
            let time = self.time_of(frame);
            let body = self.own.solid.model.body(self.played(time))?;
            samples.push(sample(&body, self.figure_to_world(time)));
        }
        for journey in &self.own.acting.journeys {
            let Some(stride) = &journey.stride else { continue };
            let walk = self.frames_of(journey);
            if walk.is_empty() || !frames.contains(walk.start()) || !frames.contains(walk.end()) {
                continue;
            }
            let samples = &mut samples[walk.start() - first..=walk.end() - first];
            for (sample, frame) in samples.iter_mut().zip(walk.clone()) {
                let cycles = journey.pace.cycles_at(self.stepped(self.time_of(frame)));
                for (foot, is_planted) in sample.feet.iter_mut().zip(stride.planted(cycles)) {
                    foot.is_planted = is_planted;
                }
            }
            for side in SIDES {
                if self.own.solid.ik().holds_toes {
                    hold_heading(samples, side);
                }
                hold_planted(samples, side, |index, foot| self.onto_a_tread(walk.start() + index, foot));
                lift_dragging(samples, side, self.own.step_hz.unwrap_or(self.stage.rate.fps()) as f32);
            }
        }
        let reach = self.stage.rate.frames_in(ANTICIPATION).round().clamp(1.0, 12.0) as usize;
        if self.own.solid.ik().feet {
            for side in SIDES {
                self.find_ground(&mut samples, side, first);
            }
            // Averaging spreads a change by the square root of the number of passes.
            for side in SIDES {
                clear_the_steps(&mut samples, side, 2 * reach * reach);
                ease_jumps(&mut samples, side, self.stage.rate.frames_in(CHANGE_OF_LEVEL).ceil() as usize);
            }
        }
        Some(footings(&samples, reach))
    }

    /// Moves one foot of each sample up or down onto the ground. `first` is the frame of the first sample.
    fn find_ground(self, samples: &mut [Sample], side: usize, first: usize) {
        let mut frames = first..;
        for run in samples.chunk_by_mut(|a, b| a.feet[side].is_planted && b.feet[side].is_planted) {
            // A planted foot keeps to one spot, though its toe may tip over an edge as it rolls.
            let middle = run[run.len() / 2].feet[side];
            for (sample, frame) in run.iter_mut().zip(&mut frames) {
                let obstacles = self.obstacles(self.stepped(self.time_of(frame)));
                let foot = &mut sample.feet[side];
                let ground = middle.print.ground(middle.offset, &|at| self.ground_near(&obstacles, at));
                foot.offset.y = middle.floor() + ground.height - foot.floor();
                foot.normal = ground.normal;
            }
        }
    }

    fn ground_near(self, obstacles: &[Obstacle], at: Vec3) -> Option<Ground> {
        // The limit has a small margin, so that a step of exactly `max_step` counts.
        let max_step = 1.001 * self.own.solid.ik().max_step;
        ground_under(obstacles, at + Vec3::Y * max_step, 2.0 * max_step)
    }

    /// The least move along a planted foot that puts all of it on one level.
    fn onto_a_tread(self, frame: usize, foot: &Foot) -> Vec3 {
        if !self.own.solid.ik().feet {
            return Vec3::ZERO;
        }
        let obstacles = self.obstacles(self.time_of(frame));
        let along = (foot.print.0[2] - foot.print.0[0]).with_y(0.0);
        // The shifts grow by tenths of the foot's length, backwards and forwards in turn.
        for tenth in 0..9u8 {
            for way in [-1.0, 1.0] {
                let shift = along * way * f32::from(tenth) / 10.0;
                let grounds = foot.print.grounds(foot.offset + shift, &|at| self.ground_near(&obstacles, at));
                let heights = grounds.map(|ground| ground.map_or(0.0, |ground| ground.height));
                if heights.iter().all(|height| (height - heights[1]).abs() < 0.05 * along.length()) {
                    return shift;
                }
            }
        }
        Vec3::ZERO
    }
}

fn sample(body: &Body, to_world: Affine3A) -> Sample {
    let feet = SIDES.map(|side| Foot {
        hip: to_world.transform_point3(body.position(LEGS[side][0])),
        ankle: to_world.transform_point3(body.position(LEGS[side][2])),
        sole: body.sole(side).map(|point| to_world.transform_point3(point)),
        print: body.footprint(side, to_world),
        is_planted: false,
        offset: Vec3::ZERO,
        normal: Vec3::Y,
        raise: 0.0,
        swivel: 0.0,
    });
    Sample {
        to_world,
        leg: body.rig.size.leg * to_world.matrix3.y_axis.length(),
        weight_on_feet: body.weight_on_feet(),
        feet,
    }
}

/// A stance is a run of frames in which the foot is down, and a swing is one in which it is in the air.
fn stances_and_swings(feet: &[Foot]) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for run in feet.chunk_by(|a, b| a.is_planted == b.is_planted) {
        let start = runs.last().map_or(0, |last| last.end);
        runs.push(start..start + run.len());
    }
    runs.into_iter().partition(|run| feet[run.start].is_planted)
}

/// Cancels whatever the figure turns while a foot is down, and makes that up while the foot is in the air.
fn hold_heading(samples: &mut [Sample], side: usize) {
    /// Radians past which an ankle would look wrung, so that the foot pivots after all.
    const MOST: f32 = 0.9;
    let mut feet: Vec<Foot> = samples.iter().map(|sample| sample.feet[side]).collect();
    let (stances, swings) = stances_and_swings(&feet);
    let last = feet.len() - 1;
    for stance in stances {
        // The walk starts and ends with its feet as the clip has them.
        let held = match (stance.start == 0, stance.end > last) {
            (true, true) => continue,
            (true, false) => 0,
            (false, true) => last,
            (false, false) => (stance.start + stance.end) / 2,
        };
        let heading = samples[held].to_world.transform_vector3(Vec3::Z);
        for index in stance {
            let seen = samples[index].to_world.inverse().transform_vector3(heading);
            if seen.is_finite() {
                feet[index].swivel = bearing(seen).x.clamp(-MOST, MOST);
            }
        }
    }
    for swing in swings {
        let before = swing.start.saturating_sub(1);
        let after = swing.end.min(last);
        let [from, to] = [before, after].map(|index| feet[index].swivel);
        for index in swing {
            feet[index].swivel = from.lerp(to, ramp(index as f32, before as f32, after as f32));
        }
    }
    for (sample, mut foot) in samples.iter_mut().zip(feet) {
        let turn = Quat::from_rotation_y(foot.swivel);
        for point in foot.sole.iter_mut().chain(&mut foot.print.0) {
            *point = foot.ankle + turn * (*point - foot.ankle);
        }
        sample.feet[side] = foot;
    }
}

/// Cancels whatever a foot would slide while it is down, and makes that up while it is in the air.
/// The walk starts and ends with no offset. `settle` may move a stance, given the middle of it.
fn hold_planted(samples: &mut [Sample], side: usize, settle: impl Fn(usize, &Foot) -> Vec3) {
    let mut feet: Vec<Foot> = samples.iter().map(|sample| sample.feet[side]).collect();
    let (stances, swings) = stances_and_swings(&feet);
    let last = feet.len() - 1;
    for stance in stances {
        feet[stance.start].offset = Vec3::ZERO;
        for index in stance.clone().skip(1) {
            let before = feet[index - 1];
            let now = feet[index];
            // The heel is held still, unless the ball of the foot is clearly lower.
            let end = usize::from(now.sole[1].y < now.sole[0].y - 0.025 * samples[index].leg);
            feet[index].offset = before.offset - (now.sole[end] - before.sole[end]).with_y(0.0);
        }
        let middle = (stance.start + stance.end) / 2;
        let at_end = feet[stance.end - 1].offset;
        // A stance in the middle of the walk is centred on where the clip has it, to keep its offsets small.
        let mean = feet[stance.clone()].iter().map(|foot| foot.offset).sum::<Vec3>() / stance.len() as f32;
        let settled = settle(middle, &Foot { offset: feet[middle].offset - mean, ..feet[middle] }) - mean;
        let opens_walk = stance.start == 0;
        let closes_walk = stance.end > last;
        for index in stance.clone() {
            feet[index].offset += match (opens_walk, closes_walk) {
                (true, true) => -at_end * index as f32 / last.max(1) as f32,
                (true, false) => Vec3::ZERO,
                (false, true) => -at_end,
                (false, false) => settled,
            };
        }
    }
    for swing in swings {
        let before = swing.start.saturating_sub(1);
        let after = swing.end.min(last);
        let [from, to] =
            [before, after].map(|index| if feet[index].is_planted { feet[index].offset } else { Vec3::ZERO });
        for index in swing {
            feet[index].offset = from.lerp(to, ramp(index as f32, before as f32, after as f32));
        }
    }
    for (sample, foot) in samples.iter_mut().zip(feet) {
        sample.feet[side].offset = foot.offset.clamp_length_max(0.6 * sample.leg);
    }
}

/// Makes a step of any move that a foot would make along the ground, as it does while a walk fades
/// into a stance with the feet apart. `rate` is the number of new poses a second.
fn lift_dragging(samples: &mut [Sample], side: usize, rate: f32) {
    let height = |sample: &Sample| sample.feet[side].ankle.y - sample.feet[side].floor();
    let places: Vec<Vec3> =
        samples.iter().map(|sample| (sample.feet[side].ankle + sample.feet[side].offset).with_y(0.0)).collect();
    let mut planted: Vec<f32> = samples.iter().filter(|sample| sample.feet[side].is_planted).map(height).collect();
    planted.sort_by(f32::total_cmp);
    // The lower quartile of the planted heights stands for the ankle's height when the foot is flat.
    let Some(&flat) = planted.get(planted.len() / 4) else { return };
    for (index, sample) in samples.iter_mut().enumerate().take(places.len() - 1).skip(1) {
        let step_before = places[index].distance(places[index - 1]);
        let step_after = places[index].distance(places[index + 1]);
        let speed = step_before.max(step_after) * rate;
        // A faster foot needs more clearance, and the clip may already give some of it.
        let clearance = (0.08 * speed).min(0.04 * sample.leg);
        let lack = clearance - (height(sample) - flat).max(0.0);
        let foot = &mut sample.feet[side];
        foot.raise = if foot.is_planted { 0.0 } else { lack.max(0.0) };
    }
}

/// Pulls a moving foot's path taut over the ground, like a string, so that it never jumps at an edge.
fn clear_the_steps(samples: &mut [Sample], side: usize, passes: usize) {
    let foot = |index: usize| &samples[index].feet[side];
    let is_free = |index: usize| {
        let moved = (foot(index + 1).ankle - foot(index - 1).ankle).with_y(0.0).length() / samples[index].leg;
        // A foot that moves much further than a leg's length has jumped to a new place, and is not stepping.
        !foot(index).is_planted && moved > 1e-3 && moved < 1.5
    };
    let free: Vec<usize> = (1..samples.len().saturating_sub(1)).filter(|&index| is_free(index)).collect();
    let ground: Vec<f32> = (0..samples.len()).map(|index| foot(index).floor() + foot(index).offset.y).collect();
    let mut heights = ground.clone();
    let mut normals = (0..samples.len()).map(|index| foot(index).normal).collect::<Vec<_>>();
    for _ in 0..passes {
        for &index in &free {
            let taut = (heights[index - 1] + heights[index + 1]) / 2.0;
            // A foot that the clip has lifted may spend half of that lift on clearing the ground.
            let lowest = ground[index] - 0.5 * foot(index).lift();
            heights[index] = taut.max(lowest);
            normals[index] = (normals[index - 1] + normals[index + 1]) / 2.0;
        }
    }
    for index in free {
        let foot = &mut samples[index].feet[side];
        foot.offset.y = heights[index] - foot.floor();
        foot.normal = normals[index];
    }
}

/// Spreads over `frames` any jump in the level of a foot that is not stepping, as when its ground passes `max_step`.
/// A foot goes up before the jump and comes down after it, so that it is never lower than it was planned.
fn ease_jumps(samples: &mut [Sample], side: usize, frames: usize) {
    let planned: Vec<Foot> = samples.iter().map(|sample| sample.feet[side]).collect();
    let changes: Vec<f32> = planned.windows(2).map(|pair| pair[1].offset.y - pair[0].offset.y).collect();
    for (before, &change) in changes.iter().enumerate() {
        let leg = samples[before].leg;
        let [from, to] = [planned[before], planned[before + 1]];
        let is_still = (from.ankle + from.offset.with_y(0.0)).distance(to.ankle + to.offset.with_y(0.0)) < 0.03 * leg;
        // Ground that moves fast and steadily changes as much in the frames around, and is followed as it is.
        let alike = around(&changes, before, 3).iter().filter(|&&near| near / change > 0.3).count();
        if !is_still || change.abs() < 0.06 * leg || alike > 1 {
            continue;
        }
        let higher = if change > 0.0 { to } else { from };
        for away in 1..frames {
            let index = if change > 0.0 { (before + 1).checked_sub(away) } else { Some(before + away) };
            let Some(sample) = index.and_then(|index| samples.get_mut(index)) else { break };
            let left = 1.0 - ramp(away as f32, 0.0, frames as f32);
            let foot = &mut sample.feet[side];
            foot.offset.y += change.abs() * left;
            foot.normal = foot.normal.lerp(higher.normal, left);
        }
    }
}

/// The height to add to the hips, which go down for the lower foot, and for any that is out of reach.
fn hips_shift(sample: &Sample) -> f32 {
    let [first, second] = sample.feet.each_ref().map(|foot| {
        let apart = foot.hip - foot.ankle - foot.offset;
        let length = foot.hip.distance(foot.ankle).max(0.995 * sample.leg);
        // This shift puts the hip a straight leg's length from the moved ankle.
        let within_reach = (length * length - apart.with_y(0.0).length_squared()).max(0.0).sqrt() - apart.y;
        foot.offset.y.min(within_reach.max(foot.offset.y - 0.15 * sample.leg))
    });
    first.min(second) * sample.weight_on_feet
}

/// The values within `reach` places of `index`.
fn around(values: &[f32], index: usize, reach: usize) -> &[f32] {
    &values[index.saturating_sub(reach)..values.len().min(index + reach + 1)]
}

/// The finished plan, in the figure's space. `reach` is the number of frames by which the hips start early.
fn footings(samples: &[Sample], reach: usize) -> Vec<Footing> {
    // A running minimum and then a running mean give a smooth path that is never higher than a frame needs.
    let shifts: Vec<f32> = samples.iter().map(hips_shift).collect();
    let mut lowest = Vec::with_capacity(samples.len());
    for index in 0..shifts.len() {
        lowest.push(around(&shifts, index, reach).iter().copied().fold(f32::MAX, f32::min));
    }
    let mut footings = Vec::with_capacity(samples.len());
    for (index, sample) in samples.iter().enumerate() {
        let to_figure = sample.to_world.inverse();
        // A figure that is scaled to nothing has no inverse.
        if !to_figure.is_finite() {
            footings.push(Footing::default());
            continue;
        }
        let near = around(&lowest, index, reach);
        let local = |vector| to_figure.transform_vector3(vector);
        footings.push(Footing {
            hips: local(Vec3::Y * near.iter().sum::<f32>() / near.len() as f32),
            feet: sample.feet.map(|foot| FootGoal {
                offset: local(foot.offset + Vec3::Y * foot.raise),
                tilt: arc(local(Vec3::Y), local(foot.normal)) * Quat::from_rotation_y(foot.swivel),
            }),
        });
    }
    footings
}
