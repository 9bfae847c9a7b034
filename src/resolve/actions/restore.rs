//! Gives a node a state that pegbar worked out, such as the one in which an earlier shot left it.

use super::{Outcome, Perform, Wait, ragdoll};
use crate::base::diagnostic::Diagnostic;
use crate::input::Named;
use crate::resolve::binding::{check_free, morph_tracks, paint_leader, swap_sets};
use crate::resolve::carried;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::scene::model::Restore;
use crate::stage::timeline::Track;

impl Perform for Restore {
    fn perform(&self, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
        let node = cue.node()?;
        let cast = pass.cast;
        // An entity may have been restaged as something that has no such state, as when a sun becomes
        // a point. The author wrote no action about it, so then it is passed over.
        match self {
            &Self::Property(property, value) => {
                if cast.entity(node).is_some_and(|entity| property.can_be_set_on(&entity.owners())) {
                    if !cast.node(node).is_3d() {
                        check_free(node, property, cue.place, pass, performance)?;
                    }
                    performance.timeline.set(node, Track::Property(property), cue.start, value, cue.list_order());
                }
            }
            Self::Swap { set, key } => {
                if let Some((index, set)) = swap_sets(node, cast).find(|(_, own)| own.name == *set)
                    && let Some(key) = set.keys.iter().position(|own| own.name == *key)
                {
                    performance.swap(cast, node, index, key, cue.start, cue.list_order());
                }
            }
            Self::PaintAfter(path) => {
                if let Ok(other) = paint_leader(node, &Named::new(path, cue.place), cast) {
                    performance.timeline.set(node, Track::PaintAfter, cue.start, other.0 as f64, cue.list_order());
                }
            }
            Self::Mood(_)
            | Self::Seat(_)
            | Self::Reach(..)
            | Self::Look(_)
            | Self::Attention(_)
            | Self::Watch(..)
            | Self::Swing(_)
            | Self::Swings(_) => {
                carried::restore(self, cue, cast, performance);
            }
            &Self::Turn(bone, property, value) => {
                performance.timeline.set(node, Track::Turn(bone, property), cue.start, value, cue.list_order());
            }
            Self::Limp(fallen) => ragdoll::carry_on(fallen, node, cue, pass, performance),
            Self::Morph { name, weight } => {
                for track in cast.solid(node).map(|own| morph_tracks(own.solid.asset(), name)).unwrap_or_default() {
                    performance.timeline.set(node, track, cue.start, *weight, cue.list_order());
                }
            }
        }
        Ok(Outcome::ending_at(cue.start))
    }

    fn wait(&self) -> Wait {
        Wait::NotEvenForItsStart
    }

    fn last_for(&mut self, _: f64) {}

    fn stretch(&mut self, _: f64) {}

    fn mirror(&mut self) {}

    fn describe(&self) -> Option<(&'static str, String)> {
        None
    }
}
