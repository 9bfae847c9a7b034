//! A figure as an act finds it, and the draft of what the act has it do.
//!
//! A draft's clock starts at 0 and runs at the act's own pace. It is stretched as it is written to the shot.

use glam::DVec2;

use crate::acting::{Goal, Score, Seat, Timing};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;
use crate::input::Named;
use crate::motion::curve::{Path, last_step};
use crate::motion::presets::{Gait, Side};
use crate::motion::property::Property;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::rig2d::body::{Body, Build, Outlook};
use crate::rig2d::rig::Rig;
use crate::scene::model::{Attach, Floor, Grip};
use crate::stage::holding::{Hold, Release, Site};
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;

pub struct Player<'a> {
    /// Its id, where the act names it.
    pub name: Named,
    pub node: NodeId,
    entity: usize,
    pub rig: &'a Rig,
    pub body: &'a Body,
    pub gait: Option<Gait>,
    floor: Option<Floor>,
    /// The size of its scales.
    size: DVec2,
    pub step_hz: Option<f64>,

    /// These say how things stand at `time`.
    pub at: DVec2,
    /// -1 if it is mirrored, and otherwise 1.
    pub facing: f64,
    pub view: Option<usize>,
    pub seat: Seat,
    pub holding: [Option<NodeId>; 2],
    /// The node that each hand is reaching for.
    pub touching: [Option<usize>; 2],
    pub time: f64,

    pub score: Score,
    path: Vec<(f64, DVec2)>,
    /// Each is a time, a view and a facing.
    turns: Vec<(f64, Option<usize>, f64)>,
    handlings: Vec<Handling>,
}

/// A thing that changes hands.
pub struct Handling {
    pub time: f64,
    pub thing: NodeId,
    pub fate: Fate,
}

pub enum Fate {
    /// It goes into this hand over `slide` seconds. The rest is as for [`Grip::Upright`].
    Taken { hand: usize, grip: DVec2, aside: f64, slide: f64 },
    /// It is left with this `x` and `y`.
    Left(DVec2),
}

impl<'a> Player<'a> {
    /// `None` is a node that is not a whole flat entity.
    pub fn of(node: NodeId, name: &Named, time: f64, pass: &Pass<'a>, performance: &mut Performance) -> Option<Self> {
        let cast = pass.cast;
        let rig = cast.whole_rig(node)?;
        let entity = cast.whole_entity(node)?;
        let body = rig.body();
        let values = performance.flat_values_at(cast, node, time);
        let rest = cast.node(node).rest;
        // One that is in the middle of a flip, or has yet to pop in, is planned for as it will be.
        let scale_x = performance.settled_scale_x(node, time).unwrap_or(rest[Property::ScaleX]);
        let scale_y = if values[Property::ScaleY] == 0.0 { rest[Property::ScaleY] } else { values[Property::ScaleY] };
        let view = body.view_set.and_then(|set| performance.timeline.last_reached(node, Track::Swap(set), time));
        let mut holding = [None; 2];
        for hold in performance.holds.iter().filter(|hold| hold.release.is_none()) {
            if let Some((holder, side)) = cast.arm_of(hold.holder.node)
                && holder == entity
            {
                holding[side] = Some(hold.held);
            }
        }
        Some(Self {
            name: name.clone(),
            node,
            entity,
            rig,
            body,
            gait: cast.entities[entity].character().and_then(|character| character.gait).or(rig.gait),
            floor: pass.floor,
            size: DVec2::new(scale_x, scale_y).abs().max(DVec2::splat(1e-6)),
            step_hz: cast.step_hz(node),
            at: DVec2::new(values[Property::X], values[Property::Y] + values[Property::Lift]),
            facing: Side::of(scale_x).sign(),
            view: view.map(|key| key as usize),
            seat: performance.bodies[entity].score.seat.latest(time).copied().unwrap_or_default(),
            holding,
            touching: performance.bodies[entity].score.hands.each_ref().map(|moves| match moves.latest(time)?.goal {
                Goal::Place { spot, .. } => spot.node,
                _ => None,
            }),
            time: 0.0,
            score: Score::default(),
            path: Vec::new(),
            turns: Vec::new(),
            handlings: Vec::new(),
        })
    }

