//! Models for programs that have no scene.

mod animator;
mod model;
mod pose;
mod ragdoll;

pub use super::humanoid::Role;
pub use animator::Animator;
pub use model::{ClipInfo, MeshInfo, Model};
pub use pose::{ModelPose, PosedMesh};
pub use ragdoll::{Ragdoll, RagdollOptions};
