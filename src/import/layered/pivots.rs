//! The point on the page that each part turns about.

use glam::DVec2;

use super::layers::PAGE;
use super::slots::Slots;
use super::swaps::along;
use crate::rig2d::rig::VIEW;

impl Slots<'_, '_> {
    pub fn marked_pivot(&self, part: usize, view: usize) -> Option<DVec2> {
        let appearances = self
            .found
            .layers
            .iter()
            .enumerate()
            .filter(|(index, layer)| *index != PAGE && layer.part == Some(part) && layer.choice.is_none());
        let mut shown =
            appearances.filter(|(index, _)| self.swaps.shows(self.found, *index, self.swaps.views[view], None));
        shown.find_map(|(index, _)| self.swaps.pins[index])
    }

    /// Where a part with no marker most likely turns: a limb at its top, a head at its neck.
    fn guessed_pivot(&mut self, part: usize, view: usize) -> Option<DVec2> {
        let own = self.ink(view, |_, other| other == part);
        let ink = own.or_else(|| self.ink(view, |this, other| this.part_lineage(other).any(|above| above == part)))?;
        let is = |words: &[&str]| self.found.parts[part].name.split('_').any(|word| words.contains(&word));
        let size = ink.max - ink.min;
        Some(if is(&["arm", "forearm", "hand", "leg", "thigh", "shin", "foot"]) {
            along(ink, (0.5 * size.x / size.y).min(0.25))
        } else {
            along(ink, if is(&["head", "torso"]) { 1.0 } else { 0.5 })
        })
    }

    /// For each view and part, its pivot on the page, if the part is in that view.
    pub fn pivots(&mut self) -> Vec<Vec<Option<DVec2>>> {
        let parts = 0..self.found.parts.len();
        let views = 0..self.swaps.views.len();
        let pivot = |this: &mut Self, part: usize, view| {
            // A part whose own layer holds its views turns about one point in all of them.
            let is_in_view = |layer| {
                this.found
                    .lineage(layer)
                    .any(|above| this.found.choice_of(above).is_some_and(|choice| choice.set == VIEW))
            };
            let view = if is_in_view(this.found.parts[part].first_layer) { view } else { 0 };
            let marked = this.marked_pivot(part, view).or_else(|| this.marked_pivot(part, 0));
            marked.or_else(|| this.guessed_pivot(part, view))
        };
        views.map(|view| parts.clone().map(|part| pivot(self, part, view)).collect()).collect()
    }
}
