//! `look_at` turns a figure's eyes and head towards something, or lets it go.

use super::{Outcome, Perform, Wait};
use super::{places, subject, wording};
use crate::acting::{Gaze, Score};
use crate::base::diagnostic::Diagnostic;
use crate::motion::presets::Side;
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::rig2d::joints::sided;
use crate::rig2d::rig::Rig;
use crate::scene::model::{LookAt, Toward};
use crate::stage::three_d::acting::Attention;

impl LookAt {
    fn on_cutout(
        &self,
        rig: &Rig,
        cue: &Cue,
        pass: &Pass,
        performance: &mut Performance,
    ) -> Result<Outcome, Diagnostic> {
        let node = cue.site.node;
        if rig.body().head.is_none() && sided(rig, "pupil", Side::Left).is_none() {
            let message = format!("`{}` has no `head` or `pupil_l` to look with", cue.target.name);
            return Err(cue.target.place.error(message, "give its rig a part of either name"));
        }
        let mut gaze = Gaze::Free;
        if let Some(toward) = &self.toward {
            gaze = places::gaze_toward(toward, node, pass.cast)?;
        }
        if let Gaze::At { within, .. } = &mut gaze {
            *within = self.within;
        }
        // A look that opens a shot has already been made, unless the shot carries on from another.
        let is_opening = cue.start == 0.0 && !pass.continues;
        if let Some(entity) = pass.cast.whole_entity(node) {
            performance.bodies[entity].looks.push(cue.start, if is_opening { 0.0 } else { Score::LOOK }, gaze);
        }
        Ok(Outcome::ending_at(cue.start))
    }
}

impl Perform for LookAt {
    fn perform(&self, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
        if let Some(rig) = pass.cast.whole_rig(cue.site.node) {
            return self.on_cutout(rig, cue, pass, performance);
        }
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
