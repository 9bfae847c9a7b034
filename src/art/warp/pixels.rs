//! Warps a picture on a mesh of small triangles. Each pixel belongs to just one of two that share an edge,
//! so no seam shows, even through translucent art.

use std::sync::Arc;

use glam::DVec2;
use tiny_skia::{Pixmap, Transform};

use super::{Warp, most_density};
use crate::art::{Art, Content, Fill, Gradient, GradientShape, Level, Vector};
use crate::base::color::{Pixel, multiply};
use crate::base::geometry::Rect;

/// Corners are placed to this many parts of a pixel. Their products are then exact, and so is the side of an
/// edge that a pixel lies on.
const SUBPIXELS: f64 = 256.0;
/// The most cells along a side of the mesh.
const MOST_CELLS: usize = 192;

/// The pixels that are warped.
struct Texture {
    levels: Arc<Vec<Level>>,
    level: usize,
    /// What it covers in the art's space.
    area: Rect,
}

/// `source` warped, on `size` pixels at `density` of them to a unit, with the point `corner` at their top left.
/// It is `None` if the source cannot be loaded.
pub fn paint(source: &Art, warp: &Warp, corner: DVec2, density: f64, [width, height]: [usize; 2]) -> Option<Level> {
    let texture = Texture::of(source, density)?;
    let mut target = Level { width, height, pixels: vec![[0; 4]; width * height] };
    // The mesh reaches a pixel beyond the art, whose edges are softened within that.
    let ink = source.bounds();
    let area = Rect { min: ink.min - 1.0 / density, max: ink.max + 1.0 / density };
    let [columns, rows] = Warp::cells(area, (warp.step / 4.0).max(4.0 / density), MOST_CELLS);
    let mut corners = Vec::new();
    for [from, to] in warp.grid(area, [columns, rows]) {
        // The limit keeps the products of coordinates within the 53 bits of a float.
        let at = ((to - corner) * density).clamp(DVec2::splat(-5e4), DVec2::splat(5e4)) * SUBPIXELS;
        corners.push(Corner { from, at: at.round() });
    }
    let shade = |point: DVec2| {
        let inside = (point - ink.min).min(ink.max - point) * density + 0.5;
        texture.sample(point, inside.clamp(DVec2::ZERO, DVec2::ONE).element_product())
    };
    for row in 0..rows {
        for column in 0..columns {
            let first = row * (columns + 1) + column;
            let [a, b, c, d] = [first, first + 1, first + columns + 2, first + columns + 1].map(|index| corners[index]);
            fill([a, b, c], &mut target, &shade);
            fill([a, c, d], &mut target, &shade);
        }
    }
    Some(target)
}

#[derive(Clone, Copy)]
struct Corner {
    /// In the art's space.
    from: DVec2,
    /// In the target's subpixels.
    at: DVec2,
}

/// Lays a triangle over `target`. Where the mesh folds, one layer of it lies over another.
fn fill([a, mut b, mut c]: [Corner; 3], target: &mut Level, shade: &impl Fn(DVec2) -> Pixel) {
    let area = (b.at - a.at).perp_dot(c.at - a.at);
    if area == 0.0 {
        return;
    }
    if area < 0.0 {
        std::mem::swap(&mut b, &mut c);
    }
    let size = DVec2::new(target.width as f64, target.height as f64);
    let min = (a.at.min(b.at).min(c.at) / SUBPIXELS).max(DVec2::ZERO);
    let max = (a.at.max(b.at).max(c.at) / SUBPIXELS + 1.0).min(size);
    let edges = [(b.at, c.at - b.at), (c.at, a.at - c.at), (a.at, b.at - a.at)];
    // A pixel that is exactly on an edge goes to the triangle in which that edge runs down, or else right.
    let least = edges.map(|(_, run)| f64::from((run.y, run.x) < (0.0, 0.0)));
    for y in min.y as usize..max.y as usize {
        for x in min.x as usize..max.x as usize {
            let centre = (DVec2::new(x as f64, y as f64) + 0.5) * SUBPIXELS;
            let weights = edges.map(|(start, run)| run.perp_dot(centre - start));
            if weights[0] < least[0] || weights[1] < least[1] || weights[2] < least[2] {
                continue;
            }
            let sum = a.from * weights[0] + b.from * weights[1] + c.from * weights[2];
            let color = shade(sum / area.abs());
            let under = &mut target.pixels[y * target.width + x];
            *under =
                std::array::from_fn(|channel| color[channel].saturating_add(multiply(under[channel], 255 - color[3])));
        }
    }
}

