//! Reads a film's shots side by side, with the same result as one after another.
//!
//! A shot needs the one that it continues, and any line that runs on from the one before. So shots
//! are read in runs that no `continue` crosses, on the guess that no line does either. A run for
//! which the guess was wrong is read again.

use std::ops::Range;

use super::shot::{Detail, Plan, Shots, lines_running_into};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::scene::context::Context;
use crate::scene::model::Shot;

/// Fewer shots than this are not worth handing to a thread.
const SHORTEST_RUN: usize = 6;

/// Reads the shots that follow those in `done`, one for each of `details`.
pub fn read(reader: &Shots, plans: &[Plan], details: &[Detail], done: &mut Vec<Shot>, context: &Context) {
    let first = done.len();
    // On one thread, so that an asset's faults are always reported where it is first named.
    let staged: Vec<(Shot, Detail)> = plans[first..]
        .iter()
        .zip(details)
        .map(|(plan, &detail)| (reader.staged(plan, detail, context), detail))
        .collect();
    // `known` are the film's first shots, which may stop short of the run.
    let read_run = |run: Range<usize>, known: &[Shot], context: &Context| {
        let mut own: Vec<Shot> = Vec::with_capacity(run.len());
        for index in run.clone() {
            let before = own.last().or(known.last().filter(|_| known.len() == index));
            let continued = |earlier: usize| known.get(earlier).unwrap_or_else(|| &own[earlier - run.start]);
            own.push(reader.directed(&plans[index], staged[index - first].clone(), before, continued, context));
        }
        own
    };
    let runs = cut(plans, first..first + details.len());
    let guesses = context.map_in_parallel(runs.clone(), |run, context| read_run(run, done, context));
    let is_error = |found: &Diagnostic| found.severity == Severity::Error;
    // A sound's fault is reported where it was first asked for, which on several threads is a race.
    let has_failed = runs.len() > 1 && guesses.iter().any(|(_, found)| found.iter().any(is_error));
    if has_failed {
        context.assets.sounds.forget();
        context.assets.mouth_cues.forget();
    }
    for (run, (shots, found)) in runs.into_iter().zip(guesses) {
        let before = done.last().filter(|_| run.start > first);
        if has_failed || before.is_some_and(|before| !lines_running_into(&shots[0], before, context.rate).is_empty()) {
            let shots = read_run(run, done, context);
            done.extend(shots);
        } else {
            found.into_iter().for_each(|diagnostic| context.report.add(diagnostic));
            done.extend(shots);
        }
    }
}

fn cut(plans: &[Plan], all: Range<usize>) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut end = all.end;
    let mut reach = usize::MAX;
    for index in all.clone().rev() {
        let continued = plans[index].continues.as_ref().map(|(earlier, _)| *earlier);
        reach = reach.min(continued.filter(|earlier| all.contains(earlier)).unwrap_or(index));
        if index == all.start || (reach >= index && end - index >= SHORTEST_RUN) {
            runs.push(index..std::mem::replace(&mut end, index));
        }
    }
    runs.reverse();
    runs
}
