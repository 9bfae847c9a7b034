//! An author's own presets. Playing one copies its actions into the shot.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::actions;
use super::context::Context;
use super::model::{Direction, DirectionKind};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::input::typography::plain;
use crate::input::{Fields, Keys, Named, Node, at_most};

const GESTURE: Keys = Keys::of("a gesture", &["params", "actions"]).unlisted(&["description"]);

/// The keys whose values name something on the stage.
const TARGET_KEYS: [&str; 4] = ["target", "to", "toward", "other"];

#[derive(Default)]
pub struct Gestures {
    pub defined: Vec<(Named, Node)>,
    by_name: HashMap<String, Node>,
    /// The actions in each that has been asked about.
    counts: RefCell<HashMap<String, usize>>,
    /// Those being played or counted, outermost first.
    playing: RefCell<Vec<String>>,
    /// Values copied for the outermost one.
    copied: Cell<usize>,
    copied_in_shot: Cell<usize>,
}

impl Gestures {
    pub fn new(defined: Vec<(Named, Node)>) -> Self {
        let by_name = defined.iter().map(|(key, node)| (key.name.clone(), node.clone())).collect();
        Self { defined, by_name, ..Self::default() }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.by_name.get(name)
    }

    /// The actions that playing `name` would copy, as far as that shows without its arguments.
    pub fn count(&self, name: &str) -> usize {
        let Some(nodes) = self.get(name).and_then(|gesture| gesture.get("actions")) else { return 0 };
        if let Some(&known) = self.counts.borrow().get(name) {
            return known;
        }
        // A circle or too long a chain is reported when it is played.
        if self.playing.borrow().len() >= limits::GESTURE_NESTING {
            return 0;
        }
        self.counts.borrow_mut().insert(name.into(), 0);
        self.playing.borrow_mut().push(name.into());
        let counts = nodes.one_or_more().iter().map(|node| actions::written_count(node, &|inner| self.count(inner)));
        let count = counts.fold(0, usize::saturating_add);
        self.playing.borrow_mut().pop();
        self.counts.borrow_mut().insert(name.into(), count);
        count
    }

    pub fn begin_shot(&self) {
        self.copied_in_shot.set(0);
    }

    /// Reads each one that needs no argument, for its errors, since no shot need play it.
    pub fn check(&self, context: &Context) {
        for (name, node) in &self.defined {
            let Some(fields) = context.fields(node, GESTURE) else { continue };
            // Many gestures can each play one large one. Any passed over are still read when played.
            let has_room = self.copied_in_shot.get() <= limits::GESTURE_VALUES;
            if has_room && fields.entries("params").iter().all(|(_, default)| !default.is_null()) {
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
        let key = play.one_of(&["speed", "duration"]);
        let factor = play.optional(key, |node| {
            let factor = match key {
                "speed" => node.positive()?.recip(),
                _ => {
                    let natural = longest(&list).filter(|&length| length > 0.0);
                    let help = "use `speed`, or give each `play` inside the gesture a `duration`";
                    context.duration(node)?
                        / natural
                            .ok_or_else(|| node.place.error("this gesture has no fixed length to stretch", help))?
                }
            };
            let message = format!("this changes the gesture's speed past the limit of {:e} times", limits::NUMBER);
            (factor.max(factor.recip()) <= limits::NUMBER)
                .then_some(factor)
                .ok_or_else(|| node.place.error(message, "keep it nearer to its own speed"))
        });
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
        let params = fields.entries("params");
        let written = fields.required("actions", |node| node.list().and(Ok(node)))?;
        for (key, _) in args.iter().filter(|(key, _)| !params.iter().any(|(param, _)| param.name == key.name)) {
            context.report.add(key.place.unknown("parameter", &key.name, params.iter().map(|(param, _)| &param.name)));
        }
        context.report.ok(self.may_play(name, written))?;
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
            value.map(|value| if is_negated { negated(value) } else { value.clone() })
        };
        let filled = written.rewritten("", &filled);
        context.report.ok(self.charge(name, filled.size().saturating_sub(written.size())))?;
        context.report.ok(at_most(
            filled.depth(),
            limits::NESTING,
            "levels in a gesture with its arguments",
            &name.place,
        ))?;
        self.playing.borrow_mut().push(name.name.clone());
        // A gesture may be played many times, so nothing can hang from its times, and it from nothing.
        let mut list = actions::read_each(filled.one_or_more(), &Context { anchors: None, ..*context });
        self.playing.borrow_mut().pop();
        list.iter_mut().for_each(|direction| mark(direction, &target.name));
        Some(list)
    }

    fn may_play(&self, name: &Named, actions: &Node) -> Result<(), Diagnostic> {
        let playing = self.playing.borrow();
        if let Some(first) = playing.iter().position(|own| *own == name.name) {
            return Err(name.place.error(
                format!("a gesture plays itself: {} → {}", playing[first..].join(" → "), name.name),
                "remove one `play` from the circle",
            ));
        }
        at_most(playing.len() + 1, limits::GESTURE_NESTING, "levels of gestures", &name.place)?;
        if playing.is_empty() {
            self.copied.set(0);
        }
        self.charge(name, actions.size())
    }

    fn charge(&self, name: &Named, values: usize) -> Result<(), Diagnostic> {
        self.copied.set(self.copied.get() + values);
        at_most(self.copied.get(), limits::GESTURE_VALUES, "values in a gesture and those that it plays", &name.place)?;
        self.copied_in_shot.set(self.copied_in_shot.get() + values);
        at_most(self.copied_in_shot.get(), limits::DOCUMENT_VALUES, "values in a shot's gestures", &name.place)
    }
}

/// A number with its sign changed, or a point with those of its numbers.
fn negated(value: &Node) -> Node {
    let is_small = value.depth() <= 1 && value.one_or_more().len() <= 3;
    let flip = |_: &str, node: &Node| {
        let text = plain(node.text().ok()?);
        let flipped =
            text.strip_prefix('-').map_or_else(|| format!("-{}", text.trim_start_matches('+')), str::to_owned);
        Some(Node::scalar(&flipped, node.place.clone()))
    };
    if is_small && !value.is_map() { value.rewritten("", &flip) } else { value.clone() }
}

fn mark(direction: &mut Direction, player: &str) {
    direction.cueing.id = None;
    direction.cueing.mirrors |= direction.target().is_some_and(|target| target.name == player);
    direction.children_mut().iter_mut().for_each(|child| mark(child, player));
}

fn longest(directions: &[Direction]) -> Option<f64> {
    directions.iter().try_fold(0.0, |longest, direction| Some(length_of(direction)?.max(longest)))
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
        DirectionKind::Parallel(children) => longest(children)?,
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
