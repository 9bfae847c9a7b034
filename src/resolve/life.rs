//! Tells each living figure who it is, and what is said around it.

use std::sync::Arc;

use super::Shot;
use super::actions::places::face_of;
use super::cast::Cast;
use super::lines::TimedLine;
use super::performance::{Pass, Performance};
use crate::acting::Gaze;
use crate::acting::life::{Life, Utterance};
use crate::audio::Sound;
use crate::base::diagnostic::Diagnostic;
use crate::face::expression::{Expression, Look};
use crate::face::stress;
use crate::motion::property::Property;
use crate::scene::model::{FlatSpace, Solid};
use crate::stage::tree::NodeId;

pub fn give_life(shot: &Shot, pass: &Pass, performance: &mut Performance) {
    let cast = pass.cast;
    let mut lines: Vec<&TimedLine> = shot.dialogue.iter().collect();
    lines.sort_by(|a, b| a.start.total_cmp(&b.start));
    let named: Vec<Option<Gaze>> =
        lines.iter().map(|line| pass.report.ok(named_hearer(line, cast)).flatten()).collect();

    let mut utterances = None;
    for (index, entity) in cast.entities.iter().enumerate() {
        let own = match (entity.character(), entity.solid().and_then(Solid::as_model)) {
            (Some(character), _) => character.life,
            (_, Some(model)) => model.life,
            _ => continue,
        };
        let amount = own.unwrap_or(shot.life);
        if amount > 0.0 {
            performance.bodies[index].life = Life {
                amount,
                index,
                entity: entity.id.name.clone(),
                shot: shot.id.name.clone(),
                continuations: shot.continuations,
                has_lively_eyes: entity.character().is_none_or(|character| character.blinks),
                lines: utterances.get_or_insert_with(|| utter(&lines, &named, cast)).clone(),
                is_among_them: entity.flat().is_some_and(|flat| flat.space == FlatSpace::Stage),
                attending: None,
            };
        }
    }
}

/// Whom a line's `to` names, if they are in the shot.
fn named_hearer(line: &TimedLine, cast: &Cast) -> Result<Option<Gaze>, Diagnostic> {
    let Some((to, may_be_off_screen)) = &line.written.to else { return Ok(None) };
    match cast.find(&to.name, &to.place) {
        Ok(Some(NodeId::CAMERA)) => Ok(Some(Gaze::Heading(0.0))),
        Ok(node) => Ok(node.and_then(|node| face_of(node, cast)).map(Gaze::at)),
        Err(_) if *may_be_off_screen || line.is_carried => Ok(Some(Gaze::Ahead)),
        Err(error) => Err(error),
    }
}

/// `named` has, for each of `lines`, whom its author says that it is for.
fn utter(lines: &[&TimedLine], named: &[Option<Gaze>], cast: &Cast) -> Arc<[Utterance]> {
    let mut speakers = Vec::new();
    for line in lines {
        let speaker = &line.written.speaker;
        let node = cast.find(&speaker.name, &speaker.place).ok().flatten();
        speakers.push(node.filter(|&node| cast.whole_entity(node).is_some()));
    }
    // A line answers whoever else spoke last. Failing that, it is for whoever speaks next.
    let mut hearers = others_before(speakers.iter().copied());
    let after = others_before(speakers.iter().rev().copied());
    for (hearer, after) in hearers.iter_mut().zip(after.into_iter().rev()) {
        *hearer = hearer.or(after);
    }

    let mut utterances = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let written = line.written.clone();
        let speaker = speakers[index];
        let hearer = hearers[index].or_else(|| nearest_character(speaker?, cast));
        let addressed = named[index].or_else(|| face_of(hearer?, cast).map(Gaze::at));
        let hearer = if let Some(Gaze::At { spot, .. }) = addressed { spot.node.map(NodeId) } else { None };
        let is_to_the_left = speaker.zip(hearer).is_some_and(|(speaker, hearer)| {
            let [own, other] = [speaker, cast.owner_of(hearer)].map(|node| &cast.node(node).rest);
            let is_frontal = cast.rig(speaker).is_some_and(|rig| !rig.body().has_a_turned_view(rig));
            is_frontal && (other[Property::X] - own[Property::X]) * own[Property::ScaleX] < 0.0
        });
        utterances.push(Utterance {
            hearer: hearer.and_then(|node| cast.whole_entity(node)),
            leading_hand: usize::from(!is_to_the_left),
            speaker: speaker.and_then(|node| Some((cast.whole_entity(node)?, face_of(node, cast)))),
            addressed,
            start: line.start,
            end: line.end(),
            text: written.text.clone(),
            emotion: written.emotion,
            gestures: written.gestures,
            stresses: Box::new(move || match &written.audio {
                // A sound that cannot be decoded stops a render before its first frame.
                Some(sound) => stress::of_take(sound.loudness().unwrap_or_default(), Sound::LOUDNESS_STEP),
                None => stress::of_text(&written.text, written.duration),
            }),
        });
    }
    utterances.into()
}

/// For each of `speakers`, the last different one before it.
fn others_before(speakers: impl Iterator<Item = Option<NodeId>>) -> Vec<Option<NodeId>> {
    let mut others = Vec::new();
    let mut last = None;
    let mut other = None;
    for speaker in speakers {
        if speaker.is_some() && speaker != last {
            other = last;
            last = speaker;
        }
        others.push(other);
    }
    others
}

fn nearest_character(speaker: NodeId, cast: &Cast) -> Option<NodeId> {
    let distance = |node: NodeId| (cast.node(node).rest[Property::X] - cast.node(speaker).rest[Property::X]).abs();
    let characters = (0..cast.entities.len()).filter(|&entity| cast.entities[entity].character().is_some());
    let others = characters.map(|entity| cast.root_of(entity)).filter(|&node| node != speaker);
    others.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

/// Lets the emotion of a living figure's line fade after it, and shows in the face of whoever it is said to.
/// Neither is done to a face that the author has given an expression.
pub fn add_reactions(duration: f64, performance: &mut Performance) {
    const FADE: f64 = 0.45;
    let Some(lines) = performance.bodies.iter().find(|cues| cues.is_alive()).map(|cues| cues.life.lines.clone()) else {
        return;
    };
    let is_directed: Vec<bool> =
        performance.faces.iter().map(|face| face.expressions.iter().any(|own| own.shapes_resting_mouth)).collect();
    let mut react = |entity: usize, look: Look, intensity: f64, start: f64, end: f64| {
        if performance.bodies[entity].is_alive() && !is_directed[entity] {
            let expression =
                Expression { look, intensity, start, end: end.min(duration), blend: FADE, shapes_resting_mouth: true };
            performance.faces[entity].expressions.push(expression);
        }
    };
    for (index, line) in lines.iter().enumerate() {
        let (Some((look, intensity)), Some((speaker, _))) = (line.emotion, line.speaker) else { continue };
        // It lasts through a reply, unless that is a long one.
        let mut later =
            lines[index + 1..].iter().take(2).filter(|next| next.speaker.is_some_and(|(own, _)| own == speaker));
        let until = later.next().map_or(f64::INFINITY, |next| next.start - 0.05).min(line.end + 1.8);
        react(speaker, look, 0.55 * intensity, line.end - FADE, until);
        if let Some(hearer) = line.hearer
            && matches!(look.mouth_form, Some("angry" | "sad" | "afraid" | "disgusted"))
        {
            react(hearer, Look::named("sad"), 0.3 * intensity.min(1.0), line.start + 0.4, line.end - 0.05);
        }
    }
}
