//! CSS's blend modes, as in Compositing and Blending Level 2.
//!
//! They use only integers and the unfused operations that every instruction set rounds alike.

use super::blend::{faded, lay_faded};
use crate::base::blend::Blend;
use crate::base::color::{Pixel, multiply};

type Rgb = [f32; 3];

impl Blend {
    /// Fades `above` by `alpha`, and blends it into `below`. A clear pixel changes nothing. `above` is left undefined.
    #[inline(always)]
    pub(super) fn lay(self, below: &mut [Pixel], above: &mut [Pixel], alpha: u8) {
        if self == Self::Normal {
            return lay_faded(below, above, alpha);
        }
        if alpha < 255 {
            for pixel in above.iter_mut() {
                *pixel = faded(u32::from_le_bytes(*pixel), alpha.into()).to_le_bytes();
            }
        }
        let bytes = below.as_flattened_mut().iter_mut().zip(above.as_flattened());
        match self {
            Self::Screen => {
                for (below, &above) in bytes {
                    *below = above.wrapping_add(multiply(*below, !above));
                }
            }
            Self::PlusLighter => {
                for (below, &above) in bytes {
                    *below = below.saturating_add(above);
                }
            }
            Self::Multiply => {
                for (below, above) in below.iter_mut().zip(above.iter()) {
                    *below = multiplied(*below, *above);
                }
            }
            _ => self.lay_by_formula(below, above),
        }
    }

    fn lay_by_formula(self, below: &mut [Pixel], above: &[Pixel]) {
        // Flat art has long runs of one colour, which need working out only once.
        let mut last = ([0; 4], [0; 4], [0; 4]);
        for (below, &above) in below.iter_mut().zip(above) {
            if above[3] == 0 {
                continue;
            }
            if (last.0, last.1) != (*below, above) {
                last = (*below, above, self.blended(*below, above));
            }
            *below = last.2;
        }
    }

    fn blended(self, below: Pixel, above: Pixel) -> Pixel {
        if below[3] == 0 {
            return above;
        }
        let straight = |pixel: Pixel| [0, 1, 2].map(|index| (f32::from(pixel[index]) / f32::from(pixel[3])).min(1.0));
        let mixed = self.mix(straight(below), straight(above));
        let below_alpha = f32::from(below[3]) / 255.0;
        let above_alpha = f32::from(above[3]) / 255.0;
        let alpha = above[3] + multiply(below[3], !above[3]);
        let mut result = [alpha; 4];
        for channel in 0..3 {
            let alone =
                f32::from(above[channel]) * (1.0 - below_alpha) + f32::from(below[channel]) * (1.0 - above_alpha);
            result[channel] = ((alone + 255.0 * below_alpha * above_alpha * mixed[channel] + 0.5) as u8).min(alpha);
        }
        result
    }

    /// The blend of two opaque colours.
    fn mix(self, backdrop: Rgb, source: Rgb) -> Rgb {
        let each = |mix: fn(f32, f32) -> f32| [0, 1, 2].map(|channel| mix(backdrop[channel], source[channel]));
        match self {
            Self::Normal => source,
            Self::Multiply => each(|backdrop, source| backdrop * source),
            Self::Screen => each(screen),
            Self::Overlay => each(|backdrop, source| hard_light(source, backdrop)),
            Self::Darken => each(f32::min),
            Self::Lighten => each(f32::max),
            Self::ColorDodge => each(dodge),
            Self::ColorBurn => each(|backdrop, source| 1.0 - dodge(1.0 - backdrop, 1.0 - source)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => each(|backdrop, source| (backdrop - source).abs()),
            Self::Exclusion => each(|backdrop, source| backdrop + source - 2.0 * backdrop * source),
            Self::Hue => with_luminosity(with_saturation(source, saturation(backdrop)), luminosity(backdrop)),
            Self::Saturation => with_luminosity(with_saturation(backdrop, saturation(source)), luminosity(backdrop)),
            Self::Color => with_luminosity(source, luminosity(backdrop)),
            Self::Luminosity => with_luminosity(backdrop, luminosity(source)),
            Self::PlusLighter => each(|backdrop, source| (backdrop + source).min(1.0)),
        }
    }
}

#[inline(always)]
fn multiplied(below: Pixel, above: Pixel) -> Pixel {
    let alpha = above[3].wrapping_add(multiply(below[3], !above[3]));
    let mut result = [alpha; 4];
    for channel in 0..3 {
        let through = multiply(below[channel], above[channel].saturating_add(!above[3]));
        result[channel] = through.saturating_add(multiply(above[channel], !below[3])).min(alpha);
    }
    result
}

fn screen(backdrop: f32, source: f32) -> f32 {
    backdrop + source - backdrop * source
}

fn hard_light(backdrop: f32, source: f32) -> f32 {
    if source <= 0.5 { backdrop * 2.0 * source } else { screen(backdrop, 2.0 * source - 1.0) }
}

fn dodge(backdrop: f32, source: f32) -> f32 {
    if backdrop <= 0.0 {
        0.0
    } else if source >= 1.0 {
        1.0
    } else {
        (backdrop / (1.0 - source)).min(1.0)
    }
}

fn soft_light(backdrop: f32, source: f32) -> f32 {
    if source <= 0.5 {
        return backdrop - (1.0 - 2.0 * source) * backdrop * (1.0 - backdrop);
    }
    let lifted =
        if backdrop <= 0.25 { ((16.0 * backdrop - 12.0) * backdrop + 4.0) * backdrop } else { backdrop.sqrt() };
    backdrop + (2.0 * source - 1.0) * (lifted - backdrop)
}

fn luminosity([red, green, blue]: Rgb) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> [f32; 2] {
    [red.min(green).min(blue), red.max(green).max(blue)]
}

fn saturation(color: Rgb) -> f32 {
    let [least, most] = extremes(color);
    most - least
}

fn with_saturation(color: Rgb, saturation: f32) -> Rgb {
    let [least, most] = extremes(color);
    if most > least { color.map(|value| (value - least) * saturation / (most - least)) } else { [0.0; 3] }
}

fn with_luminosity(color: Rgb, wanted: f32) -> Rgb {
    let lift = wanted - luminosity(color);
    let color = color.map(|value| value + lift);
    // A colour that has left the gamut is drawn towards its grey until it fits.
    let [least, most] = extremes(color);
    let mut share = 1.0;
    if least < 0.0 && wanted > least {
        share = wanted / (wanted - least);
    } else if most > 1.0 && most > wanted {
        share = (1.0 - wanted) / (most - wanted);
    }
    color.map(|value| wanted + (value - wanted) * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laid(blend: Blend, below: Pixel, above: Pixel) -> Pixel {
        let mut row = [below];
        blend.lay(&mut row, &mut [above], 255);
        row[0]
    }

    #[test]
    fn blending_with_nothing_changes_nothing() {
        let pixel = [90, 3, 120, 121];
        for (name, blend) in Blend::NAMED {
            assert_eq!([laid(blend, pixel, [0; 4]), laid(blend, [0; 4], pixel)], [pixel; 2], "{name}");
        }
    }

    #[test]
    fn the_quick_modes_agree_with_the_formula() {
        for blend in [Blend::Multiply, Blend::Screen] {
            for (below, above) in [([90, 3, 120, 121], [10, 200, 77, 200]), ([255, 128, 0, 255], [9, 60, 33, 60])] {
                let pairs = laid(blend, below, above).into_iter().zip(blend.blended(below, above));
                assert!(pairs.into_iter().all(|(quick, exact)| quick.abs_diff(exact) <= 1), "{blend:?}");
            }
        }
    }
}
