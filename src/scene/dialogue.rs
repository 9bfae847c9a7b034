//! Reads dialogue, and gives each line its time.

use super::context::Context;
use super::model::Line;
use crate::cutout::expression::{LOOKS, Look};
use crate::cutout::lipsync::silent_duration;
use crate::diagnostic::{Diagnostic, Place};
use crate::input::{Keys, Named, Node};

const LINE_KEYS: [&str; 5] = ["speaker", "text", "emotion", "start", "pause"];
const SHAPE: &str = "write a line as `speaker [emotion] (at 1.5): text`; the brackets are optional";

/// A line before its place in time is known.
struct Spoken {
    speaker: Named,
    text: String,
    emotion: Option<(Look, f64)>,
    cue: Cue,
}

#[derive(Clone, Copy, PartialEq)]
enum Cue {
    Next,
    At(f64),
    Pause(f64),
}

/// Each node is a line of script, or a map.
pub fn read(nodes: &[Node], context: &Context) -> Vec<Line> {
    let mut previous_end = 0.0;
    let lines =
        nodes.iter().filter_map(|node| read_line(node, context)).map(|Spoken { speaker, text, emotion, cue }| {
            let start = match cue {
                Cue::Next => previous_end,
                Cue::At(time) => time,
                Cue::Pause(pause) => previous_end + pause,
            };
            let duration = silent_duration(&text);
            previous_end = start + duration;
            Line {
                speaker,
                text,
                emotion,
                start,
                duration,
                audio: None,
                gain_db: 0.0,
                is_on_screen: true,
                is_carried: false,
            }
        });
    lines.collect()
}

fn read_line(node: &Node, context: &Context) -> Option<Spoken> {
    let report = context.report;
    match node.entries() {
        Err(_) => report.ok(script_line(report.ok(node.text())?, &node.place, context)),
        // Without quotes, YAML makes `ada: Hello` a map of one entry.
        Ok([(head, text)]) if !LINE_KEYS.contains(&head.name.as_str()) => {
            report.ok(script_line(&format!("{}: {}", head.name, report.ok(text.text())?), &head.place, context))
        }
        Ok(_) => {
            let keys = Keys::of("a line", &LINE_KEYS).unlisted(&["at", "id"]).unsupported(&["audio", "cues"]);
            let fields = context.fields(node, keys)?;
            let (speaker, text) = (fields.required("speaker", Node::named), fields.required("text", Node::text));
            let emotion = fields.optional("emotion", |node| emotion(node.text()?, &node.place));
            let key = fields.one_of(&["start", "at", "pause"]);
            let cue =
                fields.optional(key, |node| context.time(node)).map(if key == "pause" { Cue::Pause } else { Cue::At });
            Some(Spoken { speaker: speaker?, text: text?.into(), emotion, cue: cue.unwrap_or(Cue::Next) })
        }
    }
}

/// `speaker [emotion 0.6] (pause 0.3) {direction} (voice name): text`, which begins at `place`.
fn script_line(line: &str, place: &Place, context: &Context) -> Result<Spoken, Diagnostic> {
    let place_of =
        |rest: &str| place.at(place.line, place.column + line[..line.len() - rest.len()].chars().count() as u32);
    let (speaker, mut rest) = line.split_at(line.find(['[', '(', '{', ':']).unwrap_or(line.len()));
    if speaker.trim().is_empty() {
        return Err(place.error("this line has no speaker", SHAPE));
    }
    let speaker = Named { name: speaker.trim().into(), place: place.clone() };
    let mut spoken = Spoken { speaker, text: String::new(), emotion: None, cue: Cue::Next };
    loop {
        rest = rest.trim_start();
        let here = place_of(rest);
        let close = match rest.chars().next() {
            Some(':') => return Ok(Spoken { text: rest[1..].trim().into(), ..spoken }),
            Some('[') => ']',
            Some('(') => ')',
            Some('{') => '}',
            _ => return Err(here.error("expected `:` between the speaker and the text", SHAPE)),
        };
        let (inside, after) =
            rest[1..].split_once(close).ok_or_else(|| here.error(format!("`{close}` is missing"), SHAPE))?;
        let (word, value) = inside.trim().split_once(char::is_whitespace).unwrap_or((inside.trim(), ""));
        let time = || context.time(&Node::scalar(value, here.clone()));
        match (close, word) {
            (']', _) if spoken.emotion.is_some() => return Err(here.error("this line has two emotions", "keep one")),
            (']', _) => spoken.emotion = Some(emotion(inside, &here)?),
            (')', "at" | "pause") if spoken.cue != Cue::Next => {
                return Err(here.error("this line has two times", "keep one"));
            }
            (')', "at") => spoken.cue = Cue::At(time()?),
            (')', "pause") => spoken.cue = Cue::Pause(time()?),
            // Directions and voices are for whoever speaks the line, and change no picture.
            (')', "voice") | ('}', _) => {}
            _ => return Err(here.unknown("instruction", word, ["at", "pause", "voice"])),
        }
        rest = after;
    }
}

/// `happy`, or `happy 0.6`.
fn emotion(text: &str, place: &Place) -> Result<(Look, f64), Diagnostic> {
    let (name, strength) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), "1"));
    let look = Node::scalar(&name.to_lowercase(), place.clone()).choice("emotion", &LOOKS)?;
    Ok((look, Node::scalar(strength, place.clone()).fraction()?))
}
