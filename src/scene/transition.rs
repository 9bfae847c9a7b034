//! Reads how shots are entered, and how the film ends.

use super::context::Context;
use super::model::Shot;
use crate::base::color::Color;
use crate::base::diagnostic::Place;
use crate::input::{Dialect, Keys, Node};
use crate::raster::Sweep;

#[derive(Clone)]
pub struct Transition {
    pub kind: TransitionKind,
    /// At least 1.
    pub frames: u32,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TransitionKind {
    Fade(Color),
    Dissolve,
    Wipe(Sweep),
}

impl Transition {
    /// How many of its frames are the last of the shot before, and how many the first of its own.
    pub fn shares(&self, is_first: bool) -> [u32; 2] {
        match self.kind {
            TransitionKind::Fade(_) if is_first => [0, self.frames],
            TransitionKind::Fade(_) => [self.frames / 2, self.frames - self.frames / 2],
            _ => [self.frames; 2],
        }
    }

    /// The frames that both shots are in, by which it shortens the film.
    pub fn overlap(&self) -> u32 {
        if matches!(self.kind, TransitionKind::Fade(_)) { 0 } else { self.frames }
    }
}

/// `None` is a cut. A kind by itself, such as `dissolve`, stands for a map.
pub fn read(node: &Node, context: &Context) -> Option<Transition> {
    let keys = Keys::of("a transition", &["kind", "duration", "color", "direction"]).unlisted(&["time_jump"]);
    let empty = Node::null(node.place.clone());
    let fields = context.fields(if node.is_map() { node } else { &empty }, keys)?;
    let color = fields.optional("color", Node::color).unwrap_or(Color::hex(0));
    let sweeps = [("left", Sweep::Left), ("right", Sweep::Right), ("up", Sweep::Up), ("down", Sweep::Down)];
    let sweep = fields.optional("direction", |node| node.choice("direction", &sweeps)).unwrap_or(Sweep::Left);
    let kinds = [
        ("cut", None),
        ("fade", Some(TransitionKind::Fade(color))),
        ("dissolve", Some(TransitionKind::Dissolve)),
        ("wipe", Some(TransitionKind::Wipe(sweep))),
    ];
    let frames =
        context.rate.frames_in(fields.optional("duration", |node| context.time(node)).unwrap_or(0.5)).round_ties_even()
            as u32;
    if context.dialect == Dialect::Pegbar && node.is_map() && !node.is_empty() && fields.get("kind").is_none() {
        context
            .report
            .add(node.place.warning("a transition with no `kind` is a cut", "add `kind: fade`, `dissolve` or `wipe`"));
    }
    let kind =
        context.report.ok(if node.is_map() { fields.get("kind")? } else { node }.choice("transition", &kinds))??;
    (frames > 0).then(|| Transition { kind, frames, place: node.place.clone() })
}

pub fn read_closing(node: &Node, context: &Context) -> Option<Transition> {
    let transition = read(node, context)?;
    context.report.ok(match transition.kind {
        TransitionKind::Fade(_) => Ok(transition),
        _ => Err(node.place.error("the film can only close with a fade", "use `kind: fade`")),
    })
}

/// Reports each transition that its shots cannot hold.
pub fn check(shots: &[Shot], closing: Option<&Transition>, context: &Context) {
    if let Some(opening) =
        shots.first().and_then(|shot| shot.transition.as_ref()).filter(|opening| opening.overlap() > 0)
    {
        context
            .report
            .add(opening.place.error("the first shot has nothing to dissolve or wipe from", "use `kind: fade`"));
    }
    for (index, shot) in shots.iter().enumerate() {
        let entering = shot.transition.as_ref().map(|own| (own, own.shares(index == 0)[1]));
        let leaving = match shots.get(index + 1) {
            Some(next) => next.transition.as_ref().map(|next| (next, next.shares(false)[0])),
            None => closing.map(|closing| (closing, closing.frames)),
        };
        let needed: u64 = entering.iter().chain(&leaving).map(|&(_, frames)| u64::from(frames)).sum();
        if let Some((transition, _)) = leaving.or(entering).filter(|_| needed > shot.frames.into()) {
            let message =
                format!("shot `{}` has {} frames, and its transitions need {needed}", shot.id.name, shot.frames);
            context.report.add(transition.place.error(message, "lengthen the shot, or shorten a transition"));
        }
    }
}
