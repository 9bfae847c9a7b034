//! A row of shops and houses behind a pavement.

use super::Plane;
use super::brush::*;
use crate::base::color::Color;

pub const PLANES: &[Plane] = &[
    ("heavens", 0.1, heavens),
    ("skyline", 0.45, skyline),
    ("road", 1.0, road),
    ("houses", 1.0, houses),
    ("trees", 1.0, trees),
];

const GLASS: Color = Color::hex(0xb5dcee);
const SLATE: Color = Color::hex(0x7d7fa3);
/// Half the width of a house.
const SIDE: f64 = 215.0;

fn skyline(brush: &mut Brush) {
    for (count, least, color) in [(13, 430.0, 0xbfdcee), (17, 250.0, 0xa9cbe4)] {
        for (index, x) in spread(count) {
            let top = -least - 220.0 * chance(index, color);
            let half = 60.0 + 30.0 * chance(index, 2);
            brush.block([x - half, top, 2.0 * half, 8.0 - top], Color::hex(color));
            brush.block([x - 0.5 * half, top - 22.0, 0.7 * half, 24.0], Color::hex(color));
            let panes = (0..15).filter(|pane| chance(index * 15 + pane, color) < 0.5);
            let panes = panes.map(|pane| {
                format!(
                    "M{} {}h14v20h-14z",
                    x - 39.0 + 32.0 * f64::from(pane % 3),
                    top + 26.0 + 44.0 * f64::from(pane / 3)
                )
            });
            brush.glow(&panes.collect::<String>(), Color::hex(if brush.is_night { 0xb5a290 } else { 0xd8ecf6 }));
        }
    }
}

fn road(brush: &mut Brush) {
    let paving = brush.ground;
    let joints: String = spread(12).map(|(_, x)| format!("M{x} 0h3l-52 250h-4z")).collect();
    brush.fill(&joints, paving.mix(dark(paving), 0.55));
    for y in [70.0, 156.0] {
        brush.strip(y, 3.0, paving.mix(dark(paving), 0.55));
    }
    brush.strip(248.0, 4000.0, Color::hex(0x7f819b));
    brush.strip(242.0, 16.0, pale(paving));
    brush.strip(258.0, 20.0, dark(paving));
    for (_, x) in spread(6) {
        brush.slab([x - 100.0, 440.0, 200.0, 16.0], 6.0, WHITE);
    }
}

fn houses(brush: &mut Brush) {
    brush.strip(-150.0, 152.0, Color::hex(0xd8a88c));
    brush.strip(-162.0, 14.0, Color::hex(0xeed3bd));
    brush.strip(0.0, 14.0, dark(brush.ground));
    for (index, x) in spread(5) {
        let [wall, trim] = [
            [0xb9a5d6, 0x6f5aa5],
            [0xf2c879, 0x3f9a8c],
            [0xeb9c86, 0x4d7cb8],
            [0x9fcdb8, 0xdd6458],
            [0xf3e2c6, 0xc9738f],
        ][index as usize]
            .map(Color::hex);
        brush.at(x, 0.0, 1.0, |brush| house(brush, index, wall, trim));
    }
}

fn trees(brush: &mut Brush) {
    brush.at(-720.0, 34.0, 0.86, |brush| brush.tree(LEAF));
    brush.at(1200.0, 34.0, -0.8, |brush| brush.tree(Color::hex(0x86bd5c)));
    for x in [-240.0, 720.0] {
        brush.at(x, 40.0, 0.92, Brush::street_lamp);
    }
    brush.at(240.0, 22.0, 0.62, |brush| brush.bush(LEAF, Color::hex(0xffd9e2)));
}

fn house(brush: &mut Brush, index: i32, wall: Color, trim: Color) {
    let is_shop = index % 2 == 1;
    let top = -490.0 - 50.0 * chance(index, 5);
    if !is_shop {
        brush.block([100.0, top - 130.0, 46.0, 120.0], dark(wall));
        brush.block([92.0, top - 140.0, 62.0, 16.0], pale(wall));
    }
    brush.block([-SIDE, top, 2.0 * SIDE, 4.0 - top], wall);
    let bricks = (0..9).map(|brick| {
        rounded(
            [
                -205.0 + 380.0 * chance(index * 9 + brick, 6),
                top * chance(index * 9 + brick, 7) * 0.9 - 30.0,
                30.0,
                11.0,
            ],
            3.0,
        )
    });
    brush.fill(&bricks.collect::<String>(), wall.mix(dark(wall), 0.45));
    brush.block([-SIDE, -34.0, 2.0 * SIDE, 38.0], dark(wall));
    brush.shade(&rounded([-SIDE, top, 2.0 * SIDE, 24.0], 0.0));
    match index {
        2 => {
            brush.fill(&format!("M-{SIDE} {}L0 {}L{SIDE} {0}z", top + 25.0, top - 120.0), wall);
            brush.line(&format!("M-224 {}L0 {}L224 {0}", top + 18.0, top - 122.0), Color::hex(0xa85f55), 26.0);
            brush.disc(0.0, top - 36.0, 30.0, WHITE);
            pane(brush, &oval(0.0, top - 36.0, 22.0, 22.0), true);
        }
        _ if is_shop => brush.slab([-SIDE - 12.0, top - 20.0, 2.0 * SIDE + 24.0, 30.0], 5.0, pale(pale(wall))),
        _ => {
            brush.fill(&format!("M-230 {}l50 -96H180l50 96z", top + 8.0), SLATE);
            brush.line(&format!("M-204 {}H204M-188 {}H188", top - 24.0, top - 56.0), dark(SLATE), 3.0);
        }
    }
    for (column, x) in [-130.0, 0.0, 130.0].into_iter().enumerate() {
        let is_lit = chance(index * 3 + column as i32, 8) < 0.6;
        let flowers = if !is_shop && column != 1 { Some(trim) } else { None };
        brush.at(x, top + 52.0, 1.0, |brush| window(brush, is_lit, flowers));
    }
    if is_shop {
        shop_front(brush, trim);
    } else {
        brush.at(-100.0, 0.0, 1.0, |brush| door(brush, trim));
        brush.at(90.0, -236.0, 1.35, |brush| window(brush, index != 0, None));
    }
}

