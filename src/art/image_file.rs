//! PNG, JPEG, WebP and TGA files. Every error is a phrase for a message.

use std::io::Cursor;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader, RgbaImage,
};

use super::color_space::ColorSpace;
use crate::base::limits;

/// The width and height of the picture once it is upright. No pixel is decoded.
pub fn read_size(bytes: &[u8]) -> Result<[u32; 2], String> {
    let mut decoder = decoder(bytes)?;
    let (width, height) = decoder.dimensions();
    let is_on_its_side = matches!(
        orientation(&mut decoder),
        Orientation::Rotate90 | Orientation::Rotate270 | Orientation::Rotate90FlipH | Orientation::Rotate270FlipH
    );
    Ok(if is_on_its_side { [height, width] } else { [width, height] })
}

/// Whether the file's pixels are upright and in sRGB as they are stored.
pub fn is_plain(bytes: &[u8]) -> bool {
    let Ok(mut decoder) = decoder(bytes) else { return true };
    orientation(&mut decoder) == Orientation::NoTransforms && ColorSpace::of(bytes, &mut decoder).is_none()
}

/// A picture in sRGB, upright as its camera meant it.
pub fn decode_picture(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut decoder = decoder(bytes)?;
    let orientation = orientation(&mut decoder);
    let image = match ColorSpace::of(bytes, &mut decoder) {
        Some(space) => space.decode_to_srgb(bytes, decoder)?.into(),
        None => DynamicImage::from_decoder(decoder).map_err(explain)?,
    };
    Ok(upright(image, orientation))
}

/// A model's texture, upright. Its values are as stored: glTF requires a texture's colour profile to be ignored.
pub fn decode_image(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut decoder = decoder(bytes)?;
    let orientation = orientation(&mut decoder);
    Ok(upright(DynamicImage::from_decoder(decoder).map_err(explain)?, orientation))
}

/// `rgba` is a whole picture of `size`, with straight alpha.
pub fn encode_png([width, height]: [u32; 2], rgba: &[u8]) -> Vec<u8> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
        .write_image(rgba, width, height, ExtendedColorType::Rgba8)
        .expect("a whole picture encodes into memory");
    png
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| cause.to_string())?;
    // TGA has no signature to be known by.
    if reader.format().is_none() && matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) {
        reader.set_format(ImageFormat::Tga);
    }
    let mut allowed = image::Limits::no_limits();
    allowed.max_image_width = Some(limits::SIDE);
    allowed.max_image_height = Some(limits::SIDE);
    reader.limits(allowed);
    let decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    if width == 0 || height == 0 {
        return Err("the image has no pixels".into());
    }
    Ok(decoder)
}

fn orientation(decoder: &mut impl ImageDecoder) -> Orientation {
    decoder.orientation().unwrap_or(Orientation::NoTransforms)
}

fn upright(mut image: DynamicImage, orientation: Orientation) -> RgbaImage {
    image.apply_orientation(orientation);
    image.into_rgba8()
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::Limits(_) => format!("the image is past the limit of {} pixels a side", limits::SIDE),
        error => error.to_string(),
    }
}
