//! Reads no more of a long film than one of its frames needs: the lengths and lines of the shots
//! before it, and the shots around it whole.

use std::collections::BTreeSet;

use super::runs;
use super::shot::{Detail, Plan, Shots};
use crate::base::diagnostic::Report;
use crate::input::Node;
use crate::scene::Sought;
use crate::scene::context::Context;
use crate::scene::model::Shot;
use crate::scene::transition::Transition;

/// A film of up to this many shots is quick to read whole, which finds all of its mistakes.
const SHORT_FILM: usize = 24;
/// The fewest shots that are read at a time in the search.
const STRIDE: usize = 12;

pub struct Excerpt {
    pub shots: Vec<Shot>,
    pub ends_the_film: bool,
}

/// `None` if the film is short, or has no such frame.
pub fn read(reader: &Shots, plans: &[Plan], sought: &Sought, context: &Context) -> Option<Excerpt> {
    if plans.len() <= SHORT_FILM {
        return None;
    }
    let details = details_for_lengths(plans, context);
    let mut shots = Vec::new();
    // The frame counts from the start of the shot `origin`.
    let origin = sought.shot.map_or(Some(0), |id| plans.iter().position(|plan| plan.id.name == id))?;
    let frame = u64::from((sought.frame)(context.rate));
    let mut wanted = (origin + 3).max(STRIDE);
    let (index, offset) = loop {
        runs::read(reader, plans, &details[shots.len()..wanted.min(plans.len())], &mut shots, context);
        let (index, offset) = locate(&shots, origin, frame);
        // The next shot's transition reaches back into this one.
        if index + 1 < shots.len() || shots.len() == plans.len() {
            break (index, offset);
        }
        let usual = shots.iter().map(|shot| u64::from(shot.frames)).sum::<u64>() / shots.len() as u64;
        // A little short of the guess, since reading too far is all waste.
        wanted = shots.len() + ((offset / usual.max(1) * 9 / 10) as usize).max(STRIDE);
    };
    if offset >= shots[index].frames.into() || (sought.shot.is_some() && frame >= shots[origin].frames.into()) {
        return None;
    }

    let around = index.saturating_sub(1)..(index + 2).min(plans.len());
    let chain = |last| std::iter::successors(Some(last), |&own: &usize| Some(plans[own].continues.as_ref()?.0));
    let is_lacking = |own: &usize| around.contains(own) || details[*own] < Detail::Ending;
    for own in around.clone().flat_map(chain).filter(is_lacking).collect::<BTreeSet<_>>() {
        let staged = (reader.staged(&plans[own], Detail::Whole, context), Detail::Whole);
        shots[own] = reader.directed(&plans[own], staged, shots[..own].last(), |earlier| &shots[earlier], context);
    }
    let mut shots: Vec<Shot> = shots.drain(around.clone()).collect();
    if around.start > 0 {
        shots[0].transition = None;
    }
    sought.found.set(Some((index - around.start, offset as u32)));
    Some(Excerpt { shots, ends_the_film: around.end == plans.len() })
}

/// The last of `shots` to start within `frame` frames of the shot `origin`, and the frames since it did.
fn locate(shots: &[Shot], origin: usize, frame: u64) -> (usize, u64) {
    let mut index = origin;
    let mut offset = frame;
    while let Some(next) = shots.get(index + 1) {
        let overlap = next.transition.as_ref().map_or(0, Transition::overlap);
        let Some(later) = offset.checked_sub(shots[index].frames.saturating_sub(overlap).into()) else { break };
        (index, offset) = (index + 1, later);
    }
    (index, offset)
}

/// How much of each shot must be read to know every shot's length.
fn details_for_lengths(plans: &[Plan], context: &Context) -> Vec<Detail> {
    let unheard = Report::default();
    let quiet = context.reporting_to(&unheard);
    let mut details = vec![Detail::Lines; plans.len()];
    for (index, plan) in plans.iter().enumerate().rev() {
        let has_plain_length = plan.node.get("duration").is_some_and(|duration| quiet.time(duration).is_ok());
        if !has_plain_length || plan.node.get("dialogue").is_some_and(may_hold_an_anchor) {
            details[index] = details[index].max(Detail::Actions);
        }
        if let Some((earlier, _)) = plan.continues.as_ref().filter(|_| details[index] > Detail::Lines) {
            details[*earlier] = Detail::Ending;
        }
    }
    details
}

fn may_hold_an_anchor(node: &Node) -> bool {
    let has_edge = |text: &str| text.contains(".start") || text.contains(".end");
    match (node.is_list(), node.is_map()) {
        (true, _) => node.list().unwrap_or_default().iter().any(may_hold_an_anchor),
        (_, true) => node
            .entries()
            .unwrap_or_default()
            .iter()
            .any(|(key, value)| has_edge(&key.name) || may_hold_an_anchor(value)),
        _ => node.text().is_ok_and(has_edge),
    }
}
