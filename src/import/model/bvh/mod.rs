//! BVH motion capture: a skeleton with no meshes, and one clip that is named after the file.

mod hierarchy;
mod motion;
mod standing;
mod words;

use super::source::{Flaw, Source};
use crate::input::has_extension;
use crate::model3d::Asset;
use crate::model3d::clip::Clip;
use words::Words;

pub fn is_bvh(bytes: &[u8], source: &Source) -> bool {
    let start = bytes.trim_ascii_start().get(..9);
    start.is_some_and(|start| start.eq_ignore_ascii_case(b"HIERARCHY")) || has_extension(source.path, "bvh")
}

pub fn load(bytes: &[u8], source: &Source) -> Result<Asset, Flaw> {
    // A joint's name may be in any code page, and nothing else in the file is more than ASCII.
    let text = String::from_utf8_lossy(bytes);
    let mut words = Words::new(&text);
    let skeleton = hierarchy::read(&mut words, source)?;
    let (duration, curves) = motion::read(&mut words, &skeleton, source)?;
    let mut asset = Asset::new(skeleton.nodes);
    asset.joints = (0..asset.nodes.len()).collect();
    let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    asset.clips.push(Clip::new(name, source.path, duration, curves));
    standing::stand_up(&mut asset);
    Ok(asset)
}
