//! The 3D entities of a scene.

use std::sync::Arc;

use glam::Vec3;

use crate::diagnostic::Diagnostic;
use crate::input::Named;
use crate::raster::mesh::Toon;
use crate::skeletal::Asset;

/// The target that stands for the 3D camera.
pub const CAMERA_3D: &str = "camera3d";

/// A model or a box.
#[derive(Clone)]
pub struct Solid {
    pub asset: Arc<Asset>,
    /// Scales the file's metres to the scene's, or to scene pixels on the flat stage.
    pub fit: f32,
    /// Its `x` and `y` are scene pixels, and its lowest point stands there.
    pub on_stage: bool,
    /// What it plays from the start of the shot; the rest pose when absent.
    pub opening_clip: Option<usize>,
    /// Indices of meshes that are not drawn.
    pub hidden: Vec<usize>,
    /// Its outline is in scene pixels.
    pub toon: Option<Toon>,
    /// It stands on an unseen floor that shows its shadow.
    pub shadow_floor: bool,
    pub is_box: bool,
}

impl Solid {
    /// As its file has it, at rest.
    pub fn plain(asset: Arc<Asset>) -> Self {
        Self {
            asset,
            fit: 1.0,
            on_stage: false,
            opening_clip: None,
            hidden: Vec::new(),
            toon: None,
            shadow_floor: false,
            is_box: false,
        }
    }
}

/// The clip that `clip` names. `none` is the rest pose, unless a clip has that name.
pub fn find_clip(asset: &Asset, clip: &Named) -> Result<Option<usize>, Diagnostic> {
    match asset.find_clip(&clip.name) {
        Err(_) if clip.name == "none" => Ok(None),
        found => {
            found.map(Some).map_err(|help| clip.place.error(format!("the model has no clip `{}`", clip.name), help))
        }
    }
}

#[derive(Clone, Copy)]
pub struct Lamp {
    pub kind: LampKind,
    pub shadows: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LampKind {
    Sun,
    Point,
    /// `cone` is the angle in radians from its axis to its edge.
    Spot {
        cone: f32,
    },
    /// Its colour comes from above, and `ground`, in linear light, from below.
    Ambient {
        ground: Option<Vec3>,
    },
}

/// Whatever is not given is chosen to frame the shot's models.
#[derive(Clone, Default)]
pub struct Camera3d {
    /// The shot has a `camera3d` of its own.
    pub is_written: bool,
    pub has_position: bool,
    pub has_target: bool,
    pub has_view_height: bool,
    pub orthographic: bool,
    /// It keeps its place relative to this entity.
    pub follow: Option<Named>,
}
