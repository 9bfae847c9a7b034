//! Reads dialogue, and gives each line its time.

use std::sync::Arc;

use super::anchors::Moment;
use super::context::Context;
use super::model::Line;
use super::sounds;
use super::voices::Voices;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::limits;
use crate::face::expression::{LOOKS, Look};
use crate::face::lipsync::silent_duration;
use crate::import::assets::identity;
use crate::import::mouth_cues;
use crate::input::typography::{narrowed, unquoted};
use crate::input::{Fields, Keys, Named, Node, at_most};

const LINE_KEYS: [&str; 13] = [
    "speaker", "text", "id", "emotion", "start", "pause", "audio", "cues", "duration", "gain_db", "subtitle", "run_on",
    "gestures",
];
const INSTRUCTIONS: [&str; 3] = ["at", "pause", "voice"];
const SHAPE: &str = "write a line as `speaker [emotion] (at 1.5): text`; the brackets are optional";

/// What every line says, however it is written.
struct Spoken {
    speaker: Named,
    text: String,
    emotion: Option<(Look, f64)>,
    cue: Cue,
}

enum Cue {
    Next,
    At(Moment),
    Pause(f64),
}

/// `lines`, which run on from the shot before, and then those of `nodes`: each a line of script, or a map.
pub fn read(nodes: &[Node], mut lines: Vec<Line>, voices: Option<&Voices>, context: &Context) -> Vec<Line> {
    if let Some(extra) = nodes.get(limits::LINES) {
        context.report.ok(at_most(nodes.len(), limits::LINES, "lines in a shot", &extra.place));
        return lines;
    }
    for (spoken, fields) in nodes.iter().filter_map(|node| read_line(node, context)) {
        if context
            .report
            .ok(at_most(spoken.text.len(), limits::TEXT_BYTES, "bytes in a line", fields.place()))
            .is_none()
        {
            continue;
        }
        let previous_end = lines.last().map_or(0.0, |line| line.start + line.duration);
        let line = timed(spoken, &fields, previous_end, voices, context);
        if let Some((id, anchors)) = line.id.as_ref().zip(context.anchors) {
            anchors.spans.borrow_mut().insert(id.name.clone(), [line.start, line.start + line.duration]);
        }
        lines.push(line);
    }
    lines
}

fn timed(spoken: Spoken, fields: &Fields, previous_end: f64, voices: Option<&Voices>, context: &Context) -> Line {
    let Spoken { speaker, text, emotion, cue } = spoken;
    let file = |key| fields.optional(key, Node::named).map(|file| (context.files.locate(&file), file.place));
    let is_unvoiced =
        fields.has("audio") || fields.has("cues") || fields.has("duration") || !text.contains(char::is_alphanumeric);
    let scratch = voices.filter(|_| !is_unvoiced).map(|voices| voices.scratch(&speaker.name, &text));
    let take = scratch.as_ref().filter(|_| voices.is_some_and(|voices| voices.has_takes)).and_then(|scratch| {
        match context.files.has(&scratch.path) {
            true => Some((scratch.path.clone(), speaker.place.clone())),
            false => context.report.ok(Err(speaker.place.warning(
                "this line has no scratch take, so it is silent",
                "run `pegbar voice` again, or give it `audio: null`",
            ))),
        }
    });
    let audio = file("audio").or(take).and_then(|(path, place)| sounds::load(&path, &place, context));
    let cues = file("cues").and_then(|(path, place)| {
        let read = context
            .assets
            .mouth_cues
            .get_or_load(identity(&path), || Some(mouth_cues::read(&path, &place, context.files).map(Arc::new)))?;
        context.report.ok(Result::clone(&read))
    });
    fields.one_of(&["audio", "duration"]);
    let given = fields.optional("duration", |node| context.duration(node));
    let duration = audio.as_ref().map(|sound| sound.duration()).or(given).or(cues.as_ref().map(|cues| cues.duration));
    if let Some((own, node)) = cues
        .as_ref()
        .zip(fields.get("cues"))
        .filter(|(own, _)| duration.is_some_and(|duration| (own.duration - duration).abs() > 0.25))
    {
        let message = format!("these cues last {:.2} s, and the line {:.2} s", own.duration, duration.unwrap_or(0.0));
        context.report.add(node.place.warning(message, "make them again from this take"));
    }
    let subtitle = fields.optional("subtitle", |node| match node.text()? {
        "false" | "False" | "FALSE" => Ok(None),
        "true" | "True" | "TRUE" => Ok(Some(text.clone())),
        own => Ok(Some(own.into())),
    });
    let (start, anchor, follows) = match cue {
        Cue::Next => (previous_end, None, true),
        Cue::At(Moment { seconds, anchor }) => (seconds, anchor, false),
        Cue::Pause(pause) => (previous_end + pause, None, true),
    };
    Line {
        duration: duration.unwrap_or_else(|| silent_duration(&text)),
        subtitle: subtitle.unwrap_or(Some(text.clone())).filter(|text| !text.trim().is_empty()),
        gain_db: fields.optional("gain_db", |node| node.within(-120.0, 60.0)).unwrap_or(0.0),
        id: fields.optional("id", Node::named),
        runs_on: fields.optional("run_on", Node::boolean).unwrap_or(false),
        gestures: fields.optional("gestures", Node::boolean).unwrap_or(true),
        is_on_screen: true,
        is_carried: false,
        speaker,
        text,
        emotion,
        start,
        audio,
        cues,
        scratch,
        anchor,
        follows,
    }
}

