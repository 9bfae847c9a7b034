//! Fills a preset's arguments from a `play`'s `args`.

use super::context::{Context, easing, gait};
use crate::diagnostic::Diagnostic;
use crate::input::{Dialect, Keys, Node};
use crate::motion::presets::arguments::{Slot, Unit};
use crate::motion::presets::{Preset, Side};

/// Facts about the figure that the timeline supplies.
const READ_OFF_THE_TIMELINE: [&str; 4] = ["target", "rest", "parts", "scale"];

pub fn fill(preset: &mut Preset, name: &str, args: &Node, context: &Context) {
    let arguments = preset.arguments();
    let names: Vec<&str> = arguments.iter().map(|argument| argument.name).collect();
    let what = format!("the arguments of `{name}`");
    let later: &[&str] = if name == "walk" { &["to", "until", "clip"] } else { &[] };
    let keys = Keys::of(&what, &names).unlisted(&READ_OFF_THE_TIMELINE).unsupported(later);
    // `an` refuses an unknown argument too, so there is nothing to be lenient about.
    let Some(fields) = Context { dialect: Dialect::Pegbar, ..*context }.fields(args, keys) else { return };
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
