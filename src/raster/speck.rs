//! One particle: a small shape that is worked out for each pixel, which is far quicker than filling a path.

use glam::{DAffine2, DVec2};

use super::blend::faded;
use super::sprite::{Row, Sprite};
use crate::base::color::Pixel;
use crate::base::digest::identified;
use crate::base::geometry::{PixelRect, Rect};

/// Each fills the square from -1 to 1.
#[derive(Clone, Copy, PartialEq)]
pub enum SpeckShape {
    /// It is brightest at +x, and fades to its tail.
    Streak,
    Disc,
    /// A disc that fades from its middle to its edge.
    Puff,
    Square,
}

#[derive(Clone)]
pub struct Speck {
    shape: SpeckShape,
    /// From the shape's space to the block's pixels.
    transform: DAffine2,
    color: Pixel,
    pub(super) size: [usize; 2],
}

identified! { enum SpeckShape { Streak, Disc, Puff, Square } }
identified!(Speck { shape, transform, color, size });

impl Speck {
    /// `shape` under `transform`, whose axes are at right angles, in a frame of `size`; unless none of it shows.
    pub fn place(
        shape: SpeckShape,
        mut transform: DAffine2,
        color: Pixel,
        size: [u32; 2],
    ) -> Option<(PixelRect, Self)> {
        if color[3] == 0 || !transform.is_finite() || transform.matrix2.determinant().abs() < 1e-6 {
            return None;
        }
        let bounds = Rect { min: DVec2::NEG_ONE, max: DVec2::ONE }.transformed(&transform);
        let area = PixelRect::around(bounds, 0.5).intersection(PixelRect::from_size(size));
        if area.is_empty() {
            return None;
        }
        transform.translation -= area.to_rect().min;
        Some((area, Self { shape, transform, color, size: [area.width(), area.height()] }))
    }

    #[inline(always)]
    pub(super) fn rasterise(&self, buffer: Vec<Pixel>) -> Sprite {
        let [_, height] = self.size;
        let mut sprite = Sprite::in_buffer(buffer, self.size);
        let to_shape = self.transform.inverse();
        let step = to_shape.matrix2.x_axis.as_vec2();
        let half_length = self.transform.matrix2.x_axis.length() as f32;
        let half_width = self.transform.matrix2.y_axis.length() as f32;
        // The share of a pixel that lies within a band, which may itself be thinner than a pixel.
        let within = |position: f32, half: f32| ((1.0 - position.abs()) * half + 0.5).min(2.0 * half).clamp(0.0, 1.0);
        for y in 0..height {
            let start = to_shape.transform_point2(DVec2::new(0.5, y as f64 + 0.5)).as_vec2();
            let pixels = sprite.row_pixels_mut(y);
            for (x, pixel) in (0i32..).zip(pixels.iter_mut()) {
                let point = start + step * x as f32;
                let cover = match self.shape {
                    SpeckShape::Square => within(point.x, half_length) * within(point.y, half_width),
                    SpeckShape::Streak => {
                        within(point.x, half_length)
                            * within(point.y, half_width)
                            * (0.55 + 0.45 * point.x).clamp(0.0, 1.0)
                    }
                    SpeckShape::Disc => within(point.length(), half_width),
                    SpeckShape::Puff => {
                        let inside = (1.0 - point.length_squared()).max(0.0);
                        inside * inside
                    }
                };
                *pixel = faded(u32::from_le_bytes(self.color), (cover * 255.0 + 0.5) as u32).to_le_bytes();
            }
            let first = pixels.iter().position(|pixel| pixel[3] > 0).unwrap_or(0);
            let end = pixels.iter().rposition(|pixel| pixel[3] > 0).map_or(0, |last| last + 1);
            sprite.rows.push(Row { inked: first..end, opaque: end..end, flat: None });
        }
        sprite
    }
}
