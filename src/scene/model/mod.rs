//! A film as its author wrote it: assets loaded and units converted, but names not yet resolved.
//! Times are seconds from the start of their shot, and angles are radians.

mod direction;

use std::sync::Arc;

use glam::DVec2;

pub use direction::*;

use super::solid::{Camera3d, Lamp, Solid};
use super::style::Surface;
use super::transition::Transition;
use super::voices::Scratch;
use crate::art::text::Lettering;
use crate::audio::{Cue, Sound};
use crate::base::color::Color;
use crate::base::diagnostic::Place;
use crate::base::rate::FrameRate;
use crate::face::expression::Look;
use crate::import::mouth_cues::MouthCues;
use crate::input::Named;
use crate::motion::presets::Gait;
use crate::motion::property::Property;
use crate::motion::{Easing, Rest};
use crate::raster::Grain;
use crate::rig2d::rig::Rig;

/// The target that stands for the flat camera.
pub const ROOT: &str = "root";

pub struct Scene {
    pub rate: FrameRate,
    /// The stage in scene pixels.
    pub size: [u32; 2],
    /// Where the size is given, or would be.
    pub size_place: Place,
    pub shots: Vec<Shot>,
    /// The fade with which it ends.
    pub closing: Option<Transition>,
    /// The names of the author's own, which are already expanded.
    pub gestures: Vec<String>,
    /// In the film's time.
    pub sounds: Vec<Cue>,
}

#[derive(Clone)]
pub struct Shot {
    pub id: Named,
    pub duration: f64,
    pub frames: u32,
    pub background: Color,
    pub grain: Option<Grain>,
    /// How it is entered; by a cut, when absent.
    pub transition: Option<Transition>,
    pub camera: Camera,
    pub entities: Vec<Entity>,
    /// Back to front.
    pub layers: Vec<Layer>,
    pub actions: Vec<Direction>,
    pub dialogue: Vec<Line>,
    pub sounds: Vec<Cue>,
    /// Stepped timing for actions on the camera. Each entity has its own.
    pub step_hz: Option<f64>,
    /// Some of its times were written in frames, so sums of times should land on frames exactly.
    pub counts_frames: bool,
    /// How its lines look, if they are burnt in. [`Scene::shown`] does that.
    pub subtitles: Option<Arc<Lettering>>,
}

impl Shot {
    /// With nothing in it, on white.
    pub fn empty(id: Named, duration: f64, frames: u32) -> Self {
        let (grain, transition, camera, entities, layers, actions, dialogue, sounds, step_hz, counts_frames) =
            Default::default();
        Self {
            id,
            duration,
            frames,
            background: Color::WHITE,
            grain,
            transition,
            camera,
            entities,
            layers,
            actions,
            dialogue,
            sounds,
            step_hz,
            counts_frames,
            subtitles: None,
        }
    }

    /// The entity that stands this one in the 3D layer, if any does.
    pub fn card_of(&self, entity: usize) -> Option<usize> {
        matches!(&self.entities.get(entity + 1)?.body, Body::Solid(solid) if solid.is_card).then_some(entity + 1)
    }
}

#[derive(Clone, Default)]
pub struct Camera {
    /// In time order.
    pub keys: Vec<CameraKey>,
    pub shakes: Vec<Shake>,
}

#[derive(Clone)]
pub struct Shake {
    pub start: f64,
    pub end: f64,
    /// The most that it moves, in scene pixels, and turns.
    pub amplitude: f64,
    pub rotation: f64,
    /// Cycles a second.
    pub frequency: f64,
    pub decays: bool,
    pub seed: u32,
}

#[derive(Clone, Copy)]
pub struct CameraKey {
    pub start: f64,
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
    pub rotation: f64,
    /// Of the move that leaves this key.
    pub easing: Easing,
}

#[derive(Clone)]
pub struct Entity {
    pub id: Named,
    pub body: Body,
    pub rest: Rest,
    /// The rest values of a 3D entity's properties.
    pub settings: Vec<(Property, f64)>,
    /// The view that it starts in.
    pub view: Option<Named>,
    /// Replaces the rig's own.
    pub gait: Option<Gait>,
    /// Smooth when absent.
    pub step_hz: Option<f64>,
    /// As for a plane: how much of the camera's movement it shows.
    pub parallax: DVec2,
    /// Whether a character blinks and glances unbidden.
    pub blinks: bool,
    /// It is painted over everything, and the camera does not move it.
    pub is_overlay: bool,
    pub surface: Surface,
}

#[derive(Clone)]
pub enum Body {
    Character(Arc<Rig>),
    /// A prop or an environment.
    Scenery(Arc<Rig>),
    Solid(Solid),
    Light(Lamp),
    Camera(Camera3d),
    /// Its problem has been reported. It keeps its id, so that actions on it raise no more.
    Unreadable,
}

/// An entity's turn to be painted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layer {
    pub entity: usize,
    /// Only this part, for an environment whose planes lie on both sides of other entities.
    pub part: Option<usize>,
}

#[derive(Clone)]
pub struct Line {
    pub speaker: Named,
    pub text: String,
    /// A look and its strength.
    pub emotion: Option<(Look, f64)>,
    /// Below 0 for one that is carried.
    pub start: f64,
    pub duration: f64,
    pub audio: Option<Arc<Sound>>,
    pub gain_db: f64,
    pub cues: Option<Arc<MouthCues>>,
    pub scratch: Option<Scratch>,
    pub subtitle: Option<String>,
    pub id: Option<Named>,
    /// What its start hangs from: an anchor, or the end of the line before.
    pub anchor: Option<Named>,
    pub follows: bool,
    /// It is meant to carry on after its shot.
    pub runs_on: bool,
    /// A humanoid model gestures as it speaks.
    pub gestures: bool,
    /// Its speaker is in the shot.
    pub is_on_screen: bool,
    /// It began in the shot before, which is where it is heard from.
    pub is_carried: bool,
}

impl Scene {
    /// A silent film of one shot.
    pub fn of_shot(shot: Shot, rate: FrameRate, size: [u32; 2], size_place: Place) -> Self {
        Self { rate, size, size_place, shots: vec![shot], closing: None, gestures: Vec::new(), sounds: Vec::new() }
    }

    /// Seconds in a film of these shots.
    pub fn length_of(shots: &[Shot], rate: FrameRate) -> f64 {
        let added =
            |shot: &Shot| f64::from(shot.frames) - f64::from(shot.transition.as_ref().map_or(0, Transition::overlap));
        rate.seconds(shots.iter().map(added).sum())
    }
}

impl Body {
    pub fn is_3d(&self) -> bool {
        matches!(self, Self::Solid(_) | Self::Light(_) | Self::Camera(_))
    }
}

impl Entity {
    /// At the origin, with nothing special about it.
    pub fn new(id: Named, body: Body, step_hz: Option<f64>) -> Self {
        Self {
            id,
            body,
            rest: Rest::default(),
            settings: Vec::new(),
            view: None,
            gait: None,
            step_hz,
            parallax: DVec2::ONE,
            blinks: true,
            is_overlay: false,
            surface: Surface::default(),
        }
    }

    pub fn rig(&self) -> Option<&Arc<Rig>> {
        match &self.body {
            Body::Character(rig) | Body::Scenery(rig) => Some(rig),
            _ => None,
        }
    }
}

/// Where character `index` of `count` stands when nobody places it.
pub fn default_character_x(index: usize, count: usize) -> f64 {
    if count < 2 { 0.0 } else { -110.0 + 220.0 * index as f64 / (count - 1) as f64 }
}
