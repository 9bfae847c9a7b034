//! Lettering and lines over pictures.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use crate::art::Art;
use crate::base::geometry::Rect;
use crate::film::Image;
use crate::raster::{DrawList, Item, Picture, PlacedImage};

pub fn paint(list: DrawList, size: [u32; 2]) -> Image {
    Image::painted(list, size)
}

/// SVG `elements`, whose units are pixels, on nothing.
pub fn draw(elements: &str, size: [u32; 2]) -> Image {
    let art = Arc::new(Art::from_markup_within(elements, Rect::from_size(DVec2::from(size.map(f64::from)))));
    let image = PlacedImage::place(&art, DAffine2::IDENTITY, [255; 3], size);
    let item = image.map(|(area, image)| Item { order: 0, area, picture: Picture::Flat(image), groups: Vec::new() });
    paint(DrawList { items: item.into_iter().collect(), ..DrawList::plain([0; 4]) }, size)
}

/// Both have straight alpha.
pub fn over(top: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    let weights = [u32::from(top[3]) * 255, u32::from(under[3]) * u32::from(255 - top[3])];
    let total = weights[0] + weights[1];
    if top[3] == 0 {
        return under;
    }
    let mixed = |at: usize| (u32::from(top[at]) * weights[0] + u32::from(under[at]) * weights[1] + total / 2) / total;
    [mixed(0), mixed(1), mixed(2), (total + 127) / 255].map(|channel| channel as u8)
}

pub fn pixels(image: &Image) -> &[[u8; 4]] {
    image.rgba().as_chunks().0
}
