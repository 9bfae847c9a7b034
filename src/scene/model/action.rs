//! The actions of a shot.

use std::sync::Arc;

use glam::{Affine3A, DAffine2, DVec3};

use super::Time;
use crate::acting::{Gaze, Hand, Seat, Spot};
use crate::base::color::Color;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::face::expression::{self, Look};
use crate::input::Named;
use crate::motion::Easing;
use crate::motion::presets::{Act, Preset, Side};
use crate::motion::property::Property;
use crate::motion::spring::Bob;
use crate::rig3d::{Fall, Limpness};

/// One entry of an action list.
#[derive(Clone)]
pub struct Action {
    pub place: Place,
    pub id: Option<Named>,
    /// A plain time is a wait from where the action would begin. An anchored one is an instant of the shot.
    pub start: Time,
    pub kind: ActionKind,
}

#[derive(Clone)]
pub enum ActionKind {
    Aimed(Box<Aimed>),
    Delay(f64),
    Sequence(Vec<Action>),
    Parallel(Vec<Action>),
    Loop(u32, Box<Action>),
    Gesture(Gesture),
}

/// An action that does something to a target.
#[derive(Clone)]
pub struct Aimed {
    /// An entity, a part or a bone.
    pub target: Named,
    pub effect: Effect,
    /// The instant of the shot at which it ends, in place of a duration.
    pub until: Option<Time>,
    /// It is part of a gesture, and goes the other way on a figure that faces left.
    pub mirrors: bool,
}

/// What an action does to its target. Each has a file in `resolve/actions/`.
#[derive(Clone)]
pub enum Effect {
    Set(Set),
    Tween(Tween),
    Play(Box<Play>),
    Expression(Expression),
    Attach(Attach),
    Detach(Detach),
    LookAt(LookAt),
    Ragdoll(Ragdoll),
    StopRagdoll(StopRagdoll),
    Burst(Burst),
    Restore(Restore),
}

#[derive(Clone)]
pub struct Burst {
    pub count: u32,
}

/// A `play` of one of the author's own presets, with its arguments filled in.
#[derive(Clone)]
pub struct Gesture {
    /// They begin together.
    pub actions: Vec<Action>,
    /// What was asked of it, and where.
    pub pace: Option<(Pace, Place)>,
    /// The factor by which the times in `actions` have been multiplied to meet that pace.
    pub stretch: f64,
}

#[derive(Clone, Copy)]
pub enum Pace {
    Speed(f64),
    Duration(f64),
}

impl Action {
    /// An action that no author wrote, `start` seconds into its shot.
    pub fn implied(start: f64, target: Named, effect: Effect) -> Self {
        let place = target.place.clone();
        let aimed = Aimed { target, effect, until: None, mirrors: false };
        Self { place, id: None, start: Time::plain(start), kind: ActionKind::Aimed(Box::new(aimed)) }
    }

    pub fn aimed(&self) -> Option<&Aimed> {
        if let ActionKind::Aimed(aimed) = &self.kind { Some(aimed) } else { None }
    }

    pub fn children(&self) -> &[Self] {
        match &self.kind {
            ActionKind::Sequence(children) | ActionKind::Parallel(children) => children,
            ActionKind::Gesture(gesture) => &gesture.actions,
            ActionKind::Loop(_, child) => std::slice::from_ref(child),
            ActionKind::Aimed(_) | ActionKind::Delay(_) => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match &mut self.kind {
            ActionKind::Sequence(children) | ActionKind::Parallel(children) => children,
            ActionKind::Gesture(gesture) => &mut gesture.actions,
            ActionKind::Loop(_, child) => std::slice::from_mut(child),
            ActionKind::Aimed(_) | ActionKind::Delay(_) => &mut [],
        }
    }

    /// `list` and everything inside it, each before what it holds.
    pub fn all<'a>(list: impl DoubleEndedIterator<Item = &'a Self>) -> Vec<&'a Self> {
        let mut all = Vec::new();
        let mut waiting: Vec<&Self> = list.rev().collect();
        while let Some(action) = waiting.pop() {
            all.push(action);
            waiting.extend(action.children().iter().rev());
        }
        all
    }
}

