//! Skinned 3D models: their loaders, clips and deformation. Metres, Y up, right-handed; each loader
//! converts once.
//!
//! Sampling, blending, placing and skinning are separate pure steps:
//! clips give a [`Posture`], a posture gives a [`Placement`], and a placement deforms meshes.

mod animator;
mod bounds;
mod character;
mod clip;
mod collider;
mod digest;
mod fbx;
mod gltf;
pub mod humanoid;
mod images;
pub mod joints;
mod mannequin;
mod material;
mod model;
mod posture;
mod primitives;
pub mod public;
mod ragdoll;
mod shells;
mod skin;
mod stride;
mod travel;

use std::path::Path;

pub use animator::{Take, blend, blend_upper};
pub use bounds::Bounds;
pub use character::Character;
pub use collider::{Ground, Obstacle, ground_under};
pub use mannequin::{Build, Hair, Mannequin};
pub use material::{Alpha, Map, Material, Texture, Wrap};
pub use model::{Asset, Mesh};
pub use posture::{Placement, Posture};
pub use ragdoll::{Fall, Limpness, Surroundings};
pub use skin::{Vertex, deform};
pub use stride::Stride;

use crate::diagnostic::{Place, Report};
use crate::input::read_bytes;

pub const EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

/// Reads a glTF, GLB, VRM or FBX file, telling them apart by content.
pub fn load(path: &Path, named_at: &Place, report: &Report) -> Option<Asset> {
    let bytes = report.ok(read_bytes(path, named_at))?;
    let source = Source { path, named_at, report };
    let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii_start();
    let loaded = if bytes.starts_with(b"glTF") {
        gltf::load(&bytes, &source)
    } else if text.starts_with(b"{") {
        gltf::load(text, &source)
    } else if bytes.starts_with(b"Kaydara") || text.starts_with(b";") || text.starts_with(b"FBX") {
        fbx::load(&bytes, &source)
    } else {
        Err("it is not glTF, GLB, VRM or FBX".into())
    };
    report.ok(loaded.and_then(Asset::finish).map_err(|cause| {
        named_at.error(format!("cannot use `{}`: {cause}", path.display()), "export it again as plain glTF 2 or FBX")
    }))
}

/// The file being loaded. A loader's errors are phrases, which `load` gives a place.
struct Source<'a> {
    path: &'a Path,
    named_at: &'a Place,
    report: &'a Report,
}

impl Source<'_> {
    fn warn(&self, message: &str, help: impl Into<String>) {
        self.report.add(self.named_at.warning(format!("in `{}`, {message}", self.path.display()), help));
    }
}
