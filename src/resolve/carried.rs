//! The acting that `continue` carries over a cut in format 2: moods, gazes, held acts and springs.

use super::cast::Cast;
use super::performance::{Cue, Performance};
use crate::acting::{Gaze, Goal, Spot};
use crate::base::limits;
use crate::face::expression::Expression;
use crate::scene::model::{Pinned, Restore};
use crate::stage::Stage;
use crate::stage::tree::{self, NodeId};

/// What each node is still doing at `time`, which is the end of its shot.
pub fn endings(stage: &Stage, time: f64) -> Vec<(NodeId, Restore)> {
    let mut endings = Vec::new();
    let path_of = |spot: &Spot| spot.node.map(|node| stage.nodes[node].path.clone());
    for root in tree::roots(&stage.nodes) {
        let mut carry = |state| endings.push((root, state));
        for mood in stage.moods(root).filter(|mood| mood.start < time) {
            carry(Restore::Mood(Expression { start: -limits::SECONDS, ..mood.clone() }));
        }
        let Some(cues) = stage.body_cues(root) else { continue };
        if let Some(&seat) = cues.score.seat.latest(time).filter(|seat| seat.weight > 0.0) {
            carry(Restore::Seat(seat));
        }
        for (side, moves) in cues.score.hands.iter().enumerate() {
            // Only a `reach` leaves a hand on something. What is carried comes with its hold.
            if let Some(last) = moves.all().last().filter(|last| last.start < time)
                && let Goal::Place { spot, .. } = &last.goal.goal
            {
                carry(Restore::Reach(side, Pinned { value: last.goal, path: path_of(spot) }));
            }
        }
        if let Some(&gaze) = cues.looks.latest(time).filter(|&&gaze| gaze != Gaze::Free) {
            let path = if let Gaze::At { spot, .. } = &gaze { path_of(spot) } else { None };
            carry(Restore::Look(Pinned { value: gaze, path }));
        }
        if let Some(Gaze::At { spot, .. }) = cues.life.attention(time).latest(time) {
            carry(Restore::Attention(Pinned { value: *spot, path: path_of(spot) }));
        }
    }
    for (node, bob) in stage.spring_endings(time) {
        endings.push((node, Restore::Swing(bob)));
    }
    endings
}

/// Opens a shot with one of those states. One that needs something which has left the stage is passed over.
pub fn restore(state: &Restore, cue: &Cue, cast: &Cast, performance: &mut Performance) -> Option<()> {
    let node = cast.node(cue.site.node);
    let entity = node.entity?;
    let pinned = |spot: Spot, path: &Option<String>| match path {
        Some(path) => Some(Spot { node: Some(cast.find(path, cue.place).ok()??.0), ..spot }),
        None => Some(spot),
    };
    let cues = &mut performance.bodies[entity];
    match state {
        Restore::Mood(mood) => performance.faces[entity].expressions.push(mood.clone()),
        &Restore::Seat(seat) => cues.score.seat.push(0.0, 0.0, seat),
        Restore::Reach(side, Pinned { value, path }) => {
            let mut hand = *value;
            if let Goal::Place { spot, .. } = &mut hand.goal {
                *spot = pinned(*spot, path)?;
            }
            cues.score.hands[*side].push(0.0, 0.0, hand);
        }
        Restore::Look(Pinned { value, path }) => {
            let mut gaze = *value;
            if let Gaze::At { spot, .. } = &mut gaze {
                *spot = pinned(*spot, path)?;
            }
            cues.looks.push(0.0, 0.0, gaze);
        }
        Restore::Attention(Pinned { value, path }) => cues.life.attending = pinned(*value, path),
        &Restore::Swing(bob) => cues.swinging.push((node.part?, bob)),
        Restore::Limp(_) => {}
        Restore::Property(..) | Restore::Swap { .. } | Restore::Morph { .. } | Restore::PaintAfter(_) => {}
    }
    Some(())
}
