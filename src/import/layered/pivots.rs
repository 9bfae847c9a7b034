//! The point on the page that each part turns about.

use glam::DVec2;

use super::layers::PAGE;
use super::slots::Slots;
use super::swaps::along;
use crate::motion::sides;

impl Slots<'_, '_> {
    pub fn marked_pivot(&self, part: usize, view: usize) -> Option<DVec2> {
        for (index, layer) in self.found.layers.iter().enumerate() {
            let is_appearance = index != PAGE && layer.part == Some(part) && layer.choice.is_none();
            if is_appearance
                && self.swaps.shows(self.found, index, self.swaps.views[view], None)
                && let Some(pin) = self.swaps.pins[index]
            {
                return Some(pin);
            }
        }
        None
    }

    /// Where a part with no marker most likely turns: a limb at its top, a head at its neck.
    fn guessed_pivot(&mut self, part: usize, view: usize) -> Option<DVec2> {
        let own = self.ink(view, |_, other| other == part);
        let ink = own.or_else(|| self.ink(view, |this, other| this.part_lineage(other).any(|above| above == part)))?;
        let name = &self.found.parts[part].name;
        let has = |stem: &&str| name.split('_').any(|word| word == *stem) || sides::is_one_of_a_pair(name, stem);
        let is = |stems: &[&str]| stems.iter().any(has);
        let size = ink.max - ink.min;
        let share = if is(&["arm", "forearm", "hand", "leg", "thigh", "shin", "foot"]) {
            // A limb's rounded top has its centre half of the limb's width down.
            (0.5 * size.x / size.y).min(0.25)
        } else if is(&["head", "torso"]) {
            1.0
        } else {
            0.5
        };
        Some(along(ink, share))
    }

    /// For each view and part, its pivot on the page, if the part is in that view.
    pub fn pivots(&mut self) -> Vec<Vec<Option<DVec2>>> {
        let mut pivots = Vec::new();
        for view in 0..self.swaps.views.len() {
            pivots.push((0..self.found.parts.len()).map(|part| self.pivot(part, view)).collect());
        }
        pivots
    }

    fn pivot(&mut self, part: usize, view: usize) -> Option<DVec2> {
        // A part whose own layer holds its views turns about one point in all of them.
        let view = if self.found.is_in_a_view(self.found.parts[part].first_layer) { view } else { 0 };
        let marked = self.marked_pivot(part, view).or_else(|| self.marked_pivot(part, 0));
        marked.or_else(|| self.guessed_pivot(part, view))
    }
}
