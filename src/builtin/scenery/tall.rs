//! What fills the top and the bottom of a tall frame. One of 9 by 16 shows 540 to each side of the
//! middle, and from 1,180 above the horizon to 740 below it. The cast's part of the floor is left clear.

use super::Plane;
use super::beach::{CORAL, palm};
use super::brush::*;
use super::living_room::{CLAY, MUSTARD, SAGE, TEAL};
use crate::base::color::Color;

pub const STREET: &[Plane] = &[("high_sky", 0.1, high_sky), ("near_side", 1.0, near_pavement)];
pub const PARK: &[Plane] = &[("high_sky", 0.1, high_sky), ("near_side", 1.0, pond)];
pub const BEACH: &[Plane] = &[("high_sky", 0.1, high_sky), ("near_side", 1.0, near_sand)];
pub const ROOM: &[Plane] = &[("ceiling", 1.0, ceiling), ("near_side", 1.0, toys)];

fn high_sky(brush: &mut Brush) {
    if brush.is_night {
        for [x, y, size] in [[-330.0, -1050.0, 1.0], [250.0, -930.0, 0.8], [60.0, -1110.0, 0.6], [-900.0, -980.0, 0.9]]
        {
            brush.at(x, y, size, |brush| {
                brush.glow("M0 -20Q2 -2 20 0Q2 2 0 20Q-2 2 -20 0Q-2 -2 0 -20z", Color::hex(0xfff3cf));
            });
        }
        return;
    }
    for (radius, alpha) in [(128.0, 0x24), (98.0, 0x40), (70.0, 0xff)] {
        brush.glow(&oval(300.0, -990.0, radius, radius), Color([0xff, 0xf1, 0xb0, alpha]));
    }
    for [x, y, size] in [[-90.0, -900.0, 1.0], [-10.0, -940.0, 0.8], [40.0, -872.0, 0.65]] {
        brush.at(x, y, size, |brush| brush.line("M-28 -6Q-12 -18 0 2Q12 -18 28 -6", Color::WHITE, 5.0));
    }
}

fn near_pavement(brush: &mut Brush) {
    let paving = brush.ground;
    brush.strip(618.0, 4000.0, paving);
    brush.strip(606.0, 22.0, pale(paving));
    brush.strip(628.0, 4.0, paving.mix(dark(paving), 0.55));
    let joints: String = spread(8).map(|(_, x)| format!("M{x} 630h5l-84 400h-6z")).collect();
    brush.fill(&joints, paving.mix(dark(paving), 0.55));
    for (x, size) in [(-420.0, 1.25), (440.0, -1.1), (1050.0, 1.2)] {
        brush.at(x, 770.0, size, |brush| brush.bush(LEAF, Color::hex(0xffd9e2)));
    }
}

fn pond(brush: &mut Brush) {
    let lawn = brush.ground;
    brush.fill(&oval(190.0, 676.0, 500.0, 128.0), dark(lawn));
    brush.fill(&oval(190.0, 682.0, 484.0, 118.0), Color::hex(0x7cc7e4));
    brush.line("M-60 650h90M250 610h70M330 720h110M60 716h60", Color::hex(0xd9f5f6), 5.0);
    for [x, y, size] in [[150.0, 660.0, 1.0], [400.0, 646.0, -0.8], [-130.0, 706.0, 0.9]] {
        brush.at(x, y, size, |brush| brush.fill("M0 0L40 -8C20 -22 -46 -18 -46 0C-46 20 40 22 46 2z", LEAF));
    }
    brush.fill("M138 656l-14 -20l16 6l6 -18l6 18l16 -6l-14 20z", Color::hex(0xffb3c4));
    brush.at(-440.0, 770.0, 1.5, |brush| brush.bush(LEAF, Color::hex(0xfff3b0)));
}

