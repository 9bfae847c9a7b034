//! A PSD's tree of layers, whose pixels stay compressed until they are painted.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use ag_psd::psd::{self, BlendMode, Psd, ReadOptions};
use ag_psd::{PixelData, ReadError, ReadResult};

use super::canvas::Area;
use super::header::{self, Header, Tags};
use super::masks;
use crate::base::blend::Blend;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;

pub struct Document {
    pub page: Area,
    /// Back to front.
    pub layers: Vec<Layer>,
    /// The number of its layers and groups, at every depth.
    pub count: usize,
    pub(super) profile: Option<Vec<u8>>,
    /// All of the file but its layers.
    pub(super) rest: Psd,
}

pub struct Layer {
    /// From 0, and unique in its document.
    pub id: usize,
    pub name: String,
    pub is_hidden: bool,
    /// It shows only where the nearest layer below it that is not clipped does.
    pub is_clipped: bool,
    /// The part of the page that it or its children may paint.
    pub area: Area,
    /// A group's, from back to front.
    pub children: Option<Vec<Layer>>,
    pub(super) blend: BlendMode,
    pub(super) opacity: f32,
    pub(super) tags: Tags,
    pub(super) source: Box<psd::Layer>,
}

/// Why a file cannot be used.
pub struct Flaw {
    cause: String,
    help: &'static str,
}

impl Flaw {
    pub(super) fn new(cause: impl Into<String>, help: &'static str) -> Self {
        Self { cause: cause.into(), help }
    }

    pub(super) fn damaged(cause: impl Into<String>) -> Self {
        Self::new(cause, "save it again from the program that made it")
    }

    pub(super) fn past_limit(limit: String) -> Self {
        Self::new(format!("it is past the limit of {limit}"), "make it smaller, or merge or crop its layers")
    }

    pub fn at(self, path: &Path, named_at: &Place) -> Diagnostic {
        named_at.error(format!("cannot read `{}`: {}", path.display(), self.cause), self.help)
    }
}

/// Runs a part of the crate, which may panic on a damaged file.
pub(super) fn guarded<T>(read: impl FnOnce() -> ReadResult<T>) -> Result<T, Flaw> {
    match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(ReadError::UnexpectedEndOfBuffer | ReadError::SectionExceedsFileSize)) => {
            Err(Flaw::damaged("it is cut short"))
        }
        Ok(Err(cause)) => Err(Flaw::damaged(format!("it is damaged ({cause})"))),
        Err(_) => Err(Flaw::damaged("it is damaged")),
    }
}

impl Document {
    pub fn read(bytes: &[u8]) -> Result<Self, Flaw> {
        let Header { profile, tags } = header::read(bytes)?;
        // The crate reads a vector mask under only one of its two keys, and the blocks are alike.
        let mut bytes = Cow::Borrowed(bytes);
        for key in tags.iter().filter_map(|tags| tags.vector_mask_key) {
            bytes.to_mut()[key..key + 4].copy_from_slice(b"vsms");
        }
        let options = ReadOptions {
            use_raw_data: Some(true),
            // The crate reads the merged picture all the same, if there are no layers.
            skip_composite_image_data: Some(true),
            skip_thumbnail: Some(true),
            skip_linked_files_data: Some(true),
            ..ReadOptions::default()
        };
        let mut rest = guarded(|| ag_psd::read_psd(&bytes, &options))?;
        let page = Area::between([0.0, 0.0, rest.width, rest.height].map(Some));
        let mut tally = Tally { page, tags, layers: 0, pixels: 0 };
        let layers = tally.adopt(rest.children.take().unwrap_or_default(), 0)?;
        Ok(Self { page, layers, count: tally.layers, profile, rest })
    }

    /// For each layer, whether it shows in the file as it was saved.
    pub fn visible(&self) -> Vec<bool> {
        let mut shown = vec![false; self.count];
        mark_visible(&self.layers, &mut shown);
        shown
    }
}

fn mark_visible(layers: &[Layer], shown: &mut [bool]) {
    // A hidden layer takes with it those that are clipped to it.
    for run in layers.chunk_by(|_, above| above.is_clipped).filter(|run| !run[0].is_hidden) {
        for layer in run.iter().filter(|layer| !layer.is_hidden) {
            layer.mark(shown);
        }
    }
}

