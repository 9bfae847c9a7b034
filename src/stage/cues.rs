//! What a figure of either kind has been given to act, and what it means to do at one instant.

use std::sync::OnceLock;

use super::Stage;
use super::tree::NodeId;
use crate::acting::life::{Life, Living};
use crate::acting::{Gaze, Goal, Intent, Moves, Score};
use crate::motion::curve::last_step;
use crate::motion::spring::Bob;

/// What a figure's body has been given to do.
#[derive(Default)]
pub struct BodyCues {
    pub score: Score,
    /// Those of a cut-out's `look_at` actions.
    pub looks: Moves<Gaze>,
    pub life: Life,
    /// How a cut-out's loose parts were swinging when an earlier shot ended, by part.
    pub swinging: Vec<(usize, Bob)>,
    /// Its life, once that has been worked out.
    living: OnceLock<Living>,
}

impl BodyCues {
    pub fn is_alive(&self) -> bool {
        self.life.amount > 0.0
    }

    /// Whether anything here moves it.
    pub fn is_acting(&self) -> bool {
        self.is_alive() || self.score.size() > 0 || !self.looks.all().is_empty()
    }
}

impl Stage {
    /// The instant that an entity's pose shows at `time`, and the seconds for which it is held.
    pub(super) fn step_of(&self, root: NodeId, time: f64) -> (f64, f64) {
        match self.entity_of(root).and_then(|entity| entity.step_hz) {
            Some(hz) => (last_step(time, hz), hz.recip()),
            None => (time, self.time_of(1)),
        }
    }

    /// What the entity `root` means to do, if it acts at all. `is_left_alone` says whether the author has no
    /// use for a hand between two times, so that life may have it.
    pub(super) fn intent<'a>(
        &self,
        root: NodeId,
        cues: &'a BodyCues,
        time: f64,
        is_left_alone: impl Fn(usize, [f64; 2]) -> bool,
    ) -> Option<Intent<'a>> {
        if !cues.is_acting() {
            return None;
        }
        let is_free = |hand: usize, [from, to]: [f64; 2]| {
            let moves = cues.score.hands[hand].between(from, to);
            moves.iter().all(|own| own.goal.goal == Goal::Free) && is_left_alone(hand, [from, to])
        };
        let mut living = None;
        if cues.is_alive() && !self.is_hushed {
            living = Some(cues.living.get_or_init(|| cues.life.lived(self.duration, &is_free)));
        }
        let (time, step) = self.step_of(root, time);
        Some(Intent::at(time, step, &cues.score, &cues.looks, living))
    }
}
