//! What a reader must know about a shot that only playing it can tell.

use glam::DVec2;

use super::model::{Direction, Scene, Shot};
use crate::base::diagnostic::Diagnostic;
use crate::base::geometry::Rect;
use crate::input::Named;

/// When one of a shot's actions happens.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: f64,
    /// When a sequence may carry on.
    pub end: f64,
    /// Until when there is anything to wait for. A clip that loops is over at once.
    pub busy_until: f64,
}

pub struct Spans {
    /// One for each of [`Direction::all`] of a shot's actions. In a loop, from the first time to the last.
    pub each: Vec<Span>,
    /// They might be different in a shot of another length.
    pub mind_length: bool,
}

/// `scene` gives only the film's settings: it has no shots yet.
pub trait Rehearsal: Sync {
    fn spans(&self, scene: &Scene, shot: &Shot) -> Spans;

    fn play<'a>(&self, scene: &'a Scene, shot: &'a Shot) -> Box<dyn Played + 'a>;
}

/// A shot that has been played. Places are on the stage, with no camera.
pub trait Played {
    /// The box around an entity, a part or a bone, if anything of it shows.
    fn extent(&self, subject: &Named, time: f64) -> Result<Option<Rect>, Diagnostic>;

    /// Where it stands at each of `times`.
    fn track(&self, subject: &Named, times: &[f64]) -> Result<Vec<DVec2>, Diagnostic>;

    /// The actions that open another shot as this one ends, said to be written at `named`.
    fn ending(&self, named: &Named) -> (Vec<Direction>, Vec<Diagnostic>);
}
