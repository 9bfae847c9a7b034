//! Gives lines of dialogue to models.

use super::Model;
use crate::face::speech::Speech;
use crate::rig3d::mouth::Mouth;
use crate::stage::director::Director;
use crate::stage::three_d::acting::{ClipPlay, latest};

/// Seconds over which it starts and stops gesturing. Lines closer than twice this are one speech.
const FADE: f64 = 0.35;

impl Director<'_> {
    /// Says whether the model has any way of its own to show that it is speaking.
    pub fn give_line(&mut self, model: Model, speech: Speech, gestures: bool) -> bool {
        let acting = &mut self.acting[model.entity];
        let character = &model.solid.character;
        acting.talks.extend((gestures && character.humanoid.is_ok()).then_some([speech.start, speech.end]));
        acting.mouth = acting.mouth.take().or_else(|| Mouth::of(&character.asset));
        acting.speeches.insert(acting.speeches.partition_point(|other| other.start <= speech.start), speech);
        acting.mouth.is_some() || character.humanoid.is_ok()
    }

    /// Plays `Talk` on the upper body through each line, unless the author has something there.
    pub fn talk(&mut self) {
        for entity in 0..self.acting.len() {
            let Some(model) = self.model(self.tree.root_of(entity)) else { continue };
            let acting = &mut self.acting[entity];
            let clip = model.solid.character.find_clip("Talk").ok();
            let mut talks = std::mem::take(&mut acting.talks);
            talks.sort_by(|a, b| a[0].total_cmp(&b[0]));
            talks.dedup_by(|next, kept| {
                (next[0] < kept[1] + 2.0 * FADE).then(|| kept[1] = kept[1].max(next[1])).is_some()
            });
            for [start, end] in talks {
                let playing =
                    |plays| latest(plays, start.max(0.0), |play: &ClipPlay| play.start).and_then(|play| play.clip);
                if playing(&acting.upper).is_some() || playing(&acting.plays) == clip {
                    continue;
                }
                self.talks.push((entity, [start.max(0.0), end]));
                // Each speech starts somewhere else in the clip, so that they do not all look alike.
                let talking = ClipPlay {
                    offset: (2.3 * end) % 6.0 - start.min(0.0),
                    ..ClipPlay::plain(start.max(0.0), clip, FADE)
                };
                let next = acting.upper.partition_point(|play| play.start <= talking.start);
                let is_cut_short = acting.upper.get(next).is_some_and(|play| play.start <= end);
                acting.upper.splice(
                    next..next,
                    [talking].into_iter().chain((!is_cut_short).then(|| ClipPlay::plain(end, None, FADE))),
                );
            }
        }
    }
}
