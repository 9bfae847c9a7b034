//! Rasterises 3D figures into one sprite.
//!
//! Triangles are sorted into tiles, and rows of tiles are shared among threads. A tile first finds
//! what is visible at four samples a pixel, and only then shades, once for each pixel and triangle.
//! All of it works on blocks of 4 × 4 pixels, as vectors of sixteen.
//!
//! Only addition, multiplication, division and square roots are used, and never fused, since those
//! round alike in every instruction set. Functions that take vectors are `inline(always)` and use
//! no closures on them, or they would be compiled for the baseline instruction set. The long ones are
//! inlined only when `optimised`: otherwise every temporary keeps its own room, and overflows a thread's stack.

mod accumulator;
mod card;
mod coverage;
mod even;
mod fragments;
mod lanes;
mod lighting;
mod scene;
mod shadow;
mod shadow_fit;
mod srgb;
mod surface;
mod texture;
mod tile;
mod triangles;

use fearless_simd::{Level as Instructions, dispatch};
use rayon::prelude::*;

pub use card::Card;
pub use scene::{Figure, Light, LightKind, MeshScene, Toon, View};

use super::sprite::{Row, Sprite};
use crate::base::color::Pixel;
use coverage::TILE;
use lighting::Lighting;
use triangles::Triangles;

pub fn rasterise(scene: &MeshScene, buffer: Vec<Pixel>, instructions: Instructions) -> Sprite {
    let [width, height] = scene.size;
    let scene = &*scene.with_paint();
    let extras = surface::Extras::new(scene);
    let surfaces = surface::gather(scene, &extras);
    let (shadows, triangles): (Vec<_>, _) = rayon::join(
        || scene.lights.iter().map(|light| shadow::maps_for(light, scene, &surfaces, instructions)).collect(),
        || Triangles::new(&surfaces, &scene.view, scene.size, |surface| Some(surface.visible_faces)),
    );
    let lighting = Lighting { scene, lights: scene.lights.iter().zip(shadows.iter().map(Vec::as_slice)).collect() };
    let mut sprite = Sprite::in_buffer(buffer, scene.size);
    sprite.rows.resize(height, Row::default());
    let bands = sprite.pixels[..width * height].par_chunks_mut(width * TILE).zip(sprite.rows.par_chunks_mut(TILE));
    bands.enumerate().with_max_len(1).for_each(|(band, (pixels, rows))| {
        let in_band = triangles.in_band(band);
        let tiles = triangles.by_tile(&in_band);
        dispatch!(instructions, simd => tile::paint_band(simd, &triangles, &lighting, band, &tiles, pixels, rows));
    });
    sprite
}
