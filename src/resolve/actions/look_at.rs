//! `look_at` turns a humanoid's head towards something, or lets it go.

use super::{Outcome, Perform, Wait};
use super::{subject, wording};
use crate::base::diagnostic::Diagnostic;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::scene::model::{LookAt, Toward};
use crate::stage::three_d::acting::Attention;

impl Perform for LookAt {
    fn perform(&self, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
        let figure = pass.cast.humanoid(cue.node()?, "`look_at`", cue.target)?;
        let subject = match &self.toward {
            Some(toward) => subject::find(toward, figure, pass.cast)?,
            None => None,
        };
        let within = self.within.map(|within| within as f32);
        performance.acting[figure.entity].looks.push(Attention { start: cue.start, subject, within });
        Ok(Outcome::ending_at(cue.start))
    }

    fn wait(&self) -> Wait {
        Wait::Seconds(0.0)
    }

    fn last_for(&mut self, _: f64) {}

    fn stretch(&mut self, _: f64) {}

    fn mirror(&mut self) {}

    fn describe(&self) -> Option<(&'static str, String)> {
        let toward = match &self.toward {
            Some(Toward::Named(other)) => other.name.clone(),
            Some(Toward::Point(point)) => wording::list(&point.numbers),
            None => "lets go".into(),
        };
        Some(("look_at", toward))
    }
}
