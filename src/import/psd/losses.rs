//! Warns of whatever a PSD's layers have that is not drawn.

use std::path::Path;

use ag_psd::psd::{BlendMode, BlendingRanges, LayerEffectsInfo};

use super::document::{Document, Layer};
use crate::base::diagnostic::{Place, Report};

const RASTERISE: &str = "rasterise it, or merge it with the layers below, in the program that made it";

impl Document {
    /// Only the layers that are `shown` count.
    pub fn warn_of_losses(&self, shown: &[bool], path: &Path, named_at: &Place, report: &Report) {
        let mut waiting: Vec<&Layer> = self.layers.iter().collect();
        while let Some(layer) = waiting.pop() {
            waiting.extend(layer.children());
            let lost = if shown[layer.id] { losses(layer) } else { Vec::new() };
            if !lost.is_empty() {
                let message = format!(
                    "in `{}`, the layer `{}` is drawn without its {}",
                    path.display(),
                    layer.name,
                    lost.join(", ")
                );
                report.add(named_at.warning(message, RASTERISE));
            }
        }
    }
}

fn losses(layer: &Layer) -> Vec<&'static str> {
    let info = &layer.source.additional_info;
    let has_no_pixels = layer.children.is_none() && layer.stored_area().is_empty() && layer.plain_fill().is_none();
    let mask = info.mask.as_ref().filter(|mask| mask.disabled != Some(true));
    let feathers = mask.map(|mask| [mask.user_mask_feather, mask.vector_mask_feather]).unwrap_or_default();
    let mut lost = info.effects.as_ref().map(effects).unwrap_or_default();
    for (is_lost, what) in [
        (layer.tags.effects && info.effects.is_none(), "effects"),
        (layer.tags.adjustment, "adjustment"),
        (has_no_pixels && layer.tags.fill, "fill"),
        (has_no_pixels && info.text.as_ref().is_some_and(|text| !text.text.trim().is_empty()), "text"),
        (has_no_pixels && info.placed_layer.is_some(), "smart object"),
        (layer.blend == BlendMode::Dissolve, "dissolve"),
        (info.knockout == Some(true), "knockout"),
        (feathers.into_iter().flatten().any(|feather| feather > 0.0), "mask's feather"),
        (mask.and_then(|mask| mask.vector_mask_density).is_some_and(|density| density < 1.0), "vector mask's density"),
        (info.blending_ranges.as_ref().is_some_and(is_narrowed), "Blend If"),
        (info.channel_blending_restrictions.as_ref().is_some_and(|off| !off.is_empty()), "choice of channels"),
        (info.artboard.is_some(), "artboard's edge and background"),
    ] {
        if is_lost {
            lost.push(what);
        }
    }
    lost
}

fn effects(all: &LayerEffectsInfo) -> Vec<&'static str> {
    let mut lost = Vec::new();
    if all.disabled == Some(true) {
        return lost;
    }
    // Each effect has a type of its own, and some may be on a layer several times.
    macro_rules! note {
        ($($effects:expr => $name:literal,)*) => {
            $(if $effects.any(|effect| effect.enabled == Some(true)) { lost.push($name); })*
        };
    }
    note! {
        all.drop_shadow.iter().flatten() => "drop shadow",
        all.inner_shadow.iter().flatten() => "inner shadow",
        all.outer_glow.iter() => "outer glow",
        all.inner_glow.iter() => "inner glow",
        all.bevel.iter() => "bevel",
        all.solid_fill.iter().flatten() => "colour overlay",
        all.satin.iter() => "satin",
        all.stroke.iter().flatten() => "stroke",
        all.gradient_overlay.iter().flatten() => "gradient overlay",
        all.pattern_overlay.iter() => "pattern overlay",
    }
    lost
}

fn is_narrowed(ranges: &BlendingRanges) -> bool {
    let greys = [&ranges.composite_gray_blend_source, &ranges.composite_graph_blend_destination_range];
    let channels = ranges.ranges.iter().flat_map(|range| [&range.source_range, &range.dest_range]);
    // Some programs write zeros for a range that they do not have.
    channels.chain(greys).any(|range| range[..] != [0.0, 0.0, 255.0, 255.0] && range.iter().any(|&level| level != 0.0))
}
