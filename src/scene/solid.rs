//! The 3D entities of a scene.

use std::sync::Arc;

use glam::Vec3;

use crate::base::diagnostic::{Diagnostic, Place};
use crate::input::Named;
use crate::model3d::Asset;
use crate::raster::mesh::Toon;
use crate::rig3d::AnimatedModel;
use crate::rig3d::humanoid::{Act, Gaze};

/// The target that stands for the 3D camera.
pub const CAMERA_3D: &str = "camera3d";

/// A model or a box.
#[derive(Clone)]
pub struct Solid {
    pub character: Arc<AnimatedModel>,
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
    /// It shows the flat entity before it in the list.
    pub is_card: bool,
    /// Feet stand on it, and ragdolls fall against it.
    pub is_collider: bool,
    pub ik: Ik,
}

#[derive(Clone, Copy)]
pub struct Ik {
    /// Its feet find the ground.
    pub feet: bool,
    /// Metres above or below its floor at which ground still counts.
    pub max_step: f32,
    /// Degrees from straight ahead.
    pub look_limit: f32,
}

impl Default for Ik {
    fn default() -> Self {
        Self { feet: false, max_step: 0.45, look_limit: Gaze::DEFAULT_LIMIT }
    }
}

impl Solid {
    /// As its file has it, at rest.
    pub fn plain(character: Arc<AnimatedModel>) -> Self {
        Self {
            character,
            fit: 1.0,
            on_stage: false,
            opening_clip: None,
            hidden: Vec::new(),
            toon: None,
            shadow_floor: false,
            is_box: false,
            is_card: false,
            is_collider: false,
            ik: Ik::default(),
        }
    }

    pub fn asset(&self) -> &Arc<Asset> {
        &self.character.asset
    }

    /// In metres, or in scene pixels on the flat stage, before its `scale`.
    pub fn height(&self) -> f64 {
        (self.character.height() * self.fit).into()
    }
}

/// The clip that `clip` names. `none` is the rest pose, unless a clip has that name.
pub fn find_clip(character: &AnimatedModel, clip: &Named) -> Result<Option<usize>, Diagnostic> {
    match character.find_clip(&clip.name) {
        Err(_) if clip.name == "none" => Ok(None),
        found => found.map(Some).map_err(|help| {
            let is_act = Act::ALL.iter().any(|act| act.name().eq_ignore_ascii_case(&clip.name));
            let reason = match &character.humanoid {
                Err(lack) if is_act => format!(", and is not a humanoid that could be given one: {lack}"),
                _ => String::new(),
            };
            clip.place.error(format!("the model has no clip `{}`{reason}", clip.name), help)
        }),
    }
}

/// Refuses `what` for a model that is not a humanoid.
pub fn need_humanoid(character: &AnimatedModel, what: &str, place: &Place) -> Result<(), Diagnostic> {
    character.humanoid.as_ref().map(drop).map_err(|lack| {
        let help = "name its bones, like `humanoid: {hips: Pelvis}`; `pegbar inspect` lists them";
        place.error(format!("{what} needs a humanoid, and this model is not one: {lack}"), help)
    })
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
