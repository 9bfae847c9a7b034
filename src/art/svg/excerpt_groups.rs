//! Reads a group's own effects, so that they can be applied to several excerpts as one.

use glam::DVec2;
use resvg::usvg;
use resvg::usvg::filtra_types::Primitive;

use super::excerpt::{PROBE, Step, SvgSource};
use super::rect_of;
use crate::art::Art;
use crate::base::blend::Blend;
use crate::base::color::Color;

const NO_BLEND: &str = "mix-blend-mode:normal !important";
const ONLY_FILTER: &str =
    "mix-blend-mode:normal !important;opacity:1 !important;clip-path:none !important;mask:none !important";
const NO_EFFECTS: &str = "mix-blend-mode:normal !important;opacity:1 !important;clip-path:none !important;\
    mask:none !important;filter:none !important";
const ONLY_MATTE: &str = "mix-blend-mode:normal !important;opacity:1 !important;filter:none !important";

/// The effects that are taken off a group. Lengths are the page's pixels.
pub struct Lifted {
    pub alpha: u8,
    pub blend: Blend,
    pub blur: f64,
    /// The offset, the standard deviation and the colour of a drop shadow.
    pub shadow: Option<(DVec2, f64, Color)>,
    /// Its clip and mask as a picture, and where on the page that picture's box begins.
    pub matte: Option<(Art, DVec2)>,
    /// The style with which the group must then be drawn.
    pub overrides: &'static str,
}

impl Lifted {
    pub fn takes_opacity(&self) -> bool {
        self.overrides != NO_BLEND
    }

    pub fn takes_filter(&self) -> bool {
        self.overrides == NO_EFFECTS
    }
}

impl<'a> SvgSource<'a> {
    /// The effects of the last of `steps`, if it has any. Unless it `holds_parts`, only its blend mode reaches beyond it.
    pub fn lift(&self, steps: &[Step<'a>], holds_parts: bool) -> Option<Lifted> {
        let element = steps.last()?.element;
        let sources = ["style", "class", "opacity", "filter", "mask", "clip-path", "mix-blend-mode"];
        if !sources.iter().any(|name| element.has_attribute(*name)) && !self.has_style_sheets() {
            return None;
        }
        let (body, links) = self.markup(&[(&alone(steps, ""), DVec2::ZERO)], None, Some(PROBE));
        let fits_its_contents = links.iter().filter_map(|id| self.element(id)).any(|definition| {
            let units = ["clipPathUnits", "maskContentUnits", "primitiveUnits"];
            units.iter().any(|name| definition.attribute(*name) == Some("objectBoundingBox"))
        });
        let tree = self.tree(&body, links, DVec2::ZERO)?;
        let mut group = tree.root();
        while let Some(usvg::Node::Group(inner)) = group.children().first() {
            group = inner;
        }

        let mode = group.blend_mode().to_string();
        let blend = Blend::NAMED.iter().find(|(name, _)| *name == mode).map_or(Blend::Normal, |&(_, blend)| blend);
        let mut lifted = Lifted { alpha: 255, blend, blur: 0.0, shadow: None, matte: None, overrides: NO_BLEND };
        // An effect that is measured by the box around its group has no fixed shape once the parts move.
        if holds_parts && !fits_its_contents {
            lifted.alpha = group.opacity().to_u8();
            lifted.overrides = if read_filter(group, &mut lifted) { NO_EFFECTS } else { ONLY_FILTER };
            lifted.matte = self.matte(steps, group);
        }
        let is_plain = lifted.alpha == 255 && lifted.blur == 0.0 && lifted.shadow.is_none() && lifted.matte.is_none();
        if is_plain && blend == Blend::Normal { None } else { Some(lifted) }
    }

    /// What `group`, which is the last of `steps`, leaves of a white rectangle.
    fn matte(&self, steps: &[Step<'a>], group: &usvg::Group) -> Option<(Art, DVec2)> {
        let bounds = match (group.clip_path(), group.mask()) {
            (Some(clip), _) => clip.root().layer_bounding_box().and_then(|own| own.transform(clip.transform())),
            (None, Some(mask)) => mask.root().layer_bounding_box(),
            (None, None) => return None,
        };
        let Some(bounds) = bounds.map(|bounds| rect_of(bounds.to_rect())) else {
            return Some((Art::blank(), DVec2::ZERO));
        };
        // The rectangle is larger than the clip, so that their smoothed edges are not multiplied.
        let margin = 0.1 * (bounds.max - bounds.min);
        let [left, top] = (bounds.min - margin).to_array();
        let [right, bottom] = (bounds.max + margin).to_array();
        let style = "display:inline !important;visibility:visible !important;fill:#fff !important;\
            fill-opacity:1 !important;stroke:none !important;opacity:1 !important";
        let sheet = format!(r#"<path d="M{left} {top}H{right}V{bottom}H{left}z" style="{style}"/>"#);
        let art = self.art_holding(&[(&alone(steps, ONLY_MATTE), DVec2::ZERO)], Some(&sheet));
        Some(art.unwrap_or((Art::blank(), DVec2::ZERO)))
    }
}

/// `steps`, all shown, with no effect on any but the last, which has these `overrides`.
fn alone<'a>(steps: &[Step<'a>], overrides: &'static str) -> Vec<Step<'a>> {
    let mut steps: Vec<Step> =
        steps.iter().map(|step| Step { revealed: true, overrides: NO_EFFECTS, ..*step }).collect();
    if let Some(last) = steps.last_mut() {
        last.overrides = overrides;
    }
    steps
}

/// Notes a filter that is one even blur or one drop shadow, and says whether the group has no other.
fn read_filter(group: &usvg::Group, lifted: &mut Lifted) -> bool {
    let [filter] = group.filters() else { return group.filters().is_empty() };
    let [step] = filter.nodes() else { return false };
    let usvg::Transform { sx, kx, ky, sy, .. } = group.abs_transform();
    let scale = f64::from(sx * sy - kx * ky).abs().sqrt();
    match &step.primitive {
        Primitive::GaussianBlur(blur) if blur.std_dev_x == blur.std_dev_y => {
            lifted.blur = scale * f64::from(blur.std_dev_x);
        }
        Primitive::DropShadow(shadow) if shadow.std_dev_x == shadow.std_dev_y => {
            let offset = [sx * shadow.dx + kx * shadow.dy, ky * shadow.dx + sy * shadow.dy];
            let shares = [shadow.color.r, shadow.color.g, shadow.color.b, shadow.color.a * shadow.opacity];
            let color = Color(shares.map(|share| (share * 255.0).round() as u8));
            lifted.shadow = Some((offset.map(f64::from).into(), scale * f64::from(shadow.std_dev_x), color));
        }
        _ => return false,
    }
    true
}
