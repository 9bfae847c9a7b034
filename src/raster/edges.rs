//! The smooth edge of a picture's box, worked out a row at a time.

use std::ops::Range;

use glam::{DAffine2, DVec2};

use super::blend::faded;
use crate::base::color::Pixel;

/// A parallelogram, as the overlap of two strips.
pub struct BoxEdges {
    strips: [Strip; 2],
    row_width: usize,
}

/// The region between two parallel edges.
struct Strip {
    /// Pixels from the first edge to the centre of pixel (0, 0), and how that grows with x and y.
    offset: f64,
    slope: DVec2,
    /// Pixels between the edges.
    width: f64,
}

/// The pixels of one row that the box touches, and those of them that it wholly covers.
pub struct Crossing {
    pub touched: Range<usize>,
    pub covered: Range<usize>,
}

impl BoxEdges {
    /// `to_art` maps pixels into the space in which the box runs from the origin to `size`.
    pub fn new(to_art: &DAffine2, size: DVec2, row_width: usize) -> Self {
        let first_pixel = to_art.transform_point2(DVec2::splat(0.5));
        let strips = [0, 1].map(|axis| {
            let gradient = to_art.matrix2.row(axis);
            let per_pixel = gradient.length();
            Strip { offset: first_pixel[axis] / per_pixel, slope: gradient / per_pixel, width: size[axis] / per_pixel }
        });
        Self { strips, row_width }
    }

    pub fn crossing(&self, y: usize) -> Crossing {
        let within = |inset: f64| {
            let [a, b] = self.strips.each_ref().map(|strip| strip.span(y as f64, inset));
            let start = a.start.max(b.start).ceil() as usize;
            let end = (a.end.min(b.end).floor() + 1.0) as usize;
            start.min(self.row_width)..end.min(self.row_width).max(start.min(self.row_width))
        };
        let touched = within(-0.499);
        let covered = within(0.499);
        Crossing { covered: if covered.is_empty() { touched.end..touched.end } else { covered }, touched }
    }

    /// Fades the pixels that the box's edges cross.
    pub fn soften(&self, row: &mut [Pixel], y: usize, crossing: &Crossing) {
        for x in (crossing.touched.start..crossing.covered.start).chain(crossing.covered.end..crossing.touched.end) {
            let coverage: f64 =
                self.strips.iter().map(|strip| strip.coverage(DVec2::new(x as f64, y as f64))).product();
            row[x] = faded(u32::from_le_bytes(row[x]), (coverage * 255.0 + 0.5) as u32).to_le_bytes();
        }
    }
}

impl Strip {
    /// The values of x on row `y` that are at least `inset` pixels inside both edges.
    fn span(&self, y: f64, inset: f64) -> Range<f64> {
        let at_zero = self.offset + self.slope.y * y;
        let near = inset - at_zero;
        let far = self.width - inset - at_zero;
        match self.slope.x {
            _ if near > far => f64::MAX..f64::MIN,
            0.0 if near <= 0.0 && far >= 0.0 => f64::MIN..f64::MAX,
            0.0 => f64::MAX..f64::MIN,
            slope if slope > 0.0 => near / slope..far / slope,
            slope => far / slope..near / slope,
        }
    }

    fn coverage(&self, pixel: DVec2) -> f64 {
        let distance = self.offset + self.slope.dot(pixel);
        (distance + 0.5).clamp(0.0, 1.0) - (distance - self.width + 0.5).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alphas(transform: DAffine2, size: [f64; 2], side: usize) -> Vec<Vec<u8>> {
        let edges = BoxEdges::new(&transform.inverse(), size.into(), side);
        let row = |y| {
            let mut row = vec![[0; 4]; side];
            let crossing = edges.crossing(y);
            row[crossing.touched.clone()].fill([255; 4]);
            edges.soften(&mut row, y, &crossing);
            row.iter().map(|pixel| pixel[3]).collect()
        };
        (0..side).map(row).collect()
    }

    #[test]
    fn an_upright_box_covers_exactly_its_share_of_each_pixel() {
        let found = alphas(DAffine2::from_translation(DVec2::new(0.5, 1.0)), [2.5, 1.25], 4);
        assert_eq!(found, [[0, 0, 0, 0], [128, 255, 255, 0], [32, 64, 64, 0], [0, 0, 0, 0]]);
    }

    #[test]
    fn a_turned_or_mirrored_box_keeps_its_area() {
        for (angle, mirror) in [(0.3, 1.0), (2.0, -1.0), (std::f64::consts::FRAC_PI_2, 1.0)] {
            let transform = DAffine2::from_scale_angle_translation(DVec2::new(mirror, 1.0), angle, DVec2::splat(32.0));
            let area = alphas(transform, [20.0, 10.0], 64).concat().into_iter().map(f64::from).sum::<f64>() / 255.0;
            assert!((area - 200.0).abs() < 1.0, "{area} at {angle}");
        }
    }
}
