//! A picture's shape in one colour, grown and moved: an outline, or a paper shadow.

use std::f64::consts::TAU;

use glam::{DMat2, DVec2};

use super::blend::faded;
use super::list::Picture;
use super::sprite::{Row, Sprite};
use crate::base::color::Pixel;
use crate::base::digest::identified;
use crate::base::geometry::{PixelRect, Rect};

#[derive(Clone)]
pub struct Silhouette {
    /// The picture whose shape this is. It is in the same list, so it is rasterised only once.
    pub(super) of: Picture,
    /// Where that picture's corner is in this one.
    corner: [i32; 2],
    /// Left, top, right and bottom: whether the frame's edge cuts that picture off there.
    is_cut: [bool; 4],
    /// The places where a copy of it is laid, in 256ths of a pixel.
    copies: Vec<[i32; 2]>,
    color: Pixel,
    pub(super) size: [usize; 2],
}

identified!(Silhouette { of, corner, is_cut, copies, color, size });

impl Silhouette {
    /// Behind `picture`, which fills `area` of a frame of `size`. `spread` takes a unit circle to the
    /// outline's reach in pixels.
    pub fn behind(
        picture: &Picture,
        area: PixelRect,
        spread: DMat2,
        offset: DVec2,
        color: Pixel,
        size: [u32; 2],
    ) -> Option<(PixelRect, Self)> {
        let reach = spread.x_axis.length().max(spread.y_axis.length());
        // Enough copies that the edge looks round, and inner rings so that thin lines are filled out.
        let around = if reach > 3.5 { 16 } else { 8 } * (1 + u32::from(reach > 14.0));
        let rings = (reach / 6.0).ceil().min(4.0) as u32;
        let mut places = Vec::with_capacity((rings * around + 1) as usize);
        for ring in 1..=rings {
            let radius = f64::from(ring) / f64::from(rings);
            for step in 0..around {
                let angle = TAU * f64::from(step) / f64::from(around);
                places.push(offset + spread * DVec2::new(libm::cos(angle), libm::sin(angle)) * radius);
            }
        }
        places.push(offset);
        places.retain(|place| place.abs().max_element() < 1e5);
        // A copy that lies further off than the frame is wide looks the same there, and needs far less room.
        let far = DVec2::from(size.map(f64::from)) + 2.0;
        for place in &mut places {
            *place = place.clamp(-far, far);
        }
        let least = places.iter().copied().reduce(DVec2::min)?;
        let most = places.iter().copied().reduce(DVec2::max)?;
        let [min, max] =
            [[area.left, area.top], [area.right, area.bottom]].map(|corner| DVec2::from(corner.map(f64::from)));
        let frame = PixelRect::from_size(size);
        let is_cut = [area.left == 0, area.top == 0, area.right == frame.right, area.bottom == frame.bottom];
        // A picture is taken to carry on past the frame's edge, so its shadow starts at the edge too.
        let least = DVec2::select([is_cut[0], is_cut[1]].into(), least.min(DVec2::ZERO), least);
        let most = DVec2::select([is_cut[2], is_cut[3]].into(), most.max(DVec2::ZERO), most);
        let own = PixelRect::around(Rect { min: min + least, max: max + most }, 0.0).intersection(frame);
        if own.is_empty() {
            return None;
        }
        let copies = places.iter().map(|place| (place * 256.0).round().as_ivec2().to_array()).collect();
        let corner = [area.left - own.left, area.top - own.top];
        let size = [own.width(), own.height()];
        Some((own, Self { of: picture.clone(), corner, is_cut, copies, color, size }))
    }

    /// Whether the two have the same colour, and the same reach and offset to within an eighth of a pixel.
    pub(super) fn is_styled_like(&self, other: &Self) -> bool {
        let mut pairs = self.copies.as_flattened().iter().zip(other.copies.as_flattened());
        self.color == other.color
            && self.copies.len() == other.copies.len()
            && pairs.all(|(own, theirs)| own.abs_diff(*theirs) <= 256 / 8)
    }

