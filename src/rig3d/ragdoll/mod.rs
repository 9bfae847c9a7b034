//! A humanoid gone limp, simulated once at a fixed step so that any instant of it can be looked up.

mod anatomy;
mod simulation;

use glam::{Affine3A, Quat, Vec3};

pub use anatomy::Capsule;

use super::Obstacle;
use super::humanoid::Body;
use crate::model3d::LocalPose;
use crate::model3d::joints::orientation;
use crate::model3d::role::Role;
use anatomy::PARTS;
use simulation::{STEPS_A_SECOND, Simulation};

/// How a figure goes limp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limpness {
    /// Newton seconds, on the chest.
    pub impulse: Vec3,
    /// Kilograms.
    pub mass: f32,
    /// How stiff the joints feel.
    pub damping: f32,
    /// A hard blow moves the whole body, and does not spin it head over heels.
    pub is_braced: bool,
}

impl Default for Limpness {
    fn default() -> Self {
        Self { impulse: Vec3::ZERO, mass: 65.0, damping: 1.5, is_braced: false }
    }
}

/// What a body falls among.
pub struct Surroundings<'a> {
    /// The same obstacles in the same order, at any number of seconds into the fall.
    pub obstacles: &'a dyn Fn(f64) -> Vec<Obstacle>,
    /// None of them moves after this many seconds.
    pub still_from: f64,
}

pub struct Fall {
    start: LocalPose,
    /// Each part's bone, and its first attitude in the world.
    bones: Vec<Option<(Role, Quat)>>,
    /// Each part's first capsules, from its joint, along the world's axes and in the figure's units.
    shapes: Vec<Vec<Capsule>>,
    /// One for each step, until the body is at rest.
    moments: Vec<Moment>,
}

#[derive(Clone, Copy)]
struct Moment {
    /// In the world.
    hips: Vec3,
    /// Each part's turn since the start.
    turns: [Quat; PARTS],
}

impl Fall {
    /// `to_world` is from the figure's space, and `velocity` is the figure's in the world.
    pub fn bake(
        body: &Body,
        to_world: Affine3A,
        velocity: Vec3,
        limpness: Limpness,
        surroundings: &Surroundings,
        seconds: f64,
    ) -> Self {
        let parts = anatomy::parts(body);
        let turn = orientation(&to_world);
        let bones = parts.iter().map(|part| part.role.map(|role| (role, turn * body.attitude(role)))).collect();
        let shapes = parts.iter().map(|part| {
            part.capsules.iter().map(|&(ends, radius)| (ends.map(|end| turn * (end - part.joint)), radius)).collect()
        });
        let mut moments =
            vec![Moment { hips: to_world.transform_point3(parts[0].joint), turns: [Quat::IDENTITY; PARTS] }];
        if let Some(mut simulation) =
            Simulation::new(&parts, body.rig.size.height, to_world, velocity, limpness, surroundings)
        {
            for _ in 0..(seconds * STEPS_A_SECOND).ceil() as usize + 1 {
                let Some(moment) = simulation.step(surroundings) else { break };
                moments.push(moment);
            }
        }
        Self { start: body.pose.clone(), bones, shapes: shapes.collect(), moments }
    }

    /// Whether it is the fall of a model with the same nodes as the one that `pose` is of.
    pub fn fits(&self, pose: &LocalPose) -> bool {
        self.start.nodes.len() == pose.nodes.len()
    }

    fn moment(&self, seconds: f64) -> Moment {
        let steps = seconds.max(0.0) * STEPS_A_SECOND;
        let last = self.moments.len() - 1;
        let [before, after] = [0, 1].map(|next| self.moments[(steps as usize).saturating_add(next).min(last)]);
        let share = if steps < last as f64 { steps.fract() as f32 } else { 0.0 };
        Moment {
            hips: before.hips.lerp(after.hips, share),
            turns: std::array::from_fn(|part| before.turns[part].lerp(after.turns[part], share)),
        }
    }

    /// Poses `body`, for a figure whose space `to_world` places. Only rotations are taken from the
    /// parts, so no limb can stretch.
    pub fn pose(&self, body: &mut Body, to_world: Affine3A, seconds: f64) {
        let moment = self.moment(seconds);
        let to_figure = orientation(&to_world).inverse();
        body.pose.clone_from(&self.start);
        for (&bone, turn) in self.bones.iter().zip(moment.turns) {
            if let Some((role, start)) = bone {
                body.set(role, to_figure * turn * start);
            }
        }
        body.shift(to_world.inverse().transform_point3(moment.hips) - body.position(Role::Hips));
    }

    /// What collides, in the figure's space, for a `body` that [`Fall::pose`] has posed with the same arguments.
    pub fn capsules(&self, body: &Body, to_world: Affine3A, seconds: f64) -> Vec<Capsule> {
        let turns = self.moment(seconds).turns;
        let to_figure = orientation(&to_world).inverse();
        let mut capsules = Vec::new();
        for ((bone, shapes), turn) in self.bones.iter().zip(&self.shapes).zip(turns) {
            let joint = body.position(bone.map_or(Role::Hips, |(role, _)| role));
            for &(ends, radius) in shapes {
                capsules.push((ends.map(|end| joint + to_figure * turn * end), radius));
            }
        }
        capsules
    }
}
