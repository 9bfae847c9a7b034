//! What one limb, or the gaze, goes to in turn.

use super::Timing;
use crate::motion::INSTANT;
use crate::motion::mixing::still_showing;

/// A cross-fade to `goal`, from whatever the moves before it come to.
#[derive(Clone)]
pub struct Move<G> {
    pub start: f64,
    pub duration: f64,
    pub goal: G,
}

impl<G> Move<G> {
    /// From 0 to 1, before any easing.
    pub fn progress(&self, time: f64) -> f64 {
        let elapsed = time - self.start;
        if elapsed >= self.duration - INSTANT { 1.0 } else { (elapsed / self.duration).max(0.0) }
    }
}

/// In order of start.
#[derive(Clone)]
pub struct Moves<G>(Vec<Move<G>>);

impl<G> Default for Moves<G> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<G> Moves<G> {
    /// Adds a move, which takes the place of any that would have started after it.
    pub fn push(&mut self, start: f64, duration: f64, goal: G) {
        self.0.truncate(self.0.partition_point(|other| other.start <= start));
        self.0.push(Move { start, duration, goal });
    }

    pub fn append(&mut self, other: Self, timing: Timing) {
        for Move { start, duration, goal } in other.0 {
            self.push(timing.at(start), duration * timing.stretch, goal);
        }
    }

    pub fn all(&self) -> &[Move<G>] {
        &self.0
    }

    fn started(&self, time: f64) -> &[Move<G>] {
        &self.0[..self.0.partition_point(|own| own.start <= time + INSTANT)]
    }

    /// The moves that have any effect at `time`, oldest first.
    pub fn showing(&self, time: f64) -> &[Move<G>] {
        still_showing(self.started(time), |own| own.progress(time) >= 1.0)
    }

    /// The goal of the last move that has started by `time`.
    pub fn latest(&self, time: f64) -> Option<&G> {
        self.started(time).last().map(|own| &own.goal)
    }

    /// The moves that have any effect between two times.
    pub fn between(&self, from: f64, to: f64) -> &[Move<G>] {
        &self.started(to.max(from))[self.started(from).len() - self.showing(from).len()..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goals(moves: &[Move<char>]) -> String {
        moves.iter().map(|own| own.goal).collect()
    }

    #[test]
    fn a_move_hides_those_before_it_once_it_has_faded_in() {
        let mut moves = Moves::default();
        for (start, goal) in [(0.0, 'a'), (2.0, 'b'), (2.5, 'c')] {
            moves.push(start, 1.0, goal);
        }
        assert_eq!([-1.0, 2.75, 3.25, 4.0].map(|time| goals(moves.showing(time))), ["", "abc", "bc", "c"]);
        assert_eq!(goals(moves.between(1.0, 2.1)), "ab");
    }

    #[test]
    fn a_new_move_drops_what_was_still_to_come() {
        let mut moves = Moves::default();
        for (start, goal) in [(0.0, 'a'), (5.0, 'b'), (2.0, 'c')] {
            moves.push(start, 1.0, goal);
        }
        assert_eq!(goals(moves.all()), "ac");
    }
}
