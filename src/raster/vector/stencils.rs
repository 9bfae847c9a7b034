//! Clips and masks, which take away from a layer.

use resvg::usvg::{self, ClipPath, ColorInterpolation, Group, Node};
use tiny_skia::{BlendMode, Color, FillRule, Mask, MaskType, PathBuilder, Pixmap, PixmapPaint, Transform};

use super::{View, draw_children, paints};
use crate::base::color::srgb_to_linear;

pub(super) fn clip(outline: &ClipPath, transform: Transform, view: View, layer: &mut Pixmap) -> Option<()> {
    // The shapes are cut out of a solid card, so what is left of the card is what they leave out.
    let mut card = Pixmap::new(layer.width(), layer.height())?;
    card.fill(Color::BLACK);
    cut(outline.root(), BlendMode::Clear, transform.pre_concat(outline.transform()), view, &mut card)?;
    let mut kept = Mask::from_pixmap(card.as_ref(), MaskType::Alpha);
    drop(card);
    kept.invert();
    if let Some(further) = outline.clip_path() {
        clip(further, transform, view, layer)?;
    }
    layer.apply_mask(&kept);
    Some(())
}

fn cut(shapes: &Group, mode: BlendMode, transform: Transform, view: View, card: &mut Pixmap) -> Option<()> {
    for node in shapes.children() {
        match node {
            Node::Path(path) if path.is_visible() => paints::fill(path, mode, transform, view, &mut card.as_mut()),
            Node::Text(text) => cut(text.flattened(), mode, transform, view, card)?,
            Node::Group(group) => {
                let transform = transform.pre_concat(group.transform());
                let Some(own_clip) = group.clip_path() else {
                    cut(group, mode, transform, view, card)?;
                    continue;
                };
                let mut piece = Pixmap::new(card.width(), card.height())?;
                cut(group, BlendMode::SourceOver, transform, view, &mut piece)?;
                clip(own_clip, transform, view, &mut piece)?;
                let punch = PixmapPaint { blend_mode: BlendMode::Xor, ..PixmapPaint::default() };
                card.draw_pixmap(0, 0, piece.as_ref(), &punch, Transform::identity(), None);
            }
            Node::Path(_) | Node::Image(_) => {}
        }
    }
    Some(())
}

pub(super) fn mask(source: &usvg::Mask, transform: Transform, view: View, layer: &mut Pixmap) -> Option<()> {
    let mut picture = Pixmap::new(layer.width(), layer.height())?;
    draw_children(source.root(), transform, view, &mut picture.as_mut());
    let mut frame = Mask::new(layer.width(), layer.height())?;
    frame.fill_path(&PathBuilder::from_rect(source.rect().to_rect()), FillRule::Winding, true, transform);
    picture.apply_mask(&frame);
    let channel = if source.kind() == usvg::MaskType::Alpha { MaskType::Alpha } else { MaskType::Luminance };
    if channel == MaskType::Luminance && source.color_interpolation() == ColorInterpolation::LinearRGB {
        make_linear(&mut picture);
    }
    let kept = Mask::from_pixmap(picture.as_ref(), channel);
    drop(picture);
    if let Some(further) = source.mask() {
        mask(further, transform, view, layer)?;
    }
    layer.apply_mask(&kept);
    Some(())
}

fn make_linear(picture: &mut Pixmap) {
    let linear: [f32; 256] = std::array::from_fn(|level| (srgb_to_linear(level as f32 / 255.0) * 255.0).round());
    for [red, green, blue, alpha] in picture.data_mut().as_chunks_mut::<4>().0 {
        let opacity = f32::from(*alpha) / 255.0;
        for channel in [red, green, blue] {
            let straight = (f32::from(*channel) / opacity + 0.5) as u8;
            *channel = (linear[usize::from(straight)] * opacity + 0.5) as u8;
        }
    }
}
