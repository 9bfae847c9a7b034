//! The finished frame, in the form that its destination takes.

use std::ops::Range;

use super::damage::BAND_HEIGHT;
use super::yuv::{chroma_row, luma_row};
use crate::base::color::{Color, Pixel};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PixelFormat {
    /// Four bytes a pixel, with straight alpha.
    Rgba,
    /// The Y plane, then the U and V planes at half the size. Both sides must be even.
    Yuv420,
}

#[derive(Clone)]
pub struct Canvas {
    pub size: [u32; 2],
    format: PixelFormat,
    /// With no padding between rows or planes.
    pub bytes: Vec<u8>,
}

/// Some whole rows of a canvas, which one thread may write.
pub struct Band<'a> {
    top: usize,
    width: usize,
    planes: Planes<'a>,
}

enum Planes<'a> {
    Rgba(&'a mut [Pixel]),
    Yuv([&'a mut [u8]; 3]),
}

impl Canvas {
    pub fn new(size: [u32; 2], format: PixelFormat) -> Self {
        let pixels = size[0] as usize * size[1] as usize;
        let bytes = if format == PixelFormat::Rgba { pixels * 4 } else { pixels * 3 / 2 };
        Self { size, format, bytes: vec![0; bytes] }
    }

    pub(super) fn bands(&mut self) -> Vec<Band<'_>> {
        let [width, height] = self.size.map(|side| side as usize);
        let band_pixels = width * BAND_HEIGHT;
        let planes: Vec<Planes> = match self.format {
            PixelFormat::Rgba => self.bytes.as_chunks_mut().0.chunks_mut(band_pixels).map(Planes::Rgba).collect(),
            PixelFormat::Yuv420 => {
                let (luma, chroma) = self.bytes.split_at_mut(width * height);
                let (blue, red) = chroma.split_at_mut(width * height / 4);
                let chroma = blue.chunks_mut(band_pixels / 4).zip(red.chunks_mut(band_pixels / 4));
                luma.chunks_mut(band_pixels)
                    .zip(chroma)
                    .map(|(luma, (blue, red))| Planes::Yuv([luma, blue, red]))
                    .collect()
            }
        };
        planes.into_iter().enumerate().map(|(index, planes)| Band { top: index * BAND_HEIGHT, width, planes }).collect()
    }
}

impl Band<'_> {
    /// The rows of the frame that it holds.
    pub fn rows(&self) -> Range<usize> {
        let pixels = match &self.planes {
            Planes::Rgba(pixels) => pixels.len(),
            Planes::Yuv([luma, ..]) => luma.len(),
        };
        self.top..self.top + pixels / self.width
    }

    /// Takes the columns `span` of the even row `y` and, unless the frame ends there, the next.
    #[inline(always)]
    pub fn store(&mut self, y: usize, span: Range<usize>, rows: &[Pixel]) {
        let start = (y - self.top) * self.width;
        match &mut self.planes {
            Planes::Rgba(pixels) => {
                for (row, target) in rows.chunks_exact(span.len()).zip(pixels[start..].chunks_exact_mut(self.width)) {
                    let target = &mut target[span.clone()];
                    target.copy_from_slice(row);
                    // An opaque row is the same with straight alpha. The test has no branch, so it is vectorised.
                    let mut common_bits = u32::MAX;
                    for pixel in row {
                        common_bits &= u32::from_le_bytes(*pixel);
                    }
                    if common_bits >> 24 != 255 {
                        for pixel in target {
                            *pixel = Color::from_premultiplied(*pixel).0;
                        }
                    }
                }
            }
            Planes::Yuv([luma, blue, red]) => {
                let (upper, lower) = rows.split_at(span.len());
                luma_row(upper, &mut luma[start..][span.clone()]);
                luma_row(lower, &mut luma[start + self.width..][span.clone()]);
                let halved = start / 4 + span.start / 2..start / 4 + span.end / 2;
                chroma_row(upper, lower, &mut blue[halved.clone()], &mut red[halved]);
            }
        }
    }
}
