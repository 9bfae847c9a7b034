//! `ragdoll` makes a humanoid go limp.

use std::sync::OnceLock;

use super::play::halt;
use super::wording;
use super::{Outcome, Perform, Wait};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::scene::model::{Fallen, Ragdoll};
use crate::stage::three_d::acting::{Limp, Recovery};
use crate::stage::tree::NodeId;

impl Perform for Ragdoll {
    fn perform(&self, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
        let figure = pass.cast.humanoid(cue.node()?, "a ragdoll", cue.target)?;
        if performance.acting[figure.entity].limps.len() >= limits::FALLS {
            let message = format!("this is past the limit of {} ragdolls for one figure in a shot", limits::FALLS);
            return Err(cue.place.error(message, "split the shot"));
        }
        halt(figure, cue.start, performance);
        let limp = Limp { start: cue.start, limpness: self.limpness, recovery: None, fall: OnceLock::new() };
        performance.acting[figure.entity].limps.push(limp);
        Ok(Outcome::ending_at(cue.start))
    }

    fn wait(&self) -> Wait {
        Wait::Seconds(0.0)
    }

    fn last_for(&mut self, _: f64) {}

    fn stretch(&mut self, _: f64) {}

    fn mirror(&mut self) {}

    fn describe(&self) -> Option<(&'static str, String)> {
        Some(("ragdoll", format!("impulse {}", wording::list(&self.limpness.impulse.as_dvec3().to_array()))))
    }
}

/// Opens a shot with a fall that an earlier one began.
pub fn carry_on(fallen: &Fallen, node: NodeId, cue: &Cue, pass: &Pass, performance: &mut Performance) {
    let Some(figure) = pass.cast.solid(node) else { return };
    if !figure.solid.model.humanoid.as_ref().is_ok_and(|rig| fallen.fall.fits(&rig.neutral)) {
        return;
    }
    let recovery = fallen.rising.as_ref().map(|(start, stop)| Recovery {
        start: *start,
        fade: stop.fade.unwrap_or_default(),
        kneels: stop.kneels,
        order: cue.order,
    });
    let limp = Limp { start: fallen.start, limpness: fallen.limpness, recovery, fall: fallen.fall.clone().into() };
    performance.acting[figure.entity].limps.insert(0, limp);
}
