//! Presets' arguments by name, for scenes and for the preset table.

use super::{Gait, Side};
use crate::motion::Easing;

/// One argument of a preset, borrowed so that a scene reader can fill it or the table print it.
pub enum Slot<'a> {
    Number(&'a mut f64),
    OptionalNumber(&'a mut Option<f64>),
    Count(&'a mut u32),
    OptionalCount(&'a mut Option<u32>),
    Numbers(&'a mut Vec<f64>),
    OptionalPair(&'a mut Option<[f64; 2]>),
    Text(&'a mut String),
    OptionalNames(&'a mut Option<Vec<String>>),
    Easing(&'a mut Easing),
    Side(&'a mut Side),
    OptionalSide(&'a mut Option<Side>),
    OptionalGait(&'a mut Option<Gait>),
}

macro_rules! slots {
    ($($variant:ident: $type:ty,)*) => {
        $(impl<'a> From<&'a mut $type> for Slot<'a> {
            fn from(field: &'a mut $type) -> Self {
                Self::$variant(field)
            }
        })*
    };
}

slots! {
    Number: f64,
    OptionalNumber: Option<f64>,
    Count: u32,
    OptionalCount: Option<u32>,
    Numbers: Vec<f64>,
    OptionalPair: Option<[f64; 2]>,
    Text: String,
    OptionalNames: Option<Vec<String>>,
    Easing: Easing,
    Side: Side,
    OptionalSide: Option<Side>,
    OptionalGait: Option<Gait>,
}

/// How a scene writes an argument's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Plain,
    Seconds,
    Radians,
}

pub struct Argument<'a> {
    pub name: &'static str,
    pub unit: Unit,
    pub description: &'static str,
    pub slot: Slot<'a>,
}

/// Declares a preset's argument struct, and `arguments`, which lists its fields. The one
/// declaration serves the library, the scene reader and `pegbar presets`.
macro_rules! arguments {
    ($(#[$doc:meta])* $name:ident {
        $($(#[doc = $description:literal])* $unit:ident $field:ident: $type:ty $(as $given:ty)? = $default:expr,)*
    }) => {
        $crate::base::settings::settings! {
            $(#[$doc])* $name { $($(#[doc = $description])* $field: $type $(as $given)? = $default,)* }
        }

        impl $name {
            pub(crate) fn arguments(&mut self) -> Vec<$crate::motion::presets::arguments::Argument<'_>> {
                use $crate::motion::presets::arguments::{Argument, Unit};
                vec![$(Argument {
                    name: stringify!($field),
                    unit: Unit::$unit,
                    description: concat!($($description),*),
                    slot: (&mut self.$field).into(),
                },)*]
            }
        }
    };
}

pub(super) use arguments;
