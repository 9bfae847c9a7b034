//! What a rig or an entity may add to its parts: marks, springs and chains that bend.

use glam::DVec2;

use crate::motion::spring::Spring;

/// Where a thing is held.
pub const GRIP: &str = "grip";
/// Where it is sat on.
pub const SEAT: &str = "seat";
/// Where things are put on it.
pub const TOP: &str = "top";

#[derive(Clone, Default)]
pub struct Fittings {
    pub marks: Vec<Mark>,
    pub springs: Vec<Sprung>,
    /// The first part of each chain whose art bends instead of hinging.
    pub flex: Vec<usize>,
}

/// A named point in an entity's own space.
#[derive(Clone)]
pub struct Mark {
    pub name: String,
    pub at: DVec2,
    /// The `y`, in that space, of the floor under it. A backdrop gives this, since its own base says nothing.
    pub floor: Option<f64>,
}

/// A part that hangs on a spring, as do the parts below it.
#[derive(Clone, Copy)]
pub struct Sprung {
    pub part: usize,
    pub spring: Spring,
    /// It came with the puppet, and is still while the figure has no life.
    pub needs_life: bool,
}

impl Fittings {
    pub fn mark(&self, name: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.name == name)
    }
}
