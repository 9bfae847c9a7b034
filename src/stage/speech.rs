//! Gives expressions and lines of dialogue to faces.

use std::sync::LazyLock;

use super::director::Director;
use super::schedule::Cue;
use super::tree::NodeId;
use crate::audio::Sound;
use crate::base::diagnostic::Diagnostic;
use crate::face::expression::{DEFAULT_BLEND, Expression};
use crate::face::speech::Speech;
use crate::face::{fitting, lipsync};
use crate::input::Named;
use crate::motion::presets::{Preset, SpeechPulse};
use crate::rig2d::face::mouth_of;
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
        if !line.is_carried {
            self.warn_if_cut_off("line", start, if line.runs_on { start } else { end }, &speaker.place);
        }
        let Some(entity) = self.tree.nodes[node.0].entity.filter(|_| self.tree.nodes[node.0].part.is_none()) else {
            return self
                .report
                .ok(Err(speaker.place.error(format!("`{}` cannot speak", speaker.name), "use an entity's id")));
        };
        let is_character = matches!(self.shot.entities[entity].body, Body::Character(_));
        if line.emotion.is_some() && !is_character && !line.is_carried {
            let message = format!("`{}` has no face to show this line's emotion", speaker.name);
            self.report.add(speaker.place.warning(message, "remove the emotion, or give the line to a character"));
        }
        if let Some((look, intensity)) = line.emotion {
            let emotion = Expression { look, intensity, start, end, blend: DEFAULT_BLEND, shapes_resting_mouth: false };
            self.expressions[entity].push(emotion);
        }
        let speech = speech(line, self.scene.rate.fps());
        let part = match (self.rig(node), self.model(node)) {
            (Some(rig), _) if is_character && mouth_of(rig).is_some() => {
                self.speeches[entity].push(speech);
                return None;
            }
            (Some(rig), _) => {
                if rig.part("head").is_some() {
                    "head"
                } else {
                    ""
                }
            }
            (_, Some(model)) if self.give_line(model, speech, line.gestures) => return None,
            (_, Some(_)) => "",
            _ => {
                return self.report.ok(Err(speaker.place.warning(
                    format!("nothing shows that `{}` is speaking", speaker.name),
                    "give the line to a character or a model",
                )));
            }
        };
        // A line that began in the shot before has had some of its beats.
        let beats = lipsync::syllables(text, duration)
            .into_iter()
            .map(|beat| beat + start.min(0.0))
            .filter(|&beat| beat >= 0.0);
        let beats = Some(beats.collect::<Vec<_>>()).filter(|beats| !beats.is_empty())?;
        let pulse = Some(Preset::SpeechPulse(Box::new(SpeechPulse::default().beats(&beats).part(part))));
        // No animation of the rig's own can have an empty name, so the preset is what plays.
        let play = Play {
            preset: pulse,
            ..Play::plain(speaker.clone(), Named { name: String::new(), place: speaker.place.clone() })
        };
        Some(Direction::at(start.max(0.0), DirectionKind::Play(Box::new(play)), &speaker.place))
    }
}

/// Its own cues if it has them; else its text, fitted to its sound if it has that.
fn speech(line: &Line, fps: f64) -> Speech {
    let Line { text, start, duration, audio, cues, .. } = line.clone();
    let work_out = move || {
        // A sound that cannot be decoded stops a render before its first frame.
        let fitted = || {
            audio.as_ref().map(|sound| fitting::cues(&text, sound.loudness().unwrap_or_default(), Sound::LOUDNESS_STEP))
        };
        match cues.map(|own| own.cues.clone()).or_else(fitted) {
            Some(cues) => fitting::with_closures_seen(&cues, start, fps),
            None => lipsync::cues(&text, duration, fps),
        }
    };
    Speech { start, end: start + duration, cues: LazyLock::new(Box::new(work_out)) }
}
