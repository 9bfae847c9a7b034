//! Glyphs in the `sbix`, `CBDT` and `EBDT` tables.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::DVec2;
use image::imageops::{FilterType, resize};
use image::{ImageFormat, RgbaImage};
use skrifa::font::glyph::bitmap::{BitmapGlyph, BitmapStrikes, Origin, Pixels};

use super::{Picture, Request};
use crate::art::decode_image;
use crate::base::color::Color;
use crate::base::geometry::Rect;

/// The most pixels of a bitmap that are kept for each pixel of the scene. resvg has no mipmaps, so more would be
/// jagged, and fewer would blur under a zoom.
const OVERSAMPLING: f64 = 2.0;

pub fn paint(strikes: BitmapStrikes, units_per_em: u16, request: Request) -> Result<Option<Picture>, String> {
    let wanted_ppem = OVERSAMPLING * f64::from(request.size);
    let Some(bitmap) = strikes.select_bitmap(request.glyph, Some(wanted_ppem as f32)) else { return Ok(None) };
    let mut image = decoded(&bitmap, request.foreground)?;
    if image.pixels().all(|pixel| pixel[3] == 0) {
        return Ok(None);
    }
    let reduction = wanted_ppem / f64::from(bitmap.ppem());
    if reduction < 0.8 {
        image = reduced(image, reduction);
    }
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|cause| cause.to_string())?;
    let data = STANDARD.encode(png.into_inner());

    let ink = placement(&bitmap, units_per_em);
    let [x, y] = ink.min.to_array();
    let [width, height] = (ink.max - ink.min).to_array();
    let area = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none""#);
    Ok(Some(Picture { markup: format!(r#"<image {area} href="data:image/png;base64,{data}"/>"#), ink }))
}

fn decoded(bitmap: &BitmapGlyph, [red, green, blue]: [u8; 3]) -> Result<RgbaImage, String> {
    match bitmap.pixels() {
        Pixels::Png(bytes) => decode_image(bytes).map_err(|cause| format!("its image cannot be read: {cause}")),
        Pixels::Bgra(pixels) => Ok(RgbaImage::from_fn(pixels.width(), pixels.height(), |x, y| {
            let [blue, green, red, alpha] = pixels.pixel(x, y).unwrap_or_default();
            Color::from_premultiplied([red, green, blue, alpha]).0.into()
        })),
        Pixels::Mask(mask) => Ok(RgbaImage::from_fn(mask.width(), mask.height(), |x, y| {
            [red, green, blue, mask.pixel(x, y).unwrap_or_default()].into()
        })),
    }
}

/// The colours are premultiplied meanwhile, so that those of transparent pixels do not bleed into the edge.
fn reduced(mut image: RgbaImage, reduction: f64) -> RgbaImage {
    for pixel in image.pixels_mut() {
        pixel.0 = Color(pixel.0).premultiplied();
    }
    let [width, height] = [image.width(), image.height()].map(|side| (f64::from(side) * reduction).ceil() as u32);
    let mut smaller = resize(&image, width, height, FilterType::Triangle);
    for pixel in smaller.pixels_mut() {
        pixel.0 = Color::from_premultiplied(pixel.0).0;
    }
    smaller
}

/// The bitmap's box in font units, with y down.
fn placement(bitmap: &BitmapGlyph, units_per_em: u16) -> Rect {
    let pixel = f64::from(units_per_em) / DVec2::new(bitmap.ppem_x().into(), bitmap.ppem_y().into());
    let size = DVec2::new(bitmap.width().into(), bitmap.height().into()) * pixel;
    let outer = DVec2::new(bitmap.x_bearing().into(), -f64::from(bitmap.y_bearing()));
    let inner = DVec2::new(bitmap.inner_x_bearing().into(), -f64::from(bitmap.inner_y_bearing()));
    let mut corner = outer + inner * pixel;
    if bitmap.origin() == Origin::BottomLeft {
        corner.y -= size.y;
    }
    Rect { min: corner, max: corner + size }
}