/// With the keys that only a map can give.
fn read_line<'a>(node: &'a Node, context: &Context<'a>) -> Option<(Spoken, Fields<'a>)> {
    let report = context.report;
    let scripted = match node.entries() {
        Err(_) => script_line(report.ok(node.text())?, &node.place, context),
        // Without quotes, YAML makes `ada: Hello` a map of one entry.
        Ok([(head, text)]) if !LINE_KEYS.contains(&head.name.as_str()) => {
            script_line(&format!("{}: {}", head.name, report.ok(text.text())?), &head.place, context)
        }
        Ok(_) => {
            let fields = context.fields(node, Keys::of("a line", &LINE_KEYS).unlisted(&["at"]))?;
            let speaker = fields.required("speaker", Node::named);
            let text = fields.required("text", Node::text);
            let emotion = fields.optional("emotion", |node| emotion(node.text()?, &node.place));
            let key = fields.one_of(&["start", "at", "pause"]);
            let cue = fields.optional(key, |node| {
                if key == "pause" { context.time(node).map(Cue::Pause) } else { context.moment(node).map(Cue::At) }
            });
            return Some((
                Spoken { speaker: speaker?, text: text?.into(), emotion, cue: cue.unwrap_or(Cue::Next) },
                fields,
            ));
        }
    };
    Some((report.ok(scripted)?, Fields::none(node, report)))
}

/// `speaker [emotion 0.6] (pause 0.3) {direction} (voice name): text`, which begins at `place`.
fn script_line(line: &str, place: &Place, context: &Context) -> Result<Spoken, Diagnostic> {
    let line = unquoted(line.trim_end());
    let mut here = place.clone();
    let head_end = line.char_indices().map(|(at, _)| at).find(|&at| ends_speaker(&line[at..]));
    let (speaker, mut rest) = line.split_at(head_end.unwrap_or(line.len()));
    if speaker.trim().is_empty() {
        return Err(place.error("this line has no speaker", SHAPE));
    }
    let speaker = Named { name: speaker.trim().into(), place: place.clone() };
    let mut spoken = Spoken { speaker, text: String::new(), emotion: None, cue: Cue::Next };
    let mut passed = 0;
    loop {
        rest = rest.trim_start();
        here.column += line[passed..line.len() - rest.len()].chars().count() as u32;
        passed = line.len() - rest.len();
        let mut characters = rest.chars();
        let close = match characters.next().map(narrowed) {
            Some(':') => return Ok(Spoken { text: characters.as_str().trim().into(), ..spoken }),
            Some('[') => ']',
            Some('(') => ')',
            Some('{') => '}',
            _ => return Err(here.error("expected `:` between the speaker and the text", SHAPE)),
        };
        let bracketed = characters.as_str().split_once(|c| narrowed(c) == close);
        let (inside, after) = bracketed.ok_or_else(|| here.error(format!("`{close}` is missing"), SHAPE))?;
        let (word, value) = inside.trim().split_once(char::is_whitespace).unwrap_or((inside.trim(), ""));
        let value = Node::scalar(value, here.clone());
        match (close, word) {
            (']', _) if spoken.emotion.is_some() => return Err(here.error("this line has two emotions", "keep one")),
            (']', _) => spoken.emotion = Some(emotion(inside, &here)?),
            (')', "at" | "pause") if !matches!(spoken.cue, Cue::Next) => {
                return Err(here.error("this line has two times", "keep one"));
            }
            (')', "at") => spoken.cue = Cue::At(context.moment(&value)?),
            (')', "pause") => spoken.cue = Cue::Pause(context.time(&value)?),
            // Directions and voices are for whoever speaks the line, and change no picture.
            (')', "voice") | ('}', _) => {}
            _ => return Err(here.unknown("instruction", word, INSTRUCTIONS)),
        }
        rest = after;
    }
}

/// Whether `rest` starts with what follows a speaker's name. A full-width bracket may be part of a
/// name, so it counts only before an emotion or an instruction.
fn ends_speaker(rest: &str) -> bool {
    let mut characters = rest.chars();
    let Some(first) = characters.next() else { return true };
    let word = || characters.as_str().trim_start().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    match narrowed(first) {
        ':' | '{' => true,
        '[' => first.is_ascii() || LOOKS.iter().any(|(name, _)| name.eq_ignore_ascii_case(word())),
        '(' => first.is_ascii() || INSTRUCTIONS.contains(&word()),
        _ => false,
    }
}

/// `happy`, or `happy 0.6`.
fn emotion(text: &str, place: &Place) -> Result<(Look, f64), Diagnostic> {
    let (name, strength) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), "1"));
    let look = Node::scalar(&name.to_lowercase(), place.clone()).choice("emotion", &LOOKS)?;
    Ok((look, Node::scalar(strength, place.clone()).fraction()?))
}
