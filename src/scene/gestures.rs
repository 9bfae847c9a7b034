//! An author's own presets. Playing one copies its actions into the shot.

use std::cell::{Cell, RefCell};

use super::actions;
use super::context::Context;
use super::model::{Direction, DirectionKind};
use crate::diagnostic::Diagnostic;
use crate::input::{Fields, Keys, Named, Node};
use crate::limits;

const GESTURE: Keys = Keys::of("a gesture", &["params", "actions"]).unlisted(&["description"]);

/// The keys whose values name something on the stage.
const TARGET_KEYS: [&str; 4] = ["target", "to", "toward", "other"];

#[derive(Default)]
pub struct Gestures {
    pub defined: Vec<(Named, Node)>,
    /// Those being played, outermost first.
    playing: RefCell<Vec<String>>,
    /// Actions copied for the outermost one.
    copied: Cell<usize>,
}

impl Gestures {
    pub fn new(defined: Vec<(Named, Node)>) -> Self {
        Self { defined, ..Self::default() }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.defined.iter().find(|(own, _)| own.name == name).map(|(_, node)| node)
    }

    /// Reads each one that needs no argument, for its errors, since no shot need play it.
    pub fn check(&self, context: &Context) {
        for (name, node) in &self.defined {
            let Some(fields) = context.fields(node, GESTURE) else { continue };
            if fields.entries("params").iter().all(|(_, default)| !default.is_null()) {
                self.copy(name, node, &[], &Named { name: "someone".into(), place: name.place.clone() }, context);
            }
        }
    }

    /// What a `play` of the gesture `name` stands for.
    pub fn play(&self, name: &Named, target: &Named, play: &Fields, context: &Context) -> Option<DirectionKind> {
        for key in ["loop", "fade", "offset", "in_place", "body", "until"] {
            play.get(key).inspect(|node| {
                context.report.add(node.place.error(
                    format!("a gesture has no `{key}`"),
                    "remove it; it takes `args`, and `speed` or `duration`",
                ))
            });
        }
        let mut list = self.copy(name, self.get(&name.name)?, play.entries("args"), target, context)?;
        let factor = match play.one_of(&["speed", "duration"]) {
            "speed" => play.optional("speed", Node::positive).map(f64::recip),
            key => play.optional(key, |node| {
                let natural = list
                    .iter()
                    .map(length_of)
                    .try_fold(0.0, |longest, length| Some(length?.max(longest)))
                    .filter(|&length| length > 0.0);
                let help = "use `speed`, or give each `play` inside the gesture a `duration`";
                Ok(context.duration(node)?
                    / natural.ok_or_else(|| node.place.error("this gesture has no fixed length to stretch", help))?)
            }),
        };
        factor.inspect(|&factor| list.iter_mut().for_each(|direction| stretch(direction, factor)));
        Some(DirectionKind::Parallel(list))
    }

