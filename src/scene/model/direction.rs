//! The actions of a shot, as they are written.

use glam::{Affine3A, DAffine2};

use crate::base::color::Color;
use crate::base::diagnostic::Place;
use crate::face::expression::Look;
use crate::input::Named;
use crate::motion::Easing;
use crate::motion::presets::Preset;
use crate::rig3d::Limpness;
use crate::scene::anchors::Moment;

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
