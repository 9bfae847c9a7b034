//! The built-in 3D figure, modelled and skinned in code. Lengths are metres on the regular build.

mod body;
mod head;
mod sculpt;

use crate::base::color::Color;
use crate::model3d::{Asset, Material};
use sculpt::Sculptor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mannequin {
    pub build: Build,
    pub hair: Hair,
    pub skin: Color,
    pub hair_color: Color,
    pub clothing: Color,
    pub trousers: Color,
    pub shoes: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Build {
    Regular,
    Squat,
    Tall,
    Stick,
    Broad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hair {
    Short,
    Bob,
    Bun,
    Bald,
}

/// A build's measurements, as multiples of the regular one's.
#[derive(Clone, Copy)]
struct Shape {
    legs: f32,
    head: f32,
    shoulders: f32,
    waist: f32,
    limbs: f32,
}

impl Build {
    pub const NAMED: [(&str, Self); 5] = [
        ("regular", Self::Regular),
        ("squat", Self::Squat),
        ("tall", Self::Tall),
        ("stick", Self::Stick),
        ("broad", Self::Broad),
    ];

    /// In metres, when a scene gives none.
    pub fn height(self) -> f32 {
        match self {
            Self::Squat => 1.55,
            Self::Regular | Self::Stick => 1.75,
            Self::Broad => 1.8,
            Self::Tall => 1.9,
        }
    }

    fn shape(self) -> Shape {
        let [legs, head, shoulders, waist, limbs] = match self {
            Self::Regular => [1.0; 5],
            Self::Squat => [0.8, 1.1, 1.08, 1.36, 1.16],
            Self::Tall => [1.12, 0.97, 0.98, 0.94, 0.95],
            Self::Stick => [1.04, 1.0, 0.86, 0.84, 0.78],
            Self::Broad => [1.0, 1.0, 1.22, 1.14, 1.2],
        };
        Shape { legs, head, shoulders, waist, limbs }
    }
}

impl Hair {
    pub const NAMED: [(&str, Self); 4] =
        [("short", Self::Short), ("bob", Self::Bob), ("bun", Self::Bun), ("none", Self::Bald)];
}

impl Default for Mannequin {
    fn default() -> Self {
        Self {
            build: Build::Regular,
            hair: Hair::Short,
            skin: Color::hex(0xe0ac85),
            hair_color: Color::hex(0x4a3226),
            clothing: Color::hex(0x3f8f9b),
            trousers: Color::hex(0x3a4460),
            shoes: Color::hex(0x5b4034),
        }
    }
}

/// One mesh and its material.
#[derive(Clone, Copy)]
enum Cloth {
    Skin,
    Hair,
    Top,
    Trousers,
    Shoes,
    Features,
    Glints,
}

impl Mannequin {
    pub fn asset(&self) -> Result<Asset, String> {
        let paint = |color: Color, roughness| Material { roughness, ..Material::plain(color.to_linear().into()) };
        let mut sculptor = Sculptor::new([
            ("skin", paint(self.skin, 0.7)),
            ("hair", paint(self.hair_color, 0.6)),
            ("clothing", paint(self.clothing, 0.95)),
            ("trousers", paint(self.trousers, 0.95)),
            ("shoes", paint(self.shoes, 0.5)),
            ("features", paint(Color::hex(0x2e2024), 0.5)),
            ("glints", Material { unlit: true, ..paint(Color::WHITE, 1.0) }),
        ]);
        let shape = self.build.shape();
        let head = body::sculpt(&mut sculptor, shape);
        head::sculpt(&mut sculptor, head, shape.head, self.hair);
        sculptor.finish(self.build.height())
    }
}