    fn copy(
        &self,
        name: &Named,
        gesture: &Node,
        args: &[(Named, Node)],
        target: &Named,
        context: &Context,
    ) -> Option<Vec<Direction>> {
        let fields = context.fields(gesture, GESTURE)?;
        let (params, nodes) = (fields.entries("params"), fields.required("actions", Node::list)?);
        for (key, _) in args.iter().filter(|(key, _)| !params.iter().any(|(param, _)| param.name == key.name)) {
            context.report.add(key.place.unknown("parameter", &key.name, params.iter().map(|(param, _)| &param.name)));
        }
        context.report.ok(self.enter(name, nodes.len()))?;
        let filled = |key: &str, node: &Node| {
            let text = node.text().ok()?;
            if let Some(below) = text
                .strip_prefix('.')
                .filter(|below| TARGET_KEYS.contains(&key) && (below.is_empty() || below.starts_with('/')))
            {
                return Some(Node::scalar(&format!("{}{below}", target.name), node.place.clone()));
            }
            let (is_negated, param) = text
                .strip_prefix("-$")
                .map(|param| (true, param))
                .or(text.strip_prefix('$').map(|param| (false, param)))?;
            let value = args.iter().chain(params).find(|(own, _)| own.name == param).map(|(_, value)| value);
            let value = context.report.ok(match value {
                Some(value) if value.is_null() => Err(name.place.error(
                    format!("the gesture `{}` needs `{param}`", name.name),
                    format!("add `args: {{{param}: …}}`"),
                )),
                value => {
                    value.ok_or_else(|| node.place.unknown("parameter", param, params.iter().map(|(own, _)| &own.name)))
                }
            });
            let negated = |text: &str| text.strip_prefix('-').map_or_else(|| format!("-{text}"), str::to_owned);
            value.map(|value| {
                value
                    .text()
                    .ok()
                    .filter(|_| is_negated)
                    .map_or(value.clone(), |text| Node::scalar(&negated(text), value.place.clone()))
            })
        };
        let nodes: Vec<Node> = nodes.iter().map(|node| node.rewritten("", &filled)).collect();
        // A gesture may be played many times, so nothing can hang from its times, and it from nothing.
        let mut list = actions::read_list(&nodes, &Context { anchors: None, ..*context });
        self.playing.borrow_mut().pop();
        list.iter_mut().for_each(|direction| mark(direction, &target.name));
        Some(list)
    }

    fn enter(&self, name: &Named, actions: usize) -> Result<(), Diagnostic> {
        let mut playing = self.playing.borrow_mut();
        if let Some(first) = playing.iter().position(|own| *own == name.name) {
            return Err(name.place.error(
                format!("a gesture plays itself: {} → {}", playing[first..].join(" → "), name.name),
                "remove one `play` from the circle",
            ));
        }
        self.copied.set(if playing.is_empty() { 0 } else { self.copied.get() } + actions + 1);
        if playing.len() >= limits::NESTING / 4 || self.copied.get() > limits::REPEATS as usize {
            return Err(name
                .place
                .error("gestures inside gestures take this past the limit of their size", "nest fewer of them"));
        }
        playing.push(name.name.clone());
        Ok(())
    }
}

fn mark(direction: &mut Direction, player: &str) {
    direction.cueing.id = None;
    direction.cueing.mirrors |= direction.target().is_some_and(|target| target.name == player);
    direction.children_mut().iter_mut().for_each(|child| mark(child, player));
}

/// From the cursor to its end, unless that depends on who plays it.
fn length_of(direction: &Direction) -> Option<f64> {
    let mut lengths = direction.children().iter().map(length_of);
    let own = match &direction.kind {
        DirectionKind::Set(_) => return Some(0.0),
        DirectionKind::Tween(tween) => tween.duration,
        DirectionKind::Play(play) => play.duration?,
        DirectionKind::Expression(expression) => expression.duration.unwrap_or(0.0),
        DirectionKind::Delay(duration) => *duration,
        DirectionKind::Loop(count, _) => f64::from(*count) * lengths.next()??,
        DirectionKind::Parallel(_) => lengths.try_fold(0.0, |longest, length| Some(length?.max(longest)))?,
        _ => lengths.sum::<Option<f64>>()?,
    };
    Some(direction.start + own)
}

fn stretch(direction: &mut Direction, factor: f64) {
    direction.start *= factor;
    match &mut direction.kind {
        DirectionKind::Tween(tween) => tween.duration *= factor,
        DirectionKind::Delay(duration) => *duration *= factor,
        DirectionKind::Expression(expression) => {
            expression.duration = expression.duration.map(|duration| duration * factor)
        }
        DirectionKind::Play(play) => match &mut play.duration {
            Some(duration) => *duration *= factor,
            None => play.speed = Some(play.speed.unwrap_or(1.0) / factor),
        },
        _ => {}
    }
    direction.children_mut().iter_mut().for_each(|child| stretch(child, factor));
}