    pub fn build(&self) -> &'a Build {
        self.body.build(self.rig, self.view)
    }

    pub fn is_seated(&self) -> bool {
        self.seat.weight > 0.0
    }

    /// Stage pixels to each of its rig's, if it stood at `y`.
    pub fn scale_at(&self, y: f64) -> f64 {
        self.size.y * self.nearness(y)
    }

    /// What the floor multiplies the size of anything at `y` by.
    pub fn nearness(&self, y: f64) -> f64 {
        self.floor.map_or(1.0, |floor| floor.scale_at(y))
    }

    pub fn scale(&self) -> f64 {
        self.scale_at(self.at.y)
    }

    fn axes(&self) -> DVec2 {
        DVec2::new(self.facing * self.size.x / self.size.y, 1.0) * self.scale()
    }

    pub fn to_stage(&self, point: DVec2) -> DVec2 {
        self.at + point * self.axes()
    }

    pub fn to_rig(&self, point: DVec2) -> DVec2 {
        (point - self.at) / self.axes()
    }

    /// Where a shoulder is in the rig's space, sitting or standing.
    pub fn shoulder(&self, hand: usize) -> DVec2 {
        self.build().shoulders[hand] + DVec2::Y * self.seat.drop * self.body.leg
    }

    /// The hands that hold nothing, with the best for something that lies to this side of the stage first.
    pub fn free_hands(&self, way: f64) -> Vec<usize> {
        let best = match self.build().outlook {
            // The far arm is on the side that it faces, and in profile the near one is the one that shows.
            Outlook::ThreeQuarter => 1,
            Outlook::Side => self.near_arm(),
            Outlook::Front | Outlook::Back => usize::from(way * self.facing >= 0.0),
        };
        let is_free = |&hand: &usize| self.body.arms[hand].is_some() && self.holding[hand].is_none();
        [best, 1 - best].into_iter().filter(is_free).collect()
    }

    /// The arm that its view paints last.
    pub fn near_arm(&self) -> usize {
        let key = self.body.view_set.zip(self.view).map(|(set, key)| &self.rig.sets[set].keys[key]);
        let order = key.and_then(|key| key.paint_order.as_ref()).unwrap_or(&self.rig.paint_order);
        let [first, second] =
            self.body.arms.map(|arm| arm.and_then(|arm| order.iter().position(|&part| part == arm.upper)));
        usize::from(second > first)
    }

    /// The hand that is `named`, or else the best free one.
    pub fn choose_hand(&self, named: Option<Side>, way: f64, place: &Place) -> Result<usize, Diagnostic> {
        if let Some(side) = named {
            let hand = if side == Side::Left { self.body.left_arm } else { 1 - self.body.left_arm };
            self.need(self.body.arms[hand].is_some(), if side == Side::Left { "`arm_l`" } else { "`arm_r`" }, place)?;
            return Ok(hand);
        }
        self.need_an_arm(place)?;
        self.free_hands(way).first().copied().ok_or_else(|| {
            place.error(format!("`{}` has no hand free", self.name.name), "have it put something down first")
        })
    }

    pub fn need_an_arm(&self, place: &Place) -> Result<(), Diagnostic> {
        self.need(self.body.arms.iter().any(Option::is_some), "`arm_l` or `arm_r`", place)
    }

    /// Refuses the act at `place` unless the rig has `parts`.
    pub fn need(&self, has_them: bool, parts: &str, place: &Place) -> Result<(), Diagnostic> {
        if has_them {
            return Ok(());
        }
        let message = format!("`{}` has no {parts} to do this with", self.name.name);
        Err(place.error(message, "name its rig's layers so; `pegbar inspect` lists the parts that it has"))
    }

    /// Notes that it is at `at` at `time`. It goes straight there from the point before.
    pub fn pass_through(&mut self, time: f64, at: DVec2) {
        self.path.push((time, at));
        self.at = at;
    }

    pub fn show(&mut self, time: f64, view: Option<usize>, facing: f64) {
        self.turns.push((time, view, facing));
        self.view = view;
        self.facing = facing;
    }

    pub fn handle(&mut self, thing: NodeId, fate: Fate) {
        for held in &mut self.holding {
            held.take_if(|held| *held == thing);
        }
        if let Fate::Taken { hand, .. } = fate {
            self.holding[hand] = Some(thing);
        }
        self.handlings.push(Handling { time: self.time, thing, fate });
    }

    /// Writes the draft to the shot.
    pub fn commit(
        mut self,
        timing: Timing,
        cue: &Cue,
        pass: &Pass,
        performance: &mut Performance,
    ) -> Result<(), Diagnostic> {
        let node = self.node;
        let mut leaves = 0..;
        let mut next_order = || (cue.order, leaves.next().unwrap_or(0));
        // What happens at one instant must happen on one of the figure's poses, or it would break a held frame.
        let on_step =
            |time: f64| self.step_hz.map_or(timing.at(time), |hz| last_step(timing.at(time), hz).max(timing.start));

        if let Some(&(_, last)) = self.path.last() {
            for (axis, property) in [Property::X, Property::Y].into_iter().enumerate() {
                let track = Track::Property(property);
                performance.timeline.cut_paths(node, track, timing.start);
                if timing.stretch == 0.0 || self.path.len() == 1 {
                    performance.timeline.set(node, track, timing.start, last[axis], next_order());
                } else if self.path.iter().any(|(_, at)| at[axis] != last[axis]) {
                    let keys = self.path.iter().map(|&(time, at)| [timing.at(time), at[axis]]).collect();
                    performance.timeline.path(node, track, Path { keys, step_hz: self.step_hz }, next_order());
                }
            }
        }
        for &(time, view, facing) in &self.turns {
            let order = next_order();
            if let Some((set, key)) = self.body.view_set.zip(view) {
                performance.swap(pass.cast, node, set, key, on_step(time), order);
            }
            performance.timeline.set(
                node,
                Track::Property(Property::ScaleX),
                on_step(time),
                facing * self.size.x,
                order,
            );
        }
        for Handling { time, thing, fate } in &self.handlings {
            let frame = pass.settings.rate.first_frame_from(on_step(*time));
            if let Some(hold) = performance.holds.iter_mut().rfind(|hold| hold.held == *thing && hold.release.is_none())
            {
                hold.release = Some(Release { frame, order: cue.order });
            }
            match *fate {
                Fate::Taken { hand, grip, aside, slide } => {
                    let arm = self.body.arms[hand].expect("a hand is chosen from those that the rig has");
                    let holder = Site { node: node.part(arm.last()), bone: None };
                    let attach = Attach {
                        to: Named::new(&pass.cast.node(holder.node).path, &self.name.place),
                        in_front: Some(false),
                        at: None,
                        duration: slide * timing.stretch,
                        grip: Some(Grip::Upright { grip, palm: arm.tip, aside }),
                    };
                    performance.holds.push(Hold::new(*thing, holder, attach, frame));
                }
                Fate::Left(at) => {
                    let time = pass.settings.rate.seconds(frame.into());
                    for (axis, property) in [Property::X, Property::Y].into_iter().enumerate() {
                        performance.timeline.set(*thing, Track::Property(property), time, at[axis], next_order());
                    }
                }
            }
        }
        if performance.holds.len() > limits::HOLDS {
            let message = format!("this takes the shot past the limit of {} attachments", limits::HOLDS);
            return Err(cue.place.error(message, "repeat it fewer times, or split the shot"));
        }

        performance.timeline.leaves += self.score.size();
        let score = &mut performance.bodies[self.entity].score;
        score.append(std::mem::take(&mut self.score), timing);
        performance.faces[self.entity].expressions.append(&mut score.expressions);
        Ok(())
    }
}
