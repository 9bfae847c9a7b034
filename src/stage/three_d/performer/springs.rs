//! Swings a model's spring bones.
//!
//! A swing has memory, so it is baked. That is done in blocks, each from rest a while before it, so a frame costs
//! the same however late in its shot it comes. A VRM's springs need never die down, so each block also fades in
//! over the end of the one before.

use std::sync::OnceLock;

use glam::Quat;

use super::{Playing, Posing};
use crate::model3d::LocalPose;
use crate::motion::spring::Bob;
use crate::rig3d::springs::{SpringRig, Stiff, Swinging};

/// Samples in a block, played before it, and shared with the next.
const BLOCK: usize = 240;
const RUN_UP: usize = 96;
const OVERLAP: usize = 12;
/// The fewest and the most samples a second.
const SLOWEST: f64 = 15.0;
const FASTEST: f64 = 30.0;

pub struct Springs {
    rig: SpringRig,
    /// Samples a second, which is the frame rate or a whole multiple or fraction of it.
    rate: f64,
    /// The sample at the end of the shot.
    last: usize,
    /// For each block, each link's turn at each sample.
    blocks: Vec<OnceLock<Vec<Quat>>>,
}

impl<'a> Playing<'a> {
    fn springs(self) -> Option<&'a Springs> {
        self.own.baked.springs.get_or_init(|| self.find_springs()).as_ref()
    }

    fn find_springs(self) -> Option<Springs> {
        let asset = self.own.solid.asset();
        let sprung = &self.own.solid.as_model()?.springs;
        let with_own = self.own.acting.body.is_alive() && !asset.avatar.spring_joints.is_empty();
        if sprung.is_empty() && !with_own {
            return None;
        }
        let fps = self.stage.rate.fps();
        let rate = fps * (SLOWEST / fps).ceil() / (fps / FASTEST).ceil();
        let last = (self.layer3d.duration * rate).ceil() as usize;
        let blocks = (0..=last / BLOCK).map(|_| OnceLock::new()).collect();
        Some(Springs { rig: SpringRig::new(asset, sprung, with_own), rate, last, blocks })
    }

    pub(super) fn swing_springs(self, pose: &mut LocalPose, time: f64) {
        if self.stage.is_hushed {
            return;
        }
        let Some(springs) = self.springs() else { return };
        let position = (self.stepped(time) * springs.rate).clamp(0.0, springs.last as f64);
        let sample = (position + 1e-6) as usize;
        let mut turns = self.turns_at(springs, sample);
        let share = (position - sample as f64) as f32;
        if share > 1e-4 {
            for (turn, next) in turns.iter_mut().zip(self.turns_at(springs, sample + 1)) {
                *turn = turn.lerp(next, share);
            }
        }
        for (node, turn) in springs.rig.nodes().zip(turns) {
            pose.nodes[node].rotation *= turn;
        }
    }

    fn turns_at(self, springs: &Springs, sample: usize) -> Vec<Quat> {
        let count = springs.rig.nodes().len();
        let from_block = |block: usize| {
            let turns = springs.blocks[block].get_or_init(|| self.bake_springs(springs, block));
            &turns[(sample - block * BLOCK) * count..][..count]
        };
        let block = sample / BLOCK;
        let within = sample % BLOCK;
        if block == 0 || within >= OVERLAP {
            return from_block(block).to_vec();
        }
        let share = within as f32 / OVERLAP as f32;
        from_block(block - 1).iter().zip(from_block(block)).map(|(old, new)| old.lerp(*new, share)).collect()
    }

    fn bake_springs(self, springs: &Springs, block: usize) -> Vec<Quat> {
        let first = block * BLOCK;
        let mut swinging = self.swinging_at(springs, first);
        let mut turns = swinging.turns.clone();
        for sample in first + 1..=(first + BLOCK + OVERLAP).min(springs.last) {
            swinging.advance(self.stiff(springs, sample));
            turns.extend(&swinging.turns);
        }
        turns
    }

    fn swinging_at<'s>(self, springs: &'s Springs, sample: usize) -> Swinging<'s>
    where
        'a: 's,
    {
        let first = sample.saturating_sub(RUN_UP);
        let opening = if first == 0 { &self.own.acting.swinging[..] } else { &[] };
        let seconds = springs.rate.recip() as f32;
        let mut swinging =
            Swinging::new(&springs.rig, self.own.solid.asset(), self.stiff(springs, first), seconds, opening);
        for sample in first + 1..=sample {
            swinging.advance(self.stiff(springs, sample));
        }
        swinging
    }

    fn stiff(self, springs: &Springs, sample: usize) -> Stiff {
        let time = sample as f64 / springs.rate;
        let asset = self.own.solid.asset();
        let mut pose = self.body_pose(time);
        pose.constrain(asset);
        Stiff::new(asset, pose, self.to_world(time, Posing::Shown, None))
    }

    /// How each of its bones is swinging at `time`.
    pub fn swings(self, time: f64) -> Vec<(usize, Bob)> {
        let Some(springs) = self.springs() else { return Vec::new() };
        self.swinging_at(springs, (time * springs.rate).round() as usize).state()
    }
}
