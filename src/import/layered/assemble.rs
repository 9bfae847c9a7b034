//! Slots to a rig.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::layers::PAGE;
use super::slots::{Slot, Slots};
use super::swaps::along;
use crate::motion::Rest;
use crate::rig2d::compositing::Compositing;
use crate::rig2d::rig::{Drawing, Rig, Shift, VIEW, children_by_parent};

impl Slots<'_, '_> {
    /// `origin` replaces the drawing's own, and `height` scales it to that many pixels.
    pub fn rig(mut self, origin: Option<DVec2>, height: Option<f64>) -> Rig {
        let found = self.found;
        let ink = self.ink(0, |this, part| !this.part_lineage(part).any(|above| this.is_hidden(above)));
        // The origin is the YAML's, or else a marker in the rest view, or else the middle of the ink's base.
        let marker = found.origins.iter().find(|(layer, _)| self.swaps.shows(found, *layer, self.swaps.views[0], None));
        let marked = match marker {
            Some(&(layer, point)) => Some(point + self.swaps.offsets[layer]),
            None => self.swaps.pins[PAGE],
        };
        let origin = origin.or(marked).or(ink.map(|ink| along(ink, 1.0))).unwrap_or_default();
        let scale = height.zip(ink).map_or(1.0, |(height, ink)| height / (ink.max.y - ink.min.y));
        let pivots = self.pivots();
        // A part with no pivot of its own turns about that of the nearest part above it.
        let pivot = |part: Option<usize>, view: usize| {
            let lineage = std::iter::successors(part, |&part| found.parts[part].parent);
            lineage.filter_map(|part| pivots[view][part].or(pivots[0][part])).next().unwrap_or(origin)
        };

        let mut rig = Rig::default();
        self.declare_keys(&mut rig);
        // For each slot, the index of the rig's part that is made of it.
        let mut index_of = vec![0; self.slots.len()];
        // A part's later slots hang from its first, so that they move with it.
        let parent_of = |slot: &Slot| if slot.run > 0 { Some(slot.part) } else { found.parts[slot.part].parent };
        let parents: Vec<_> = self.slots.iter().map(parent_of).collect();
        let children = children_by_parent((0..parents.len()).rev(), &parents);
        // The walk is depth first, because a rig lists parents before their children.
        let mut waiting = children[parents.len()].clone();
        while let Some(slot) = waiting.pop() {
            waiting.extend(&children[slot]);
            let part = self.slots[slot].part;
            let run = self.slots[slot].run;
            let parent = parents[slot];
            let position = |view: usize| {
                let view = parent.map_or(view, |parent| self.drawn_view(parent, view));
                (pivot(Some(part), view) - pivot(parent, view)) * scale
            };
            let name = &found.parts[part].name;
            let name = if run > 0 { format!("{name}+{run}") } else { name.clone() };
            let index = rig.add(&name, parent.map(|parent| index_of[parent]), position(0), Vec::new());
            index_of[slot] = index;
            rig.parts[index].rest.alpha = if run == 0 && self.is_hidden(part) { 0.0 } else { 1.0 };
            for (view, &choice) in self.swaps.views.iter().enumerate() {
                let Some(choice) = choice else { continue };
                let moved = position(view) - position(0);
                // Markers are measured in single precision, so equal places can differ a little.
                if !moved.abs_diff_eq(DVec2::ZERO, 0.005 * scale) && self.appears(part, view) {
                    let shift = Shift(Rest::default().x(moved.x).y(moved.y));
                    rig.key_mut(VIEW, &found.choices[choice].key).pose.push((index, shift));
                }
            }
            let to_part =
                |view| DAffine2::from_scale(DVec2::splat(scale)) * DAffine2::from_translation(-pivot(Some(part), view));
            self.add_drawings(&mut rig, slot, index, to_part);
        }

        for (part, named) in found.parts.iter().enumerate() {
            let mask = named.compositing.mask.map(|matte| index_of[matte]);
            rig.parts[index_of[part]].compositing = Compositing { mask, ..named.compositing };
        }
        for group in &found.groups {
            let part = found.layers[group.layer].part;
            let view = self.swaps.views.iter().position(|&view| self.swaps.shows(found, group.layer, view, None));
            let pivot = pivot(part, view.unwrap_or(0)) - self.swaps.offsets[group.layer];
            rig.groups.push(group.placed(part.map(|part| index_of[part]), pivot, scale));
        }

        for (view, order) in self.orders.iter().enumerate() {
            // A paint order lists every part, so those that the view lacks go last.
            let painted: HashSet<usize> = order.iter().copied().collect();
            let absent = (0..self.slots.len()).filter(|slot| !painted.contains(slot));
            let order: Vec<usize> = order.iter().copied().chain(absent).map(|slot| index_of[slot]).collect();
            match self.swaps.views[view] {
                Some(choice) if view > 0 => rig.key_mut(VIEW, &found.choices[choice].key).paint_order = Some(order),
                _ => rig.paint_order = order,
            }
        }
        rig.rest_view = self.swaps.views[0].map(|choice| found.choices[choice].key.clone());
        rig
    }

