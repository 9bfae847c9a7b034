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
mod load;
mod mannequin;
mod material;
mod model;
mod posture;
mod primitives;
pub mod public;
mod ragdoll;
mod shells;
mod skin;
mod soundness;
mod source;
mod stride;
mod tally;
mod travel;

pub use animator::{Take, blend, blend_upper};
pub use bounds::Bounds;
pub use character::Character;
pub use collider::{Ground, Obstacle, ground_under};
pub use load::{EXTENSIONS, load};
pub use mannequin::{Build, Hair, Mannequin};
pub use material::{Alpha, Map, Material, Texture, Wrap};
pub use model::{Asset, Mesh};
pub use posture::{Placement, Posture};
pub use ragdoll::{Capsule, Fall, Limpness, Surroundings};
pub use skin::{Vertex, deform};
pub use stride::Stride;