    #[inline(always)]
    pub(super) fn rasterise(&self, source: &Sprite, buffer: Vec<Pixel>) -> Sprite {
        let [width, height] = self.size;
        // The source's alpha, over this picture and as far around it as any copy reads.
        let extent = |axis: usize| {
            let shifts = || self.copies.iter().map(|copy| copy[axis] >> 8);
            (shifts().max().unwrap_or(0) + 1, shifts().min().unwrap_or(0))
        };
        let (left, least_x) = extent(0);
        let (top, least_y) = extent(1);
        let stride = width + (left - least_x) as usize;
        let rows = height + (top - least_y) as usize;
        let mut alphas = vec![0u8; stride * rows];
        let mut inked = vec![0..0; rows];
        for (row, (alphas, inked)) in (0..).zip(alphas.chunks_exact_mut(stride).zip(&mut inked)) {
            *inked = self.read_row(source, row - top - self.corner[1], left + self.corner[0], alphas);
        }
        let mut sprite = Sprite::in_buffer(buffer, self.size);
        let mut cover = vec![0u8; width];
        for y in 0..height {
            cover.fill(0);
            let mut touched = width..0;
            for &[dx, dy] in &self.copies {
                // A copy lies between pixels, so it reads two rows of the source and one column more.
                let column = (left - (dx >> 8) - 1) as usize;
                let row = y + (top - (dy >> 8) - 1) as usize;
                let Some(span) = [&inked[row], &inked[row + 1]]
                    .into_iter()
                    .filter(|span| !span.is_empty())
                    .cloned()
                    .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
                else {
                    continue;
                };
                let span = span.start.saturating_sub(column + 1).min(width)..span.end.saturating_sub(column).min(width);
                let [above, below] =
                    [row, row + 1].map(|row| &alphas[row * stride + column + span.start..][..span.len() + 1]);
                lay_copy(&mut cover[span.clone()], above, below, [dx, dy].map(|shift| (shift & 255) as u16));
                touched = touched.start.min(span.start)..touched.end.max(span.end);
            }
            let pixels = sprite.row_pixels_mut(y);
            let touched = touched.start.min(touched.end)..touched.end;
            for (pixel, &cover) in pixels[touched.clone()].iter_mut().zip(&cover[touched.clone()]) {
                *pixel = faded(u32::from_le_bytes(self.color), cover.into()).to_le_bytes();
            }
            let row = Row::survey(pixels, touched);
            sprite.rows.push(row);
        }
        sprite
    }

    /// Writes row `y` of the source with its first pixel at `start`, and returns the part that was written.
    #[inline(always)]
    fn read_row(&self, source: &Sprite, y: i32, start: i32, alphas: &mut [u8]) -> std::ops::Range<usize> {
        let last = source.rows.len() as i32 - 1;
        let y = if (y < 0 && self.is_cut[1]) || (y > last && self.is_cut[3]) { y.clamp(0, last) } else { y };
        let Some(row) = source.rows.get(y as usize).filter(|row| !row.inked.is_empty()) else { return 0..0 };
        let place = |x: usize| (x as i32 + start).clamp(0, alphas.len() as i32) as usize;
        let mut span = place(row.inked.start)..place(row.inked.end);
        let opaque = place(row.opaque.start)..place(row.opaque.end);
        if span.is_empty() {
            return 0..0;
        }
        for (alpha, pixel) in
            alphas[span.clone()].iter_mut().zip(&source.row_pixels(y as usize)[(span.start as i32 - start) as usize..])
        {
            *alpha = pixel[3];
        }
        alphas[opaque].fill(255);
        // Where the frame cuts the source off, its last pixel is repeated outwards.
        let ends = [alphas[span.start], alphas[span.end - 1]];
        if self.is_cut[0] && row.inked.start == 0 {
            alphas[..span.start].fill(ends[0]);
            span.start = 0;
        }
        if self.is_cut[2] && row.inked.end == source.width {
            alphas[span.end..].fill(ends[1]);
            span.end = alphas.len();
        }
        span
    }
}

/// Raises `cover` to a copy that lies `right` and `down` 256ths of a pixel past the two rows' second pixels.
#[inline(always)]
fn lay_copy(cover: &mut [u8], above: &[u8], below: &[u8], [right, down]: [u16; 2]) {
    let between = |a: u8, b: u8, share: u16| {
        (u16::from(a).wrapping_mul(share).wrapping_add(u16::from(b).wrapping_mul(256 - share)).wrapping_add(128) >> 8)
            as u8
    };
    let count = cover.len();
    // Slices of one known length let the loop go without bounds checks.
    let above_next = &above[1..=count];
    let above = &above[..count];
    let below_next = &below[1..=count];
    let below = &below[..count];
    for x in 0..count {
        cover[x] = cover[x].max(between(
            between(above[x], above_next[x], right),
            between(below[x], below_next[x], right),
            down,
        ));
    }
}
