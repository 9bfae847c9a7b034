//! Paints one frame after another, redoing only what has changed.

use std::collections::{HashMap, HashSet};

use fearless_simd::{Level as Instructions, dispatch};
use rayon::prelude::*;

use super::canvas::{Canvas, PixelFormat};
use super::composite::{Layer, Scratch, paint_span};
use super::damage::Damage;
use super::list::{DrawList, Picture};
use super::sprite::Sprite;
use super::{flat, mesh};
use crate::color::Pixel;

pub struct Painter {
    canvas: Canvas,
    /// What the canvas shows.
    shown: Option<DrawList>,
    /// The sprites of `shown`, and no others, so that memory follows the frame and not the film.
    sprites: HashMap<Picture, Sprite>,
    instructions: Instructions,
}

impl Painter {
    pub fn new(size: [u32; 2], format: PixelFormat) -> Self {
        Self {
            canvas: Canvas::new(size, format),
            shown: None,
            sprites: HashMap::new(),
            instructions: Instructions::new(),
        }
    }

    /// A painter for each instruction set that this processor has.
    #[cfg(test)]
    pub fn for_each_instruction_set(size: [u32; 2], format: PixelFormat) -> Vec<Self> {
        let best = Instructions::new();
        let mut all = vec![Instructions::baseline(), best];
        #[cfg(target_arch = "x86_64")]
        all.extend(
            [best.as_sse4_2().map(Instructions::Sse4_2), best.as_avx2().map(Instructions::Avx2)].into_iter().flatten(),
        );
        all.into_iter().map(|instructions| Self { instructions, ..Self::new(size, format) }).collect()
    }

    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    pub fn into_canvas(self) -> Canvas {
        self.canvas
    }

    /// Makes the canvas show `list`, and says whether that took any work.
    pub fn paint(&mut self, list: DrawList) -> bool {
        if self.shown.as_ref() == Some(&list) {
            return false;
        }
        self.update_sprites(&list);
        let damage = Damage::between(self.shown.as_ref(), &list, self.canvas.size);
        let layers: Vec<Layer> = list.items.iter().map(|item| (item, &self.sprites[&item.picture])).collect();
        let instructions = self.instructions;
        self.canvas.bands().into_par_iter().enumerate().for_each_init(
            Scratch::default,
            |scratch, (index, mut band)| {
                for span in damage.spans(index) {
                    dispatch!(instructions, _ => paint_span(&mut band, span, list.background, &layers, scratch));
                }
            },
        );
        self.shown = Some(list);
        true
    }

    fn update_sprites(&mut self, list: &DrawList) {
        let wanted: HashSet<&Picture> = list.items.iter().map(|item| &item.picture).collect();
        // Fresh memory costs a page fault for every 4 kB, so the largest new picture takes over the
        // largest old buffer, and so on down.
        let unwanted = self.sprites.extract_if(|picture, _| !wanted.contains(picture));
        let mut spare: Vec<Vec<Pixel>> = unwanted.map(|(_, sprite)| sprite.pixels).collect();
        spare.sort_by_key(Vec::len);
        let mut missing: Vec<&Picture> =
            wanted.into_iter().filter(|picture| !self.sprites.contains_key(picture)).collect();
        missing.sort_by_key(|picture| picture.pixel_count());
        let jobs: Vec<_> =
            missing.into_iter().rev().map(|picture| (picture, spare.pop().unwrap_or_default())).collect();
        let instructions = self.instructions;
        let drawn: Vec<_> = (jobs.into_par_iter().with_max_len(1))
            .map(|(picture, buffer)| match picture {
                Picture::Flat(stamp) => (picture.clone(), flat::rasterise(stamp, buffer, instructions)),
                Picture::Meshes(scene) => (picture.clone(), mesh::rasterise(scene, buffer, instructions)),
            })
            .collect();
        self.sprites.extend(drawn);
    }
}
