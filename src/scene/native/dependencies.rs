//! Which of a shot's times hang from which.

use std::collections::HashMap;

use crate::base::diagnostic::Diagnostic;
use crate::input::Named;
use crate::scene::anchors::END;
use crate::scene::model::{Direction, DirectionKind, Shot};

/// Each line and each action has two instants here, its start and then its end. Lines come first,
/// and actions in the order of [`Direction::all`]. The last instant is the end of the shot.
pub struct Dependencies<'a> {
    /// What each instant hangs from by its place in a list, and by the anchor written on it.
    needs: Vec<(Vec<usize>, Option<&'a Named>)>,
    by_name: HashMap<String, usize>,
}

impl<'a> Dependencies<'a> {
    /// `length` is the anchor in the shot's `duration`.
    pub fn of(shot: &'a Shot, length: Option<&'a Named>) -> Self {
        let mut all = Self { needs: Vec::new(), by_name: HashMap::new() };
        for line in &shot.dialogue {
            let follows = all.needs.len().checked_sub(1).filter(|_| line.follows);
            let start = all.add(line.id.as_ref(), follows, line.anchor.as_ref());
            all.needs[start + 1].0.push(start);
        }
        for direction in &shot.actions {
            all.add_action(direction, None);
        }
        all.by_name.insert(END.into(), all.needs.len());
        all.needs.push((Vec::new(), length));
        all
    }

    fn add(&mut self, id: Option<&Named>, cursor: Option<usize>, anchor: Option<&'a Named>) -> usize {
        let start = self.needs.len();
        self.needs.extend([(cursor.filter(|_| anchor.is_none()).into_iter().collect(), anchor), (Vec::new(), None)]);
        self.by_name.extend(
            id.iter().flat_map(|id| [(format!("{}.start", id.name), start), (format!("{}.end", id.name), start + 1)]),
        );
        start
    }

    /// Returns its end.
    fn add_action(&mut self, direction: &'a Direction, cursor: Option<usize>) -> usize {
        let cueing = &direction.cueing;
        let start = self.add(cueing.id.as_ref(), cursor, cueing.anchor.as_ref());
        let mut ends = vec![start];
        let mut cursor = start;
        for child in direction.children() {
            let end = self.add_action(child, Some(cursor));
            ends.push(end);
            cursor = if matches!(direction.kind, DirectionKind::Parallel(_))
                || matches!(child.kind, DirectionKind::Set(_))
            {
                cursor
            } else {
                end
            };
        }
        self.needs[start + 1] = (ends, cueing.until.as_ref().and_then(|until| until.anchor.as_ref()));
        start + 1
    }

    fn sources(&self, instant: usize) -> impl Iterator<Item = usize> {
        let (placed, anchor) = &self.needs[instant];
        placed.iter().copied().chain(anchor.and_then(|anchor| self.by_name.get(&anchor.name).copied()))
    }

    /// For each instant, whether it hangs from the end of the shot; or the error for a cycle.
    pub fn on_the_end(&self) -> Result<Vec<bool>, Diagnostic> {
        let last = self.needs.len() - 1;
        let (mut known, mut is_open): (Vec<Option<bool>>, _) = (vec![None; last + 1], vec![false; last + 1]);
        for root in 0..=last {
            let mut path = vec![(root, self.sources(root))];
            while let Some((instant, sources)) = path.last_mut() {
                let instant = *instant;
                is_open[instant] = true;
                match sources.find(|&source| known[source].is_none()) {
                    Some(source) if is_open[source] => {
                        return Err(
                            self.cycle(path.iter().map(|(own, _)| *own).skip_while(|&own| own != source).collect())
                        );
                    }
                    Some(source) => path.push((source, self.sources(source))),
                    None => {
                        known[instant] =
                            Some(instant == last || self.sources(instant).any(|source| known[source] == Some(true)));
                        path.pop();
                    }
                }
            }
        }
        Ok(known.into_iter().flatten().collect())
    }

    /// Each of `instants` hangs from the next, and the last from the first.
    fn cycle(&self, instants: Vec<usize>) -> Diagnostic {
        let name =
            |instant: &usize| self.by_name.iter().find(|(_, own)| *own == instant).map(|(name, _)| name.as_str());
        let mut names: Vec<&str> = instants.iter().filter_map(name).collect();
        names.extend(names.first().copied());
        let written = instants.iter().find_map(|&instant| self.needs[instant].1).expect("lists alone make no cycle");
        written.place.error(
            format!("these times wait for each other in a cycle: {}", names.join(" → ")),
            "give one of them a plain time",
        )
    }
}
