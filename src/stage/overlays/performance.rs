//! Who does what in a shot, and when, in words.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::color::Color;
use crate::base::diagnostic::{Place, Report};
use crate::face::expression::{LOOKS, Look};
use crate::motion::channel::{Entry, Source};
use crate::motion::curve::{Clip, Curve};
use crate::motion::property::Property;
use crate::scene::model::{Amount, Body, CameraKey, Direction, DirectionKind, Scene, Shot, Toward};
use crate::stage::Stage;
use crate::stage::director::Director;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;

/// Times are seconds from the start of the shot.
pub struct TimelineEvent {
    pub start: f64,
    pub end: f64,
    pub target: String,
    pub kind: &'static str,
    pub detail: String,
    pub place: Option<Place>,
    /// For a `play`, what it wrote to the timeline.
    pub steps: Vec<TimelineEvent>,
}

/// A shot's actions and lines, in order of start.
pub fn timeline_events(scene: &Scene, shot: &Shot) -> Vec<TimelineEvent> {
    let report = Report::default();
    let (stage, landings) = Stage::land(scene, shot, &report);
    let mut director = Director::new(scene, shot, &landings, &report);
    director.direct();
    let mut steps = stage.steps_by_order(shot);
    let actions = director.performed.iter().filter_map(|performed| {
        let direction = performed.direction;
        let (target, kind, detail) = describe(direction).filter(|_| !is_bookkeeping(direction))?;
        let own = steps.remove(&performed.order).filter(|_| kind == "play").unwrap_or_default();
        // A sequence waits for neither a looping animation nor an open expression, though both go on.
        let end = match &direction.kind {
            DirectionKind::Expression(expression) if expression.duration.is_none() => shot.duration,
            _ => own.iter().map(|step| step.end).fold(performed.end, f64::max),
        };
        let place = Some(direction.place.clone());
        Some(TimelineEvent { start: performed.start, end, target: target.into(), kind, detail, place, steps: own })
    });
    let lines = shot.dialogue.iter().map(|line| TimelineEvent {
        start: line.start.max(0.0),
        end: line.start + line.duration,
        target: line.speaker.name.clone(),
        kind: "line",
        detail: line
            .emotion
            .iter()
            .map(|(look, _)| format!("[{}] ", name_of(look)))
            .chain([line.text.clone()])
            .collect(),
        place: Some(line.speaker.place.clone()),
        steps: Vec::new(),
    });
    let talks = director.talks.iter().map(|&(entity, [start, end])| TimelineEvent {
        start,
        end,
        target: shot.entities[entity].id.name.clone(),
        kind: "talk",
        detail: "covers the clip above the waist; `gestures: false` on the line stops it".into(),
        place: None,
        steps: Vec::new(),
    });
    let mut timeline_events: Vec<TimelineEvent> =
        actions.chain(lines).chain(talks).chain(camera_moves(shot, scene.rate.seconds(1.0))).collect();
    timeline_events.sort_by(|a, b| a.start.total_cmp(&b.start));
    timeline_events
}

/// Whether it is one of the sets that the reader adds, to show a subtitle or to carry a pose over from the
/// shot that this one continues. Those for a pose have no place in the file but that of the `continue`.
fn is_bookkeeping(direction: &Direction) -> bool {
    let DirectionKind::Set(set) = &direction.kind else { return false };
    set.target.name.starts_with("#subtitle") || (direction.start == 0.0 && set.target.place == direction.place)
}

/// `frame` is the seconds that one lasts.
fn camera_moves(shot: &Shot, frame: f64) -> impl Iterator<Item = TimelineEvent> {
    let deed = |start, end, detail| TimelineEvent {
        start,
        end,
        target: "root".into(),
        kind: "camera",
        detail,
        place: None,
        steps: Vec::new(),
    };
    // A camera that follows someone has a key on every frame, and those make one move.
    let is_brief = move |pair: &[CameraKey]| pair[1].start - pair[0].start < 1.5 * frame;
    let pairs: Vec<&[CameraKey]> = shot.camera.keys.windows(2).collect();
    let runs: Vec<[CameraKey; 2]> =
        pairs.chunk_by(|a, b| is_brief(a) && is_brief(b)).map(|run| [run[0][0], run[run.len() - 1][1]]).collect();
    let moves = runs.into_iter().filter_map(move |pair| {
        let [from, to] = pair.map(|key| [key.x, key.y, key.zoom, key.rotation.to_degrees()]);
        let changes = ["x", "y", "zoom", "rotation"].iter().zip(from.into_iter().zip(to));
        let changes =
            changes.filter(|(_, (from, to))| from != to).map(|(name, (_, to))| format!("{name} to {}", short(to)));
        Some(changes.collect::<Vec<_>>().join(", "))
            .filter(|said| !said.is_empty())
            .map(|said| deed(pair[0].start, pair[1].start, said))
    });
    moves.chain(
        shot.camera.shakes.iter().map(move |shake| deed(shake.start, shake.end.min(shot.duration), "shake".into())),
    )
}