/// A value for a property, in that property's own units.
#[derive(Clone)]
pub enum Value {
    Number(f64),
    Color(Color),
    /// A point or a direction.
    Vector([f64; 3]),
    /// The target's value as staged.
    Rest,
    /// A rig may call a swap set anything that is not a flat property, so only the target can tell
    /// whether this is one of its keys. `otherwise` is what it means on any other target.
    Word {
        key: Named,
        otherwise: Box<Result<Value, Diagnostic>>,
    },
}

#[derive(Clone)]
pub struct Set {
    pub property: Named,
    pub value: Value,
}

#[derive(Clone)]
pub struct Tween {
    pub property: Named,
    /// Where the property already is, when absent.
    pub from: Option<Value>,
    pub to: Value,
    /// `to` is added to `from`.
    pub relative: bool,
    pub duration: f64,
    pub easing: Easing,
    /// Once finished, it outlasts the view's pose until the view next changes.
    pub holds_over_pose: bool,
}

#[derive(Clone)]
pub struct Play {
    pub animation: Named,
    /// The preset of that name, with the author's arguments. The target's own animation comes first.
    pub preset: Option<Preset>,
    /// Or the act of that name.
    pub act: Option<Act>,
    /// The act is played even on a model that has a clip of its name.
    pub prefers_act: bool,
    /// The arguments that were given, each with the place of its value.
    pub arguments: Vec<Named>,
    pub scene_arguments: SceneArguments,
    pub duration: Option<f64>,
    /// As it was written.
    pub speed: Option<f64>,
    /// How fast it really plays: its `speed`, with that of any gesture that it is in.
    pub rate: f64,
    pub looping: Option<bool>,
    /// The seconds between one unit of a text and the next.
    pub stagger: Option<f64>,
    pub clip: ClipOptions,
    /// A turn that swaps its view at once still takes all of its duration.
    pub waits_out_hard_turn: bool,
}

impl Play {
    /// A play of a clip or of a rig's animation, with nothing else said.
    pub fn plain(animation: Named) -> Self {
        Self {
            animation,
            preset: None,
            act: None,
            prefers_act: false,
            arguments: Vec::new(),
            scene_arguments: SceneArguments::default(),
            duration: None,
            speed: None,
            rate: 1.0,
            looping: None,
            stagger: None,
            clip: ClipOptions::default(),
            waits_out_hard_turn: false,
        }
    }

    pub fn has_argument(&self, name: &str) -> bool {
        self.arguments.iter().any(|given| given.name == name)
    }

    /// Where an argument was given, or else where its preset is named.
    pub fn place_of(&self, argument: &str) -> &Place {
        &self.arguments.iter().find(|given| given.name == argument).unwrap_or(&self.animation).place
    }
}

/// The arguments that presets and acts have only in a scene.
#[derive(Clone, Default)]
pub struct SceneArguments {
    /// The places that a walk goes through, or the one that an act's `to` names.
    pub route: Vec<Toward>,
    pub distance: Option<f64>,
    pub direction: Option<Side>,
    pub on: Option<Toward>,
    pub what: Option<Named>,
    pub with: Option<Named>,
    /// The side that is in the hand's name.
    pub hand: Option<Side>,
    pub is_instant: bool,
    pub opens_at_speed: bool,
    /// These four have their format's defaults, unless they are given.
    pub is_planted: bool,
    pub faces_its_way: bool,
    pub turns_through_views: bool,
    pub avoids: bool,
    pub clip: Option<Named>,
    /// A walk's speed over the ground.
    pub speed: Option<f64>,
    pub toward: Option<Toward>,
    pub within: Option<f64>,
    /// A turn's `to` in degrees, if it is an angle.
    pub yaw: Option<f64>,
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

/// A point on the stage or in space. Only its target can tell whether it needs two numbers or three.
#[derive(Clone)]
pub struct Point {
    pub numbers: Vec<f64>,
    pub place: Place,
}

#[derive(Clone)]
pub enum Toward {
    /// An entity, a mark, a part or a bone.
    Named(Named),
    Point(Point),
}

impl Toward {
    /// -1 for `off_left`, and 1 for `off_right`.
    pub fn way_off(&self) -> Option<f64> {
        match self {
            Self::Named(named) if named.name == "off_left" => Some(-1.0),
            Self::Named(named) if named.name == "off_right" => Some(1.0),
            _ => None,
        }
    }

