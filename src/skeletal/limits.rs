//! Bounds on one model file. Whatever the file uses several times counts each time.

pub use crate::limits::{ACCESSOR_NUMBERS, FILE_BYTES, VERTICES};

/// Nodes in a model.
pub const MODEL_NODES: usize = 1_000_000;
/// Levels of nodes in a model.
pub const MODEL_DEPTH: usize = 1_000;
/// Meshes in a model, where a mesh has one material.
pub const MESHES: usize = 1_000_000;
/// Triangles in a model.
pub const TRIANGLES: usize = 100_000_000;
/// Joints in one skin.
pub const JOINTS: usize = 65_000;
/// The joints of each mesh's skin, summed over a model's meshes.
pub const MESH_JOINTS: usize = 100_000_000;
/// Morph targets, summed over a model's meshes.
pub const MORPH_TARGETS: usize = 1_000_000;
/// Vertices that a model's morph targets move, summed over them.
pub const MORPH_OFFSETS: usize = 100_000_000;
/// A model's clips times its nodes.
pub const CLIP_NODES: usize = 100_000_000;
/// Curves in a model's clips, where a curve is one transform of a node or one morph's weight.
pub const CURVES: usize = 10_000_000;
/// Keys in a model's clips.
pub const KEYS: usize = 100_000_000;
/// Seconds in a clip. A clip's length costs nothing, and exporters leave takes that run for years.
pub const CLIP_SECONDS: f64 = 1e9;
/// Positions, normals, indices, keys and the like that are read for a model.
pub const MODEL_VALUES: usize = 500_000_000;
/// Bytes in a model's linked files, its decompressed data, its images and its names.
pub const MODEL_BYTES: u64 = 8 << 30;
/// Pixels in all of a model's textures.
pub const TEXTURE_PIXELS: u64 = 2_000_000_000;
/// The magnitude of a position, a scale or a morph's weight in any pose. Its cube still fits an `f32`.
pub const MODEL_NUMBER: f32 = 1e12;
