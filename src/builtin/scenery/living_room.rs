//! A room with a sofa, a window and books. Its sky is the wall, and its ground the floor.

use super::brush::*;
use super::{Plane, Spot};
use crate::base::color::Color;
use crate::rig2d::fittings::{SEAT, TOP};

pub const PLANES: &[Plane] = &[("room", 1.0, room), ("furniture", 1.0, furniture)];

/// The sofa's cushions are at the height of the puppet's knees at a scale of 2, and the sill is below its shoulders.
pub const MARKS: &[Spot] = &[
    (SEAT, [310.0, -58.0], 66.0),
    ("sofa", [310.0, -58.0], 66.0),
    ("sofa_left", [192.0, -58.0], 66.0),
    ("sofa_right", [428.0, -58.0], 66.0),
    ("sofa_arm", [46.0, -143.0], 64.0),
    (TOP, [-470.0, -280.0], 30.0),
    ("sill", [-470.0, -280.0], 30.0),
];

pub const FURNISHED_PLANES: &[Plane] = &[PLANES[0], PLANES[1], ("table", 1.0, table)];
pub const FURNISHED_MARKS: &[Spot] = &[
    MARKS[0],
    MARKS[1],
    MARKS[2],
    MARKS[3],
    MARKS[4],
    MARKS[6],
    (TOP, [-440.0, -146.0], 66.0),
    ("table", [-440.0, -146.0], 66.0),
];

pub const SAGE: Color = Color::hex(0xa9c7b4);
pub const TEAL: Color = Color::hex(0x6aa5ab);
pub const CLAY: Color = Color::hex(0xdd8a6c);
pub const MUSTARD: Color = Color::hex(0xf0c264);

fn room(brush: &mut Brush) {
    let floor = brush.ground;
    brush.glow(
        &spread(24).map(|(_, x)| format!("M{x} -4000h44V0h-44z")).collect::<String>(),
        Color([255, 255, 255, 0x3c]),
    );
    brush.strip(-210.0, 210.0, SAGE);
    brush.fill(
        &spread(12).map(|(_, x)| rounded([x - 78.0, -180.0, 156.0, 122.0], 5.0)).collect::<String>(),
        SAGE.mix(dark(SAGE), 0.4),
    );
    brush.strip(-222.0, 16.0, WHITE);
    brush.strip(-34.0, 36.0, WHITE);
    brush.strip(2.0, 10.0, dark(floor));
    let mut top = 2.0;
    for row in 0..16 {
        let height = 40.0 + 8.0 * f64::from(row);
        let gap = floor.mix(dark(floor), 0.6);
        brush.strip(top + height, 3.0, gap);
        let ends = spread(5).map(|(_, x)| format!("M{} {top}h3v{height}h-3z", x - 200.0 + 400.0 * chance(row, 0)));
        brush.fill(&ends.collect::<String>(), gap);
        top += height;
    }
    for (shrink, color) in [(0.0, CLAY), (16.0, Color::hex(0xf6dcb8)), (24.0, pale(CLAY)), (58.0, Color::hex(0xf0c3a4))]
    {
        brush.fill(&oval(0.0, 190.0, 640.0 - 2.6 * shrink, 104.0 - shrink), color);
    }
    brush.at(-470.0, -620.0, 1.0, window);
    brush.at(130.0, -570.0, 1.0, |brush| {
        frame(brush, [0.0, 0.0, 250.0, 176.0], Color::hex(0xcfe7ee));
        brush.disc(180.0, 58.0, 20.0, MUSTARD);
        brush.fill("M20 156V120L84 56L140 116L170 92L230 136V156z", TEAL);
        frame(brush, [284.0, 40.0, 112.0, 136.0], Color::hex(0xfbe6dc));
        brush.line("M340 152V100M340 136l-16 -12M340 128l15 -10", LEAF, 5.0);
        brush.disc(340.0, 92.0, 16.0, CLAY);
    });
    brush.at(-50.0, -600.0, 1.0, |brush| {
        brush.disc(0.0, 0.0, 52.0, WOOD);
        brush.disc(0.0, 0.0, 43.0, WHITE);
        brush.line("M-17 -12L0 0L22 -24", IRON, 5.0);
    });
}

fn frame(brush: &mut Brush, [x, y, width, height]: [f64; 4], ground: Color) {
    brush.shade(&rounded([x + 5.0, y + 7.0, width, height], 4.0));
    brush.slab([x, y, width, height], 4.0, WOOD);
    brush.block([x + 10.0, y + 10.0, width - 20.0, height - 20.0], WHITE);
    brush.block([x + 20.0, y + 20.0, width - 40.0, height - 40.0], ground);
}

/// It hangs from the origin.
fn window(brush: &mut Brush) {
    brush.block([-170.0, 0.0, 340.0, 350.0], WHITE);
    brush.block([-152.0, 18.0, 304.0, 314.0], Color::hex(0xb4e0f7));
    brush.fill("M-60 110c-30 0 -26 -34 2 -30c4 -34 56 -34 60 -6c34 -8 42 36 10 36z", Color::WHITE);
    brush.fill("M-152 332V260Q-70 210 20 262Q90 220 152 240V332z", Color::hex(0xb4dca4));
    brush.fill("M-152 332V300Q0 256 152 304V332z", Color::hex(0x8fcb7f));
    brush.fill("M-6 18h12v314h-12zM-152 164h304v11h-304z", WHITE);
    brush.slab([-190.0, 338.0, 380.0, 20.0], 5.0, WHITE);
    for side in [-1.0, 1.0] {
        brush.at(0.0, 0.0, side, |brush| {
            brush.fill("M96 -22H226V420Q190 432 152 420Q160 330 182 262Q104 170 96 -22z", CLAY);
            brush.line("M140 0Q146 150 196 250M186 0Q186 130 208 246M198 284Q184 350 184 404", dark(CLAY), 4.0);
            brush.slab([176.0, 254.0, 54.0, 16.0], 7.0, MUSTARD);
            brush.disc(246.0, -24.0, 13.0, WOOD);
        });
    }
    brush.line("M-240 -24H240", WOOD, 11.0);
}

