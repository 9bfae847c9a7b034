//! A view's triangles, sorted into tiles.

use std::cmp::Reverse;

use super::coverage::TILE;
use super::projection::Projection;
use super::scene::View;
use super::surface::Surface;

/// Fixed-point steps in a pixel.
pub const SUBPIXELS: i32 = 64;
/// Triangles that one thread sets up at a time.
pub const BATCH: usize = 4096;

/// Neighbours in a mesh lie close together, so this many at a time are ruled out of a row of tiles.
const RUN: usize = 32;

/// A triangle on the screen, clockwise. It fills one line of the processor's cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Triangle {
    pub corners: [[i32; 2]; 3],
    /// Reversed depth at the first corner, and its change for each pixel right and down.
    pub reversed_depth: [f32; 3],
    pub nearest: f32,
    /// The first and last pixels that it may touch: left, top, right and bottom.
    pub extent: [u16; 4],
    pub surface: u32,
    /// Which of its mesh's triangles it is, or was cut from.
    pub index: u32,
    pub faces_eye: bool,
}

/// Every triangle that a view can see.
pub struct Triangles<'a> {
    pub surfaces: &'a [Surface<'a>],
    pub view: &'a View,
    pub size: [usize; 2],
    /// In a fixed order, since the first of two at the same depth is the one that shows.
    batches: Vec<&'a Batch>,
}

pub struct Batch {
    pub triangles: Vec<Triangle>,
    /// For each triangle, the first and last rows of tiles that it touches; and the same for each run, and for all.
    bands: Vec<[u16; 2]>,
    run_bands: Vec<[u16; 2]>,
    all_bands: [u16; 2],
    /// The first and last columns of tiles that any touches.
    all_columns: [u16; 2],
    /// The bits of the greatest reversed depth, which are in the same order as it is.
    nearest: u32,
}

impl Batch {
    pub fn of(triangles: Vec<Triangle>) -> Self {
        let bands: Vec<[u16; 2]> = triangles
            .iter()
            .map(|triangle| [triangle.extent[1] / TILE as u16, triangle.extent[3] / TILE as u16])
            .collect();
        let run_bands: Vec<[u16; 2]> = bands.chunks(RUN).map(span_of).collect();
        let all_bands = span_of(&run_bands);
        let mut all_columns = [u16::MAX, 0];
        let mut nearest = 0;
        for triangle in &triangles {
            all_columns = [all_columns[0].min(triangle.extent[0]), all_columns[1].max(triangle.extent[2])];
            nearest = nearest.max(triangle.nearest.max(0.0).to_bits());
        }
        Self {
            triangles,
            bands,
            run_bands,
            all_bands,
            all_columns: all_columns.map(|side| side / TILE as u16),
            nearest,
        }
    }
}

fn span_of(bands: &[[u16; 2]]) -> [u16; 2] {
    let mut span = [u16::MAX, 0];
    for &[top, bottom] in bands {
        span = [span[0].min(top), span[1].max(bottom)];
    }
    span
}

impl<'a> Triangles<'a> {
    /// `projection` has been updated with the rest.
    pub fn new(surfaces: &'a [Surface<'a>], view: &'a View, size: [usize; 2], projection: &'a Projection) -> Self {
        let mut batches: Vec<&Batch> = projection.batches().collect();
        // Near batches come first and back faces last, so that most of what is hidden is never rasterised.
        // Surfaces that cast no shadow come late too: a floor spans every distance, and hides least.
        batches.sort_by_cached_key(|batch| {
            let first = &batch.triangles[0];
            (!first.faces_eye, !surfaces[first.surface as usize].casts_shadow, Reverse(batch.nearest))
        });
        Self { surfaces, view, size, batches }
    }

    /// For each tile of a row, the triangles that may touch it, if it is `wanted`.
    pub fn by_tile(&self, band: usize, wanted: &[bool]) -> Vec<Vec<&'a Triangle>> {
        let found = self.in_band(band as u16, wanted);
        let columns =
            |triangle: &Triangle| usize::from(triangle.extent[0]) / TILE..usize::from(triangle.extent[2]) / TILE + 1;
        // The lists' lengths are found first. That loop has no branch, so it fetches many triangles from memory at once.
        let mut changes = vec![0; wanted.len() + 1];
        for triangle in &found {
            changes[columns(triangle).start] += 1;
            changes[columns(triangle).end] -= 1;
        }
        let mut tiles = Vec::with_capacity(wanted.len());
        let mut length: isize = 0;
        for (&is_wanted, change) in wanted.iter().zip(changes) {
            length += change;
            tiles.push(Vec::with_capacity(if is_wanted { length as usize } else { 0 }));
        }
        for triangle in found {
            for column in columns(triangle) {
                if wanted[column] {
                    tiles[column].push(triangle);
                }
            }
        }
        tiles
    }

    /// The triangles that may touch the `wanted` tiles of a row.
    fn in_band(&self, band: u16, wanted: &[bool]) -> Vec<&'a Triangle> {
        let crosses = |[top, bottom]: [u16; 2]| (top <= band) & (band <= bottom);
        let mut found = Vec::new();
        for batch in self.batches.iter().filter(|batch| crosses(batch.all_bands)) {
            let [left, right] = batch.all_columns.map(usize::from);
            if !wanted[left..=right].contains(&true) {
                continue;
            }
            for (run, &run_bands) in batch.run_bands.iter().enumerate() {
                if !crosses(run_bands) {
                    continue;
                }
                // Every triangle is written, and is kept by counting it. A branch here could not be predicted.
                let mut kept = [&batch.triangles[0]; RUN];
                let mut count = 0;
                for (triangle, &own) in batch.triangles[run * RUN..].iter().zip(&batch.bands[run * RUN..]).take(RUN) {
                    kept[count % RUN] = triangle;
                    count += usize::from(crosses(own));
                }
                found.extend_from_slice(&kept[..count]);
            }
        }
        found
    }
}
