//! A block of pixels somewhere on a page, and the ways in which one is laid on another.

use ag_psd::psd::BlendMode;
use glam::{DVec2, Vec3};
use image::RgbaImage;

use super::blend::blended;

/// Whole pixels of the page, from `min` up to but not including `max`.
#[derive(Clone, Copy, PartialEq)]
pub struct Area {
    pub min: DVec2,
    pub max: DVec2,
}

impl Area {
    pub const EMPTY: Self = Self { min: DVec2::ZERO, max: DVec2::ZERO };

    /// From its left, top, right and bottom, as the crate gives them.
    pub(super) fn between(edges: [Option<f64>; 4]) -> Self {
        let [left, top, right, bottom] = edges.map(|edge| edge.unwrap_or(0.0));
        Self { min: DVec2::new(left, top), max: DVec2::new(right.max(left), bottom.max(top)) }
    }

    pub fn size(self) -> [u32; 2] {
        (self.max - self.min).to_array().map(|side| side as u32)
    }

    pub fn pixels(self) -> u64 {
        self.size().map(u64::from).into_iter().product()
    }

    pub fn is_empty(self) -> bool {
        self.pixels() == 0
    }

    pub fn union(self, other: Self) -> Self {
        if self.is_empty() {
            other
        } else if other.is_empty() {
            self
        } else {
            Self { min: self.min.min(other.min), max: self.max.max(other.max) }
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    /// Where row `y` of `part` lies among this area's pixels. `part` is inside it, and is not empty.
    fn span(self, part: Self, y: f64) -> std::ops::Range<usize> {
        let start = (y - self.min.y) * (self.max.x - self.min.x) + part.min.x - self.min.x;
        start as usize..(start + part.max.x - part.min.x) as usize
    }
}

/// Its alpha is straight, as a PSD's is.
pub struct Canvas {
    pub area: Area,
    pub(super) pixels: Vec<[u8; 4]>,
}

fn color_of(pixel: [u8; 4]) -> Vec3 {
    Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0
}

fn alpha_of(pixel: [u8; 4]) -> f32 {
    f32::from(pixel[3]) / 255.0
}

fn pixel_of(color: Vec3, alpha: f32) -> [u8; 4] {
    [color.x, color.y, color.z, alpha].map(|level| (level * 255.0 + 0.5) as u8)
}

impl Canvas {
    pub(super) fn filled(area: Area, pixel: [u8; 4]) -> Self {
        Self { area, pixels: vec![pixel; area.pixels() as usize] }
    }

    /// It is clear if `rgba` does not fill the area.
    pub(super) fn of_bytes(area: Area, rgba: Vec<u8>) -> Self {
        if rgba.len() as u64 != 4 * area.pixels() {
            return Self::filled(area, [0; 4]);
        }
        Self { area, pixels: bytemuck::cast_slice_box(rgba.into_boxed_slice()).into_vec() }
    }

    /// Several pictures as one, from back to front. Each is first moved by whole pixels.
    pub fn stacked(pictures: &[(&Self, DVec2)]) -> Self {
        let moved = |&(picture, by): &(&Self, DVec2)| Area { min: picture.area.min + by, max: picture.area.max + by };
        let mut whole = Self::filled(pictures.iter().map(moved).fold(Area::EMPTY, Area::union), [0; 4]);
        for placed in pictures {
            whole.lay(&Self { area: moved(placed), pixels: placed.0.pixels.clone() }, BlendMode::Normal, 1.0);
        }
        whole
    }

    /// Calls `combine` with each pair of pixels that lie on one spot.
    pub(super) fn zip(&mut self, other: &Self, mut combine: impl FnMut(&mut [u8; 4], [u8; 4])) {
        let shared = self.area.intersection(other.area);
        if shared.is_empty() {
            return;
        }
        for row in 0..shared.size()[1] {
            let y = shared.min.y + f64::from(row);
            let theirs = &other.pixels[other.area.span(shared, y)];
            for (own, &their) in self.pixels[self.area.span(shared, y)].iter_mut().zip(theirs) {
                combine(own, their);
            }
        }
    }

    /// A copy of `area`, which is `outside` wherever this does not reach.
    pub(super) fn window(&self, area: Area, outside: [u8; 4]) -> Self {
        let mut window = Self::filled(area, outside);
        window.zip(self, |own, their| *own = their);
        window
    }

    /// Paints `above` over it, by the formula of CSS compositing.
    pub(super) fn lay(&mut self, above: &Self, mode: BlendMode, opacity: f32) {
        let hides = opacity >= 1.0 && matches!(mode, BlendMode::Normal | BlendMode::PassThrough);
        self.zip(above, |under, over| {
            if over[3] == 255 && hides {
                *under = over;
            } else if over[3] > 0 {
                let over_alpha = alpha_of(over) * opacity;
                let under_alpha = alpha_of(*under);
                let alpha = over_alpha + under_alpha * (1.0 - over_alpha);
                if alpha > 0.0 {
                    let source = color_of(over).lerp(blended(mode, color_of(*under), color_of(over)), under_alpha);
                    *under = pixel_of(color_of(*under).lerp(source, over_alpha / alpha), alpha);
                }
            }
        });
    }

    /// As `lay`, but it keeps its own alpha, which is what clipping means.
    pub(super) fn recolor(&mut self, above: &Self, mode: BlendMode, opacity: f32) {
        self.zip(above, |under, over| {
            if over[3] > 0 && under[3] > 0 {
                let source = blended(mode, color_of(*under), color_of(over));
                *under = pixel_of(color_of(*under).lerp(source, alpha_of(over) * opacity), alpha_of(*under));
            }
        });
    }

    /// Multiplies its alpha by that of `matte`, which has the same area.
    pub(super) fn cut(&mut self, matte: &Self) {
        self.zip(matte, |own, their| own[3] = ((u16::from(own[3]) * u16::from(their[3]) + 127) / 255) as u8);
    }

    /// Moves each pixel towards that of `changed`, by `opacity` times the alpha of `matte`. Those two have one area.
    pub(super) fn fade_to(&mut self, changed: &Self, matte: &Self, opacity: f32) {
        let mut result = self.window(changed.area, [0; 4]);
        for ((own, &new), &through) in result.pixels.iter_mut().zip(&changed.pixels).zip(&matte.pixels) {
            let share = alpha_of(through) * opacity;
            let alpha = alpha_of(*own) * (1.0 - share) + alpha_of(new) * share;
            if alpha > 0.0 {
                *own = pixel_of(color_of(*own).lerp(color_of(new), alpha_of(new) * share / alpha), alpha);
            }
        }
        self.zip(&result, |own, their| *own = their);
    }

    /// The box around the pixels that are not transparent.
    pub fn ink(&self) -> Area {
        let mut ink = Area::EMPTY;
        let width = self.area.size()[0].max(1) as usize;
        for (down, row) in self.pixels.chunks(width).enumerate() {
            let is_inked = |pixel: &[u8; 4]| pixel[3] > 0;
            if let Some((left, right)) = row.iter().position(is_inked).zip(row.iter().rposition(is_inked)) {
                let min = self.area.min + DVec2::new(left as f64, down as f64);
                ink = ink.union(Area { min, max: min + DVec2::new((right + 1 - left) as f64, 1.0) });
            }
        }
        ink
    }

    /// Its ink alone, with a clear pixel all round so that its edges are smooth when it turns.
    pub fn cropped(&self) -> Self {
        let ink = self.ink();
        self.window(if ink.is_empty() { ink } else { Area { min: ink.min - 1.0, max: ink.max + 1.0 } }, [0; 4])
    }

    pub fn is_opaque_over(&self, area: Area) -> bool {
        self.area.intersection(area) == area && self.window(area, [0; 4]).pixels.iter().all(|pixel| pixel[3] == 255)
    }

    pub fn into_image(self) -> RgbaImage {
        let [width, height] = self.area.size();
        RgbaImage::from_raw(width, height, self.pixels.into_flattened()).expect("a canvas fills its area")
    }
}
