//! What a rig's swap sets and its face do to its parts, and which drawing each part shows.

use std::borrow::Cow;

use super::Pose;
use crate::acting::Intent;
use crate::motion::channel::{Shown, Source};
use crate::rig2d::face::{EYELID, FaceSwap, OPEN, VISEME};
use crate::rig2d::posing::{self, Regard, TurnedHead};
use crate::rig2d::rig::family_of;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;
use crate::stage::{Actor, Stage};

/// What the timeline shows on a node: a key of a swap set, or a drawing that an animation names itself.
#[derive(Clone, Copy)]
pub struct Swap {
    pub set: Option<usize>,
    pub shown: Shown,
}

impl Swap {
    /// The index of its key, or with no set of its drawing.
    pub fn index(self) -> usize {
        self.shown.value as usize
    }
}

impl Stage {
    /// Applies the actor's views and face, chooses its drawings, and returns its paint order.
    pub(super) fn apply_views_and_face<'a>(
        &self,
        actor: &'a Actor,
        acting: Option<&(&Intent, Regard)>,
        pose: &mut Pose,
    ) -> Cow<'a, [usize]> {
        let Actor { root, rig, .. } = actor;
        let head_view = match acting {
            Some((_, regard)) => regard.view,
            None => self.own_head_view(actor, pose.time),
        };
        let turned = head_view.and_then(|key| TurnedHead::new(rig, key));
        let mut paint_order = &rig.paint_order;
        let mut banks: Vec<&(usize, usize)> = Vec::new();
        for swap in self.swaps(*root, pose.time) {
            let Some(set) = swap.set else { continue };
            let key = &rig.sets[set].keys[swap.index()];
            let turned = turned.as_ref().filter(|turned| turned.set == set);
            for (part, shift) in &key.pose {
                if !turned.is_some_and(|turned| turned.places(*part)) {
                    shift.apply(&mut pose.values[root.part(*part).0]);
                }
            }
            paint_order = key.paint_order.as_ref().unwrap_or(paint_order);
            banks.extend(key.banks.iter().filter(|&&(part, _)| !turned.is_some_and(|turned| turned.draws(part))));
        }
        if let Some(turned) = &turned {
            for (part, shift) in turned.key.pose.iter().filter(|&&(part, _)| turned.places(part)) {
                shift.apply(&mut pose.values[root.part(*part).0]);
            }
            banks.extend(turned.key.banks.iter().filter(|&&(part, _)| turned.draws(part)));
        }

        let face_acting = acting.map(|(_, regard)| regard.face).unwrap_or_default();
        let mut face = actor.face.as_ref().map(|face| face.pose(rig, pose.time, &face_acting)).unwrap_or_default();
        for (part, shift) in &face.shifts {
            shift.apply(&mut pose.values[root.part(*part).0]);
        }
        if let Some((intent, regard)) = acting {
            face.swaps.extend(posing::drawings(rig, intent, regard.has_lap));
        }
        for part in 0..rig.parts.len() {
            if rig.parts[part].drawings.len() > 1 || face.swaps.iter().any(|swap| swap.part == part) {
                self.choose_drawing(actor, part, &face.swaps, pose);
            }
        }
        if let Some(turned) = &turned {
            for part in rig.redrawn_by([&rig.sets[turned.set]]).filter(|&part| turned.draws(part)) {
                pose.drawings[root.part(part).0] = turned.key.drawing_of(part).unwrap_or(0);
            }
            pose.face_keys.extend(head_view.map(|key| (root.part(turned.head.part), turned.set, key)));
        }
        // A view may have its own bank of a part's drawings, such as mouths seen from the side.
        for &(part, offset) in banks {
            pose.drawings[root.part(part).0] += offset;
        }
        match turned {
            Some(turned) => Cow::Owned(turned.paint_order(rig, paint_order)),
            None => Cow::Borrowed(paint_order),
        }
    }

    /// The key of the rig's `view` set that the timeline gives `node`.
    pub(super) fn view_of(&self, actor: &Actor, node: NodeId, time: f64) -> Option<usize> {
        let set = actor.rig.body().view_set?;
        self.swaps(node, time).find(|swap| swap.set == Some(set)).map(Swap::index)
    }

    /// A view that the author has given a character's head, and not its body.
    pub(super) fn own_head_view(&self, actor: &Actor, time: f64) -> Option<usize> {
        actor.face.as_ref()?;
        let head = actor.root.part(actor.rig.body().head.as_ref()?.part);
        self.view_of(actor, head, time).filter(|&key| key != self.view_of(actor, actor.root, time).unwrap_or(0))
    }

    fn choose_drawing(&self, actor: &Actor, part: usize, face_swaps: &[FaceSwap], pose: &mut Pose) {
        let node = actor.root.part(part);
        let drawing = |set: usize, key: usize| actor.rig.sets[set].keys[key].drawing_of(part).unwrap_or(0);
        let authored = self
            .swaps(node, pose.time)
            .reduce(|best, next| if next.shown.source >= best.shown.source { next } else { best });
        let from_face = face_swaps
            .iter()
            .find(|swap| swap.part == part && authored.is_none_or(|authored| yields(actor, authored, swap)));
        if let Some(swap) = from_face {
            pose.face_keys.push((node, swap.set, swap.key));
            pose.drawings[node.0] = drawing(swap.set, swap.key);
        } else if let Some(swap) = authored {
            pose.drawings[node.0] = swap.set.map_or(swap.index(), |set| drawing(set, swap.index()));
        }
    }

    pub(in crate::stage) fn swaps(&self, node: NodeId, time: f64) -> impl Iterator<Item = Swap> {
        self.timeline.of(node).iter().filter_map(move |(_, track, channel)| match *track {
            Track::Property(_) | Track::Morph(_) | Track::Turn(..) | Track::PaintAfter => None,
            Track::Swap(set) => Some(Swap { set: Some(set), shown: channel.at(time)? }),
            Track::Drawing => Some(Swap { set: None, shown: channel.at(time)? }),
        })
    }

    /// Whether `shown`, a key of `set` on `node`, is a mouth shape that a line has replaced by `time`.
    pub(in crate::stage) fn is_spoken_over(&self, node: NodeId, set: usize, shown: &Shown, time: f64) -> bool {
        let Some(Actor { rig, face: Some(face), .. }) = self.actor_of(node) else { return false };
        let Some(since) = held_since(shown) else { return false };
        family_of(&rig.sets[set].name) == VISEME && face.last_line_start(time).is_some_and(|start| start >= since)
    }
}

/// When a value came to rest, unless it is still changing.
fn held_since(shown: &Shown) -> Option<f64> {
    match shown.source {
        Source::Running { .. } => None,
        Source::Set { start, .. } => Some(start),
        Source::Finished { end, .. } => Some(end),
    }
}

/// Whether what the timeline shows on a face part gives way to the face's own choice.
fn yields(actor: &Actor, authored: Swap, face: &FaceSwap) -> bool {
    let Some(since) = held_since(&authored.shown) else { return false };
    let Some(set) = authored.set else { return true };
    let set = &actor.rig.sets[set];
    // Opening the eyes hands them back to their blinks.
    let opens_eyes = set.name == EYELID && set.keys[authored.index()].name == OPEN;
    // Putting a hand back to rest hands it back to the acts.
    let rests_hand = set.name == posing::HAND && authored.index() == 0;
    opens_eyes || rests_hand || face.line_start.is_some_and(|start| start >= since)
}
