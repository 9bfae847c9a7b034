//! `burst` throws out many particles at once.

use super::{Outcome, Perform, Wait};
use crate::base::diagnostic::Diagnostic;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::scene::model::Burst;

impl Perform for Burst {
    fn perform(&self, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
        let node = cue.node()?;
        let flat = pass.cast.whole_entity(node).and_then(|entity| pass.cast.entities[entity].flat());
        if flat.is_none_or(|flat| flat.finish.particles.is_none()) {
            let help = "aim it at an entity of `kind: particles`";
            return Err(cue.target.place.error(format!("`{}` has no particles to burst", cue.target.name), help));
        }
        performance.bursts.entry(node).or_default().push((cue.start, self.count));
        Ok(Outcome::ending_at(cue.start))
    }

    fn wait(&self) -> Wait {
        Wait::Seconds(0.0)
    }

    fn last_for(&mut self, _: f64) {}

    fn stretch(&mut self, _: f64) {}

    fn mirror(&mut self) {}

    fn describe(&self) -> Option<(&'static str, String)> {
        Some(("burst", self.count.to_string()))
    }
}
