//! A group that is drawn by itself, and then filtered, clipped, masked and blended as one.

use resvg::usvg::{self, Group};
use tiny_skia::{
    BlendMode, FillRule, FilterQuality, IntRect, Paint, PathBuilder, Pattern, Pixmap, PixmapMut, SpreadMode, Transform,
};

use super::{View, draw_children, filters, pixels_in, stencils};

/// The space that a layer is drawn in. A filter works along its group's own axes, so its layer is turned afterwards.
pub(super) struct Upright {
    /// From the group to this space.
    pub transform: Transform,
    pub view: View,
    /// From this space to the picture.
    turn: Transform,
}

impl Upright {
    pub fn of(group: &Group, transform: Transform, view: View) -> Option<Self> {
        let mut turn = Transform::identity();
        if !group.filters().is_empty() {
            let Transform { sx, kx, ky, sy, .. } = transform;
            let across = libm::hypotf(sx, ky);
            let down = libm::hypotf(kx, sy);
            turn = Transform::from_row(sx / across, ky / across, kx / down, sy / down, 0.0, 0.0);
        }
        Self::after(turn, transform, view)
    }

    fn after(turn: Transform, transform: Transform, view: View) -> Option<Self> {
        let back = turn.invert()?;
        let moved = |area: IntRect| area.to_rect().transform(back)?.round_out();
        let view = View { shown: moved(view.shown)?, horizon: moved(view.horizon)?, ..view };
        Some(Self { transform: back.pre_concat(transform), view, turn })
    }
}

/// `transform` includes the group's own.
pub(super) fn draw(group: &Group, transform: Transform, view: View, target: &mut PixmapMut) -> Option<()> {
    let mut upright = Upright::of(group, transform, view)?;
    let mut area =
        if group.filters().is_empty() { inked(group, &upright)? } else { filters::within_reach(group, &upright)? };
    // A filter that reaches very far is worked out on fewer pixels, which are then enlarged.
    let excess = (pixels_in(area) / view.budget).sqrt();
    if excess > 1.0 && !group.filters().is_empty() {
        upright = Upright::after(upright.turn.pre_scale(excess, excess), transform, view)?;
        area = filters::within_reach(group, &upright)?;
    }
    let layer = painted(group, &upright, area)?;
    let corner = Transform::from_translate(area.x() as f32, area.y() as f32);
    let shader = Pattern::new(layer.as_ref(), SpreadMode::Pad, FilterQuality::Bilinear, group.opacity().get(), corner);
    let paint = Paint { shader, blend_mode: blend_mode(group.blend_mode()), ..Paint::default() };
    target.fill_path(&PathBuilder::from_rect(area.to_rect()), &paint, FillRule::Winding, upright.turn, None);
    Some(())
}

/// The pixels that show and that a group with no filter can touch.
fn inked(group: &Group, upright: &Upright) -> Option<IntRect> {
    /// A soft edge spills this far from a shape's bounds at the most.
    const MARGIN: i32 = 2;
    let bounds = group.layer_bounding_box()?.transform(upright.transform)?;
    let width = bounds.width().ceil() as u32;
    let height = bounds.height().ceil() as u32;
    let whole = IntRect::from_xywh(bounds.x().floor() as i32, bounds.y().floor() as i32, width, height)?;
    whole.make_outset(MARGIN, MARGIN)?.intersect(&upright.view.shown)
}

fn painted(group: &Group, upright: &Upright, area: IntRect) -> Option<Pixmap> {
    let transform = upright.transform.post_translate(-area.x() as f32, -area.y() as f32);
    let view = View {
        shown: area.translate_to(0, 0)?,
        horizon: upright.view.horizon.translate(-area.x(), -area.y())?,
        ..upright.view
    };
    let mut layer = Pixmap::new(area.width(), area.height())?;
    draw_children(group, transform, view, &mut layer.as_mut());
    filters::apply(group, transform, &mut layer);
    if let Some(clip) = group.clip_path() {
        stencils::clip(clip, transform, view, &mut layer)?;
    }
    if let Some(mask) = group.mask() {
        stencils::mask(mask, transform, view, &mut layer)?;
    }
    Some(layer)
}

fn blend_mode(mode: usvg::BlendMode) -> BlendMode {
    use usvg::BlendMode as Css;
    match mode {
        Css::Normal => BlendMode::SourceOver,
        Css::PlusLighter => BlendMode::Plus,
        Css::Darken => BlendMode::Darken,
        Css::Multiply => BlendMode::Multiply,
        Css::ColorBurn => BlendMode::ColorBurn,
        Css::Lighten => BlendMode::Lighten,
        Css::Screen => BlendMode::Screen,
        Css::ColorDodge => BlendMode::ColorDodge,
        Css::Overlay => BlendMode::Overlay,
        Css::SoftLight => BlendMode::SoftLight,
        Css::HardLight => BlendMode::HardLight,
        Css::Difference => BlendMode::Difference,
        Css::Exclusion => BlendMode::Exclusion,
        Css::Hue => BlendMode::Hue,
        Css::Saturation => BlendMode::Saturation,
        Css::Color => BlendMode::Color,
        Css::Luminosity => BlendMode::Luminosity,
    }
}
