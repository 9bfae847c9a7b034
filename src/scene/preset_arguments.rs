//! Fills a preset's arguments from a `play`'s `args`.

use super::context::{Context, easing};
use super::model::{Extras, Toward};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::import::gait;
use crate::input::{Dialect, Keys, Node};
use crate::motion::presets::arguments::{Slot, Unit};
use crate::motion::presets::{Preset, Side};

/// Facts about the figure that the timeline supplies.
const READ_OFF_THE_TIMELINE: [&str; 4] = ["target", "rest", "parts", "scale"];

pub fn fill(preset: &mut Preset, name: &str, args: &Node, context: &Context) -> Option<Extras> {
    let arguments = preset.arguments();
    let names: Vec<&str> =
        arguments.iter().map(|argument| argument.name).chain(extra_names(name).iter().copied()).collect();
    let what = format!("the arguments of `{name}`");
    let keys = Keys::of(&what, &names).unlisted(&READ_OFF_THE_TIMELINE);
    // `an` refuses an unknown argument too, so there is nothing to be lenient about.
    let fields = crate::import::Context { dialect: Dialect::Pegbar, ..context.import }.fields(args, keys)?;
    for key in READ_OFF_THE_TIMELINE {
        if let Some(node) = fields.get(key) {
            context.report.add(
                node.place.error(format!("`{key}` cannot be given in `args`"), "remove it: the scene supplies it"),
            );
        }
    }
    for argument in arguments {
        if let Some(node) = args.get_nullable(argument.name) {
            context.report.ok(read(argument.slot, argument.unit, node, context));
        }
    }
    let has = |key| if extra_names(name).contains(&key) { key } else { "" };
    Some(Extras {
        to: fields.optional(has("to"), waypoints).unwrap_or_default(),
        clip: fields.optional(has("clip"), Node::named),
        speed: fields.optional(has("speed"), Node::positive),
        toward: fields.optional(has("toward"), toward),
        within: fields.optional(has("within"), Node::positive),
    })
}

fn extra_names(preset: &str) -> &'static [&'static str] {
    match preset {
        "walk" => &["to", "until", "clip", "speed"],
        "face_toward" => &["toward", "within"],
        "point" => &["toward"],
        _ => &[],
    }
}

pub fn point(node: &Node) -> Result<(Vec<f64>, Place), Diagnostic> {
    Ok((node.list()?.iter().map(Node::number).collect::<Result<_, _>>()?, node.place.clone()))
}

/// One point, or a list of them.
fn waypoints(node: &Node) -> Result<Vec<(Vec<f64>, Place)>, Diagnostic> {
    match node.list()? {
        points @ [first, ..] if first.is_list() => points.iter().map(point).collect(),
        _ => Ok(vec![point(node)?]),
    }
}

pub fn toward(node: &Node) -> Result<Toward, Diagnostic> {
    if node.is_list() {
        point(node).map(|(point, place)| Toward::Point(point, place))
    } else {
        node.named().map(Toward::Named)
    }
}

fn read(slot: Slot, unit: Unit, node: &Node, context: &Context) -> Result<(), Diagnostic> {
    fn nullable<T>(node: &Node, read: impl FnOnce(&Node) -> Result<T, Diagnostic>) -> Result<Option<T>, Diagnostic> {
        (!node.is_null()).then(|| read(node)).transpose()
    }
    let number = |node: &Node| match unit {
        Unit::Plain => node.number(),
        Unit::Seconds => context.time(node),
        Unit::Radians => context.angle(node),
    };
    let side = |node: &Node| node.choice("side", &Side::NAMED);
    let names = |node: &Node| node.list()?.iter().map(|name| name.text().map(str::to_owned)).collect();
    match slot {
        Slot::Number(field) => *field = number(node)?,
        Slot::OptionalNumber(field) => *field = nullable(node, number)?,
        Slot::Count(field) => *field = node.count()?,
        Slot::OptionalCount(field) => *field = nullable(node, Node::count)?,
        Slot::Numbers(field) => *field = node.list()?.iter().map(number).collect::<Result<_, _>>()?,
        Slot::OptionalPair(field) => *field = nullable(node, |node| node.array(number))?,
        Slot::Text(field) => *field = nullable(node, |node| node.text().map(str::to_owned))?.unwrap_or_default(),
        Slot::OptionalNames(field) => *field = nullable(node, names)?,
        Slot::Easing(field) => *field = easing(node)?,
        Slot::Side(field) => *field = side(node)?,
        Slot::OptionalSide(field) => *field = nullable(node, side)?,
        Slot::OptionalGait(field) => *field = nullable(node, gait)?,
    }
    Ok(())
}
