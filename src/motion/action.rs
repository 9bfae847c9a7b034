//! Plain actions, and their placing in time.

use super::Easing;

/// What a `set` gives a property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// For `x`, `rotation` and the other numeric properties.
    Number(f64),
    /// For a swap set such as `view`.
    Key(String),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

/// What a [`Leaf`] does to its property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Gives it this value from the leaf's start on.
    Set(Value),
    /// Moves it over the leaf's duration.
    #[non_exhaustive]
    Tween {
        /// The value at the start.
        from: f64,
        /// The value at the end, and after it.
        to: f64,
        /// The shape of the move.
        easing: Easing,
    },
}

/// One change to one property of one node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leaf {
    /// The node's path, such as `ada/head`.
    pub target: String,
    /// The property or swap set, such as `rotation` or `view`.
    pub property: String,
    /// Seconds from the start of the flattened action.
    pub start: f64,
    /// Seconds; 0 for a set.
    pub duration: f64,
    /// What happens.
    pub change: Change,
}

impl Leaf {
    /// The instant at which the change is complete.
    pub fn end(&self) -> f64 {
        self.start + self.duration
    }
}

/// Changes arranged in time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// A set or a tween, from [`Action::set`] or [`Action::tween`]. Its `start` is a wait before it.
    Leaf(Leaf),
    /// Waits this many seconds.
    Delay(f64),
    /// Each action when the one before it ends.
    Sequence(Vec<Action>),
    /// All at once; ends with the longest.
    Parallel(Vec<Action>),
    /// The action this many times in a row.
    Loop(u32, Box<Action>),
}

impl Action {
    /// Gives `property` a value, taking no time.
    pub fn set(target: &str, property: &str, value: impl Into<Value>) -> Self {
        Self::leaf(target, property, 0.0, Change::Set(value.into()))
    }

    /// Moves `property` between two values over `duration` seconds.
    pub fn tween(target: &str, property: &str, from: f64, to: f64, duration: f64, easing: Easing) -> Self {
        Self::leaf(target, property, duration, Change::Tween { from, to, easing })
    }

    fn leaf(target: &str, property: &str, duration: f64, change: Change) -> Self {
        Self::Leaf(Leaf { target: target.into(), property: property.into(), start: 0.0, duration, change })
    }
}

/// Every set and tween of `action` with its start time, in the order written.
///
/// ```
/// use pegbar::motion::{Action, Easing, flatten};
///
/// let step = Action::tween("box", "x", 0.0, 10.0, 0.5, Easing::Linear);
/// let twice = Action::Sequence(vec![Action::Delay(1.0), Action::Loop(2, Box::new(step))]);
/// let starts: Vec<f64> = flatten(&twice).iter().map(|leaf| leaf.start).collect();
/// assert_eq!(starts, [1.0, 1.5]);
/// ```
pub fn flatten(action: &Action) -> Vec<Leaf> {
    flatten_from(action, 0.0)
}

/// [`flatten`] for an action that begins at `start`.
pub(crate) fn flatten_from(action: &Action, start: f64) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    place(action, start, &mut |leaf, start| leaves.push(Leaf { start, ..leaf.clone() }));
    leaves
}

/// The seconds that a sequence waits for `action`.
///
/// ```
/// use pegbar::motion::{Action, duration_of};
///
/// let both = Action::Parallel(vec![Action::Delay(2.0), Action::set("ada", "view", "side")]);
/// assert_eq!(duration_of(&both), 2.0);
/// ```
pub fn duration_of(action: &Action) -> f64 {
    place(action, 0.0, &mut |_, _| {})
}

/// Visits each leaf with its start time, and returns the cursor after `action`.
fn place(action: &Action, cursor: f64, visit: &mut impl FnMut(&Leaf, f64)) -> f64 {
    match action {
        Action::Leaf(leaf) => {
            let start = cursor + leaf.start;
            visit(leaf, start);
            start + leaf.duration
        }
        Action::Delay(duration) => cursor + duration,
        Action::Sequence(children) => {
            let mut end = cursor;
            for child in children {
                end = place(child, end, visit);
            }
            end
        }
        Action::Parallel(children) => {
            let mut end = cursor;
            for child in children {
                end = end.max(place(child, cursor, visit));
            }
            end
        }
        Action::Loop(count, child) => {
            let mut end = cursor;
            for _ in 0..*count {
                end = place(child, end, visit);
            }
            end
        }
    }
}
