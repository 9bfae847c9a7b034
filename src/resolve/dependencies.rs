//! Which of a shot's times hang from which.

use std::collections::HashMap;

use super::Shot;
use super::schedule::{is_parallel, moves_cursor};
use crate::base::diagnostic::Diagnostic;
use crate::input::Named;
use crate::scene::model::{Action, Anchor, Event, Length, LineStart, Outline};

/// Each line and each action has two instants here, its start and then its end. Lines come first,
/// and actions in the order of [`Action::all`]. The last instant is the end of the shot.
pub struct Dependencies<'a> {
    instants: Vec<Instant<'a>>,
    /// The start of whatever has each id.
    starts: HashMap<&'a str, usize>,
}

#[derive(Default)]
struct Instant<'a> {
    /// The instants that it waits for because of its place in a list.
    follows: Vec<usize>,
    anchor: Option<&'a Anchor>,
}

impl<'a> Dependencies<'a> {
    pub fn of(shot: &'a Shot, outline: &'a Outline) -> Self {
        let mut all = Self { instants: Vec::new(), starts: HashMap::new() };
        for line in &shot.dialogue {
            let start = match line.cue() {
                Some(LineStart::After(_)) => all.add(line.id(), all.instants.len().checked_sub(1), None),
                Some(LineStart::At(time)) => all.add(line.id(), None, time.anchor.as_deref()),
                None => all.add(None, None, None),
            };
            all.instants[start + 1].follows.push(start);
        }
        for action in shot.action_list() {
            all.add_action(action, None);
        }
        let anchor = if let Some(Length::Given(time)) = &outline.length { time.anchor.as_deref() } else { None };
        all.instants.push(Instant { follows: Vec::new(), anchor });
        all
    }

    /// Adds a start and an end, and returns the start. An anchor takes the place of the `cursor`.
    fn add(&mut self, id: Option<&'a Named>, cursor: Option<usize>, anchor: Option<&'a Anchor>) -> usize {
        let start = self.instants.len();
        let follows = if anchor.is_some() { Vec::new() } else { Vec::from_iter(cursor) };
        self.instants.extend([Instant { follows, anchor }, Instant::default()]);
        if let Some(id) = id {
            self.starts.insert(&id.name, start);
        }
        start
    }

    /// Returns its end.
    fn add_action(&mut self, action: &'a Action, cursor: Option<usize>) -> usize {
        let start = self.add(action.id.as_ref(), cursor, action.start.anchor.as_deref());
        let mut follows = vec![start];
        let mut cursor = start;
        for child in action.children() {
            let end = self.add_action(child, Some(cursor));
            follows.push(end);
            if !is_parallel(action) && moves_cursor(child) {
                cursor = end;
            }
        }
        let anchor = action.aimed().and_then(|aimed| aimed.until.as_ref()?.anchor.as_deref());
        self.instants[start + 1] = Instant { follows, anchor };
        start + 1
    }

    fn shot_end(&self) -> usize {
        self.instants.len() - 1
    }

    /// The instants that this one waits for.
    fn sources(&self, instant: usize) -> impl Iterator<Item = usize> {
        let Instant { follows, anchor } = &self.instants[instant];
        let anchored = anchor.and_then(|anchor| match &anchor.event {
            Event::StartOf(id) => self.starts.get(id.as_str()).copied(),
            Event::EndOf(id) => Some(self.starts.get(id.as_str())? + 1),
            Event::End => Some(self.shot_end()),
        });
        follows.iter().copied().chain(anchored)
    }

    /// For each instant, whether it hangs from the end of the shot; or the error for a cycle.
    pub fn hanging_from_the_end(&self) -> Result<Vec<bool>, Diagnostic> {
        let mut known: Vec<Option<bool>> = vec![None; self.instants.len()];
        let mut is_visited = vec![false; self.instants.len()];
        // The search is depth first, with its own stack, since a sequence can be very long.
        let mut path = Vec::new();
        for root in 0..self.instants.len() {
            path.push((root, self.sources(root)));
            while let Some((instant, sources)) = path.last_mut() {
                let instant = *instant;
                is_visited[instant] = true;
                match sources.find(|&source| known[source].is_none()) {
                    Some(source) if is_visited[source] => {
                        let cycle: Vec<usize> =
                            path.iter().map(|(own, _)| *own).skip_while(|&own| own != source).collect();
                        return Err(self.cycle_error(&cycle));
                    }
                    Some(source) => path.push((source, self.sources(source))),
                    None => {
                        let hangs = self.sources(instant).any(|source| known[source] == Some(true));
                        known[instant] = Some(hangs || instant == self.shot_end());
                        path.pop();
                    }
                }
            }
        }
        Ok(known.into_iter().flatten().collect())
    }

    /// Each of `cycle` hangs from the next, and the last from the first.
    fn cycle_error(&self, cycle: &[usize]) -> Diagnostic {
        let ids: HashMap<usize, &str> = self.starts.iter().map(|(&id, &start)| (start, id)).collect();
        let mut names = Vec::new();
        for &instant in cycle {
            if instant == self.shot_end() {
                names.push("end".to_owned());
            } else if let Some(id) = ids.get(&(instant / 2 * 2)) {
                names.push(format!("{id}.{}", if instant % 2 == 0 { "start" } else { "end" }));
            }
        }
        names.extend(names.first().cloned());
        let written =
            cycle.iter().find_map(|&instant| self.instants[instant].anchor).expect("lists alone make no cycle");
        let message = format!("these times wait for each other in a cycle: {}", names.join(" → "));
        written.place.error(message, "give one of them a plain time")
    }
}