/// Its target, its kind and the rest of it.
fn describe(direction: &Direction) -> Option<(&str, &'static str, String)> {
    Some(match &direction.kind {
        DirectionKind::Set(set) => {
            (&set.target.name, "set", format!("{} to {}", set.property.name, amount(&set.property.name, &set.value)))
        }
        DirectionKind::Tween(tween) => {
            let name = &tween.property.name;
            let from: String = tween.from.iter().map(|from| format!(" from {}", amount(name, from))).collect();
            let way = if tween.relative { "by" } else { "to" };
            (&tween.target.name, "tween", format!("{name}{from} {way} {}", amount(name, &tween.to)))
        }
        DirectionKind::Play(play) => (&play.target.name, "play", play.animation.name.clone()),
        DirectionKind::Expression(expression) => {
            (&expression.target.name, "expression", name_of(&expression.look).into())
        }
        DirectionKind::Attach(attach) => (&attach.target.name, "attach", format!("to {}", attach.to.name)),
        DirectionKind::Detach(target) => (&target.name, "detach", String::new()),
        DirectionKind::LookAt(look) => {
            let toward = match &look.toward {
                Some(Toward::Named(other)) => other.name.clone(),
                Some(Toward::Point(point, _)) => list(point),
                None => "lets go".into(),
            };
            (&look.target.name, "look_at", toward)
        }
        DirectionKind::Ragdoll(ragdoll) => (
            &ragdoll.target.name,
            "ragdoll",
            format!("impulse {}", list(&ragdoll.limpness.impulse.as_dvec3().to_array())),
        ),
        DirectionKind::StopRagdoll(stop) => (&stop.target.name, "stop_ragdoll", format!("fade {}", short(stop.fade))),
        DirectionKind::Delay(_) | DirectionKind::Sequence(_) | DirectionKind::Parallel(_) | DirectionKind::Loop(..) => {
            return None;
        }
    })
}

fn name_of(look: &Look) -> &'static str {
    LOOKS.iter().find(|(_, own)| own == look).map_or("custom", |(name, _)| name)
}

fn short(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}

fn list(numbers: &[f64]) -> String {
    format!("[{}]", numbers.iter().map(|&number| short(number).to_string()).collect::<Vec<_>>().join(", "))
}

fn number(property: &str, value: f64) -> String {
    match Property::from_name(property).is_some_and(Property::is_in_radians) && property != "rotation_rad" {
        true => format!("{}deg", (value.to_degrees() * 10.0).round() / 10.0 + 0.0),
        false => short(value).to_string(),
    }
}

fn amount(property: &str, amount: &Amount) -> String {
    match amount {
        Amount::Number(value) => number(property, *value),
        Amount::Color(Color([r, g, b, _])) => format!("#{r:02x}{g:02x}{b:02x}"),
        Amount::Vector(vector) => list(vector),
        Amount::Word(word) => word.name.clone(),
        Amount::Rest => "rest".into(),
    }
}

impl Stage {
    /// Every change that shows at some time, by the action that made it and in order of start.
    fn steps_by_order(&self, shot: &Shot) -> BTreeMap<u32, Vec<TimelineEvent>> {
        let mut steps: BTreeMap<u32, Vec<TimelineEvent>> = BTreeMap::new();
        for (node, track, channel) in self.timeline.all() {
            let shown = channel.spans.iter().filter_map(|(_, winner)| match winner.source {
                Source::Set { order, .. } | Source::Running { order } => Some((order, winner.entry)),
                Source::Finished { .. } => None,
            });
            for ((order, _), entry) in shown.collect::<BTreeSet<_>>() {
                steps.entry(order).or_default().extend(self.step(shot, *node, *track, &channel.entries[entry]));
            }
        }
        steps.values_mut().for_each(|own| own.sort_by(|a, b| a.start.total_cmp(&b.start)));
        steps
    }

    fn step(&self, shot: &Shot, node: NodeId, track: Track, entry: &Entry) -> Option<TimelineEvent> {
        let own = &self.nodes[node.0];
        let sets = self.actor_of(node).map(|actor| &actor.rig.sets);
        let name = match (track, &shot.entities.get(own.entity?)?.body) {
            (Track::Property(property), _) => property.name(),
            // A swap of an entity is repeated on each part that it redraws.
            (Track::Swap(set), _) => Some(&*sets?[set].name).filter(|_| own.part.is_none())?,
            (Track::Morph(morph), Body::Solid(solid)) => &solid.asset().morphs[morph].name,
            _ => "drawing",
        };
        let value = |value: f64| match (track, sets) {
            (Track::Swap(set), Some(sets)) => sets[set].keys[value as usize].name.clone(),
            _ => number(name, value),
        };
        let (start, end, kind, detail) = match entry {
            &Entry::Set { start, value: to } => (start, start, "set", format!("{name} to {}", value(to))),
            Entry::Clip(Clip { start, end, curve: Curve::Tween(tween) }) => (
                *start,
                *end,
                "tween",
                format!("{name} from {} to {}, {}", value(tween.from), value(tween.to), tween.easing),
            ),
            Entry::Clip(clip) => {
                let [from, to] = [clip.start, clip.end].map(|time| value(clip.value_at(time)));
                (clip.start, clip.end, "curve", format!("{name} from {from} to {to}"))
            }
        };
        Some(TimelineEvent { start, end, target: own.path.clone(), kind, detail, place: None, steps: Vec::new() })
    }
}
