//! One finished frame.

use std::path::Path;

use super::write_whole;
use crate::art::encode_png;
use crate::base::error::Error;
use crate::raster::{Canvas, DrawList, Painter, PixelFormat};

/// A frame in 8-bit sRGB with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    rgba: Vec<u8>,
}

impl Image {
    pub(crate) fn painted(list: DrawList, size: [u32; 2]) -> Self {
        let mut painter = Painter::new(size, PixelFormat::Rgba);
        painter.paint(list);
        Self::from_canvas(painter.into_canvas())
    }

    pub(crate) fn from_canvas(canvas: Canvas) -> Self {
        Self::from_rgba(canvas.size, canvas.bytes)
    }

    pub(crate) fn from_rgba(size: [u32; 2], rgba: Vec<u8>) -> Self {
        Self { size, rgba }
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and alpha for each pixel, row by row from the top.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        encode_png(self.size, &self.rgba)
    }

    /// Writes a PNG file. Whatever is at `path` is untouched until the new file is whole.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_whole(path, &self.to_png())
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}