impl Texture {
    /// `source` at about `density` texels to a unit, or as near to that as it has.
    fn of(source: &Art, density: f64) -> Option<Self> {
        let (level, area) = match &source.content {
            Content::Bitmap(bitmap) => {
                let levels = bitmap.levels.get()?;
                let is_too_fine = |level: &&Level| level.width as f64 > 1.5 * density * source.size.x;
                let level = levels.iter().take_while(is_too_fine).count().min(levels.len() - 1);
                return Some(Self { levels, level, area: Rect::from_size(source.size) });
            }
            Content::Vector(vector) => rasterised(vector, source.bounds(), density)?,
            Content::Panel(fill) => (swatch(fill, source.size), Rect::from_size(source.size)),
        };
        Some(Self { levels: Arc::new(vec![level]), level: 0, area })
    }

    /// The colour at a point of the art, mixed from the four nearest texels and multiplied by `share`.
    fn sample(&self, point: DVec2, share: f64) -> Pixel {
        let Level { width, height, pixels } = &self.levels[self.level];
        let size = DVec2::new(*width as f64, *height as f64);
        let at =
            ((point - self.area.min) / (self.area.max - self.area.min) * size - 0.5).clamp(DVec2::ZERO, size - 1.0);
        let [x, y] = at.to_array().map(|along| (along * 256.0) as usize);
        let columns = [(x / 256, 256 - x % 256), ((x / 256 + 1).min(width - 1), x % 256)];
        let rows = [(y / 256, 256 - y % 256), ((y / 256 + 1).min(height - 1), y % 256)];
        let mut sums = [0u64; 4];
        for (row, down) in rows {
            for (column, across) in columns {
                for (sum, value) in sums.iter_mut().zip(pixels[row * width + column]) {
                    *sum += (down * across) as u64 * u64::from(value);
                }
            }
        }
        let share = (share * 256.0) as u64;
        sums.map(|sum| ((sum * share + (1 << 23)) >> 24) as u8)
    }
}

/// The `ink` of a drawing as pixels, and what they cover.
fn rasterised(vector: &Vector, ink: Rect, density: f64) -> Option<(Level, Rect)> {
    let tree = vector.tree.get()?;
    let tile_limit = f64::from(Vector::LARGEST_TILE / vector.largest_tile);
    let density = density.min(most_density(ink.max - ink.min)).min(tile_limit);
    let size = ((ink.max - ink.min) * density).ceil();
    let mut pixmap = Pixmap::new(size.x as u32, size.y as u32)?;
    let transform =
        Transform::from_scale(density as f32, density as f32).pre_translate(-ink.min.x as f32, -ink.min.y as f32);
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    let level = Level { width: size.x as usize, height: size.y as usize, pixels: pixmap.data().as_chunks().0.to_vec() };
    Some((level, Rect { min: ink.min, max: ink.min + size / density }))
}

/// A panel of `size` as pixels.
fn swatch(fill: &Fill, size: DVec2) -> Level {
    const SIDE: usize = 512;
    let gradient = match fill {
        Fill::Solid(color) => return Level { width: 1, height: 1, pixels: vec![color.premultiplied()] },
        Fill::Gradient(gradient) => gradient,
    };
    let mut pixels = Vec::with_capacity(SIDE * SIDE);
    for index in 0..SIDE * SIDE {
        let point = (DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) + 0.5) / SIDE as f64 * size;
        let position = match gradient.shape {
            GradientShape::Linear { centre, slope } => 0.5 + (point - centre).dot(slope),
            GradientShape::Radial { centre, radii } => ((point - centre) / radii).length(),
        };
        pixels.push(gradient.ramp[(position.clamp(0.0, 1.0) * (Gradient::STEPS - 1) as f64).round() as usize]);
    }
    Level { width: SIDE, height: SIDE, pixels }
}
