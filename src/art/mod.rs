//! Flat pictures, loaded once and drawn at any size.

mod bitmap;
mod color_space;
mod image_file;
mod panel;
mod svg;
pub mod text;
pub mod typefaces;
mod warp;

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;

pub use bitmap::{Bitmap, Level, bytes_with_mipmaps};
pub use color_space::convert_to_srgb;
pub use image_file::{decode_image, encode_png};
pub use panel::{Fill, Gradient, GradientShape};
pub use svg::{Hidden, Lifted, Step, SvgSource, Vector, escaped, is_svg, link_of, parse_svg, read_markup};
pub use warp::Warp;

use crate::base::color::Color;
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::digest::{Digester, Digestible, digestible};
use crate::base::geometry::Rect;
use crate::input::{Files, Member, Origin};

/// A picture in its own space, which runs from the origin at its top left to `size`. Nothing
/// outside that box is drawn.
pub struct Art {
    pub size: DVec2,
    /// The box around everything that it paints, which for an SVG may be smaller or larger than `size`.
    pub ink: Rect,
    pub content: Content,
}

pub enum Content {
    Vector(Box<Vector>),
    Bitmap(Bitmap),
    Panel(Fill),
}

impl Art {
    /// A rectangle of one colour or gradient.
    pub fn panel(size: DVec2, fill: Fill) -> Self {
        Self { size, ink: Rect::from_size(size), content: Content::Panel(fill) }
    }

    /// Reads an SVG, PNG, JPEG or WebP file, telling them apart by content.
    pub fn load(path: &Path, named_at: &Place, files: &Files, report: &Report) -> Option<Self> {
        let files = &files.fingerprinting();
        let bytes = report.ok(files.read(path, named_at))?;
        let may_be_svg = is_svg(path) || svg::is_zipped(&bytes) || bytes.trim_ascii_start().starts_with(b"<");
        if image::guess_format(&bytes).is_err() && may_be_svg {
            return svg::load(path, named_at, &bytes, files, report);
        }
        let origin = Origin::new(path, named_at, files);
        let size = report.ok(image_file::read_size(&bytes).map_err(|cause| bitmap::unreadable(&origin, &cause)))?;
        let bitmap = report.ok(Bitmap::in_file(&origin, size))?;
        Some(Self::of_bitmap(bitmap, size))
    }

    /// A bitmap of `size`, which `paint` makes from a file's bytes whenever it is wanted.
    pub fn painted_from(origin: &Origin, size: [u32; 2], paint: bitmap::PaintFile) -> Result<Self, Diagnostic> {
        Ok(Self::of_bitmap(Bitmap::painted_from(origin, size, paint)?, size))
    }

    pub fn of_image(image: image::RgbaImage) -> Self {
        let size = image.dimensions().into();
        Self::of_bitmap(Bitmap::of_image(image), size)
    }

    fn of_bitmap(bitmap: Bitmap, size: [u32; 2]) -> Self {
        let size = DVec2::from(size.map(f64::from));
        Self { size, ink: Rect::from_size(size), content: Content::Bitmap(bitmap) }
    }

    /// The part of it that a film holds only while it is needed.
    pub fn bulk(&self) -> Option<Arc<dyn Member>> {
        match &self.content {
            Content::Bitmap(bitmap) => bitmap.levels.member(),
            Content::Vector(vector) => vector.tree.member(),
            Content::Panel(_) => None,
        }
    }

    /// Art that paints nothing.
    pub fn blank() -> Self {
        Self::panel(DVec2::ZERO, Fill::Solid(Color([0; 4])))
    }

    /// The same picture, with a bitmap's `ink` drawn in to the pixels that are not transparent.
    pub fn trimmed(mut self) -> Self {
        if let Content::Bitmap(bitmap) = &self.content {
            self.ink = bitmap.ink();
        }
        self
    }

    /// As `bounds`, but without a bitmap's transparent margins, which takes decoding it.
    pub fn painted_bounds(&self) -> Rect {
        match &self.content {
            Content::Bitmap(bitmap) if self.ink == Rect::from_size(self.size) => bitmap.ink().intersection(self.ink),
            _ => self.bounds(),
        }
    }

    /// The part of its box that it may paint.
    pub fn bounds(&self) -> Rect {
        self.ink.intersection(Rect::from_size(self.size))
    }
}

digestible!(Art { size, ink, content });

impl Digestible for Content {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Vector(vector) => digester.add(&0u8).add(vector),
            Self::Bitmap(bitmap) => digester.add(&1u8).add(bitmap),
            Self::Panel(Fill::Solid(color)) => digester.add(&2u8).add(color),
            Self::Panel(Fill::Gradient(gradient)) => digester.add(&3u8).add(gradient),
        };
    }
}
