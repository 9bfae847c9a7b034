//! A film as its author wrote it: assets loaded and units converted, but names not yet resolved.
//! Times are seconds from the start of their shot, and angles are radians.

use std::sync::Arc;

use glam::{Affine3A, DAffine2, DVec2};

use super::anchors::Moment;
use super::mouth_cues::MouthCues;
use super::solid::{Camera3d, Lamp, Solid};
use super::style::Surface;
use super::transition::Transition;
use super::voices::Scratch;
use crate::audio::{Cue, Sound};
use crate::color::Color;
use crate::cutout::expression::Look;
use crate::cutout::rig::Rig;
use crate::diagnostic::Place;
use crate::input::Named;
use crate::motion::presets::{Gait, Preset};
use crate::motion::property::Property;
use crate::motion::{Easing, Rest};
use crate::raster::Grain;
use crate::rate::FrameRate;
use crate::skeletal::Limpness;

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
        }
    }

    /// The entity that stands this one in the 3D layer, if any does.
    pub fn card_of(&self, entity: usize) -> Option<usize> {
        matches!(&self.entities.get(entity + 1)?.body, Body::Solid(solid) if solid.is_card).then_some(entity + 1)
    }
}

#[derive(Default)]
pub struct Camera {
    /// In time order.
    pub keys: Vec<CameraKey>,
    pub shakes: Vec<Shake>,
}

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

/// One entry of an action list.
#[derive(Clone)]
pub struct Direction {
    pub place: Place,
    /// Seconds after the cursor; or into the shot, if it has an anchor.
    pub start: f64,
    pub kind: DirectionKind,
    pub cueing: Cueing,
}

#[derive(Clone, Default)]
pub struct Cueing {
    pub id: Option<Named>,
    /// The one that its start was given by.
    pub anchor: Option<Named>,
    /// When it ends, in place of a duration.
    pub until: Option<Moment>,
    /// It is part of a gesture, and goes the other way on a figure that faces left.
    pub mirrors: bool,
}

#[derive(Clone)]
pub struct Attach {
    pub target: Named,
    pub to: Named,
    /// Whether it is painted in front of its holder or behind. It keeps its turn, when absent.
    pub in_front: Option<bool>,
    /// The point in its holder's space that it slides to, and how long that takes.
    pub at: Option<(Vec<f64>, Place)>,
    pub duration: f64,
    /// How it lay in its holder when an earlier shot ended.
    pub grip: Option<Grip>,
}

#[derive(Clone, Copy)]
pub enum Grip {
    Flat(DAffine2),
    Solid(Affine3A),
}

impl Direction {
    pub fn at(start: f64, kind: DirectionKind, place: &Place) -> Self {
        Self { place: place.clone(), start, kind, cueing: Cueing::default() }
    }

