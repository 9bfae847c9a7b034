//! `stop_ragdoll` gets a limp humanoid up, where it lies.

use super::wording;
use super::{Outcome, Perform, Wait};
use crate::base::diagnostic::Diagnostic;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::rig3d::ClipInstance;
use crate::scene::model::StopRagdoll;
use crate::stage::three_d::acting::Recovery;

impl Perform for StopRagdoll {
    fn perform(&self, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
        let figure = pass.cast.humanoid(cue.node()?, "a ragdoll", cue.target)?;
        match performance.acting[figure.entity].limps.last_mut() {
            Some(limp) if limp.recovery.is_none() => {
                limp.recovery =
                    Some(Recovery { start: cue.start, fade: fade_of(self), kneels: self.kneels, order: cue.order });
                performance.land(figure.node, cue, pass);
            }
            _ => {
                let message = format!("`{}` is not limp at this time, so there is nothing to stop", cue.target.name);
                pass.report.add(cue.place.warning(message, "start it after a `ragdoll`, or remove it"));
            }
        }
        Ok(Outcome::ending_at(cue.start))
    }

    fn wait(&self) -> Wait {
        Wait::Seconds(0.0)
    }

    fn last_for(&mut self, _: f64) {}

    fn stretch(&mut self, factor: f64) {
        if let Some(fade) = &mut self.fade {
            *fade *= factor;
        }
    }

    fn mirror(&mut self) {}

    fn describe(&self) -> Option<(&'static str, String)> {
        Some(("stop_ragdoll", format!("fade {}", wording::short(fade_of(self)))))
    }
}

fn fade_of(stop: &StopRagdoll) -> f64 {
    /// The seconds that it takes to roll over, kneel and stand.
    const GETTING_UP: f64 = 2.5;
    stop.fade.unwrap_or(if stop.kneels { GETTING_UP } else { ClipInstance::DEFAULT_FADE })
}