impl Layer {
    /// Marks it as `shown`, with whatever is visible inside it.
    pub fn mark(&self, shown: &mut [bool]) {
        shown[self.id] = true;
        mark_visible(self.children(), shown);
    }

    pub fn children(&self) -> &[Self] {
        self.children.as_deref().unwrap_or_default()
    }

    /// Whether its colours depend on what lies under it.
    pub fn blends(&self) -> bool {
        !matches!(self.blend, BlendMode::Normal | BlendMode::PassThrough | BlendMode::Dissolve)
    }

    /// Its blend mode, if that is one that can act between the parts of a rig.
    pub fn blend_between_parts(&self) -> Option<Blend> {
        super::blend::in_css(self.blend)
    }

    /// Where its stored pixels lie, on the page or off it.
    pub(super) fn stored_area(&self) -> Area {
        Area::between([self.source.left, self.source.top, self.source.right, self.source.bottom])
    }

    pub(super) fn decode(
        &self,
        read: fn(&psd::Layer) -> ReadResult<Option<PixelData>>,
    ) -> Result<Option<Vec<u8>>, Flaw> {
        let named = |flaw: Flaw| Flaw { cause: format!("at the layer `{}`, {}", self.name, flaw.cause), ..flaw };
        Ok(guarded(|| read(&self.source)).map_err(named)?.map(|pixels| pixels.data))
    }

    /// The colour of a fill layer that has no pixels stored.
    pub(super) fn plain_fill(&self) -> Option<[u8; 4]> {
        match &self.source.additional_info.vector_fill {
            Some(psd::VectorContent::Color(psd::Color::Rgb(color))) if self.stored_area().is_empty() => {
                Some([color.r, color.g, color.b, 255.0].map(|level| level.round() as u8))
            }
            _ => None,
        }
    }
}

/// Counts what the layers declare, before any is decoded.
struct Tally {
    page: Area,
    tags: Vec<Tags>,
    layers: usize,
    pixels: u64,
}

impl Tally {
    fn adopt(&mut self, mut sources: Vec<psd::Layer>, depth: usize) -> Result<Vec<Layer>, Flaw> {
        if depth > limits::NESTING {
            // The rest is taken apart a level at a time, since dropping it whole would recurse as deeply as it nests.
            while let Some(source) = sources.pop() {
                sources.extend(source.children.unwrap_or_default());
            }
            return Err(Flaw::past_limit(format!("{} levels of groups", limits::NESTING)));
        }
        let mut layers = Vec::new();
        for mut source in sources {
            let children = match source.children.take() {
                Some(children) => Some(self.adopt(children, depth + 1)?),
                None => None,
            };
            let info = &source.additional_info;
            let mut layer = Layer {
                id: self.layers,
                name: info.name.as_deref().unwrap_or_default().trim_end_matches('\0').into(),
                is_hidden: source.hidden == Some(true),
                is_clipped: source.clipping == Some(true) && !layers.is_empty(),
                area: self.page,
                children,
                blend: source.blend_mode.unwrap_or(BlendMode::Normal),
                opacity: (source.opacity.unwrap_or(1.0) * info.fill_opacity.unwrap_or(1.0)) as f32,
                tags: self.tags.get(self.layers).copied().unwrap_or_default(),
                source: Box::new(source),
            };
            if let Some(children) = &layer.children {
                layer.area = children.iter().fold(Area::EMPTY, |area, child| area.union(child.area));
            } else if layer.plain_fill().is_none() {
                layer.area = layer.stored_area().intersection(self.page);
            }
            self.count(&layer)?;
            layers.push(layer);
        }
        Ok(layers)
    }

    fn count(&mut self, layer: &Layer) -> Result<(), Flaw> {
        self.layers += 1;
        let info = &layer.source.additional_info;
        let own = if layer.stored_area().is_empty() { layer.area } else { layer.stored_area() };
        for area in [&info.mask, &info.real_mask].into_iter().flatten().map(masks::area_of).chain([own]) {
            let most = u64::from(limits::SIDE).pow(2);
            if area.pixels() > most {
                return Err(Flaw::past_limit(format!("{most} pixels in a layer, at `{}`", layer.name)));
            }
            self.pixels += area.pixels();
        }
        if self.pixels > limits::LAYER_PIXELS {
            return Err(Flaw::past_limit(format!("{} pixels in all its layers", limits::LAYER_PIXELS)));
        }
        Ok(())
    }
}
