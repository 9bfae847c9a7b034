//! Layers to a rig.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::layers::{Content, Layers, PAGE};
use super::swaps::{Swaps, along};
use crate::art::{Art, SvgSource};
use crate::cutout::rig::{Drawing, Rig, Shift, VIEW, around};
use crate::geometry::Rect;
use crate::motion::Rest;

/// The part that takes art which lies in no named layer.
const LOOSE: &str = "body";

/// Art of one part that is painted in one go. A part has several when another part lies between
/// its pieces, or when it holds drawings of two swap sets.
struct Slot {
    part: usize,
    /// Its number among its part's slots.
    run: usize,
    family: Option<String>,
    /// For each view.
    pieces: Vec<Vec<usize>>,
}

pub struct Assembly<'s, 'a> {
    found: &'s Layers<'a>,
    source: Option<&'s SvgSource<'a>>,
    swaps: Swaps,
    slots: Vec<Slot>,
    /// For each view, slots back to front.
    orders: Vec<Vec<usize>>,
    /// For each view and part, whether its art is the rest view's.
    borrowed: Vec<Vec<bool>>,
    /// By the pieces that they show, placed on the page.
    drawn: HashMap<Vec<usize>, Drawing>,
}

impl<'s, 'a> Assembly<'s, 'a> {
    pub fn new(found: &'s mut Layers<'a>, source: Option<&'s SvgSource<'a>>) -> Self {
        let swaps = Swaps::new(found, source);
        if found.pieces.iter().any(|piece| found.layers[piece.layer].part.is_none()) {
            let layer = found.add_part(LOOSE, PAGE);
            let body = found.layers.pop().and_then(|layer| layer.part);
            found.parts.iter_mut().filter(|part| part.first_layer == layer).for_each(|part| part.first_layer = PAGE);
            found.layers.iter_mut().for_each(|layer| layer.part = layer.part.or(body));
        }
        let slots = (0..found.parts.len())
            .map(|part| Slot { part, run: 0, family: None, pieces: vec![Vec::new(); swaps.views.len()] })
            .collect();
        let mut assembly =
            Self { found, source, swaps, slots, orders: Vec::new(), borrowed: Vec::new(), drawn: HashMap::new() };
        (0..assembly.swaps.views.len()).for_each(|view| assembly.fill_slots(view));
        assembly
    }