fn door(brush: &mut Brush) {
    brush.block([-150.0, -660.0, 300.0, 662.0], WHITE);
    brush.block([-126.0, -636.0, 252.0, 638.0], pale(WOOD));
    let panels = [[-98.0, -604.0], [12.0, -604.0], [-98.0, -290.0], [12.0, -290.0]];
    brush.fill(&panels.map(|[x, y]| rounded([x, y, 86.0, 250.0], 6.0)).concat(), pale(WOOD).mix(WOOD, 0.6));
    brush.disc(-100.0, -322.0, 13.0, MUSTARD);
}

fn furniture(brush: &mut Brush) {
    brush.at(1200.0, 0.0, 1.0, door);
    brush.at(310.0, 56.0, 1.0, sofa);
    brush.at(-880.0, 36.0, 1.0, bookcase);
    brush.at(720.0, 44.0, 1.0, |brush| {
        brush.shade(&oval(0.0, 0.0, 70.0, 10.0));
        brush.line("M0 -440V-8M-44 -4H44", IRON, 10.0);
        brush.fill("M-46 -550H46L80 -430H-80z", Color::hex(0xffd98a));
        brush.slab([-82.0, -440.0, 164.0, 14.0], 6.0, CLAY);
    });
    for (x, size) in [(-130.0, 0.85), (900.0, -1.2)] {
        brush.at(x, 44.0, size, plant);
    }
}

fn sofa(brush: &mut Brush) {
    brush.shade(&oval(0.0, 0.0, 330.0, 18.0));
    brush.fill("M-250 -40h28l-6 40h-16zM222 -40h28l-6 40h-16z", dark(WOOD));
    brush.slab([-260.0, -300.0, 520.0, 260.0], 56.0, dark(TEAL));
    for x in [-232.0, 3.0] {
        brush.slab([x, -284.0, 229.0, 160.0], 40.0, TEAL);
        brush.slab([x, -146.0, 229.0, 62.0], 22.0, pale(TEAL));
    }
    brush.slab([-260.0, -92.0, 520.0, 58.0], 14.0, TEAL);
    for x in [-304.0, 224.0] {
        brush.slab([x, -200.0, 80.0, 166.0], 34.0, TEAL.mix(pale(TEAL), 0.4));
    }
    brush.fill("M-216 -246Q-160 -240 -112 -258Q-112 -196 -96 -150Q-150 -152 -204 -138Q-200 -196 -216 -246z", MUSTARD);
    brush.fill(
        "M212 -238Q160 -234 120 -248Q120 -196 106 -150Q156 -152 202 -140Q200 -196 212 -238z",
        Color::hex(0xf6dcb8),
    );
}

/// It stands under the window, at about the height of the puppet's hips.
fn table(brush: &mut Brush) {
    brush.at(-440.0, 56.0, 1.0, |brush| {
        brush.shade(&oval(0.0, 0.0, 175.0, 13.0));
        brush.fill("M-130 -150h26L-116 0h-14zM104 -150h26V0h-14z", dark(WOOD));
        brush.slab([-134.0, -190.0, 268.0, 56.0], 5.0, WOOD);
        brush.slab([-80.0, -176.0, 160.0, 32.0], 5.0, WOOD.mix(pale(WOOD), 0.6));
        brush.disc(0.0, -160.0, 6.0, MUSTARD);
        brush.slab([-156.0, -204.0, 312.0, 20.0], 8.0, pale(WOOD));
    });
}

fn bookcase(brush: &mut Brush) {
    brush.shade(&oval(0.0, 0.0, 170.0, 12.0));
    brush.slab([-140.0, -590.0, 280.0, 590.0], 8.0, WOOD);
    for shelf in 0..4 {
        let floor = -30.0 - 140.0 * f64::from(shelf);
        let mut x = -118.0 + 60.0 * f64::from(shelf % 2);
        brush.block([-122.0, floor - 122.0, 244.0, 122.0], dark(dark(WOOD)));
        for book in (0..6).map(|book| shelf * 7 + book) {
            let width = 20.0 + 10.0 * chance(book, 1);
            let height = 72.0 + 36.0 * chance(book, 2);
            let cover = [CLAY, TEAL, MUSTARD, WHITE, SAGE][book as usize % 5];
            brush.slab([x, floor - height, width - 2.0, height], 3.0, cover);
            brush.block([x, floor - height + 14.0, width - 2.0, 6.0], dark(cover));
            x += width;
        }
    }
}

fn plant(brush: &mut Brush) {
    brush.shade(&oval(0.0, 0.0, 64.0, 9.0));
    for (side, leaf) in [(-0.88, dark(LEAF)), (1.0, LEAF)] {
        brush.at(0.0, -84.0, side, |brush| {
            brush.fill(
                "M0 0Q-34 -130 20 -230Q54 -120 0 0zM0 0Q30 -130 104 -160Q92 -60 0 0zM0 0Q50 -70 112 -62Q70 -4 0 0z",
                leaf,
            )
        });
    }
    brush.fill("M-46 -76H46L34 0H-34z", CLAY);
    brush.slab([-54.0, -94.0, 108.0, 24.0], 6.0, pale(CLAY));
}
