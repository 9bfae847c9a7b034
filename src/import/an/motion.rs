//! The parts of an `an` descriptor that move a rig: swap sets, their poses, and animations.

use std::collections::HashMap;
use std::sync::Arc;

use super::Draft;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::import::{Context, animations};
use crate::input::{Fields, Keys, Named, Node};
use crate::motion::Easing;
use crate::motion::Rest;
use crate::motion::curve::Track;
use crate::motion::property::Property;
use crate::rig2d::rig::{Shift, TrackTarget};

fn entries<'a>(node: &'a Node, context: &Context) -> &'a [(Named, Node)] {
    context.report.ok(node.entries()).unwrap_or_default()
}

impl Draft {
    /// The part made of a slot. A slot that was left out has none, which is not reported again.
    fn part(&self, slot: &str, place: &Place, context: &Context) -> Option<usize> {
        if !self.declared_slots.iter().any(|declared| declared == slot) {
            context.report.add(place.unknown("slot", slot, &self.declared_slots).into_warning());
        }
        self.rig.part(slot)
    }
}

pub fn read_sets(draft: &mut Draft, fields: &Fields, context: &Context) {
    // The drawings that each attachment's name stands for; none, if it was left out.
    let mut drawings: HashMap<&str, Vec<(usize, usize)>> =
        draft.declared_attachments.iter().map(|name| (name.as_str(), Vec::new())).collect();
    for (part, names) in draft.attachments.iter().enumerate() {
        for (drawing, name) in names.iter().enumerate() {
            drawings.entry(name).or_default().push((part, drawing));
        }
    }
    for (set, keys) in fields.entries("asset_sets") {
        let per_view =
            set.name.split('@').skip(1).any(|variant| ["front", "three_quarter", "side", "back"].contains(&variant));
        if (per_view || set.name == "brow") && !keys.is_empty() {
            context.report.add(set.place.unsupported(format!("the face set `{}`", set.name)));
            continue;
        }
        for (key, node) in entries(keys, context) {
            let Some(attachment) = context.report.ok(node.text()) else { continue };
            if !drawings.contains_key(attachment) {
                context
                    .report
                    .add(node.place.unknown("attachment", attachment, &draft.declared_attachments).into_warning());
            }
            draft.rig.key_mut(&set.name, &key.name).drawings.extend(drawings.get(attachment).into_iter().flatten());
        }
    }
}

pub fn read_poses(draft: &mut Draft, fields: &Fields, context: &Context) {
    let names = Property::POSE.map(Property::name);
    for (set, keys) in fields.entries("swap_poses") {
        for (key, slots) in entries(keys, context) {
            let mut pose = Vec::new();
            for (slot, node) in entries(slots, context) {
                let Some(fields) = context.fields(node, Keys::of("a pose", &names)) else { continue };
                let number = |key, default| fields.optional(key, Node::number).unwrap_or(default);
                let shift = Rest {
                    x: number("x", 0.0) * draft.unit,
                    y: number("y", 0.0) * draft.unit,
                    rotation: number("rotation", 0.0),
                    scale_x: number("scale_x", 1.0),
                    scale_y: number("scale_y", 1.0),
                    alpha: number("alpha", 1.0),
                    pivot_y: 0.0,
                };
                if let Some(part) = draft.part(&slot.name, &slot.place, context) {
                    pose.push((part, Shift(shift)));
                }
            }
            draft.rig.key_mut(&set.name, &key.name).pose = pose;
        }
    }
}

pub fn read_animations(draft: &mut Draft, fields: &Fields, context: &Context) {
    draft.rig.animations =
        animations::read(fields, |node| context.positive_seconds(node), |node| track(node, draft, context), context);
}

fn track(node: &Node, draft: &Draft, context: &Context) -> Option<(TrackTarget, Arc<Track>)> {
    let fields = context.fields(node, Keys::of("a track", &["target", "type", "amplitude", "phase", "frames"]))?;
    let (target, factor) = track_target(&fields.required("target", Node::named)?, draft, context)?;
    let kind =
        fields.optional("type", |node| node.choice("track type", &["sine", "step", "linear"].map(|kind| (kind, kind))));
    let track = match (target, kind.unwrap_or("sine")) {
        (TrackTarget::Property(..), "sine") => {
            let number = |key| fields.optional(key, Node::number).unwrap_or(0.0);
            Track::Sine { amplitude: number("amplitude") * factor, phase: number("phase") }
        }
        (TrackTarget::Property(..), kind) => keys(&fields, kind == "step", |value| Ok(value.number()? * factor))?,
        (TrackTarget::Drawing(part), _) => keys(&fields, true, |value| {
            let name = value.text()?;
            let names = &draft.attachments[part];
            match names.iter().position(|known| known == name) {
                Some(drawing) => Ok(drawing as f64),
                None => Err(value.place.unknown("attachment", name, names).into_warning()),
            }
        })?,
    };
    Some((target, Arc::new(track)))
}

/// What a track moves, and what its values are multiplied by to reach pegbar's units.
fn track_target(target: &Named, draft: &Draft, context: &Context) -> Option<(TrackTarget, f64)> {
    let parsed = target.name.split_once(':').and_then(|(kind, rest)| Some((kind, rest.rsplit_once('.')?)));
    let (bone, property, factor) = match parsed {
        Some(("slot", (slot, "attachment"))) => {
            return Some((TrackTarget::Drawing(draft.part(slot, &target.place, context)?), 1.0));
        }
        Some(("bone", (bone, "x"))) => (bone, Property::X, draft.unit),
        Some(("bone", (bone, "y"))) => (bone, Property::Y, draft.unit),
        Some(("bone", (bone, "rotation_deg"))) => (bone, Property::Rotation, 1f64.to_radians()),
        Some(("bone", (bone, "scale_x"))) => (bone, Property::ScaleX, 1.0),
        Some(("bone", (bone, "scale_y"))) => (bone, Property::ScaleY, 1.0),
        _ => {
            let help = "write slot:NAME.attachment, or bone:NAME. followed by x, y, rotation_deg, scale_x or scale_y";
            return context.report.ok(Err(target.place.error(format!("unknown track target `{}`", target.name), help)));
        }
    };
    let part = if bone == "root" { None } else { Some(draft.part(bone, &target.place, context)?) };
    Some((TrackTarget::Property(part, property), factor))
}

fn keys(fields: &Fields, stepped: bool, value: impl Fn(&Node) -> Result<f64, Diagnostic>) -> Option<Track> {
    let keys = fields.required("frames", |frames| animations::keys(frames, Node::non_negative, value))?;
    if keys.is_empty() {
        return None;
    }
    let easing = if stepped { Easing::Step } else { Easing::Linear };
    Some(Track::Keys { easings: vec![easing; keys.len()], keys })
}
