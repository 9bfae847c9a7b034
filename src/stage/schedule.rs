//! Visits a shot's actions in order of start time, then of their place in the list.
//!
//! A preset's length can depend on what came before it, and what follows it in a sequence cannot
//! be placed until that length is known. So the tree is run like a program: each action is begun
//! when the one before it has finished.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::motion::channel::time_key;
use crate::scene::model::{Direction, DirectionKind};

/// One action, with loops unrolled. Its index is its place in the list, depth first.
struct Step<'a> {
    direction: &'a Direction,
    parent: Option<usize>,
    /// One past its last descendant, which is its next sibling if it has one.
    subtree_end: usize,
    /// For a parallel: how many children have not finished, and the latest end so far.
    unfinished: usize,
    latest_end: f64,
    /// When it starts and ends, once it has.
    span: [f64; 2],
}

enum Event {
    Begin { step: usize, cursor: f64 },
    Finish { step: usize, cursor: f64 },
}

/// An action that changes something, and when.
pub struct Cue<'a> {
    pub direction: &'a Direction,
    pub start: f64,
    pub order: u32,
}

pub struct Schedule<'a> {
    steps: Vec<Step<'a>>,
    events: Vec<Event>,
    due: BinaryHeap<Reverse<(u64, usize)>>,
}

pub fn too_many_actions(direction: &Direction) -> Diagnostic {
    let message = format!("this takes the shot past the limit of {} actions", limits::ACTIONS);
    direction.place.error(message, "repeat it fewer times, or split the shot")
}

impl<'a> Schedule<'a> {
    pub fn new(directions: impl Iterator<Item = &'a Direction>) -> Result<Self, Diagnostic> {
        let mut schedule = Self { steps: Vec::new(), events: Vec::new(), due: BinaryHeap::new() };
        for direction in directions {
            if unrolled_size(direction) > limits::ACTIONS - schedule.steps.len() {
                return Err(too_many_actions(direction));
            }
            schedule.events.push(Event::Begin { step: schedule.steps.len(), cursor: 0.0 });
            schedule.unroll(direction, None);
        }
        Ok(schedule)
    }

    fn unroll(&mut self, direction: &'a Direction, parent: Option<usize>) {
        let index = self.steps.len();
        self.steps.push(Step { direction, parent, subtree_end: 0, unfinished: 0, latest_end: 0.0, span: [0.0; 2] });
        match &direction.kind {
            DirectionKind::Sequence(children) | DirectionKind::Parallel(children) => {
                children.iter().for_each(|child| self.unroll(child, Some(index)));
            }
            DirectionKind::Loop(count, child) => (0..*count).for_each(|_| self.unroll(child, Some(index))),
            _ => {}
        }
        self.steps[index].subtree_end = self.steps.len();
    }

    /// The next action to carry out. Answer it with `finish` before asking for another. `snap` may
    /// nudge each start time.
    pub fn next(&mut self, snap: impl Fn(f64) -> f64) -> Option<Cue<'a>> {
        while let Some(event) = self.events.pop() {
            match event {
                Event::Begin { step, cursor } => {
                    let direction = self.steps[step].direction;
                    let start = snap(if direction.cueing.anchor.is_some() {
                        direction.start
                    } else {
                        cursor + direction.start
                    });
                    self.steps[step].span = [start; 2];
                    self.begin(step, cursor, start);
                }
                Event::Finish { step, cursor } => {
                    self.steps[step].span[1] = self.steps[step].span[0].max(cursor);
                    self.pass_on(step, cursor);
                }
            }
        }
        let Reverse((start, step)) = self.due.pop()?;
        Some(Cue { direction: self.steps[step].direction, start: f64::from_bits(start), order: step as u32 })
    }

    /// Lets whatever waits for `cue` begin at `end`.
    pub fn finish(&mut self, cue: &Cue, end: f64) {
        if !matches!(cue.direction.kind, DirectionKind::Set(_)) {
            self.events.push(Event::Finish { step: cue.order as usize, cursor: end });
        }
    }

    /// Every action, once for each time that it is played, with its start and end.
    pub fn spans(&self) -> impl Iterator<Item = (&'a Direction, [f64; 2])> {
        self.steps.iter().map(|step| (step.direction, step.span))
    }

    fn begin(&mut self, step: usize, cursor: f64, start: f64) {
        let end = self.steps[step].subtree_end;
        match &self.steps[step].direction.kind {
            DirectionKind::Delay(duration) => self.events.push(Event::Finish { step, cursor: start + duration }),
            DirectionKind::Sequence(children) | DirectionKind::Parallel(children) if children.is_empty() => {
                self.events.push(Event::Finish { step, cursor: start });
            }
            DirectionKind::Sequence(_) | DirectionKind::Loop(..) => {
                self.events.push(Event::Begin { step: step + 1, cursor: start })
            }
            DirectionKind::Parallel(children) => {
                self.steps[step].unfinished = children.len();
                let mut child = step + 1;
                while child < end {
                    self.events.push(Event::Begin { step: child, cursor: start });
                    child = self.steps[child].subtree_end;
                }
            }
            kind => {
                self.due.push(Reverse((time_key(start), step)));
                // A set's offset delays only itself.
                if matches!(kind, DirectionKind::Set(_)) {
                    self.events.push(Event::Finish { step, cursor });
                }
            }
        }
    }

    fn pass_on(&mut self, step: usize, cursor: f64) {
        let Step { parent: Some(parent), subtree_end: next, .. } = self.steps[step] else { return };
        let above = &mut self.steps[parent];
        if let DirectionKind::Parallel(_) = above.direction.kind {
            (above.unfinished, above.latest_end) = (above.unfinished - 1, above.latest_end.max(cursor));
            if above.unfinished == 0 {
                self.events.push(Event::Finish { step: parent, cursor: above.latest_end });
            }
        } else if next < above.subtree_end {
            self.events.push(Event::Begin { step: next, cursor });
        } else {
            self.events.push(Event::Finish { step: parent, cursor });
        }
    }
}

fn unrolled_size(direction: &Direction) -> usize {
    let below = match &direction.kind {
        DirectionKind::Sequence(children) | DirectionKind::Parallel(children) => {
            children.iter().map(unrolled_size).fold(0, usize::saturating_add)
        }
        DirectionKind::Loop(count, child) => unrolled_size(child).saturating_mul(*count as usize),
        _ => 0,
    };
    below.saturating_add(1)
}
