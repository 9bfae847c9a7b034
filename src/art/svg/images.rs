//! The images that an SVG links to or embeds.

use std::io::Cursor;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::{ImageFormat, ImageReader};
use resvg::usvg::{ImageHrefResolver, ImageKind, Options, Resolvers};

use super::markup::{parse_xml, read_markup};
use super::shapes;
use crate::art::decode_image;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::digest::Digest;
use crate::base::limits;
use crate::input::{Files, at_most};

/// Reads images, and keeps an account of them.
pub struct Images<'a> {
    start: &'a Place,
    files: &'a Files,
    account: Mutex<Account>,
}

#[derive(Default)]
pub struct Account {
    pub digests: Vec<Digest>,
    pub faults: Vec<Diagnostic>,
    /// In all the images so far.
    shapes: usize,
    /// The SVG images being read, each inside the one before.
    depth: usize,
}

impl<'a> Images<'a> {
    pub fn new(start: &'a Place, files: &'a Files) -> Self {
        Self { start, files, account: Mutex::default() }
    }

    pub fn into_account(self) -> Account {
        self.account.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn resolver(&self) -> ImageHrefResolver<'_> {
        let noted = |image: Result<_, _>| image.map_err(|fault| self.account().faults.push(fault)).ok();
        ImageHrefResolver {
            resolve_data: Box::new(move |_, data, options, resolvers| {
                noted(self.read("an embedded image", data, options, resolvers))
            }),
            resolve_string: Box::new(move |href, options, resolvers| {
                let data = self.charge(0).and_then(|()| self.linked(href));
                noted(data.and_then(|data| self.read(&format!("the image `{href}`"), data.into(), options, resolvers)))
            }),
        }
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn charge(&self, shapes: usize) -> Result<(), Diagnostic> {
        let mut account = self.account();
        account.shapes += shapes;
        if account.shapes > limits::SVG_SHAPES { Err(shapes::too_many(self.start)) } else { Ok(()) }
    }

    fn linked(&self, href: &str) -> Result<Vec<u8>, Diagnostic> {
        let written = percent_encoding::percent_decode_str(href.trim_start_matches("file://")).decode_utf8_lossy();
        self.files.read(&self.files.resolve(&self.start.file, &written), self.start)
    }

    fn read(
        &self,
        name: &str,
        data: Arc<Vec<u8>>,
        options: &Options,
        resolvers: &Resolvers,
    ) -> Result<ImageKind, Diagnostic> {
        self.charge(data.len() / limits::BYTES_A_SHAPE)?;
        let unreadable =
            |cause: &str| self.start.error(format!("cannot read {name}{cause}"), "use a PNG, JPEG, WebP or SVG image");
        let digest = blake3::hash(&data);
        let is_repeat = self.account().digests.last() == Some(&digest);
        self.account().digests.push(digest);
        let data = match image::guess_format(&data) {
            Ok(format) => {
                // resvg decodes it only when drawing, and leaves a broken one out without a word.
                if !is_repeat
                    && is_checkable(&data, format)
                    && let Err(cause) = decode_image(&data)
                {
                    self.account().faults.push(unreadable(&format!(": {cause}")).into_warning());
                }
                data
            }
            Err(_) => {
                at_most(
                    self.account().depth + 1,
                    limits::SVG_IMAGE_NESTING,
                    "levels of SVG images inside others",
                    self.start,
                )?;
                Arc::new(self.markup(&data).map_err(|fault| unreadable(&format!(": {}", fault.message)))?.into_bytes())
            }
        };
        self.account().depth += 1;
        // usvg finds the format from the bytes when it is told that they are plain text.
        let image = ImageHrefResolver::default_data_resolver()("text/plain", data, options, resolvers);
        self.account().depth -= 1;
        image.ok_or_else(|| unreadable(""))
    }

    fn markup(&self, data: &[u8]) -> Result<String, Diagnostic> {
        let text = read_markup(data, &self.start.file)?;
        self.charge(shapes::count(&parse_xml(&text, self.start)?, self.start)?)?;
        Ok(text)
    }
}

/// resvg also draws GIFs, and images too wide to be art by themselves.
fn is_checkable(data: &[u8], format: ImageFormat) -> bool {
    let size = ImageReader::with_format(Cursor::new(data), format).into_dimensions();
    format.reading_enabled() && !size.is_ok_and(|(width, height)| width.max(height) > limits::SIDE)
}