    fn appears(&self, part: usize, view: usize) -> bool {
        self.orders[view].iter().any(|&slot| self.part_lineage(self.slots[slot].part).any(|above| above == part))
            || self.marked_pivot(part, view).is_some()
    }

    /// A set's first key is the one that `rest` means.
    fn declare_keys(&self, rig: &mut Rig) {
        let all = 0..self.found.choices.len();
        let resting = all.clone().filter(|&choice| self.swaps.rest_of(choice) == choice);
        for choice in self.swaps.views.iter().flatten().copied().chain(resting).chain(all) {
            rig.key_mut(&self.found.choices[choice].set, &self.found.choices[choice].key);
        }
    }

    /// `to_part` leads from the page to the part's space in a view.
    fn add_drawings(&mut self, rig: &mut Rig, slot: usize, index: usize, to_part: impl Fn(usize) -> DAffine2) {
        let found = self.found;
        let choices = self.choices_of(slot);
        let others: Vec<Option<usize>> =
            if choices.is_empty() { vec![None] } else { choices.iter().copied().map(Some).collect() };
        let is_same = |a: &Drawing, b: &Drawing| {
            Arc::ptr_eq(&a.art, &b.art) && (a.placement == b.placement || a.art.bounds().is_empty())
        };
        // Each view has a bank of drawings, one for each choice. Views that look alike share a bank.
        let mut offsets = Vec::new();
        for view in 0..self.swaps.views.len() {
            let to_part = to_part(self.drawn_view(self.slots[slot].part, view));
            let mut bank = Vec::with_capacity(others.len());
            for &other in &others {
                let drawing = self.drawing(slot, view, other);
                bank.push(Drawing { placement: to_part * drawing.placement, ..drawing });
            }
            let drawings = &mut rig.parts[index].drawings;
            let known =
                drawings.chunks(bank.len()).position(|known| known.iter().zip(&bank).all(|(a, b)| is_same(a, b)));
            match known {
                Some(known) => offsets.push(known * bank.len()),
                None => {
                    offsets.push(drawings.len());
                    drawings.extend(bank);
                    if !found.groups.is_empty() {
                        let count = drawings.len();
                        rig.parts[index].groups.resize(count, self.group_of(slot, view));
                    }
                }
            }
        }
        for (drawing, &choice) in choices.iter().enumerate() {
            rig.key_mut(&found.choices[choice].set, &found.choices[choice].key).drawings.push((index, drawing));
        }
        // A part that looks the same in every view needs no entry in their keys.
        if offsets.iter().all(|&offset| offset == 0) {
            return;
        }
        for (choice, &offset) in self.swaps.views.iter().flatten().zip(&offsets) {
            let key = rig.key_mut(VIEW, &found.choices[*choice].key);
            if choices.is_empty() {
                key.drawings.push((index, offset));
            } else {
                key.banks.push((index, offset));
            }
        }
    }
}