    fn part_lineage(&self, part: usize) -> impl Iterator<Item = usize> + use<'s> {
        let parts: &'s [_] = &self.found.parts;
        std::iter::successors(Some(part), |&part| parts[part].parent)
    }

    fn fill_slots(&mut self, view: usize) {
        let found = self.found;
        let (mut order, mut borrowed) = (Vec::<usize>::new(), vec![false; found.parts.len()]);
        for (index, piece) in found.pieces.iter().enumerate() {
            let Some(part) = found.layers[piece.layer].part else { continue };
            if !self.swaps.shows(found, piece.layer, self.swaps.views[view], None) {
                continue;
            }
            if matches!(piece.content, Content::Borrowed) {
                let is_within = |slot: usize| self.part_lineage(self.slots[slot].part).any(|above| above == part);
                let is_drawn = |piece: &super::layers::Piece| {
                    found.layers[piece.layer].part == Some(part)
                        && !matches!(piece.content, Content::Borrowed)
                        && self.swaps.shows(found, piece.layer, self.swaps.views[view], None)
                };
                if view > 0 && !found.pieces.iter().any(is_drawn) && !order.iter().any(|&slot| is_within(slot)) {
                    order.extend(self.orders[0].iter().filter(|&&slot| is_within(slot)));
                    (0..found.parts.len()).filter(|&slot| is_within(slot)).for_each(|below| borrowed[below] = true);
                }
                continue;
            }
            let family = found.family_of(piece.layer);
            let fits =
                |slot: &Slot| slot.part == part && slot.family.as_deref().zip(family).is_none_or(|(a, b)| a == b);
            let last = order.last().copied().filter(|&slot| fits(&self.slots[slot]));
            let unused = || (0..self.slots.len()).find(|slot| fits(&self.slots[*slot]) && !order.contains(slot));
            let slot = last.or_else(unused).unwrap_or_else(|| {
                let run = self.slots.iter().filter(|slot| slot.part == part).count();
                self.slots.push(Slot { part, run, family: None, pieces: vec![Vec::new(); self.swaps.views.len()] });
                self.slots.len() - 1
            });
            order.extend(last.is_none().then_some(slot));
            let slot = &mut self.slots[slot];
            slot.family = slot.family.take().or(family.map(str::to_owned));
            slot.pieces[view].push(index);
        }
        self.orders.push(order);
        self.borrowed.push(borrowed);
    }

    /// The view whose art and layout `part` has in `view`.
    fn drawn_view(&self, part: usize, view: usize) -> usize {
        if self.borrowed[view][part] { 0 } else { view }
    }

    /// What a slot shows, placed on the page. With no `other`, that is its rest drawing.
    fn drawing(&mut self, slot: usize, view: usize, other: Option<usize>) -> Drawing {
        let (found, view) = (self.found, self.drawn_view(self.slots[slot].part, view));
        let other = other.or(self.choices_of(slot).first().copied());
        let shows = |&piece: &usize| self.swaps.shows(found, found.pieces[piece].layer, self.swaps.views[view], other);
        let pieces: Vec<usize> = self.slots[slot].pieces[view].iter().copied().filter(shows).collect();
        let offset_of = |piece: usize| self.swaps.offsets[found.pieces[piece].layer];
        let drawing = self.drawn.entry(pieces).or_insert_with_key(|pieces| {
            let offset = pieces.first().map_or(DVec2::ZERO, |&first| offset_of(first));
            let mut elements = Vec::new();
            for &piece in pieces {
                match &found.pieces[piece].content {
                    Content::Elements(own) => {
                        elements.extend(own.iter().map(|steps| (&steps[..], offset_of(piece) - offset)))
                    }
                    Content::Picture(picture) => return picture.clone(),
                    Content::Borrowed => {}
                }
            }
            let art = self.source.filter(|_| !elements.is_empty()).and_then(|source| source.art(&elements));
            let (art, corner) = art.unwrap_or((Art::blank(), DVec2::ZERO));
            Drawing { art: Arc::new(art), placement: DAffine2::from_translation(corner + offset) }
        });
        drawing.clone()
    }

    /// The keys that redraw a slot, other than views, with the resting one first.
    fn choices_of(&self, slot: usize) -> Vec<usize> {
        let family = self.slots[slot].family.as_deref();
        let mut choices: Vec<usize> = (0..self.found.choices.len())
            .filter(|&choice| Some(self.found.choices[choice].family()) == family)
            .collect();
        choices.sort_by_key(|&choice| self.swaps.rest_of(choice) != choice);
        choices
    }

    /// The box around the rest drawings of the parts that `counts` accepts.
    fn ink(&mut self, view: usize, counts: impl Fn(&Self, usize) -> bool) -> Option<Rect> {
        let slots: Vec<usize> = (0..self.slots.len()).filter(|&slot| counts(self, self.slots[slot].part)).collect();
        let drawings = slots
            .into_iter()
            .map(|slot| self.drawing(slot, view, None))
            .filter(|drawing| !drawing.art.bounds().is_empty());
        around(drawings.map(|drawing| drawing.art.bounds().transformed(&drawing.placement)))
    }

    fn is_hidden(&self, part: usize) -> bool {
        self.found.layers[self.found.parts[part].first_layer].hidden
    }

    fn marked_pivot(&self, part: usize, view: usize) -> Option<DVec2> {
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
    fn pivots(&mut self) -> Vec<Vec<Option<DVec2>>> {
        let (parts, views) = (0..self.found.parts.len(), 0..self.swaps.views.len());
        let pivot = |this: &mut Self, part, view| {
            // A part whose own layer holds its views turns about one point in all of them.
            let is_in_view = |layer| {
                this.found
                    .lineage(layer)
                    .any(|above| this.found.choice_of(above).is_some_and(|choice| choice.set == VIEW))
            };
            let view = if is_in_view(this.found.parts[part as usize].first_layer) { view } else { 0 };
            let marked = this.marked_pivot(part, view).or_else(|| this.marked_pivot(part, 0));
            marked.or_else(|| this.guessed_pivot(part, view))
        };
        views.map(|view| parts.clone().map(|part| pivot(self, part, view)).collect()).collect()
    }

    /// `origin` replaces the drawing's own, and `height` scales it to that many pixels.
    pub fn rig(mut self, origin: Option<DVec2>, height: Option<f64>) -> Rig {
        let found = self.found;
        let ink = self.ink(0, |this, part| !this.part_lineage(part).any(|above| this.is_hidden(above)));
        let marked = found.origins.iter().find(|(layer, _)| self.swaps.shows(found, *layer, self.swaps.views[0], None));
        let marked = marked.map(|&(layer, point)| point + self.swaps.offsets[layer]).or(self.swaps.pins[PAGE]);
        let origin = origin.or(marked).or(ink.map(|ink| along(ink, 1.0))).unwrap_or_default();
        let scale = height.zip(ink).map_or(1.0, |(height, ink)| height / (ink.max.y - ink.min.y));
        let pivots = self.pivots();
        let pivot = |part: Option<usize>, view: usize| {
            let lineage = std::iter::successors(part, |&part| found.parts[part].parent);
            lineage.filter_map(|part| pivots[view][part].or(pivots[0][part])).next().unwrap_or(origin)
        };

        let mut rig = Rig::default();
        self.declare_keys(&mut rig);
        let mut index_of = vec![0; self.slots.len()];
        let parent_of = |slot: &Slot| if slot.run > 0 { Some(slot.part) } else { found.parts[slot.part].parent };
        let parents: Vec<_> = self.slots.iter().map(parent_of).collect();
        let children = |parent| (0..parents.len()).rev().filter(|&slot| parents[slot] == parent).collect::<Vec<_>>();
        let mut waiting = children(None);
        while let Some(slot) = waiting.pop() {
            waiting.extend(children(Some(slot)));
            let (part, run, parent) = (self.slots[slot].part, self.slots[slot].run, parents[slot]);
            let position = |view: usize| {
                let view = parent.map_or(view, |parent| self.drawn_view(parent, view));
                (pivot(Some(part), view) - pivot(parent, view)) * scale
            };
            let name = &found.parts[part].name;
            let name = if run > 0 { format!("{name}+{run}") } else { name.clone() };
            let index = rig.add(&name, parent.map(|parent| index_of[parent]), position(0), Vec::new());
            index_of[slot] = index;
            rig.parts[index].rest.alpha = if run == 0 && self.is_hidden(part) { 0.0 } else { 1.0 };
            for (view, choice) in
                self.swaps.views.iter().enumerate().filter_map(|(view, choice)| Some((view, (*choice)?)))
            {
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

        for (view, order) in self.orders.iter().enumerate() {
            let absent = (0..self.slots.len()).filter(|slot| !order.contains(slot));
            let order: Vec<usize> = order.iter().copied().chain(absent).map(|slot| index_of[slot]).collect();
            match self.swaps.views[view].filter(|_| view > 0) {
                Some(choice) => rig.key_mut(VIEW, &found.choices[choice].key).paint_order = Some(order),
                None => rig.paint_order = order,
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
        let (found, choices) = (self.found, self.choices_of(slot));
        let others: Vec<Option<usize>> =
            if choices.is_empty() { vec![None] } else { choices.iter().copied().map(Some).collect() };
        let is_same = |a: &Drawing, b: &Drawing| {
            Arc::ptr_eq(&a.art, &b.art) && (a.placement == b.placement || a.art.bounds().is_empty())
        };
        let mut offsets = Vec::new();
        for view in 0..self.swaps.views.len() {
            let to_part = to_part(self.drawn_view(self.slots[slot].part, view));
            let bank = others.iter().map(|&other| self.drawing(slot, view, other));
            let bank: Vec<Drawing> =
                bank.map(|drawing| Drawing { placement: to_part * drawing.placement, ..drawing }).collect();
            let drawings = &mut rig.parts[index].drawings;
            let known =
                drawings.chunks(bank.len()).position(|known| known.iter().zip(&bank).all(|(a, b)| is_same(a, b)));
            offsets.push(known.map_or(drawings.len(), |known| known * bank.len()));
            drawings.extend(bank.into_iter().filter(|_| known.is_none()));
        }
        for (drawing, &choice) in choices.iter().enumerate() {
            rig.key_mut(&found.choices[choice].set, &found.choices[choice].key).drawings.push((index, drawing));
        }
        for (choice, &offset) in
            self.swaps.views.iter().flatten().zip(&offsets).filter(|_| offsets.iter().any(|&offset| offset > 0))
        {
            let key = rig.key_mut(VIEW, &found.choices[*choice].key);
            if choices.is_empty() { &mut key.drawings } else { &mut key.banks }.push((index, offset));
        }
    }
}
