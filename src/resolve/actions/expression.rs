//! `expression` gives a character's or a model's face a look.

use super::{Afterwards, wording};
use super::{Outcome, Perform, Wait};
use crate::base::diagnostic::Diagnostic;
use crate::face::expression::{self, DEFAULT_BLEND};
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::scene::model::Expression;

impl Perform for Expression {
    fn perform(&self, cue: &Cue, pass: &Pass, performance: &mut Performance) -> Result<Outcome, Diagnostic> {
        let &Self { look, intensity, duration, blend, is_whole } = self;
        let node = cue.node()?;
        let cast = pass.cast;
        let entity = match cast.solid(node) {
            Some(figure) if figure.solid.as_model().is_some() => {
                if figure.solid.face().is_blank() {
                    let message = format!("`{}` has no face that pegbar can find", cue.target.name);
                    let help = "name its morphs in the model's `face`, such as `face: {happy: Smile}`";
                    return Err(cue.target.place.error(message, help));
                }
                Some(figure.entity)
            }
            _ => cast.whole_entity(node).filter(|&entity| cast.entities[entity].character().is_some()),
        };
        let Some(entity) = entity else {
            let message = format!("`{}` is not a character", cast.node(node).path);
            return Err(cue.target.place.error(message, "aim an expression at a character's id"));
        };
        let blend = blend.unwrap_or(DEFAULT_BLEND);
        let expressions = &mut performance.faces[entity].expressions;
        let end = match duration {
            Some(duration) => cue.start + duration,
            None if pass.settings.carries_acting => f64::INFINITY,
            None => pass.shot_end(),
        };
        // A mood outlasts its shot, so the next one must take its place or it would never go.
        if end == f64::INFINITY && is_whole {
            for mood in expressions.iter_mut().filter(|other| other.end == f64::INFINITY) {
                mood.end = cue.start + mood.blend;
            }
        }
        expressions.push(expression::Expression {
            look,
            intensity,
            start: cue.start,
            end,
            blend,
            shapes_resting_mouth: true,
        });
        Ok(match duration {
            Some(duration) => Outcome::ending_at(cue.start + duration),
            None => Outcome { end: cue.start, afterwards: Afterwards::LastsToShotEnd },
        })
    }

    fn wait(&self) -> Wait {
        Wait::Seconds(self.duration.unwrap_or(0.0))
    }

    fn last_for(&mut self, seconds: f64) {
        self.duration = Some(seconds);
    }

    fn stretch(&mut self, factor: f64) {
        let Self { look: _, intensity: _, duration, blend, is_whole: _ } = self;
        for time in [duration, blend].into_iter().flatten() {
            *time *= factor;
        }
    }

    fn mirror(&mut self) {}

    fn describe(&self) -> Option<(&'static str, String)> {
        Some(("expression", wording::look(&self.look).into()))
    }
}
