//! Counts what a model file holds. Instancing, sharing and compression let a few bytes stand for
//! gigabytes, so each loader counts what the file declares before it builds any of it.

use std::cell::Cell;

use super::source::Flaw;
use crate::base::limits;

#[derive(Clone, Copy)]
pub enum Count {
    Nodes,
    Meshes,
    Vertices,
    Triangles,
    MeshJoints,
    MorphTargets,
    MorphOffsets,
    ClipNodes,
    Curves,
    Keys,
    Values,
    Bytes,
    TexturePixels,
}

impl Count {
    const KINDS: usize = Self::TexturePixels as usize + 1;

    fn limit(self) -> (u64, &'static str) {
        match self {
            Self::Nodes => (limits::MODEL_NODES as u64, "nodes"),
            Self::Meshes => (limits::MESHES as u64, "meshes"),
            Self::Vertices => (limits::VERTICES as u64, "vertices"),
            Self::Triangles => (limits::TRIANGLES as u64, "triangles"),
            Self::MeshJoints => (limits::MESH_JOINTS as u64, "joints over all its meshes"),
            Self::MorphTargets => (limits::MORPH_TARGETS as u64, "morph targets"),
            Self::MorphOffsets => (limits::MORPH_OFFSETS as u64, "vertices moved by morph targets"),
            Self::ClipNodes => (limits::CLIP_NODES as u64, "for its clips times its nodes"),
            Self::Curves => (limits::CURVES as u64, "animation curves"),
            Self::Keys => (limits::KEYS as u64, "animation keys"),
            Self::Values => (limits::MODEL_VALUES as u64, "values"),
            Self::Bytes => (limits::MODEL_BYTES, "bytes of data"),
            Self::TexturePixels => (limits::TEXTURE_PIXELS, "pixels of textures"),
        }
    }

    /// The refusal of a model that has too many.
    pub fn exceeded(self) -> Flaw {
        let (most, what) = self.limit();
        Flaw::past_limit(format!("{most} {what}"))
    }

    pub fn check(self, total: u64) -> Result<(), Flaw> {
        if total > self.limit().0 { Err(self.exceeded()) } else { Ok(()) }
    }
}

#[derive(Default)]
pub struct Tally([Cell<u64>; Count::KINDS]);

impl Tally {
    /// Counts `more`, unless that passes the limit.
    pub fn add(&self, count: Count, more: impl TryInto<u64>) -> Result<(), Flaw> {
        let total = &self.0[count as usize];
        total.set(total.get().saturating_add(more.try_into().unwrap_or(u64::MAX)));
        count.check(total.get())
    }
}

pub fn check_joints(in_one_skin: usize) -> Result<(), Flaw> {
    if in_one_skin > limits::JOINTS {
        Err(Flaw::past_limit(format!("{} joints in a skin", limits::JOINTS)))
    } else {
        Ok(())
    }
}

/// The refusal of a model whose nodes are nested too deeply.
pub fn too_deep() -> Flaw {
    Flaw::past_limit(format!("{} levels of nodes", limits::MODEL_DEPTH))
}
