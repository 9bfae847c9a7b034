//! Composites some or all of a document's layers, as Photoshop does.

use ag_psd::psd::BlendMode;

use super::canvas::{Area, Canvas};
use super::document::{Document, Flaw, Layer, guarded};
use super::masks::matte;
use crate::art::convert_to_srgb;

impl Document {
    /// The whole page, as it was saved.
    pub fn flattened(&self) -> Result<Canvas, Flaw> {
        if self.layers.is_empty() {
            let merged = guarded(|| ag_psd::get_composite_image_data(&self.rest))?;
            let mut page = Canvas::of_bytes(self.page, merged.map(|merged| merged.data).unwrap_or_default());
            // With no layers there is no transparency, and a fourth channel is a saved selection.
            for pixel in &mut page.pixels {
                pixel[3] = 255;
            }
            return Ok(self.in_srgb(page));
        }
        self.paint_area(&self.visible(), self.page)
    }

    /// The layers that are `shown`, which says so of the groups around them too.
    pub fn paint(&self, shown: &[bool]) -> Result<Canvas, Flaw> {
        self.paint_area(shown, Painter { document: self, shown }.reach(&self.layers))
    }

    /// What one layer paints, whether or not it is hidden.
    pub fn alone(&self, layer: &Layer) -> Result<Canvas, Flaw> {
        let mut shown = vec![false; self.count];
        layer.mark(&mut shown);
        Painter { document: self, shown: &shown }.picture(layer, self.page)
    }

    fn paint_area(&self, shown: &[bool], area: Area) -> Result<Canvas, Flaw> {
        let mut canvas = Canvas::filled(area, [0; 4]);
        Painter { document: self, shown }.stack(&self.layers, &mut canvas)?;
        Ok(self.in_srgb(canvas))
    }

    /// Layers blend in the document's own colour space, so this comes last.
    fn in_srgb(&self, mut canvas: Canvas) -> Canvas {
        if let Some(profile) = &self.profile {
            convert_to_srgb(profile, &mut canvas.pixels);
        }
        canvas
    }
}

struct Painter<'a> {
    document: &'a Document,
    shown: &'a [bool],
}

impl Painter<'_> {
    /// The area that the shown ones among `layers` may paint.
    fn reach(&self, layers: &[Layer]) -> Area {
        let mut reach = Area::EMPTY;
        for run in layers.chunk_by(|_, above| above.is_clipped) {
            let painting = if self.shown[run[0].id] { &run[..1] } else { run };
            for layer in painting.iter().filter(|layer| self.shown[layer.id]) {
                reach = reach.union(layer.children.as_ref().map_or(layer.area, |children| self.reach(children)));
            }
        }
        reach
    }

    fn stack(&self, layers: &[Layer], canvas: &mut Canvas) -> Result<(), Flaw> {
        for run in layers.chunk_by(|_, above| above.is_clipped) {
            let base = &run[0];
            let area = base.area.intersection(canvas.area);
            let clipped: Vec<&Layer> = run[1..].iter().filter(|layer| self.shown[layer.id]).collect();
            if area.is_empty() && self.shown[base.id] {
                continue;
            }
            if !self.shown[base.id] {
                self.without_base(base, &clipped, canvas)?;
            } else if base.blend == BlendMode::PassThrough && base.children.is_some() && clipped.is_empty() {
                self.pass_through(base, area, canvas)?;
            } else {
                let mut picture = self.picture(base, area)?;
                for layer in clipped {
                    picture.recolor(&self.picture(layer, area)?, layer.blend, layer.opacity);
                }
                canvas.lay(&picture, base.blend, base.opacity);
            }
        }
        Ok(())
    }

    /// A rig's part may be clipped to another part. It is painted whole, and is cut as it moves.
    fn without_base(&self, base: &Layer, clipped: &[&Layer], canvas: &mut Canvas) -> Result<(), Flaw> {
        for layer in clipped {
            canvas.lay(&self.picture(layer, canvas.area)?, layer.blend, layer.opacity * base.opacity);
        }
        Ok(())
    }

    /// The group's layers blend with what is under it, and its opacity and mask say how much of that is kept.
    fn pass_through(&self, group: &Layer, area: Area, canvas: &mut Canvas) -> Result<(), Flaw> {
        let matte = matte(group, area, self.document.page)?;
        if matte.is_none() && group.opacity >= 1.0 {
            return self.stack(group.children(), canvas);
        }
        let mut changed = canvas.window(area, [0; 4]);
        self.stack(group.children(), &mut changed)?;
        canvas.fade_to(&changed, &matte.unwrap_or_else(|| Canvas::filled(area, [255; 4])), group.opacity);
        Ok(())
    }

    /// A layer or a group by itself, with its masks but not its opacity, as far as it lies `within` that area.
    fn picture(&self, layer: &Layer, within: Area) -> Result<Canvas, Flaw> {
        let area = layer.area.intersection(within);
        if area.is_empty() {
            return Ok(Canvas::filled(area, [0; 4]));
        }
        let mut picture = if let Some(children) = &layer.children {
            let mut group = Canvas::filled(area, [0; 4]);
            self.stack(children, &mut group)?;
            group
        } else if let Some(color) = layer.plain_fill() {
            Canvas::filled(area, color)
        } else {
            let rgba = layer.decode(ag_psd::get_layer_image_data)?;
            let stored = Canvas::of_bytes(layer.stored_area(), rgba.unwrap_or_default());
            if stored.area == area { stored } else { stored.window(area, [0; 4]) }
        };
        if let Some(matte) = matte(layer, area, self.document.page)? {
            picture.cut(&matte);
        }
        Ok(picture)
    }
}
