//! Starts and stops ragdolls.

use std::sync::OnceLock;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::scene::model::{Ragdoll, StopRagdoll};
use crate::stage::director::Director;
use crate::stage::schedule::Cue;
use crate::stage::three_d::acting::{Limp, Recovery};
use crate::stage::tree::NodeId;

impl Director<'_> {
    pub fn go_limp(&mut self, node: NodeId, ragdoll: &Ragdoll, cue: &Cue) -> Result<f64, Diagnostic> {
        let model = self.humanoid(node, "a ragdoll", &ragdoll.target)?;
        if self.acting(model).limps.len() >= limits::FALLS {
            let message = format!("this is past the limit of {} ragdolls for one figure in a shot", limits::FALLS);
            return Err(cue.direction.place.error(message, "split the shot"));
        }
        self.halt(model, cue.start);
        self.acting(model).limps.push(Limp {
            start: cue.start,
            limpness: ragdoll.limpness,
            recovery: None,
            fall: OnceLock::new(),
        });
        Ok(cue.start)
    }

    pub fn recover(&mut self, node: NodeId, stop: &StopRagdoll, cue: &Cue) -> Result<f64, Diagnostic> {
        let model = self.humanoid(node, "a ragdoll", &stop.target)?;
        match self.acting(model).limps.last_mut().filter(|limp| limp.recovery.is_none()) {
            Some(limp) => limp.recovery = Some(Recovery { start: cue.start, fade: stop.fade, order: cue.order }),
            None => {
                let message = format!("`{}` is not limp at this time, so there is nothing to stop", stop.target.name);
                self.report.add(cue.direction.place.warning(message, "start it after a `ragdoll`, or remove it"));
            }
        }
        self.land(node, cue);
        Ok(cue.start)
    }
}
