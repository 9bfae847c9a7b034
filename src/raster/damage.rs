//! Which parts of a frame differ from the frame before.

use std::cmp::Ordering;
use std::ops::Range;

use super::list::{DrawList, Item, Picture};
use crate::base::geometry::PixelRect;

/// Rows in a band, the unit of parallel work. It is even, so that no chroma sample is split.
pub const BAND_HEIGHT: usize = 16;
/// Pixels across a cell of a band.
const CELL_WIDTH: usize = 32;

/// Two pictures that differ only within some areas, which are counted from their own corner.
pub struct Patch {
    pub from: Picture,
    pub to: Picture,
    pub areas: Vec<PixelRect>,
}

impl Patch {
    fn turns(&self, old: &Item, new: &Item) -> bool {
        old.area == new.area && old.groups == new.groups && self.from == old.picture && self.to == new.picture
    }
}

pub struct Damage {
    width: usize,
    columns: usize,
    cells: Vec<bool>,
}

impl Damage {
    /// Where a frame of `size` that showed `before` must be painted again to show `after`.
    pub fn between(before: Option<&DrawList>, after: &DrawList, patches: &[Patch], size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let columns = width.div_ceil(CELL_WIDTH);
        // A new background or a transition changes every pixel, as does having no earlier frame.
        let before = before
            .filter(|before| before.background == after.background && before.mix.is_none() && after.mix.is_none());
        let mut damage = Self { width, columns, cells: vec![before.is_none(); columns * height.div_ceil(BAND_HEIGHT)] };
        let Some(before) = before else { return damage };
        // Both lists are sorted by `order`, so one pass pairs each item with its earlier self.
        let mut old = before.items.iter().peekable();
        let mut new = after.items.iter().peekable();
        loop {
            let changed = match (old.peek(), new.peek()) {
                (None, None) => return damage,
                (Some(a), Some(b)) => match a.order.cmp(&b.order) {
                    Ordering::Less => [old.next(), None],
                    Ordering::Greater => [None, new.next()],
                    Ordering::Equal => [old.next(), new.next()],
                },
                _ => [old.next(), new.next()],
            };
            if let [Some(old), Some(new)] = changed
                && let Some(patch) = patches.iter().find(|patch| patch.turns(old, new))
            {
                let PixelRect { left: x, top: y, .. } = new.area;
                for &PixelRect { left, top, right, bottom } in &patch.areas {
                    let moved = PixelRect { left: left + x, top: top + y, right: right + x, bottom: bottom + y };
                    damage.add(moved.intersection(new.area));
                }
            } else if changed[0] != changed[1] {
                for item in changed.into_iter().flatten() {
                    damage.add(item.area);
                }
            }
        }
    }

    fn add(&mut self, area: PixelRect) {
        let columns = area.left as usize / CELL_WIDTH..(area.right as usize).div_ceil(CELL_WIDTH);
        for band in area.top as usize / BAND_HEIGHT..(area.bottom as usize).div_ceil(BAND_HEIGHT) {
            self.cells[band * self.columns..][columns.clone()].fill(true);
        }
    }

    /// The damaged stretches of one band, in pixels.
    pub fn spans(&self, band: usize) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.cells[band * self.columns..][..self.columns].chunk_by(|a, b| a == b).filter_map(move |run| {
            let start = end;
            end += run.len() * CELL_WIDTH;
            let is_damaged = run[0];
            if is_damaged { Some(start..end.min(self.width)) } else { None }
        })
    }
}
