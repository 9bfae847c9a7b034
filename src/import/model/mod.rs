//! Tells model files apart by content, and takes each through its loader and the checks that all share.

mod fbx;
mod gltf;
mod images;
mod soundness;
mod source;
mod tally;

use std::path::Path;

use crate::base::diagnostic::{Place, Report};
use crate::input::{decode_text, read_bytes};
use crate::model3d::Asset;
use source::{Flaw, Source};
use tally::Tally;

pub const EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

/// Reads a glTF, GLB, VRM or FBX file.
pub fn load(path: &Path, named_at: &Place, report: &Report) -> Option<Asset> {
    let bytes = report.ok(read_bytes(path, named_at))?;
    let source = Source { path, named_at, report, tally: Tally::default() };
    report.ok(read(bytes, &source).map_err(|flaw| source.refusal(flaw)))
}

fn read(mut bytes: Vec<u8>, source: &Source) -> Result<Asset, Flaw> {
    // Only UTF-16 is decoded here, since an ASCII FBX may hold names in any code page.
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..] {
        bytes = decode_text(&bytes, source.path)?.into_bytes();
    }
    let bytes = without_mark(&bytes);
    let begins =
        |signatures: &[&str]| signatures.iter().any(|own| bytes.trim_ascii_start().starts_with(own.as_bytes()));
    let mut asset = if begins(&["glTF", "{"]) {
        gltf::load(bytes, source)?
    } else if begins(&["Kaydara", ";", "FBX"]) {
        fbx::load(bytes, source)?
    } else if begins(&["version https://git-lfs"]) {
        return Err(Flaw::new("it is a Git LFS pointer, and not the model itself", "run `git lfs pull`"));
    } else {
        return Err(if bytes.is_empty() { "it is empty" } else { "it is not glTF, GLB, VRM or FBX" }.into());
    };
    soundness::mend(&mut asset, source);
    let asset = asset.finish()?;
    soundness::check(&asset)?;
    Ok(Asset { why_unseen: soundness::why_unseen(&asset), ..asset })
}

/// UTF-8 text without its byte-order mark.
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}
