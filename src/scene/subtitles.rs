//! Burns a shot's lines into its picture, as overlay text.

use std::borrow::Cow;
use std::sync::Arc;

use super::context::Context;
use super::lettering;
use super::model::{Amount, Body, Direction, DirectionKind, Entity, Layer, Line, Scene, Set, Shot};
use crate::art::text::{Lettering, Unit};
use crate::base::color::Color;
use crate::base::diagnostic::Place;
use crate::input::{Keys, Named, Node};
use crate::motion::Rest;

const KEYS: Keys = Keys::of(
    "`subtitles`",
    &["burn", "size", "font", "bold", "italic", "color", "stroke_width", "stroke_color", "max_width", "leading"],
);

/// How subtitles look, if they are burnt in. `node` is a map, or just whether they are.
pub fn read(node: Option<&Node>, is_forced: bool, context: &Context, absent: &Node) -> Option<Lettering> {
    let fields = context.fields(node.filter(|node| node.is_map()).unwrap_or(absent), KEYS)?;
    let asked = node.and_then(|node| {
        if node.is_map() {
            fields.optional("burn", Node::boolean).or(Some(true))
        } else {
            context.report.ok(node.boolean())
        }
    });
    let given = lettering::lettering(&fields, context);
    let [width, height] = context.size.map(f64::from);
    let size = fields.get("size").map_or((0.045 * height).round().max(1.0), |_| given.size);
    let lettering = Lettering {
        size,
        color: fields.get("color").map_or(Color::WHITE, |_| given.color),
        stroke: (fields.get("stroke_width").map_or(size / 12.0, |_| given.stroke.0), given.stroke.1),
        max_width: given.max_width.or(Some(0.8 * width)),
        unit: Unit::Block,
        ..given
    };
    (is_forced || asked == Some(true)).then_some(lettering)
}

/// A text that is on screen from one time to another.
struct Subtitle {
    number: u32,
    times: [f64; 2],
    text: String,
    place: Place,
}

/// Lines that overlap are shown one above the other.
fn subtitles_of(shot: &Shot) -> Vec<Subtitle> {
    let lines: Vec<(&Line, &str)> =
        shot.dialogue.iter().filter_map(|line| Some((line, line.subtitle.as_deref()?))).collect();
    let mut changes: Vec<f64> =
        lines.iter().flat_map(|(line, _)| [line.start.max(0.0), line.start + line.duration]).collect();
    changes.sort_by(f64::total_cmp);
    let mut subtitles = Vec::new();
    for (pair, number) in changes.windows(2).filter(|pair| pair[1] - pair[0] > 1e-6 && pair[0] < shot.duration).zip(1..)
    {
        let middle = (pair[0] + pair[1]) / 2.0;
        let showing: Vec<_> =
            lines.iter().filter(|(line, _)| (line.start..line.start + line.duration).contains(&middle)).collect();
        let Some(place) = showing.first().map(|(line, _)| line.speaker.place.clone()) else { continue };
        let text = showing.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n");
        subtitles.push(Subtitle { number, times: [pair[0], pair[1]], text, place });
    }
    subtitles
}

/// Reports what could not be drawn.
pub fn check(shot: &Shot, context: &Context) {
    let Some(lettering) = &shot.subtitles else { return };
    for Subtitle { text, place, .. } in subtitles_of(shot) {
        context.report.ok(lettering::string(&Node::scalar(&text, place), lettering, context));
    }
}

impl Scene {
    /// The shot of this index with its subtitles burnt in. Setting them in type costs more than all
    /// the rest of a shot's reading, so it waits until the shot is wanted.
    pub fn shown(&self, index: usize) -> Cow<'_, Shot> {
        let mut shot = Cow::Borrowed(&self.shots[index]);
        if let Some(lettering) = &self.shots[index].subtitles {
            burn(shot.to_mut(), lettering, self.size[1]);
        }
        shot
    }
}

fn burn(shot: &mut Shot, lettering: &Lettering, stage_height: u32) {
    for Subtitle { number, times, text, place } in subtitles_of(shot) {
        let (rig, size) = lettering.rig(&text);
        let named = |name: &str| Named { name: name.into(), place: place.clone() };
        let id = named(&format!("#subtitle{number}"));
        let y = (0.45 * f64::from(stage_height) - size.y / 2.0).round();
        for (start, alpha) in
            [(times[0], 1.0), (times[1], 0.0)].into_iter().filter(|&(start, _)| start < shot.duration - 1e-6)
        {
            let set = Set { target: id.clone(), property: named("alpha"), value: Amount::Number(alpha) };
            shot.actions.push(Direction::at(start, DirectionKind::Set(set), &place));
        }
        shot.layers.push(Layer { entity: shot.entities.len(), part: None });
        shot.entities.push(Entity {
            rest: Rest::default().y(y).alpha(0.0),
            is_overlay: true,
            ..Entity::new(id, Body::Scenery(Arc::new(rig)), None)
        });
    }
}