    pub fn target(&self) -> Option<&Named> {
        match &self.kind {
            DirectionKind::Set(Set { target, .. })
            | DirectionKind::Tween(Tween { target, .. })
            | DirectionKind::Expression(Expression { target, .. })
            | DirectionKind::LookAt(LookAt { target, .. })
            | DirectionKind::Ragdoll(Ragdoll { target, .. })
            | DirectionKind::StopRagdoll(StopRagdoll { target, .. })
            | DirectionKind::Detach(target) => Some(target),
            DirectionKind::Play(play) => Some(&play.target),
            DirectionKind::Attach(attach) => Some(&attach.target),
            _ => None,
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match &mut self.kind {
            DirectionKind::Sequence(children) | DirectionKind::Parallel(children) => children,
            DirectionKind::Loop(_, child) => std::slice::from_mut(child),
            _ => &mut [],
        }
    }

    /// `list` and everything inside it, each before what it holds.
    pub fn all(list: &[Self]) -> Vec<&Self> {
        let (mut all, mut waiting): (Vec<&Self>, Vec<&Self>) = (Vec::new(), list.iter().rev().collect());
        while let Some(direction) = waiting.pop() {
            all.push(direction);
            waiting.extend(direction.children().iter().rev());
        }
        all
    }

    pub fn children(&self) -> &[Self] {
        match &self.kind {
            DirectionKind::Sequence(children) | DirectionKind::Parallel(children) => children,
            DirectionKind::Loop(_, child) => std::slice::from_ref(child),
            _ => &[],
        }
    }
}

#[derive(Clone)]
pub enum DirectionKind {
    Set(Set),
    Tween(Tween),
    Play(Box<Play>),
    Expression(Expression),
    Attach(Box<Attach>),
    Detach(Named),
    LookAt(LookAt),
    Ragdoll(Ragdoll),
    StopRagdoll(StopRagdoll),
    Delay(f64),
    Sequence(Vec<Direction>),
    Parallel(Vec<Direction>),
    Loop(u32, Box<Direction>),
}

/// A value for a property.
#[derive(Clone)]
pub enum Amount {
    Number(f64),
    Color(Color),
    /// A point or a direction.
    Vector([f64; 3]),
    /// For a property that only the target can explain, such as a swap set.
    Word(Named),
    /// The target's value as staged.
    Rest,
}

#[derive(Clone)]
pub struct Set {
    pub target: Named,
    pub property: Named,
    pub value: Amount,
}

#[derive(Clone)]
pub struct Tween {
    pub target: Named,
    pub property: Named,
    /// Where the property already is, when absent.
    pub from: Option<Amount>,
    pub to: Amount,
    /// `to` is added to `from`.
    pub relative: bool,
    pub duration: f64,
    pub easing: Easing,
    /// Once finished, it outlasts the view's pose until the view next changes.
    pub holds_over_pose: bool,
}

#[derive(Clone)]
pub struct Play {
    pub target: Named,
    pub animation: Named,
    /// The preset of that name, with the author's arguments. The target's own animation comes first.
    pub preset: Option<Preset>,
    /// The arguments that were given, each with the place of its value.
    pub arguments: Vec<Named>,
    pub duration: Option<f64>,
    pub speed: Option<f64>,
    pub looping: Option<bool>,
    pub clip: ClipOptions,
    pub extras: Extras,
}

impl Play {
    /// Of a clip or a rig's animation, with nothing else said.
    pub fn plain(target: Named, animation: Named) -> Self {
        let (preset, arguments, duration, speed, looping, clip, extras) = Default::default();
        Self { target, animation, preset, arguments, duration, speed, looping, clip, extras }
    }
}

/// The arguments that presets have only in a scene, since they name things or places in it.
#[derive(Clone, Default)]
pub struct Extras {
    /// A walk's points, of two or three numbers each.
    pub to: Vec<(Vec<f64>, Place)>,
    pub clip: Option<Named>,
    /// Over the ground.
    pub speed: Option<f64>,
    pub toward: Option<Toward>,
    pub within: Option<f64>,
}

#[derive(Clone)]
pub enum Toward {
    /// An entity, a part or a bone.
    Named(Named),
    /// Two or three numbers.
    Point(Vec<f64>, Place),
}

#[derive(Clone)]
pub struct LookAt {
    pub target: Named,
    /// Absent when it lets go.
    pub toward: Option<Toward>,
    pub within: Option<f64>,
}

#[derive(Clone)]
pub struct Ragdoll {
    pub target: Named,
    pub limpness: Limpness,
}

#[derive(Clone)]
pub struct StopRagdoll {
    pub target: Named,
    pub fade: f64,
}

/// What a `play` may say only about a model's clip.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ClipOptions {
    /// The name was given as `clip`, and not as `animation`.
    pub by_name: bool,
    pub fade: Option<f64>,
    pub offset: Option<f64>,
    pub in_place: Option<bool>,
    pub upper_body: bool,
}

#[derive(Clone)]
pub struct Expression {
    pub target: Named,
    pub look: Look,
    pub intensity: f64,
    /// To the end of the shot, when absent.
    pub duration: Option<f64>,
    pub blend: f64,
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
