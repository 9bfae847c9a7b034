//! A layer's painted mask and its vector mask, as one matte.

use ag_psd::psd::{BezierPath, BooleanOperation, FillRule, LayerMaskData, LayerVectorMask};
use tiny_skia::{Mask, PathBuilder, Transform};

use super::canvas::{Area, Canvas};
use super::document::{Flaw, Layer};

pub fn area_of(mask: &LayerMaskData) -> Area {
    Area::between([mask.left, mask.top, mask.right, mask.bottom])
}

/// Its alpha is how much of the layer shows, all over `area`. It is `None` for a layer that nothing masks.
pub fn matte(layer: &Layer, area: Area, page: Area) -> Result<Option<Canvas>, Flaw> {
    let info = &layer.source.additional_info;
    let vector = info.vector_mask.as_ref().filter(|mask| mask.disable != Some(true));
    // With both kinds of mask, the painted one is called the real one. With only a vector mask, the other is a
    // picture of that, and a shape's own pixels have been cut by it already.
    let is_a_picture = |mask: &&LayerMaskData| mask.from_vector_data == Some(true) && vector.is_some();
    let is_shape = layer.tags.fill && !layer.stored_area().is_empty();
    let painted = info.real_mask.as_ref().or(info.mask.as_ref().filter(|mask| !is_a_picture(mask)));
    let mut matte = None;
    if let Some(mask) = painted.filter(|mask| mask.disabled != Some(true)) {
        let is_real = info.real_mask.is_some();
        let read = if is_real { ag_psd::get_layer_real_mask_image_data } else { ag_psd::get_layer_mask_image_data };
        let outside = [mask.default_color.unwrap_or(0.0) as u8; 4];
        let mut greys = match layer.decode(read)? {
            Some(rgba) => Canvas::of_bytes(area_of(mask), rgba).window(area, outside),
            None => Canvas::filled(area, outside),
        };
        let density = info.mask.as_ref().and_then(|mask| mask.user_mask_density).unwrap_or(1.0);
        for pixel in &mut greys.pixels {
            pixel[3] = 255 - (f64::from(255 - pixel[0]) * density + 0.5) as u8;
        }
        matte = Some(greys);
    }
    if let Some(vector) = vector.filter(|vector| !is_shape && !vector.paths.is_empty()) {
        let outline = filled(vector, area, page);
        matte.get_or_insert_with(|| Canvas::filled(area, [255; 4])).cut(&outline);
    }
    Ok(matte)
}

fn filled(vector: &LayerVectorMask, area: Area, page: Area) -> Canvas {
    let starts_full = vector.paths[0].operation == Some(BooleanOperation::Subtract);
    let mut matte = Canvas::filled(area, [if starts_full { 255 } else { 0 }; 4]);
    let [width, height] = area.size();
    let Some(mut coverage) = Mask::new(width, height) else { return matte };
    // Knots are shares of the page.
    let [across, down] = page.size().map(|side| side as f32);
    let to_area = Transform::from_row(across, 0.0, 0.0, down, -area.min.x as f32, -area.min.y as f32);
    // A path with no operation is a further outline of the shape before it, such as a hole.
    for (index, shape) in vector.paths.chunk_by(|_, next| next.operation.is_none()).enumerate() {
        coverage.clear();
        if let Some(path) = outline(shape) {
            let is_even_odd = shape[0].fill_rule == FillRule::EvenOdd;
            let rule = if is_even_odd { tiny_skia::FillRule::EvenOdd } else { tiny_skia::FillRule::Winding };
            coverage.fill_path(&path, rule, true, to_area);
        }
        for (pixel, &new) in matte.pixels.iter_mut().zip(coverage.data()) {
            pixel[3] = match shape[0].operation {
                Some(BooleanOperation::Subtract) => pixel[3].min(255 - new),
                Some(BooleanOperation::Intersect) if index > 0 => pixel[3].min(new),
                Some(BooleanOperation::Exclude) => pixel[3].abs_diff(new),
                _ => pixel[3].max(new),
            };
        }
    }
    if vector.invert == Some(true) {
        for pixel in &mut matte.pixels {
            pixel[3] = 255 - pixel[3];
        }
    }
    matte
}

fn outline(shape: &[BezierPath]) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for path in shape {
        // A knot is the handle before it, itself, and the handle after it.
        let knots: Vec<[f32; 6]> =
            path.knots.iter().filter_map(|knot| knot.points.first_chunk()).map(|six| six.map(|at| at as f32)).collect();
        let Some(first) = knots.first() else { continue };
        builder.move_to(first[2], first[3]);
        for (from, to) in knots.iter().zip(knots.iter().cycle().skip(1)) {
            builder.cubic_to(from[4], from[5], to[0], to[1], to[2], to[3]);
        }
        builder.close();
    }
    builder.finish()
}
