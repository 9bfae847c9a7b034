//! One square of a master. Flat art is mostly plain colour, so only the cells that an edge crosses keep their texels.

use glam::{DAffine2, DVec2, IVec2};
use tiny_skia::{PixmapMut, Transform};

use super::Master;
use crate::art::Content;
use crate::raster::vector;

/// Texels along a cell's side.
pub const CELL: usize = 32;
/// A cell also has the first texels of its neighbours, so that a sample needs only one cell.
const STORED: usize = CELL + 1;
/// A texel is the mean of four rasterised points, and so is about as wide as a pixel. A cell needs one more of those.
const POINTS: usize = STORED + 1;
/// Points around a tile that are drawn and not used, since a hairline is drawn differently where it is cut.
const BORDER: usize = 2;

#[derive(Clone, Copy)]
pub enum Cell {
    /// `run` counts this cell and those to its right that have the same colour.
    Plain { color: u32, run: u16 },
    /// Where its first row is in the tile's `detail`, and how far each row is from the last.
    Detailed { start: u32, stride: u16 },
}

pub struct Tile {
    /// A tile at the edge of its master has fewer than the others.
    columns: usize,
    cells: Vec<Cell>,
    /// The detailed cells of each row lie side by side, so that a row of pixels reads straight through memory.
    pub detail: Vec<u32>,
}

impl Tile {
    /// `points` is working memory.
    #[inline(always)]
    pub fn draw(master: &Master, place: IVec2, points: &mut Vec<u32>) -> Self {
        let corner = (place * master.tile_side()).as_dvec2();
        let size = (master.extent() - corner).min(DVec2::splat(master.tile_side().into()));
        let [columns, rows] = size.to_array().map(|side| (side as usize).div_ceil(CELL));
        let [width, height] = [columns, rows].map(|cells| cells * CELL + POINTS - CELL + 2 * BORDER);
        points.clear();
        points.resize(width * height, 0);
        rasterise(master, corner, points, [width, height]);

        let mut tile = Self { columns, cells: Vec::with_capacity(columns * rows), detail: Vec::new() };
        for row in 0..rows {
            let points_of = |column: usize| &points[(BORDER + row * CELL) * width + BORDER + column * CELL..];
            let mut is_detailed = Vec::with_capacity(columns);
            for column in 0..columns {
                is_detailed.push(!is_plain(points_of(column), width));
            }
            let stride = STORED * is_detailed.iter().filter(|&&is_detailed| is_detailed).count();
            let mut start = tile.detail.len();
            tile.detail.resize(start + STORED * stride, 0);
            for (column, is_detailed) in is_detailed.into_iter().enumerate() {
                if is_detailed {
                    average(points_of(column), width, &mut tile.detail[start..], stride);
                    tile.cells.push(Cell::Detailed { start: start as u32, stride: stride as u16 });
                    start += STORED;
                } else {
                    tile.cells.push(Cell::Plain { color: points_of(column)[0], run: 1 });
                }
            }
        }
        for row in tile.cells.chunks_mut(columns) {
            for column in (1..columns).rev() {
                if let [Cell::Plain { color, run }, Cell::Plain { color: next, run: later }] =
                    &mut row[column - 1..=column]
                    && color == next
                {
                    *run += *later;
                }
            }
        }
        tile.detail.shrink_to_fit();
        tile
    }

    #[inline(always)]
    pub fn cell(&self, column: usize, row: usize) -> Option<Cell> {
        if column < self.columns { self.cells.get(row * self.columns + column).copied() } else { None }
    }

    /// With an allowance for its place in the table.
    pub fn bytes(&self) -> usize {
        256 + size_of_val(&*self.cells) + size_of_val(&*self.detail)
    }
}

fn rasterise(master: &Master, corner: DVec2, points: &mut [u32], [width, height]: [usize; 2]) {
    let Content::Vector(art) = &master.art.content else { return };
    let Some(tree) = art.tree.get() else { return };
    // A texel's centre is the corner that its four points share.
    let to_points = DAffine2::from_translation(BORDER as f64 + 1.0 - corner) * master.to_texels();
    let [sx, ky, kx, sy, tx, ty] = to_points.to_cols_array().map(|value| value as f32);
    if let Some(mut target) = PixmapMut::from_bytes(bytemuck::cast_slice_mut(points), width as u32, height as u32) {
        vector::draw_part(&tree, Transform::from_row(sx, ky, kx, sy, tx, ty), &mut target);
    }
}

#[inline(always)]
fn is_plain(points: &[u32], width: usize) -> bool {
    for row in 0..POINTS {
        let mut differences = 0;
        for point in &points[row * width..][..POINTS] {
            differences |= point ^ points[0];
        }
        if differences != 0 {
            return false;
        }
    }
    true
}

#[inline(always)]
fn average(points: &[u32], width: usize, texels: &mut [u32], stride: usize) {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    for row in 0..STORED {
        let texels = &mut texels[row * stride..][..STORED];
        let upper = &points[row * width..][..POINTS];
        let lower = &points[(row + 1) * width..][..POINTS];
        for (x, texel) in texels.iter_mut().enumerate() {
            let mut even = 0x0002_0002u32;
            let mut odd = 0x0002_0002u32;
            for point in [upper[x], upper[x + 1], lower[x], lower[x + 1]] {
                even = even.wrapping_add(point & EVEN_BYTES);
                odd = odd.wrapping_add(point >> 8 & EVEN_BYTES);
            }
            *texel = (even >> 2 & EVEN_BYTES) | (odd << 6 & !EVEN_BYTES);
        }
    }
}
