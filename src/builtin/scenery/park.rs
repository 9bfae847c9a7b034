//! A path across a lawn, with trees, a bench and hills.

use super::brush::*;
use super::{Plane, Spot};
use crate::base::color::Color;
use crate::rig2d::fittings::SEAT;

pub const PLANES: &[Plane] = &[
    ("heavens", 0.1, heavens),
    ("hills", 0.25, hills),
    ("woods", 0.55, woods),
    ("path", 1.0, path),
    ("fence", 1.0, fence),
    ("trees", 1.0, trees),
];

pub const MARKS: &[Spot] = &[
    (SEAT, [400.0, 10.0], 96.0),
    ("bench", [400.0, 10.0], 96.0),
    ("bench_left", [322.0, 10.0], 96.0),
    ("bench_right", [478.0, 10.0], 96.0),
];

fn hills(brush: &mut Brush) {
    brush.ridge(&[-250.0, -400.0, -270.0, -350.0, -230.0, -330.0], 8.0, Color::hex(0xb4dcd8));
    brush.ridge(&[-260.0, -170.0, -250.0, -160.0], 8.0, Color::hex(0xa5d6ac));
}

fn woods(brush: &mut Brush) {
    for (index, x) in spread(15).filter(|(index, _)| index % 5 != 2) {
        let x = x + 70.0 * chance(index, 0);
        let size = 0.7 + 0.5 * chance(index, 1);
        let leaf = Color::hex([0x7fc391, 0x93cc8a, 0x72b899][index as usize % 3]);
        brush.at(x, -70.0, size, |brush| {
            brush.block([-6.0, -70.0, 12.0, 90.0], Color::hex(0x94a58a));
            if index % 3 == 2 {
                brush.fill("M0 -230Q24 -170 44 -150H28Q46 -106 62 -92H42Q56 -54 74 -40H-74Q-56 -54 -42 -92H-62Q-46 -106 -28 -150H-44Q-24 -170 0 -230z", leaf);
            } else {
                brush.fill(&[oval(0.0, -136.0, 52.0, 54.0), oval(-36.0, -90.0, 44.0, 42.0), oval(36.0, -88.0, 44.0, 42.0)].concat(), leaf);
            }
        });
    }
    brush.ridge(&[-70.0, -96.0, -64.0, -90.0, -60.0], 8.0, Color::hex(0xaeda84));
}

fn path(brush: &mut Brush) {
    let lawn = brush.ground;
    let gravel = Color::hex(0xf0dfb4);
    brush.ridge(&[104.0, 92.0, 108.0, 96.0], 290.0, lawn.mix(dark(lawn), 0.6));
    brush.ridge(&[112.0, 100.0, 116.0, 104.0], 290.0, gravel);
    brush.ridge(&[262.0, 276.0, 258.0, 272.0, 256.0], 300.0, lawn);
    let pebbles =
        spread(26).map(|(index, x)| oval(x, 134.0 + 110.0 * chance(index, 3), 5.0 + 7.0 * chance(index, 4), 3.5));
    brush.fill(&pebbles.collect::<String>(), gravel.mix(dark(gravel), 0.55));
    for (index, x) in spread(44) {
        let y = if index % 2 == 0 {
            44.0 + 40.0 * chance(index, 5)
        } else {
            296.0 + 240.0 * chance(index, 5) * chance(index, 6)
        };
        brush.fill(&format!("M{x} {y}l-9 -17l11 9l4 -18l5 18l11 -10l-8 18z"), dark(lawn));
        if index % 3 == 0 {
            let petals = [[-6.0, -2.0], [6.0, -2.0], [0.0, -7.0], [-4.0, 5.0], [4.0, 5.0]]
                .map(|[dx, dy]| oval(x + 36.0 + dx, y - 8.0 + dy, 4.5, 4.5));
            brush.fill(&petals.concat(), if index % 9 == 0 { Color::hex(0xffb3c4) } else { WHITE });
            brush.disc(x + 36.0, y - 8.0, 3.6, Color::hex(0xf6b93b));
        }
    }
}

fn fence(brush: &mut Brush) {
    for y in [-74.0, -32.0] {
        brush.strip(y, 10.0, Color::hex(0xe4e2d4));
    }
    brush.fill(&spread(60).map(|(_, x)| format!("M{} 6v-96l10 -14l10 14v96z", x - 10.0)).collect::<String>(), WHITE);
}

fn trees(brush: &mut Brush) {
    for (x, size, blossom) in [
        (-960.0, 1.0, 0xffd9e2),
        (-560.0, -0.85, 0xfff3b0),
        (90.0, 0.75, 0xffd9e2),
        (870.0, -1.1, 0xfffaf0),
        (1080.0, 0.7, 0xffb3c4),
    ] {
        brush.at(x, 22.0, size, |brush| brush.bush(LEAF, Color::hex(blossom)));
    }
    brush.at(-740.0, 54.0, 1.25, |brush| brush.tree(LEAF));
    brush.at(720.0, 44.0, -1.05, |brush| brush.tree(Color::hex(0x86bd5c)));
    brush.at(1180.0, 36.0, 0.9, |brush| brush.tree(Color::hex(0xf3b0c3)));
    brush.at(-330.0, 84.0, 1.0, Brush::street_lamp);
    brush.at(400.0, 86.0, 1.0, bench);
}

fn bench(brush: &mut Brush) {
    let plank = Color::hex(0xd08f5a);
    brush.shade(&oval(0.0, 0.0, 190.0, 12.0));
    brush.line("M-130 0V-170M130 0V-170", IRON, 12.0);
    for y in [-176.0, -144.0, -112.0] {
        brush.slab([-160.0, y, 320.0, 24.0], 7.0, plank);
    }
    brush.slab([-172.0, -76.0, 344.0, 22.0], 8.0, pale(plank));
    brush.slab([-172.0, -62.0, 344.0, 10.0], 5.0, dark(plank));
    brush.line("M-152 2V-96q0 -12 14 -12M152 2V-96q0 -12 -14 -12", IRON, 10.0);
}
