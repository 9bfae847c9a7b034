//! Combines sprites into finished rows. A row is done from back to front while it is in the
//! processor's nearest cache, and goes straight on to the canvas.

use std::collections::HashMap;
use std::ops::Range;

use super::blend::lay;
use super::canvas::Band;
use super::list::{DrawList, Item, OpacityGroup, Picture};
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

impl<'a> Stack<'a> {
    /// An item that has no sprite is hidden, and is left out.
    pub fn of(list: &'a DrawList, sprites: &'a HashMap<Picture, Sprite>) -> Self {
        Self {
            background: list.background,
            layers: list.items.iter().filter_map(|item| Some((item, sprites.get(&item.picture)?))).collect(),
        }
    }

    #[inline(always)]
    pub fn within(&self, area: PixelRect) -> Self {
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
    groups: GroupRows,
}

/// A row for each open opacity group, outermost first.
#[derive(Default)]
pub struct GroupRows(Vec<GroupRow>);

/// Everything outside `inked` is clear, so a group costs only as much as it covers.
#[derive(Default)]
struct GroupRow {
    pixels: Vec<Pixel>,
    inked: Range<usize>,
}

impl GroupRows {
    /// The row that lies within `depth` groups, which is `frame` if that is none. The columns `span` are to be painted.
    #[inline(always)]
    fn target<'a>(&'a mut self, frame: &'a mut [Pixel], depth: usize, span: Range<usize>) -> &'a mut [Pixel] {
        if depth == 0 {
            return frame;
        }
        if self.0.len() < depth {
            self.0.resize_with(depth, GroupRow::default);
        }
        let GroupRow { pixels, inked } = &mut self.0[depth - 1];
        if pixels.len() < frame.len() {
            pixels.resize(frame.len(), [0; 4]);
        }
        *inked = if inked.start == inked.end { span } else { inked.start.min(span.start)..inked.end.max(span.end) };
        pixels
    }

    /// Lays each `open` group on the one below it, until `kept` remain.
    #[inline(always)]
    fn close(&mut self, frame: &mut [Pixel], open: &[OpacityGroup], kept: usize) {
        for depth in (kept..open.len()).rev() {
            let GroupRow { mut pixels, inked } = std::mem::take(&mut self.0[depth]);
            let below = &mut self.target(frame, depth, inked.clone())[inked.clone()];
            open[depth].blend.lay(below, &mut pixels[inked.clone()], open[depth].alpha);
            pixels[inked].fill([0; 4]);
            self.0[depth].pixels = pixels;
        }
    }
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
pub fn paint_row(
    row: &mut [Pixel],
    left: usize,
    y: usize,
    background: Pixel,
    layers: &[Layer],
    groups: &mut GroupRows,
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
        let wanted = &layer.0.groups[..];
        match &layer.0.picture {
            Picture::Grain(grain) => {
                groups.close(row, std::mem::take(&mut open), 0);
                grain.darken(layer.1, row, left, y);
            }
            // A light whose group is not open has nothing on this row to fall on.
            Picture::Light(light) if open.starts_with(wanted) => {
                groups.close(row, open, wanted.len());
                open = wanted;
                let span = if open.is_empty() { 0..width } else { groups.0[open.len() - 1].inked.clone() };
                light.shine(&mut groups.target(row, open.len(), span.clone())[span.clone()], left + span.start, y);
            }
            _ => {}
        }
        let Some(overlap) = Overlap::find(layer, left, width, y) else { continue };
        // The groups that this layer is not in are closed, and any that are new start clear.
        let kept = open.iter().zip(wanted).take_while(|(open, wanted)| open == wanted).count();
        groups.close(row, open, kept);
        open = wanted;
        overlap.lay_on(groups.target(row, open.len(), overlap.offset..overlap.offset + overlap.inked.len()));
    }
    groups.close(row, open, 0);
}
