//! The plain built-in environments: a sky and a ground.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use crate::art::{Art, Fill};
use crate::base::color::Color;
use crate::rig2d::rig::{Drawing, Rig};

/// The side, in scene pixels, of a plane that is given no size.
pub const PLANE_SIDE: f64 = 4000.0;

#[derive(Clone, Copy)]
pub struct Backdrop {
    pub sky: Color,
    pub ground: Color,
    /// The horizon's height on the stage.
    pub ground_y: f64,
}

impl Backdrop {
    pub const DEFAULT: Self = Self::new(0xcfe9ff, 0x7cba6f, 100.0);
    pub const NAMED: [(&str, Self); 5] = [
        ("default", Self::DEFAULT),
        ("park", Self::new(0xa5d8ff, 0x7cba6f, 110.0)),
        ("indoor", Self::new(0xf4e8c8, 0xa07a4a, 120.0)),
        ("night", Self::new(0x1a2540, 0x2c3e50, 110.0)),
        ("sunset", Self::new(0xf4a261, 0x5b4b32, 110.0)),
    ];

    const fn new(sky: u32, ground: u32, ground_y: f64) -> Self {
        Self { sky: Color::hex(sky), ground: Color::hex(ground), ground_y }
    }

    /// The backdrop of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, backdrop)| backdrop)
    }

    pub fn rig(self) -> Rig {
        // The sky runs on under an opaque ground. Were they to meet exactly, the background would
        // show between their smoothed edges.
        let underlap = if self.ground.is_opaque() { 8.0 } else { 0.0 };
        let plane = |color, extra_height| Drawing {
            art: Arc::new(Art::panel(DVec2::new(PLANE_SIDE, PLANE_SIDE + extra_height), Fill::Solid(color))),
            placement: DAffine2::from_translation(DVec2::splat(-PLANE_SIDE / 2.0)),
        };
        let mut rig = Rig { horizon: Some(self.ground_y), ..Rig::default() };
        rig.add("sky", None, DVec2::new(0.0, self.ground_y - PLANE_SIDE / 2.0), vec![plane(self.sky, underlap)]);
        rig.add("ground", None, DVec2::new(0.0, self.ground_y + PLANE_SIDE / 2.0), vec![plane(self.ground, 0.0)]);
        rig
    }
}
