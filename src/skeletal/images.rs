//! Finds and decodes a model's textures. One that is lost gives a warning and a plain surface.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Source, Texture};
use crate::art::decode_image;
use crate::input::{read_bytes, resolve};

/// Folders, from the model's own, where exporters and asset packs keep textures.
const USUAL_FOLDERS: [&str; 4] = ["", "textures", "../textures", "images"];

/// Each image once, by its index in the file and whether it is a colour.
#[derive(Default)]
pub struct Textures(HashMap<(usize, bool), Option<Arc<Texture>>>);

impl Textures {
    /// `read` gives the image's bytes, or has warned of their loss.
    pub fn get(
        &mut self,
        key: (usize, bool),
        name: &str,
        source: &Source,
        read: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<Arc<Texture>> {
        let decode = || match decode_image(&read()?) {
            Ok(image) => Some(Arc::new(Texture::new(&image, key.1))),
            Err(cause) => {
                source.warn(&format!("the texture `{name}` is left out: {cause}"), "save it as PNG, JPEG, WebP or TGA");
                None
            }
        };
        self.0.entry(key).or_insert_with(decode).clone()
    }
}

/// The image that the model calls by the names `written`. Those are often paths on the artist's
/// machine, so the file is also looked for near the model, in any letter case.
pub fn read_linked(written: &[&str], source: &Source) -> Option<Vec<u8>> {
    let file_name = written
        .iter()
        .find_map(|path| path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty()))
        .unwrap_or_default();
    let unpacked = format!("{}.fbm", source.path.file_stem().unwrap_or_default().display());
    let nearby =
        USUAL_FOLDERS.into_iter().chain([unpacked.as_str()]).map(|folder| resolve(source.path, folder).join(file_name));
    let mut tried: Vec<PathBuf> = Vec::new();
    for candidate in written.iter().filter(|path| !path.is_empty()).map(|path| resolve(source.path, path)).chain(nearby)
    {
        if let Some(found) = in_any_case(&candidate).filter(|found| found.is_file()) {
            return source.report.ok(read_bytes(&found, source.named_at));
        }
        if !tried.contains(&candidate) {
            tried.push(candidate);
        }
    }
    let tried: Vec<String> = tried.iter().map(|path| path.display().to_string()).collect();
    source.warn(
        &format!("the texture `{file_name}` is missing, so its surface is plain"),
        format!("put it in one of the places tried: {}", tried.join(", ")),
    );
    None
}

fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_empty() {
        return Some(".".into());
    }
    if path.exists() {
        return Some(path.into());
    }
    let wanted = path.file_name()?.to_string_lossy().to_lowercase();
    let entries = in_any_case(path.parent()?)?.read_dir().ok()?.flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted).map(|entry| entry.path()).min()
}