fn near_sand(brush: &mut Brush) {
    let sand = brush.ground;
    let damp = sand.mix(dark(sand), 0.5);
    brush.ridge(&[660.0, 700.0, 650.0, 690.0, 640.0, 704.0], 4000.0, sand.mix(dark(sand), 0.22));
    brush.at(-290.0, 660.0, 1.0, |brush| {
        brush.shade(&oval(0.0, 0.0, 150.0, 18.0));
        brush.line("M0 -130V-190", WOOD, 4.0);
        brush.fill("M2 -190l44 14l-44 14z", CORAL);
        brush.fill("M-116 0l10 -96h14v12h14v-12h14l4 36h120l4 -36h14v12h14v-12h14l10 96z", damp);
        brush.fill("M-48 0l8 -136h16v14h16v-14h16v14h16v-14h16l8 136z", dark(sand));
        brush.fill("M-16 0v-34c0 -24 32 -24 32 0V0z", dark(dark(sand)));
    });
    brush.at(320.0, 620.0, 1.0, ball);
    // The beach's own palms are out of a narrow frame.
    brush.at(-490.0, 96.0, 1.3, palm);
}

/// It stands on the origin.
fn ball(brush: &mut Brush) {
    brush.shade(&oval(0.0, 0.0, 58.0, 10.0));
    brush.disc(0.0, -50.0, 50.0, WHITE);
    brush.fill("M0 -100C-66 -100 -66 0 0 0C-26 -20 -26 -80 0 -100z", CORAL);
    brush.fill("M0 -100C66 -100 66 0 0 0C26 -20 26 -80 0 -100z", TEAL);
}

fn ceiling(brush: &mut Brush) {
    brush.strip(-4700.0, 3660.0, Color::hex(0xfdf3e0));
    brush.strip(-1040.0, 14.0, Color::hex(0xe6cfab));
    brush.strip(-1062.0, 26.0, WHITE);
    brush.strip(-1066.0, 4.0, Color::hex(0xefe0c4));
    // Bunting hangs in swags from the cornice.
    for (swag, x) in spread(4) {
        brush.line(&format!("M{} -1020q300 150 600 0", x - 300.0), WOOD, 3.0);
        for flag in 0..7 {
            let along = (f64::from(flag) + 0.5) / 7.0;
            let slope = 0.5 - along;
            let middle = x - 300.0 + 600.0 * along;
            let y = -1020.0 + 300.0 * along * (1.0 - along);
            let color = [CLAY, TEAL, MUSTARD, SAGE][(swag * 7 + flag) as usize % 4];
            brush.fill(
                &format!(
                    "M{} {}l56 {}L{} {}z",
                    middle - 28.0,
                    y - 28.0 * slope,
                    56.0 * slope,
                    middle - 50.0 * slope,
                    y + 62.0
                ),
                color,
            );
        }
    }
    brush.at(0.0, -1124.0, 1.0, |brush| {
        brush.line("M0 0V250", IRON, 5.0);
        brush.fill(&oval(0.0, 0.0, 40.0, 12.0), WHITE.mix(dark(WHITE), 0.5));
        brush.disc(0.0, 324.0, 22.0, LAMPLIGHT);
        brush.fill("M-92 322C-86 226 86 226 92 322z", TEAL);
        brush.slab([-96.0, 314.0, 192.0, 12.0], 5.0, pale(TEAL));
    });
}

fn toys(brush: &mut Brush) {
    brush.at(350.0, 660.0, 1.1, ball);
    brush.at(-330.0, 670.0, 1.0, |brush| {
        brush.shade(&oval(0.0, 0.0, 120.0, 13.0));
        for ([x, y], color) in [([-80.0, -72.0], TEAL), ([6.0, -72.0], CLAY), ([-40.0, -144.0], MUSTARD)] {
            brush.slab([x, y, 72.0, 72.0], 8.0, color);
            brush.slab([x + 14.0, y + 14.0, 44.0, 44.0], 6.0, pale(color));
            brush.disc(x + 36.0, y + 36.0, 11.0, WHITE);
        }
    });
}
