//! Combines sprites into finished rows. A row is done from back to front while it is in the
//! processor's nearest cache, and goes straight on to the canvas.

use std::ops::Range;

use super::blend::{lay, lay_faded};
use super::canvas::Band;
use super::list::{Item, OpacityGroup, Picture};
use super::mix::Mix;
use super::sprite::Sprite;
use crate::base::color::Pixel;
use crate::base::geometry::PixelRect;

/// An item, and its picture rasterised.
pub type Layer<'a> = (&'a Item, &'a Sprite);

/// A draw list with its sprites.
pub struct Stack<'a> {
    pub background: Pixel,
    pub layers: Vec<Layer<'a>>,
}

impl Stack<'_> {
    #[inline(always)]
    fn within(&self, area: PixelRect) -> Self {
        Self {
            layers: self.layers.iter().filter(|(item, _)| !item.area.intersection(area).is_empty()).copied().collect(),
            ..*self
        }
    }
}

/// Paints the columns `span` of one band, in a frame of `size`.
#[inline(always)]
pub fn paint_span(
    band: &mut Band,
    span: Range<usize>,
    size: [u32; 2],
    own: &Stack,
    mix: Option<&(&Mix, Stack)>,
    scratch: &mut Scratch,
) {
    let rows = band.rows();
    let area =
        PixelRect { left: span.start as i32, right: span.end as i32, top: rows.start as i32, bottom: rows.end as i32 };
    let own = own.within(area);
    let mix = mix.map(|(mix, other)| (mix, other.within(area)));
    let Scratch { pair, other, groups } = scratch;
    pair.resize(2 * span.len(), [0; 4]);
    // Rows are painted in pairs, because a chroma sample is the mean of two rows.
    for top in rows.clone().step_by(2) {
        let pair = &mut pair[..span.len() * (rows.end - top).min(2)];
        for (y, row) in (top..).zip(pair.chunks_exact_mut(span.len())) {
            paint_row(row, span.start, y, own.background, &own.layers, groups);
            if let Some((mix, stack)) = &mix {
                other.resize(span.len(), [0; 4]);
                paint_row(other, span.start, y, stack.background, &stack.layers, groups);
                mix.apply(row, other, [span.start, y], size);
            }
        }
        band.store(top, span.clone(), pair);
    }
}

/// Working rows, kept to save allocating them.
#[derive(Default)]
pub struct Scratch {
    pair: Vec<Pixel>,
    other: Vec<Pixel>,
    groups: Vec<Vec<Pixel>>,
}

/// The part of one sprite's row that falls on a stretch of the frame's, in the sprite's columns.
struct Overlap<'a> {
    pixels: &'a [Pixel],
    inked: Range<usize>,
    opaque: Range<usize>,
    flat: Option<Pixel>,
    /// Where `inked` starts in the stretch.
    offset: usize,
}

impl<'a> Overlap<'a> {
    #[inline(always)]
    fn find(&(item, sprite): &Layer<'a>, left: usize, width: usize, y: usize) -> Option<Self> {
        let sprite_left = item.area.left as usize;
        let y = y.checked_sub(item.area.top as usize)?;
        let row = sprite.rows.get(y)?;
        let inked = row.inked.start.max(left.saturating_sub(sprite_left))
            ..row.inked.end.min((left + width).saturating_sub(sprite_left));
        if inked.is_empty() {
            return None;
        }
        let opaque = row.opaque.start.clamp(inked.start, inked.end)..row.opaque.end.clamp(inked.start, inked.end);
        Some(Self {
            pixels: sprite.row_pixels(y),
            offset: sprite_left + inked.start - left,
            inked,
            opaque,
            flat: row.flat,
        })
    }

    #[inline(always)]
    fn lay_on(&self, row: &mut [Pixel]) {
        let Self { pixels, inked, opaque, .. } = self;
        let (before, rest) = row[self.offset..][..inked.len()].split_at_mut(opaque.start - inked.start);
        let (middle, after) = rest.split_at_mut(opaque.len());
        lay(before, &pixels[inked.start..opaque.start]);
        match self.flat {
            Some(color) => middle.fill(color),
            None => middle.copy_from_slice(&pixels[opaque.clone()]),
        }
        lay(after, &pixels[opaque.end..inked.end]);
    }
}

#[inline(always)]
fn paint_row(
    row: &mut [Pixel],
    left: usize,
    y: usize,
    background: Pixel,
    layers: &[Layer],
    groups: &mut Vec<Vec<Pixel>>,
) {
    let width = row.len();
    let hides_all_behind = |layer: &Layer| {
        layer.0.groups.is_empty()
            && Overlap::find(layer, left, width, y).is_some_and(|overlap| overlap.opaque.len() == width)
    };
    // Painting starts from the nearest layer that covers the whole stretch.
    let first = match layers.iter().rposition(hides_all_behind) {
        Some(index) => index,
        None => {
            row.fill(background);
            0
        }
    };
    let mut open: &[OpacityGroup] = &[];
    for layer in &layers[first..] {
        if let Picture::Grain(grain) = &layer.0.picture {
            close_groups(row, groups, std::mem::take(&mut open), 0);
            grain.darken(layer.1, row, left, y);
        }
        let Some(overlap) = Overlap::find(layer, left, width, y) else { continue };
        // The groups that this layer is not in are closed, and a clear row is opened for each that is new.
        let wanted = &layer.0.groups[..];
        let kept = open.iter().zip(wanted).take_while(|(open, wanted)| open == wanted).count();
        close_groups(row, groups, open, kept);
        groups.resize_with(groups.len().max(wanted.len()), Vec::new);
        for group in &mut groups[kept..wanted.len()] {
            group.clear();
            group.resize(width, [0; 4]);
        }
        open = wanted;
        overlap.lay_on(if open.is_empty() { row } else { &mut groups[open.len() - 1] });
    }
    close_groups(row, groups, open, 0);
}

/// Lays each open opacity group on the one below it, until `kept` remain.
#[inline(always)]
fn close_groups(row: &mut [Pixel], groups: &mut [Vec<Pixel>], open: &[OpacityGroup], kept: usize) {
    for depth in (kept..open.len()).rev() {
        let (below, above) = groups.split_at_mut(depth);
        lay_faded(below.last_mut().map_or(row, |group| group), &above[0], open[depth].alpha);
    }
}
