//! Sand, palms and the sea.

use super::Plane;
use super::brush::*;
use crate::base::color::Color;

pub const PLANES: &[Plane] = &[
    ("heavens", 0.1, heavens),
    ("islands", 0.2, islands),
    ("sea", 0.5, sea),
    ("sand", 1.0, sand),
    ("palms", 1.0, palms),
];

const SHALLOWS: Color = Color::hex(0x93e0dc);
pub const CORAL: Color = Color::hex(0xf0776a);

fn islands(brush: &mut Brush) {
    brush.fill("M-760 -200Q-620 -330 -520 -300Q-400 -380 -170 -200z", Color::hex(0xa3d2c8));
    brush.fill("M-520 -200Q-340 -300 -60 -200zM900 -200Q1020 -290 1190 -200z", Color::hex(0x86c4b0));
}

fn sea(brush: &mut Brush) {
    brush.strip(-210.0, 220.0, Color::hex(0x3fa3d4));
    brush.ridge(&[-164.0, -156.0].repeat(7), 10.0, Color::hex(0x52b8da));
    brush.ridge(&[-98.0, -110.0].repeat(5), 10.0, Color::hex(0x6fcddc));
    brush.ridge(&[-52.0, -36.0].repeat(4), 10.0, SHALLOWS);
    let glints = spread(30)
        .map(|(index, x)| rounded([x, -196.0 + 160.0 * chance(index, 0), 26.0 + 50.0 * chance(index, 1), 4.0], 2.0));
    brush.fill(&glints.collect::<String>(), Color::hex(0xd9f5f6));
    brush.at(260.0, -186.0, 1.0, |brush| {
        brush.fill("M2 -24V-128Q46 -84 52 -24zM-6 -24V-104L-44 -24z", Color::WHITE);
        brush.fill("M-54 -18H60L40 2H-38z", CORAL);
    });
}

fn sand(brush: &mut Brush) {
    let sand = brush.ground;
    brush.strip(-8.0, 60.0, SHALLOWS);
    for (down, color) in [(0.0, Color::WHITE), (16.0, sand.mix(dark(sand), 0.5)), (46.0, sand)] {
        brush.ridge(&[4.0, 26.0, 8.0, 30.0, 0.0, 22.0, 10.0, 28.0].map(|y| y + down), 100.0 + down, color);
    }
    let grains =
        spread(60).map(|(index, x)| oval(x, 100.0 + 420.0 * chance(index, 2), 3.0 + 6.0 * chance(index, 3), 2.6));
    brush.fill(&grains.collect::<String>(), sand.mix(dark(sand), 0.6));
    for [x, y] in [[-430.0, 276.0], [1040.0, 210.0]] {
        brush.line(&format!("M{x} {y}l2 -15M{x} {y}l22 -4M{x} {y}l13 11M{x} {y}l-15 10M{x} {y}l-21 -6"), CORAL, 9.0);
    }
    for [x, y] in [[520.0, 284.0], [-980.0, 190.0]] {
        brush.fill(&format!("M{x} {y}l-20 -14c4 -20 36 -20 40 0z"), Color::hex(0xfff1e6));
    }
}

fn palms(brush: &mut Brush) {
    brush.at(-820.0, 120.0, 1.1, palm);
    brush.at(1100.0, 104.0, -0.9, palm);
    brush.at(700.0, 130.0, 1.0, |brush| {
        brush.shade(&oval(-20.0, 4.0, 190.0, 22.0));
        brush.fill("M-210 26L-170 -8H-10L-36 26z", Color::hex(0x6f9fe0));
        brush.line("M20 0L0 -380", WHITE, 9.0);
        brush.fill("M-200 -270C-170 -410 160 -430 204 -292Q160 -310 118 -280Q80 -304 40 -276Q0 -300 -40 -272Q-80 -296 -118 -268Q-160 -292 -200 -270z", CORAL);
        brush.fill("M-2 -386Q-90 -360 -118 -268Q-80 -296 -40 -272Q-36 -350 -2 -386Q34 -350 40 -276Q80 -304 118 -280Q86 -366 -2 -386z", WHITE);
    });
}

pub fn palm(brush: &mut Brush) {
    brush.shade(&oval(40.0, 2.0, 130.0, 14.0));
    brush.fill("M-30 4Q-30 -300 66 -520l24 8Q14 -300 30 4z", Color::hex(0xc0925f));
    brush.line("M-24 -70h44M-19 -160l38 3M-5 -250l32 5M16 -340l27 7M42 -430l24 8", WOOD, 5.0);
    brush.at(78.0, -516.0, 1.0, |brush| {
        for (size, leaf) in [(-1.0, dark(LEAF)), (0.94, dark(LEAF))] {
            brush.at(0.0, 0.0, size, |brush| {
                brush.fill("M0 0Q130 -20 170 140Q110 60 0 14zM0 4Q10 -130 130 -150Q60 -80 0 4z", leaf)
            });
        }
        brush.fill(&(oval(-16.0, 22.0, 19.0, 19.0) + &oval(16.0, 26.0, 19.0, 19.0)), dark(WOOD));
        for size in [-1.0, 1.05] {
            brush.at(0.0, 0.0, size, |brush| {
                brush.fill("M-4 6Q110 -130 250 20L200 -6L190 -26L176 -14L130 -18L118 -36L106 -18Q50 -12 -4 6z", LEAF)
            });
        }
    });
}
