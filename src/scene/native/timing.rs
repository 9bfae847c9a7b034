//! Settles a shot's anchors and its length.
//!
//! How long an action takes can depend on what came before it, so the shot is read, rehearsed, and
//! read again with the times that the rehearsal gave, until they stay the same. With no cycle, each
//! round settles at least one more of them.

use std::collections::BTreeMap;

use super::dependencies::Dependencies;
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::input::{Keys, Named, Node};
use crate::scene::anchors::{Anchors, Moment};
use crate::scene::context::Context;
use crate::scene::model::{Direction, Scene, Shot};
use crate::scene::rehearsal::{Rehearsal, Spans};

enum Length {
    Given(Moment),
    /// Until everything is over, and then this long.
    Auto(f64),
}

fn length(node: &Node, context: &Context) -> Result<Length, Diagnostic> {
    if node.text() == Ok("auto") {
        return Ok(Length::Auto(0.0));
    }
    if let Some(fields) =
        node.is_map().then(|| context.fields(node, Keys::of("a `duration`", &["auto", "tail"]))).flatten()
    {
        if fields.optional("auto", Node::boolean) == Some(false) {
            return Err(node.place.error("a `duration` that is not `auto` is a time", "write it like `duration: 4`"));
        }
        return Ok(Length::Auto(fields.optional("tail", |node| context.time(node)).unwrap_or(0.0)));
    }
    match context.moment(node)? {
        Moment { anchor: None, .. } => {
            context.duration(node).map(|seconds| Length::Given(Moment { seconds, anchor: None }))
        }
        anchored => Ok(Length::Given(anchored)),
    }
}

/// The ids that the nodes of lines and actions give, at any depth.
fn ids_in(nodes: &[Node], ids: &mut BTreeMap<String, [f64; 2]>) {
    for node in nodes {
        ids.extend(node.get("id").and_then(|id| id.text().ok()).map(|id| (id.into(), [0.0; 2])));
        ids_in(node.get("children").and_then(|children| children.list().ok()).unwrap_or_default(), ids);
        ids_in(node.get("child").map(std::slice::from_ref).unwrap_or_default(), ids);
    }
}

/// A rehearsal, and what the shot was read with. A round that reads the same need not play it again.
struct Rehearsed {
    asked: Vec<f64>,
    duration: f64,
    spans: Spans,
}

pub struct Timing<'a> {
    pub duration: Option<&'a Node>,
    /// Those of its lines and actions.
    pub nodes: &'a [Node],
    pub scene: &'a Scene,
    pub rehearsal: &'a dyn Rehearsal,
}

impl Timing<'_> {
    /// `read` fills in the shot's lines and actions, and returns the last time that anything else
    /// in it, such as a camera key, needs. `anchors` is left holding the settled times. The result
    /// says whether the shot's length could be read.
    pub fn settle(
        &self,
        shot: &mut Shot,
        anchors: &Anchors,
        context: &Context,
        read: impl Fn(&mut Shot, &Context) -> f64,
    ) -> bool {
        ids_in(self.nodes, &mut anchors.spans.borrow_mut());
        // With no length to go by, nothing should be blamed for running past it.
        let unknown = Length::Given(Moment { seconds: limits::SECONDS / 2.0, anchor: None });
        let mut lasts = 0.0;
        let mut rehearsed = None;
        let mut round = 0;
        loop {
            let attempt = Report::default();
            let own = Context { anchors: Some(anchors), ..context.reporting_to(&attempt) };
            let before = anchors.spans.borrow().clone();
            let given = self.duration.and_then(|node| attempt.ok(length(node, &own)));
            let length = given.as_ref().unwrap_or(&unknown);
            shot.duration = match length {
                Length::Given(Moment { seconds, anchor: None }) => *seconds,
                // Rounded up, so that nothing is cut off.
                Length::Given(Moment { seconds, .. }) => whole_frames(*seconds, context),
                Length::Auto(tail) => whole_frames(lasts + tail, context),
            };
            shot.frames = context.frames_in(shot.duration);
            anchors.end.set(shot.duration);
            let others_last = read(shot, &own);
            shot.counts_frames = context.counts_frames.get();
            let asked = anchors.asked.take();
            let is_plain = asked.is_empty() && matches!(length, Length::Given(_));
            let outcome = (!is_plain).then(|| self.rehearse(shot, length, anchors, asked, &mut rehearsed)).transpose();
            let settled = attempt.ok(outcome).flatten().map(|last| last.max(others_last));
            let changed = settled.filter(|&last| {
                *anchors.spans.borrow() != before || (last != lasts && matches!(length, Length::Auto(_)))
            });
            match changed {
                Some(last) if round < limits::ROUNDS && last <= limits::SECONDS => (lasts, round) = (last, round + 1),
                _ => {
                    attempt.into_sorted().into_iter().for_each(|diagnostic| context.report.add(diagnostic));
                    let place: &Place = self.duration.map_or(&shot.id.place, |node| &node.place);
                    if changed.is_some() {
                        let message = format!(
                            "this shot's times do not settle within the limits of {} rounds and {} seconds",
                            limits::ROUNDS,
                            limits::SECONDS
                        );
                        context.report.add(place.error(message, "give some of them plain times, or split the shot"));
                    } else if matches!(length, Length::Auto(tail) if settled == Some(0.0) && *tail == 0.0) {
                        context.report.add(place.warning(
                            "nothing in this shot takes any time, so it is one frame long",
                            "give it a `duration`, or a `tail`",
                        ));
                    }
                    return given.is_some();
                }
            }
        }
    }

    /// Updates `anchors`, and returns when the last thing that does not hang from the end is over.
    fn rehearse(
        &self,
        shot: &Shot,
        length: &Length,
        anchors: &Anchors,
        asked: Vec<f64>,
        last: &mut Option<Rehearsed>,
    ) -> Result<f64, Diagnostic> {
        let length_anchor = if let Length::Given(moment) = length { moment.anchor.as_ref() } else { None };
        let on_the_end = Dependencies::of(shot, length_anchor).on_the_end()?;
        last.take_if(|last| last.asked != asked || (last.spans.mind_length && last.duration != shot.duration));
        let play = || Rehearsed { asked, duration: shot.duration, spans: self.rehearsal.spans(self.scene, shot) };
        let directions = Direction::all(&shot.actions);
        let spans = &last.get_or_insert_with(play).spans.each;
        let ids =
            directions.iter().zip(spans).filter_map(|(direction, span)| Some((direction.cueing.id.as_ref()?, span)));
        anchors.spans.borrow_mut().extend(ids.map(|(Named { name, .. }, span)| (name.clone(), [span.start, span.end])));
        let lines =
            shot.dialogue.iter().map(|line| [line.start, line.start + if line.runs_on { 0.0 } else { line.duration }]);
        let instants = lines.chain(spans.iter().map(|span| [span.start, span.busy_until])).flatten();
        Ok(instants
            .zip(on_the_end)
            .filter(|&(_, is_on_the_end)| !is_on_the_end)
            .map(|(time, _)| time)
            .fold(0.0, f64::max))
    }
}

fn whole_frames(seconds: f64, context: &Context) -> f64 {
    context.rate.seconds((context.rate.frames_in(seconds) - 1e-6).ceil().max(1.0))
}
