//! Reads `marks`, `springs` and `flex`, which both a rig's YAML and an entity may have.

use super::Context;
use super::layered::part_of;
use crate::base::diagnostic::Diagnostic;
use crate::input::{Fields, Keys, Node};
use crate::motion::spring::Spring;
use crate::rig2d::fittings::{Fittings, Mark, Sprung};
use crate::rig2d::rig::Rig;
use crate::rig2d::tip::tip_of;

pub const SPRING_KEYS: [&str; 3] = ["stiffness", "damping", "gravity"];

/// The rig's own fittings, with those of `fields` laid over them.
pub fn read(fields: &Fields, rig: &Rig, context: &Context) -> Fittings {
    let report = context.report;
    let mut fittings = rig.fittings.clone();

    let marks = fields.entries("marks");
    context.check_names("mark", marks.iter().map(|(name, _)| name));
    fittings.marks.retain(|mark| !marks.iter().any(|(name, _)| name.name == mark.name));
    for (name, node) in marks {
        // A mark whose point is wrong keeps its name, so that whatever uses it raises no more errors.
        let at = report.ok(node.pair()).unwrap_or_default();
        fittings.marks.push(Mark { name: name.name.clone(), at, floor: None });
    }

    for (name, node) in fields.entries("springs") {
        let spring = report.ok(spring(node, context)).flatten();
        let Some(part) = report.ok(part_of(rig, name)) else { continue };
        fittings.springs.retain(|sprung| sprung.part != part);
        if let Some(spring) = spring {
            fittings.springs.push(Sprung { part, spring, needs_life: false });
        }
    }

    for node in fields.one_or_more("flex") {
        if let Some(name) = report.ok(node.named())
            && let Some(part) = report.ok(part_of(rig, &name))
            && !fittings.flex.contains(&part)
        {
            fittings.flex.push(part);
            let has_child = rig.parts.iter().any(|other| other.parent == Some(part));
            if !has_child && !rig.parts[part].drawings.iter().any(|drawing| tip_of(drawing).is_some()) {
                let help = "put its pivot at one end of its art, or hang another part from it";
                report.add(name.place.warning(format!("`{}` has no far end, so it cannot bend", name.name), help));
            }
        }
    }
    fittings
}

/// `false` takes away a spring that the rig has.
pub fn spring(node: &Node, context: &Context) -> Result<Option<Spring>, Diagnostic> {
    if node.boolean() == Ok(false) {
        return Ok(None);
    }
    if !node.is_map() {
        return node.choice("spring", &Spring::NAMED).map(Some);
    }
    let Some(fields) = context.fields(node, Keys::of("a spring", &SPRING_KEYS)) else { return Ok(None) };
    let usual = Spring::SOFT;
    Ok(Some(Spring {
        stiffness: fields.optional("stiffness", |node| node.within(0.5, 20.0)).unwrap_or(usual.stiffness),
        damping: fields.optional("damping", |node| node.within(0.05, 2.0)).unwrap_or(usual.damping),
        gravity: fields.optional("gravity", Node::fraction).unwrap_or(usual.gravity),
    }))
}
