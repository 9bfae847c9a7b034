//! Which layers show for each key, and where they are once their markers are brought together.

use glam::DVec2;

use super::layers::{Content, Layers, Piece};
use super::names::Choice;
use crate::art::SvgSource;
use crate::base::geometry::{Rect, around};
use crate::rig2d::face::{EYELID, OPEN, VISEME};
use crate::rig2d::rig::{VIEW, VIEWS};

/// The key of a set whose drawings are all hidden.
const NONE: &str = "none";

pub struct Swaps {
    /// For each choice, the ones to show for it in order of preference. The last is its set's rest.
    preferences: Vec<[usize; 3]>,
    /// The rest view first. A rig with no views has one `None`.
    pub views: Vec<Option<usize>>,
    /// For each layer, how far its art is moved to be where it belongs.
    pub offsets: Vec<DVec2>,
    /// For each layer, the moved point that it is held by, if it is marked.
    pub pins: Vec<Option<DVec2>>,
}

impl Swaps {
    /// Adds to `found` the rest key of each set that has no drawing for it.
    pub fn new<'a>(found: &mut Layers<'a>, source: Option<&SvgSource<'a>>) -> Self {
        let mut preferences = Vec::new();
        // The list of choices grows during the loop, as missing rest keys are added to it.
        while let Some(choice) = found.choices.get(preferences.len()).cloned() {
            // A form such as `viseme@happy=A` falls back on `viseme=A`.
            let plain = Choice { set: choice.family().into(), key: choice.key.clone() };
            let plain = found.choices.iter().position(|known| *known == plain);
            let rest = found.choice(rest_of(choice.family(), found));
            preferences.push([preferences.len(), plain.unwrap_or(rest), rest]);
        }
        let mut views: Vec<_> =
            (0..found.choices.len()).filter(|&choice| found.choices[choice].set == VIEW).map(Some).collect();
        // The rest view sorts first, then the usual views from front to back, then any others.
        let turn =
            |view: usize| VIEWS.iter().position(|&usual| usual == found.choices[view].key).unwrap_or(VIEWS.len());
        views.sort_by_key(|view| view.map(|view| (preferences[view][2] != view, turn(view))));
        views.resize(views.len().max(1), None);
        let mut swaps = Self { preferences, views, offsets: Vec::new(), pins: Vec::new() };
        swaps.register(found, source);
        swaps
    }

    pub fn rest_of(&self, choice: usize) -> usize {
        self.preferences[choice][2]
    }

    /// Whether `layer` shows in `view` while its other set shows `other`. With no `other`, any
    /// key of that set will do.
    pub fn shows(&self, found: &Layers, layer: usize, view: Option<usize>, other: Option<usize>) -> bool {
        for layer in found.lineage(layer) {
            let layer = &found.layers[layer];
            let Some(own) = layer.choice else { continue };
            let wanted = if found.choices[own].set == VIEW { view } else { other };
            let Some(wanted) = wanted else { continue };
            // A swap drawing shows when it is a fallback of the wanted key, and no sibling is a better one.
            let preferred = &self.preferences[wanted];
            let Some(rank) = preferred.iter().position(|&choice| choice == own) else { return false };
            let siblings = &found.layers[layer.parent].swaps;
            let is_offered = |choice: &usize| siblings.iter().any(|&swap| found.layers[swap].choice == Some(*choice));
            if preferred[..rank].iter().any(is_offered) {
                return false;
            }
        }
        true
    }

    /// Moves each swap drawing that has a marker onto the marker of what it lies in.
    fn register<'a>(&mut self, found: &Layers<'a>, source: Option<&SvgSource<'a>>) {
        for (index, layer) in found.layers.iter().enumerate() {
            let mut offset = self.offsets.get(layer.parent).copied().unwrap_or_default();
            let mut pin = None;
            if layer.choice.is_some() {
                pin = self.pins[layer.parent];
                offset = match pin.zip(layer.marker) {
                    Some((pin, marker)) => pin - marker,
                    None => offset + self.gap_to_rest_view(found, index, source).unwrap_or_default(),
                };
            }
            self.offsets.push(offset);
            self.pins.push(pin.or(self.marker_within(found, index).map(|marker| marker + offset)));
        }
    }

    /// The layer's own marker, or else that of its resting drawing, or else of any.
    fn marker_within(&self, found: &Layers, layer: usize) -> Option<DVec2> {
        let marked =
            found.layers[layer].swaps.iter().map(|&swap| &found.layers[swap]).filter(|swap| swap.marker.is_some());
        let resting = marked.min_by_key(|swap| swap.choice.map(|choice| self.rest_of(choice) != choice));
        found.layers[layer].marker.or(resting.and_then(|swap| swap.marker))
    }

    /// A view of the whole figure that has no marker, and is drawn clear of the rest view, belongs on
    /// the same spot.
    fn gap_to_rest_view<'a>(&self, found: &Layers<'a>, layer: usize, source: Option<&SvgSource<'a>>) -> Option<DVec2> {
        let own =
            found.layers[layer].choice.filter(|&own| found.choices[own].set == VIEW && self.rest_of(own) != own)?;
        let siblings = &found.layers[found.layers[layer].parent].swaps;
        let rest = *siblings.iter().find(|&&swap| found.layers[swap].choice == Some(self.rest_of(own)))?;
        let is_in_a_view = |piece: &Piece| found.lineage(piece.layer).any(|above| siblings.contains(&above));
        if !found.pieces.iter().all(is_in_a_view) {
            return None;
        }
        let measure = |holder: usize| {
            let inside = found.pieces.iter().filter(|piece| found.lineage(piece.layer).any(|above| above == holder));
            around(inside.filter_map(|piece| match &piece.content {
                Content::Elements(elements) => {
                    source?.measure(&elements.iter().map(|steps| (&steps[..], DVec2::ZERO)).collect::<Vec<_>>())
                }
                Content::Pixels(own) => Some(Rect { min: own.area.min, max: own.area.max }),
                _ => None,
            }))
        };
        let own = measure(layer)?;
        let rest = measure(rest)?;
        let overlap = own.intersection(rest);
        let is_clear = overlap.min.cmpgt(overlap.max).any();
        if is_clear { Some(along(rest, 1.0) - along(own, 1.0)) } else { None }
    }
}

/// The point that is `share` of the way down the middle of `area`.
pub fn along(area: Rect, share: f64) -> DVec2 {
    area.min + (area.max - area.min) * DVec2::new(0.5, share)
}

/// The key that a set shows until it is changed.
pub fn rest_of(family: &str, found: &Layers) -> Choice {
    let named = |key: &str| Choice { set: family.into(), key: key.into() };
    let (usual, absent): (&[&str], _) = match family {
        VIEW => (&VIEWS[..1], VIEWS[0]),
        VISEME => (&["X", "A"], "X"),
        EYELID => (&[OPEN], OPEN),
        _ => (&[], NONE),
    };
    let is_drawn = |choice: &Choice| (0..found.layers.len()).any(|layer| found.choice_of(layer) == Some(choice));
    if let Some(choice) = usual.iter().map(|key| named(key)).find(is_drawn) {
        return choice;
    }
    // Any set but a face's rests on the drawing that the artist left visible.
    if ![VISEME, EYELID].contains(&family) {
        for (index, layer) in found.layers.iter().enumerate() {
            if !layer.hidden
                && let Some(choice) = found.choice_of(index)
                && choice.set == family
            {
                return choice.clone();
            }
        }
    }
    named(absent)
}
