//! Resolves no more of a long film than one of its frames needs: the lengths and lines of the shots
//! before it, and the shots around it whole.

use super::film::{ResolvedScene, Resolver, check_transitions};
use crate::base::diagnostic::Report;
use crate::scene::model::Scene;

/// A film of up to this many shots is quick to resolve whole, which finds all of its mistakes.
const SHORT_FILM: usize = 24;

/// One frame of a film.
pub struct Sought<'a> {
    /// The shot that `frame` counts from, if not the film.
    pub shot: Option<&'a str>,
    pub frame: u32,
}

pub struct Excerpt {
    /// A film of the frame's shot and those on either side, with no sounds of its own.
    pub scene: ResolvedScene,
    /// Which of those shots has the frame, and how far into it that is.
    pub shot: usize,
    pub frame: u32,
}

/// `None` if the film is short, or has no such frame.
pub fn excerpt(scene: &Scene, sought: &Sought, report: &Report) -> Option<Excerpt> {
    let count = scene.shots.len();
    if count <= SHORT_FILM {
        return None;
    }
    let origin = match sought.shot {
        Some(id) => scene.shots.iter().position(|shot| shot.id.name == id)?,
        None => 0,
    };
    let mut resolver = Resolver::new(scene, report);
    for _ in 0..=origin {
        resolver.time_next_shot();
    }
    if sought.shot.is_some() && sought.frame >= resolver.shots[origin].frames {
        return None;
    }
    // The frame belongs to the last shot that has started by then, and a transition starts a shot early.
    let mut index = origin;
    let mut frame = sought.frame;
    while index + 1 < count {
        resolver.time_next_shot();
        let until_next = resolver.shots[index].frames.saturating_sub(resolver.shots[index + 1].overlap());
        if frame < until_next {
            break;
        }
        frame -= until_next;
        index += 1;
    }
    if frame >= resolver.shots[index].frames {
        return None;
    }

    let around = index.saturating_sub(1)..(index + 2).min(count);
    for index in around.clone() {
        resolver.stage(index);
    }
    let mut shots = resolver.finish(around.clone());
    let mut settings = scene.settings.clone();
    if around.start > 0 {
        shots[0].transition = None;
    }
    if around.end < count {
        settings.closing = None;
    }
    check_transitions(&shots, settings.closing.as_ref(), report);
    Some(Excerpt { scene: ResolvedScene { settings, shots, sounds: Vec::new() }, shot: index - around.start, frame })
}
