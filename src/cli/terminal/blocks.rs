//! Pictures made of half blocks, two pixels to a character.

use std::fmt::Write;

use pegbar::Image;

use super::{Graphics, opaque_at};

/// Pixels along each side of a half block. A frame drawn as small as the blocks would be all outline.
pub const SAMPLES: u32 = 3;

type Rgb = [u8; 3];

pub struct Blocks {
    /// Each character's upper and lower halves.
    rows: Vec<Vec<[Rgb; 2]>>,
    has_true_color: bool,
}

impl Blocks {
    pub fn new(image: &Image, graphics: Graphics) -> Self {
        let [width, height] = image.size();
        let half = |column: u32, row: u32| {
            let mut sum = [0; 3];
            for sample in 0..SAMPLES * SAMPLES {
                let x = column * SAMPLES + sample % SAMPLES;
                let y = row * SAMPLES + sample / SAMPLES;
                let pixel = opaque_at(image, x.min(width - 1), y.min(height - 1));
                sum = [0, 1, 2].map(|channel| sum[channel] + u32::from(pixel[channel]));
            }
            sum.map(|total| (total / (SAMPLES * SAMPLES)) as u8)
        };
        let row = |row| (0..width.div_ceil(SAMPLES)).map(|x| [half(x, 2 * row), half(x, 2 * row + 1)]).collect();
        Self {
            rows: (0..height.div_ceil(2 * SAMPLES)).map(row).collect(),
            has_true_color: graphics == Graphics::Blocks,
        }
    }

    pub fn lines(&self) -> String {
        self.rows.iter().map(|row| self.run(row) + "\n").collect()
    }

    /// Turns `shown` into this picture, whose first character is at `column` and `row`, counted from 0.
    pub fn changes_from(&self, shown: Option<&Self>, [column, row]: [u32; 2]) -> String {
        let mut text = String::new();
        for (y, cells) in self.rows.iter().enumerate() {
            let old = shown.and_then(|shown| shown.rows.get(y));
            let differs = |x: &usize| old.and_then(|old| old.get(*x)) != Some(&cells[*x]);
            if let Some((first, last)) = (0..cells.len()).find(differs).zip((0..cells.len()).rfind(differs)) {
                let x = column as usize + first + 1;
                let y = row as usize + y + 1;
                let _ = write!(text, "\x1b[{y};{x}H{}", self.run(&cells[first..=last]));
            }
        }
        text
    }

    fn run(&self, cells: &[[Rgb; 2]]) -> String {
        let mut text = String::new();
        let mut pens = [None; 2];
        for &[upper, lower] in cells {
            // The upper half is the background (48), and the lower is the glyph's own colour (38). A cell
            // of one colour is a space, and needs only the first.
            for (pen, (color, code)) in pens.iter_mut().zip([(upper, 48), (lower, 38)]) {
                if *pen != Some(color) && (code == 48 || upper != lower) {
                    *pen = Some(color);
                    let [r, g, b] = color;
                    let _ = if self.has_true_color {
                        write!(text, "\x1b[{code};2;{r};{g};{b}m")
                    } else {
                        write!(text, "\x1b[{code};5;{}m", nearest_of_256(color))
                    };
                }
            }
            text.push(if upper == lower { ' ' } else { '▄' });
        }
        text + "\x1b[0m"
    }
}

/// In xterm's cube of colours or its ramp of greys.
fn nearest_of_256(color: Rgb) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let [r, g, b] = color.map(|own| (0..6u8).min_by_key(|&at| LEVELS[at as usize].abs_diff(own)).unwrap_or(0));
    let grey = ((color.map(u32::from).iter().sum::<u32>() / 3).saturating_sub(3) / 10).min(23) as u8;
    let error = |shown: Rgb| (0..3).map(|at| u32::from(shown[at].abs_diff(color[at])).pow(2)).sum::<u32>();
    let is_grey = error([8 + 10 * grey; 3]) < error([r, g, b].map(|at| LEVELS[at as usize]));
    if is_grey { 232 + grey } else { 16 + 36 * r + 6 * g + b }
}
