//! Warnings that need a finished stage to look at.

use std::collections::HashSet;

use super::Stage;
use super::tree::NodeId;
use crate::base::diagnostic::Report;
use crate::input::Named;

/// A `pop_in` or `slide_in`.
pub struct Entrance {
    pub node: NodeId,
    pub start: f64,
    pub named: Named,
}

/// An entrance hides nothing before it starts, which surprises most authors.
pub fn warn_of_early_appearances(stage: &Stage, entrances: &[Entrance], report: &Report) {
    let mut entered = HashSet::new();
    for Entrance { node, start, named } in entrances.iter().filter(|entrance| entered.insert(entrance.node)) {
        let frames_before = (stage.rate.frames_in(*start) - 1e-6).ceil();
        if frames_before >= 1.0 && stage.shows(*node, frames_before as u32 - 1) {
            let message = format!("`{}` is already visible before its `{}`", stage.nodes[node.0].path, named.name);
            let help = match named.name.as_str() {
                "pop_in" => "hide it until then: set its `scale` to 0 at the start of the shot",
                _ => "keep it away until then: set its `x` off the stage at the start of the shot",
            };
            report.add(named.place.warning(message, help));
        }
    }
}