    pub fn place(&self) -> &Place {
        match self {
            Self::Named(named) => &named.place,
            Self::Point(point) => &point.place,
        }
    }
}

#[derive(Clone)]
pub struct Expression {
    pub look: Look,
    pub intensity: f64,
    /// To the end of the shot, when absent.
    pub duration: Option<f64>,
    pub blend: Option<f64>,
    /// It is one of the ready-made looks, and not only some axes to add to one.
    pub is_whole: bool,
}

#[derive(Clone)]
pub struct Attach {
    pub to: Named,
    /// Whether it is painted in front of its holder or behind. It keeps its turn, when absent.
    pub in_front: Option<bool>,
    /// The point in its holder's space that it slides to.
    pub at: Option<Point>,
    /// How long it slides.
    pub duration: f64,
    /// How it lay in its holder when an earlier shot ended.
    pub grip: Option<Grip>,
}

/// From a held thing's space to its holder's.
#[derive(Clone, Copy)]
pub enum Grip {
    Flat(DAffine2),
    Solid(Affine3A),
    /// The thing's point `grip` stays on its holder's point `palm`, and it is neither tipped nor mirrored.
    Upright {
        grip: DVec3,
        palm: DVec3,
        /// How far it is from the palm along the `x` of its holder's own space, so that the hand does not hide it.
        aside: f64,
        /// For a solid, its yaw less its holder's.
        yaw: f64,
    },
}

#[derive(Clone)]
pub struct Detach;

#[derive(Clone)]
pub struct LookAt {
    /// It is absent when the figure lets go.
    pub toward: Option<Toward>,
    pub within: Option<f64>,
}

#[derive(Clone)]
pub struct Ragdoll {
    pub limpness: Limpness,
}

#[derive(Clone)]
pub struct StopRagdoll {
    pub fade: Option<f64>,
    /// Given time, it gets up by way of its hands and knees, and not of a crouch.
    pub kneels: bool,
}

/// Gives a node a state that pegbar worked out, such as the one in which an earlier shot left it.
/// No scene can write this.
#[derive(Clone)]
pub enum Restore {
    Property(Property, f64),
    Swap {
        set: String,
        key: String,
    },
    Morph {
        name: String,
        weight: f64,
    },
    /// The path of the node that it is painted after.
    PaintAfter(String),
    Mood(expression::Expression),
    Seat(Seat),
    /// The index of a hand, and what it is reaching for.
    Reach(usize, Pinned<Hand>),
    /// What `look_at` has it looking at.
    Look(Pinned<Gaze>),
    /// The same for a model, with how near that must be.
    Watch(Pinned<Spot>, Option<f32>),
    /// Whom it is listening or speaking to.
    Attention(Pinned<Spot>),
    Swing(Bob),
    /// A bone of a model, one of its angles, and the degrees of that.
    Turn(usize, Property, f64),
    /// How a model's bones are swinging, in order of node.
    Swings(Vec<(usize, Bob)>),
    Limp(Fallen),
}

/// A ragdoll that began in an earlier shot. Its times are this shot's, and so are below 0.
#[derive(Clone)]
pub struct Fallen {
    pub start: f64,
    pub limpness: Limpness,
    pub fall: Arc<Fall>,
    /// When it began to get up, and how.
    pub rising: Option<(f64, StopRagdoll)>,
}

/// Something with a spot in it. Nodes are numbered afresh in each shot, so the path of the spot's node goes with it.
#[derive(Clone)]
pub struct Pinned<T> {
    pub value: T,
    pub path: Option<String>,
}