fn pane(brush: &mut Brush, path: &str, is_lit: bool) {
    if is_lit && brush.is_night { brush.glow(path, LAMPLIGHT) } else { brush.fill(path, GLASS) }
}

/// It hangs from the origin. `flowers` is the colour of its window box.
fn window(brush: &mut Brush, is_lit: bool, flowers: Option<Color>) {
    brush.slab([-42.0, 0.0, 84.0, 112.0], 5.0, WHITE);
    pane(brush, &rounded([-34.0, 8.0, 68.0, 96.0], 2.0), is_lit);
    brush.glow("M-34 70L14 8H30L-34 92z", Color([255, 255, 255, 0x40]));
    brush.fill("M-3 8h6v96h-6zM-34 48h68v6h-68z", WHITE);
    brush.slab([-50.0, 106.0, 100.0, 11.0], 3.0, WHITE);
    brush.shade(&rounded([-46.0, 117.0, 92.0, 7.0], 0.0));
    if let Some(color) = flowers {
        brush.fill(&[-32.0, -10.0, 12.0, 32.0].map(|x| oval(x, 98.0, 15.0, 13.0)).concat(), LEAF);
        brush.fill(&[-30.0, -6.0, 14.0, 34.0].map(|x| oval(x, 93.0, 5.0, 5.0)).concat(), Color::hex(0xff8fa3));
        brush.slab([-48.0, 102.0, 96.0, 20.0], 4.0, color);
    }
}

fn door(brush: &mut Brush, color: Color) {
    brush.fill("M-66 0V-220C-66 -306 66 -306 66 -220V0z", WHITE);
    pane(brush, "M-52 -226C-48 -286 48 -286 52 -226z", true);
    brush.block([-54.0, -218.0, 108.0, 204.0], color);
    brush.fill(
        &[[-40.0, -202.0], [6.0, -202.0], [-40.0, -104.0], [6.0, -104.0]]
            .map(|[x, y]| rounded([x, y, 34.0, 74.0], 4.0))
            .concat(),
        dark(color),
    );
    brush.disc(42.0, -116.0, 6.0, LAMPLIGHT);
    brush.slab([-80.0, -16.0, 160.0, 26.0], 4.0, Color::hex(0xc5bcc0));
}

fn shop_front(brush: &mut Brush, color: Color) {
    brush.block([-200.0, -280.0, 400.0, 284.0], color);
    pane(brush, &(rounded([-184.0, -250.0, 250.0, 180.0], 5.0) + &rounded([96.0, -236.0, 76.0, 130.0], 5.0)), true);
    brush.fill(&(rounded([-184.0, -52.0, 250.0, 38.0], 4.0) + &rounded([96.0, -88.0, 76.0, 74.0], 4.0)), dark(color));
    for (ware, x) in [-150.0, -104.0, -58.0, -12.0, 34.0].into_iter().enumerate() {
        let height = [34.0, 52.0, 28.0][ware % 3];
        let tint = [0xf2a65a, 0xfff1dc, 0xe9788a, 0xb57a52][ware % 4];
        brush.slab([x - 17.0, -80.0 - height, 34.0, height + 6.0], 12.0, Color::hex(tint));
    }
    brush.block([-184.0, -82.0, 250.0, 12.0], WOOD);
    brush.glow("M-150 -70L-30 -250H10L-110 -70z", Color([255, 255, 255, 0x38]));
    brush.shade(&rounded([-200.0, -240.0, 400.0, 36.0], 0.0));
    for stripe in 0..9 {
        let upper = -198.0 + 44.0 * f64::from(stripe);
        let lower = -225.0 + 50.0 * f64::from(stripe);
        let cloth = if stripe % 2 == 0 { color } else { WHITE };
        brush.fill(
            &format!("M{upper} -312h45L{} -248H{lower}z", lower + 51.0),
            if stripe % 2 == 0 { pale(cloth) } else { cloth },
        );
        brush.fill(&format!("M{lower} -249h50c0 34 -50 34 -50 0z"), cloth.mix(dark(cloth), 0.4));
    }
}
