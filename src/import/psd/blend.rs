//! Photoshop's blend modes, on colours from 0 to 1 as they are stored.

use ag_psd::psd::BlendMode;
use glam::Vec3;

use crate::base::blend::Blend;

/// The mode of CSS that is the same as one of Photoshop's, if there is one.
pub fn in_css(mode: BlendMode) -> Option<Blend> {
    Some(match mode {
        BlendMode::Multiply => Blend::Multiply,
        BlendMode::Screen => Blend::Screen,
        BlendMode::Overlay => Blend::Overlay,
        BlendMode::Darken => Blend::Darken,
        BlendMode::Lighten => Blend::Lighten,
        BlendMode::ColorDodge => Blend::ColorDodge,
        BlendMode::ColorBurn => Blend::ColorBurn,
        BlendMode::HardLight => Blend::HardLight,
        BlendMode::SoftLight => Blend::SoftLight,
        BlendMode::Difference => Blend::Difference,
        BlendMode::Exclusion => Blend::Exclusion,
        BlendMode::Hue => Blend::Hue,
        BlendMode::Saturation => Blend::Saturation,
        BlendMode::Color => Blend::Color,
        BlendMode::Luminosity => Blend::Luminosity,
        BlendMode::LinearDodge => Blend::PlusLighter,
        _ => return None,
    })
}

/// The colour that `over` gives where it lies on `under`, and both are opaque.
pub fn blended(mode: BlendMode, under: Vec3, over: Vec3) -> Vec3 {
    match mode {
        BlendMode::Normal | BlendMode::PassThrough | BlendMode::Dissolve => over,
        BlendMode::DarkerColor if luminosity(under) < luminosity(over) => under,
        BlendMode::LighterColor if luminosity(under) > luminosity(over) => under,
        BlendMode::DarkerColor | BlendMode::LighterColor => over,
        BlendMode::Hue => with_luminosity(with_saturation(over, saturation(under)), luminosity(under)),
        BlendMode::Saturation => with_luminosity(with_saturation(under, saturation(over)), luminosity(under)),
        BlendMode::Color => with_luminosity(over, luminosity(under)),
        BlendMode::Luminosity => with_luminosity(under, luminosity(over)),
        _ => Vec3::from([0, 1, 2].map(|index| channel(mode, under[index], over[index]).clamp(0.0, 1.0))),
    }
}

/// The modes that treat each channel by itself.
fn channel(mode: BlendMode, under: f32, over: f32) -> f32 {
    // A light mode darkens by the lower half of its range, and lightens by the upper.
    let by_halves = |darker, lighter| {
        if over <= 0.5 { channel(darker, under, 2.0 * over) } else { channel(lighter, under, 2.0 * over - 1.0) }
    };
    match mode {
        BlendMode::Darken => under.min(over),
        BlendMode::Multiply => under * over,
        BlendMode::ColorBurn => 1.0 - ratio(1.0 - under, over),
        BlendMode::LinearBurn => under + over - 1.0,
        BlendMode::Lighten => under.max(over),
        BlendMode::Screen => under + over - under * over,
        BlendMode::ColorDodge => ratio(under, 1.0 - over),
        BlendMode::LinearDodge => under + over,
        BlendMode::Overlay => channel(BlendMode::HardLight, over, under),
        BlendMode::SoftLight if over <= 0.5 => under - (1.0 - 2.0 * over) * under * (1.0 - under),
        BlendMode::SoftLight => under + (2.0 * over - 1.0) * (under.sqrt() - under),
        BlendMode::HardLight => by_halves(BlendMode::Multiply, BlendMode::Screen),
        BlendMode::VividLight => by_halves(BlendMode::ColorBurn, BlendMode::ColorDodge),
        BlendMode::LinearLight => by_halves(BlendMode::LinearBurn, BlendMode::LinearDodge),
        BlendMode::PinLight => by_halves(BlendMode::Darken, BlendMode::Lighten),
        BlendMode::HardMix => f32::from(under + over >= 1.0),
        BlendMode::Difference => (under - over).abs(),
        BlendMode::Exclusion => under + over - 2.0 * under * over,
        BlendMode::Subtract => under - over,
        BlendMode::Divide => ratio(under, over),
        _ => over,
    }
}

/// A quotient of at most 1, in which nothing over nothing is 0.
fn ratio(top: f32, bottom: f32) -> f32 {
    if top <= 0.0 { 0.0 } else { (top / bottom).min(1.0) }
}

fn luminosity(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_saturation(color: Vec3, wanted: f32) -> Vec3 {
    let own = saturation(color);
    if own > 0.0 { (color - color.min_element()) * wanted / own } else { Vec3::ZERO }
}

fn with_luminosity(color: Vec3, wanted: f32) -> Vec3 {
    let tint = color - luminosity(color);
    // A colour that would leave the range is drawn towards grey, which keeps its hue and its luminosity.
    let mut room = 1.0f32;
    if wanted + tint.min_element() < 0.0 {
        room = room.min(-wanted / tint.min_element());
    }
    if wanted + tint.max_element() > 1.0 {
        room = room.min((1.0 - wanted) / tint.max_element());
    }
    wanted + tint * room
}
