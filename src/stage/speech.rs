//! Gives expressions and lines of dialogue to faces.

use super::director::Director;
use super::schedule::Cue;
use super::tree::NodeId;
use crate::cutout::expression::{DEFAULT_BLEND, Expression};
use crate::cutout::face::{Speech, mouth_of};
use crate::cutout::lipsync;
use crate::diagnostic::Diagnostic;
use crate::input::Named;
use crate::motion::presets::{Preset, SpeechPulse};
use crate::scene::model::{self, Body, Direction, DirectionKind, Line, Play};

impl Director<'_> {
    pub fn express(&mut self, node: NodeId, expression: &model::Expression, cue: &Cue) -> Result<f64, Diagnostic> {
        let &model::Expression { look, intensity, duration, blend, .. } = expression;
        let own = &self.tree.nodes[node.0];
        let is_character =
            |&entity: &usize| own.part.is_none() && matches!(self.shot.entities[entity].body, Body::Character(_));
        let entity = own.entity.filter(is_character).ok_or_else(|| {
            expression
                .target
                .place
                .error(format!("`{}` is not a character", own.path), "aim an expression at a character's id")
        })?;
        let end = duration.map_or(self.shot.duration, |duration| cue.start + duration);
        self.expressions[entity].push(Expression {
            look,
            intensity,
            start: cue.start,
            end,
            blend,
            shapes_resting_mouth: true,
        });
        Ok(cue.start + duration.unwrap_or(0.0))
    }

    /// Gives a line to its speaker's face. For a speaker with no mouth, returns a pulse to play.
    pub fn speak(&mut self, line: &Line) -> Option<Direction> {
        let &Line { ref speaker, ref text, start, duration, .. } = line;
        let found = self.tree.find(&speaker.name, &speaker.place).map_err(|error| Diagnostic {
            help: format!("{}; a member of the `cast` may also speak from off screen", error.help),
            ..error
        });
        let node = self.report.ok(found)??;
        let end = start + duration;
        self.warn_if_cut_off("line", start, end, &speaker.place);
        let Some(entity) = self.tree.nodes[node.0].entity.filter(|_| self.tree.nodes[node.0].part.is_none()) else {
            return self
                .report
                .ok(Err(speaker.place.error(format!("`{}` cannot speak", speaker.name), "use an entity's id")));
        };
        let is_character = matches!(self.shot.entities[entity].body, Body::Character(_));
        if line.emotion.is_some() && !is_character {
            let message = format!("`{}` has no face to show this line's emotion", speaker.name);
            self.report.add(speaker.place.warning(message, "remove the emotion, or give the line to a character"));
        }
        if let Some((look, intensity)) = line.emotion {
            let emotion = Expression { look, intensity, start, end, blend: DEFAULT_BLEND, shapes_resting_mouth: false };
            self.expressions[entity].push(emotion);
        }
        let Some(rig) = self.rig(node) else {
            let message = format!("nothing shows that `{}` is speaking", speaker.name);
            self.report
                .add(speaker.place.warning(message, "only flat figures move with their lines; play a clip on a model"));
            return None;
        };
        if is_character && mouth_of(rig).is_some() {
            self.speeches[entity].push(Speech {
                start,
                end,
                cues: lipsync::cues(text, duration, self.scene.rate.fps()),
            });
            return None;
        }
        let beats = Some(lipsync::syllables(text, duration)).filter(|beats| !beats.is_empty())?;
        let pulse = SpeechPulse::default().beats(&beats).part(if rig.part("head").is_some() { "head" } else { "" });
        let play = Play {
            target: speaker.clone(),
            // No animation of the rig's own can have an empty name, so the preset is what plays.
            animation: Named { name: String::new(), place: speaker.place.clone() },
            preset: Some(Preset::SpeechPulse(Box::new(pulse))),
            arguments: Vec::new(),
            duration: None,
            speed: None,
            looping: None,
            clip: Default::default(),
            extras: Default::default(),
        };
        Some(Direction { place: speaker.place.clone(), start, kind: DirectionKind::Play(Box::new(play)) })
    }
}
