//! What a figure looks at, points at and turns to.

use glam::{DAffine2, Vec2, Vec3};

use super::{Playing, Posing, transform};
use crate::motion::property::Property;
use crate::rig3d::humanoid::{Body, Gaze, SIDES, bearing, outwards};
use crate::stage::three_d::acting::{Aim, Attention, Subject, latest};
use crate::stage::three_d::{point, shortest_turn, values_at};
use crate::stage::tree::lineage;

/// Eases towards a goal that may keep moving, and never overshoots.
#[derive(Clone, Copy, Default)]
struct Follower {
    value: f32,
    speed: f32,
}

impl Follower {
    /// Per second. It is nine tenths of the way there in a little over half a second.
    const EAGERNESS: f32 = 7.0;

    /// A critically damped spring, solved exactly, so that it moves alike at any frame rate.
    fn follow(&mut self, goal: f32, seconds: f32) -> f32 {
        let gap = self.value - goal;
        let decay = libm::expf(-Self::EAGERNESS * seconds);
        let drift = (self.speed + Self::EAGERNESS * gap) * seconds;
        *self = Self { value: goal + (gap + drift) * decay, speed: (self.speed - Self::EAGERNESS * drift) * decay };
        if (self.value - goal).abs() < 1e-5 {
            self.value = goal;
        }
        self.value
    }
}

impl Playing<'_> {
    /// Seconds since the frame before. What a shot opens with has been going on for ever.
    fn seconds_before(self, frame: usize) -> f32 {
        if frame == 0 { 1e3 } else { self.time_of(1) as f32 }
    }

    /// Where `subject` stands by the timeline alone.
    fn footing_of(self, subject: Subject, time: f64) -> Vec3 {
        let stage = self.stage;
        match subject {
            Subject::Point(point) => point,
            Subject::Camera if self.own.solid.on_stage() => {
                self.footing_of(Subject::Node(self.own.node, None), time) + Vec3::new(0.0, 2e4, 1e5)
            }
            Subject::Camera => self.layer3d.written_eye_position(stage, time),
            Subject::Node(node, _) => match self.layer3d.playing(stage, node) {
                Some(other) => transform(&other.own.solid, &values_at(stage, node, time), None).translation.into(),
                None if self.own.solid.on_stage() => {
                    let placed = lineage(&stage.nodes, node)
                        .fold(DAffine2::IDENTITY, |below, above| values_at(stage, above, time).transform() * below);
                    Vec3::new(placed.translation.x as f32, -placed.translation.y as f32, 0.0)
                }
                None => point(&values_at(stage, node, time), Property::POSITION),
            },
        }
    }

    /// What one looks at on `subject`: a figure's face, or a thing's middle.
    fn sight_of(self, subject: Subject, time: f64) -> Vec3 {
        let (other, bone) = match subject {
            Subject::Node(node, bone) => (self.layer3d.playing(self.stage, node), bone),
            Subject::Camera if !self.own.solid.on_stage() => return self.layer3d.eye(self.stage, time).position(),
            _ => (None, None),
        };
        let Some(other) = other else { return self.footing_of(subject, time) };
        let model = &other.own.solid.model;
        let face = || {
            model
                .humanoid
                .as_ref()
                .ok()
                .and_then(|_| model.body(other.settled(time)))
                .map(|body| body.rig.to_model().transform_point3(body.eyes()))
        };
        let local = bone.map(|bone| other.settled(time).position(&model.asset, bone)).or_else(face);
        other.to_world(time, Posing::Settled, None).transform_point3(local.unwrap_or(model.asset.rest_bounds.centre()))
    }

    /// The subject that `list` has it attend to at `time`, if that is near enough.
    fn subject_of(self, list: &[Attention], time: f64) -> Option<Subject> {
        let Attention { subject, within, .. } = *latest(list, time, |attention| attention.start)?;
        let apart =
            |subject| self.footing_of(subject, time) - self.footing_of(Subject::Node(self.own.node, None), time);
        subject.filter(|&subject| within.is_none_or(|within| apart(subject).with_y(0.0).length() <= within))
    }

    pub(super) fn watching_turn(self, time: f64) -> f32 {
        if self.own.acting.watches.is_empty() {
            return 0.0;
        }
        let turns = self.own.baked.turns.get_or_init(|| {
            let mut turn = Follower::default();
            let each = (0..self.frames()).map(|frame| {
                let time = self.time_of(frame);
                let wanted = self.subject_of(&self.own.acting.watches, time).map_or(0.0, |subject| {
                    let towards =
                        self.footing_of(subject, time) - self.footing_of(Subject::Node(self.own.node, None), time);
                    let yaw = bearing(towards).x - bearing(self.own.solid.model.ahead()).x;
                    f64::from(yaw).to_degrees() - values_at(self.stage, self.own.node, time)[Property::Yaw]
                });
                turn.follow(turn.value + shortest_turn(turn.value.into(), wanted) as f32, self.seconds_before(frame))
            });
            each.collect()
        });
        turns[self.frame_of(time)]
    }

    /// `point`, in the space of the figure that `body` poses.
    fn seen_by(self, body: &Body, point: Vec3, time: f64) -> Vec3 {
        (self.root(time) * body.rig.to_model()).inverse().transform_point3(point)
    }

    fn gaze(self, time: f64) -> Gaze {
        let gazes = self.own.baked.gazes.get_or_init(|| {
            let mut angles = [Follower::default(); 2];
            let mut weight = Follower::default();
            let each = (0..self.frames()).map(|frame| {
                let time = self.time_of(frame);
                let seconds = self.seconds_before(frame);
                let wanted = self.subject_of(&self.own.acting.looks, time).and_then(|subject| {
                    let body = self.own.solid.model.body(self.settled(time))?;
                    Gaze::reachable(
                        self.seen_by(&body, self.sight_of(subject, time), time) - body.eyes(),
                        self.own.solid.ik().look_limit,
                    )
                });
                for (angle, goal) in angles.iter_mut().zip(wanted.iter().flat_map(Vec2::to_array)) {
                    // From a free head it is the weight that eases in.
                    angle.follow(goal, if weight.value < 0.01 { 1e3 } else { seconds });
                }
                Gaze {
                    bearing: angles.map(|angle| angle.value).into(),
                    weight: weight.follow(wanted.map_or(0.0, |_| 1.0), seconds),
                }
            });
            each.collect()
        });
        gazes[self.frame_of(time)]
    }

    /// The last layer of a humanoid's pose.
    pub(super) fn attend(self, body: &mut Body, time: f64) {
        let values = values_at(self.stage, self.own.node, time);
        let awake = self.wakefulness(time);
        if !self.own.acting.looks.is_empty() {
            let gaze = self.gaze(time);
            body.look(Gaze { weight: gaze.weight * awake, ..gaze });
        }
        if values[Property::Nod] != 0.0 {
            body.nod(values[Property::Nod] as f32 * awake);
        }
        body.stretch_head(values[Property::Pulse] as f32);
        for (side, property) in
            SIDES.into_iter().zip(Property::POINTING).filter(|&(_, property)| values[property] != 0.0)
        {
            let weight = values[property] as f32 * awake;
            match latest(&self.own.acting.points[side], time, |&(start, _)| start) {
                Some(&(_, Aim::At(subject))) => {
                    body.point_at(side, self.seen_by(body, self.sight_of(subject, self.held(time)), time), weight)
                }
                Some(&(_, Aim::Ahead(angle))) => {
                    let (sin, cos) = libm::sincosf(angle);
                    body.point(side, Vec3::new(0.15 * outwards(side), -cos, sin), weight);
                }
                None => {}
            }
        }
    }
}
