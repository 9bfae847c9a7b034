//! Raster images, with the smaller copies that keep them smooth when reduced.

use std::io::Cursor;

use glam::DVec2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};

use crate::base::color::{Color, Pixel};
use crate::base::digest::{Digest, digestible};
use crate::base::geometry::Rect;
use crate::base::limits;

/// An image and its mipmaps, each half the size of the one before, down to one pixel.
pub struct Bitmap {
    pub levels: Vec<Level>,
    /// Of the image that the levels were made from.
    source: Digest,
}

digestible!(Bitmap { source } ignoring { levels });

/// Rows of pixels from the top.
pub struct Level<T = Pixel> {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<T>,
}

impl<T: Copy> Level<T> {
    /// This level and all the smaller ones. `average` gives the pixel that stands for four.
    pub fn with_mipmaps(self, average: impl Fn([T; 4]) -> T) -> Vec<Self> {
        let mut levels = vec![self];
        while let Some(last) = levels.last()
            && last.pixels.len() > 1
        {
            levels.push(last.halved(&average));
        }
        levels
    }

    fn halved(&self, average: impl Fn([T; 4]) -> T) -> Self {
        let width = self.width.div_ceil(2);
        let height = self.height.div_ceil(2);
        // A side of odd length repeats its last row or column.
        let at = |x: usize, y: usize| self.pixels[y.min(self.height - 1) * self.width + x.min(self.width - 1)];
        let corners = (0..height).flat_map(|y| (0..width).map(move |x| (2 * x, 2 * y)));
        let pixels = corners.map(|(x, y)| average([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)])).collect();
        Self { width, height, pixels }
    }
}

impl Bitmap {
    pub fn new(image: RgbaImage) -> Self {
        let pixels = image.pixels().map(|pixel| Color(pixel.0).premultiplied()).collect();
        let full = Level { width: image.width() as usize, height: image.height() as usize, pixels };
        let average = |four: [Pixel; 4]| {
            std::array::from_fn(|channel| ((four.iter().map(|p| u16::from(p[channel])).sum::<u16>() + 2) / 4) as u8)
        };
        let source = blake3::Hasher::new().update(&image.width().to_le_bytes()).update(image.as_raw()).finalize();
        Self { levels: full.with_mipmaps(average), source }
    }

    /// The box around the pixels that are not transparent, and one more for their filtered edge.
    pub fn ink(&self) -> Rect {
        let Level { width, pixels, .. } = &self.levels[0];
        let mut ink = Rect { min: DVec2::MAX, max: DVec2::MIN };
        for (y, row) in pixels.chunks(*width).enumerate() {
            let inked = |pixel: &Pixel| pixel[3] > 0;
            if let Some((left, right)) = row.iter().position(inked).zip(row.iter().rposition(inked)) {
                ink.min = ink.min.min(DVec2::new(left as f64, y as f64) - 1.0);
                ink.max = ink.max.max(DVec2::new(right as f64, y as f64) + 2.0);
            }
        }
        if ink.is_empty() { Rect::from_size(DVec2::ZERO) } else { ink }
    }
}

/// Decodes an image, upright as its camera meant it. The error is a phrase for a message.
pub fn decode_image(bytes: &[u8]) -> Result<RgbaImage, String> {
    let decode = || -> Result<RgbaImage, ImageError> {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        // TGA has no signature to be known by.
        if reader.format().is_none() && matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) {
            reader.set_format(image::ImageFormat::Tga);
        }
        let mut allowed = image::Limits::no_limits();
        allowed.max_image_width = Some(limits::SIDE);
        allowed.max_image_height = Some(limits::SIDE);
        reader.limits(allowed);
        let mut decoder = reader.into_decoder()?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image.into_rgba8())
    };
    match decode() {
        Ok(image) if image.is_empty() => Err("the image has no pixels".into()),
        Ok(image) => Ok(image),
        Err(ImageError::Limits(_)) => Err(format!("the image is past the limit of {} pixels a side", limits::SIDE)),
        Err(error) => Err(error.to_string()),
    }
}
