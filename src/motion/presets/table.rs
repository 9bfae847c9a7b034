//! Every preset by name, with its version and arguments.

use super::arguments::{Argument, Slot, Unit};
use super::in_scenes::{figures_of, scene_arguments};
use super::*;

macro_rules! presets {
    ($($variant:ident $name:literal $version:literal $summary:literal,)*) => {
        /// A preset with its arguments.
        #[derive(Clone, Debug)]
        pub(crate) enum Preset {
            $($variant(Box<$variant>),)*
        }

        impl Preset {
            pub const NAMES: &[&str] = &[$($name,)*];

            /// The preset of this name, with its default arguments.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant(Box::default())),)*
                    _ => None,
                }
            }

            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                }
            }

            pub fn arguments(&mut self) -> Vec<Argument<'_>> {
                match self {
                    $(Self::$variant(args) => args.arguments(),)*
                }
            }
        }

        /// Every preset that a scene can play, but for the [`acts`].
        ///
        /// ```
        /// let walk = pegbar::motion::presets::table().into_iter().find(|preset| preset.name == "walk");
        /// assert_eq!(walk.unwrap().version, 4);
        /// ```
        pub fn table() -> Vec<PresetInfo> {
            vec![$(PresetInfo {
                name: $name,
                version: $version,
                summary: $summary,
                arguments: describe_all($name, &$variant::default().arguments()),
            },)*]
        }
    };
}

presets! {
    PopIn "pop_in" 1 "Grows from nothing to its staged size.",
    Hop "hop" 1 "Jumps on the spot.",
    Shake "shake" 1 "Trembles from side to side.",
    SlideIn "slide_in" 1 "Arrives at its staged place from one side.",
    SlideOut "slide_out" 1 "Leaves to one side.",
    SquashStretch "squash_stretch" 1 "Squashes, stretches and recovers.",
    Crawl "crawl" 1 "Slides up and away along a tilted plane.",
    Nod "nod" 1 "Dips the head and lifts it.",
    Point "point" 1 "Raises the arm that it is played on, and lowers it.",
    SpeechPulse "speech_pulse" 1 "Stretches the head on each beat.",
    Waddle "waddle" 1 "Rocks from foot to foot as one piece.",
    Turn "turn" 2 "Turns to another view, facing left or right.",
    Walk "walk" 4 "Walks somewhere, or on the spot.",
    FaceToward "face_toward" 1 "Turns to face another entity.",
}

/// The presets that deal with things, places or other figures, such as `sit`. They need a figure with limbs.
pub fn acts() -> Vec<PresetInfo> {
    let mut rows = Vec::new();
    for &(_, name, summary) in Act::ALL {
        rows.push(PresetInfo { name, version: 1, summary, arguments: describe_all(name, &[]) });
    }
    rows
}

/// The names of the presets, and then of the acts.
pub(crate) fn names() -> Vec<&'static str> {
    Preset::NAMES.iter().copied().chain(Act::ALL.iter().map(|&(_, name, _)| name)).collect()
}

/// One row of the preset [`table`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PresetInfo {
    /// As a scene's `animation` spells it.
    pub name: &'static str,
    /// Raised whenever the same arguments come to expand differently.
    pub version: u32,
    /// What it does, in a sentence.
    pub summary: &'static str,
    /// What its `args` may hold.
    pub arguments: Vec<ArgumentInfo>,
}

/// One argument of a preset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArgumentInfo {
    /// Its key in `args`.
    pub name: &'static str,
    /// Its default as a scene would spell it, unless that depends on the figure or the gait.
    pub default: Option<String>,
    /// What it means.
    pub description: &'static str,
    /// The figures for which it means something.
    pub figures: Figures,
}

/// The preset's own arguments, and then those that a scene adds.
fn describe_all(preset: &str, arguments: &[Argument]) -> Vec<ArgumentInfo> {
    let mut all: Vec<ArgumentInfo> = arguments.iter().map(|argument| describe(preset, argument)).collect();
    for added in scene_arguments(preset) {
        all.push(ArgumentInfo {
            name: added.name,
            default: None,
            description: added.description,
            figures: added.figures,
        });
    }
    all
}

fn describe(preset: &str, argument: &Argument) -> ArgumentInfo {
    let suffix = match argument.unit {
        Unit::Plain => "",
        Unit::Seconds => "s",
        Unit::Radians => "rad",
    };
    let list = |numbers: &[f64]| format!("[{}]", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", "));
    let default = match &argument.slot {
        Slot::Number(number) => Some(format!("{number}{suffix}")),
        Slot::Count(count) => Some(count.to_string()),
        Slot::Numbers(numbers) => Some(list(numbers)),
        Slot::OptionalPair(pair) => pair.map(|pair| list(&pair)),
        Slot::Text(text) if text.is_empty() => None,
        Slot::Text(text) => Some(text.to_string()),
        Slot::Easing(easing) => Some(easing.to_string()),
        Slot::Side(side) => Side::NAMED.iter().find(|(_, named)| named == *side).map(|(name, _)| name.to_string()),
        Slot::OptionalNumber(_)
        | Slot::OptionalCount(_)
        | Slot::OptionalNames(_)
        | Slot::OptionalSide(_)
        | Slot::OptionalGait(_) => None,
    };
    ArgumentInfo {
        name: argument.name,
        default,
        description: argument.description.trim(),
        figures: figures_of(preset, argument.name),
    }
}
