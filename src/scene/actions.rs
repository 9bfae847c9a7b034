//! Reads action lists.

use super::context::{Context, easing};
use super::model::{
    Amount, ClipOptions, Direction, DirectionKind, Expression, LookAt, Play, Ragdoll, Set, StopRagdoll, Tween,
};
use super::preset_arguments;
use crate::cutout::expression::{AXIS_NAMES, DEFAULT_BLEND, LOOKS};
use crate::diagnostic::Diagnostic;
use crate::input::{Dialect, Fields, Keys, Named, Node};
use crate::motion::presets::Preset;
use crate::motion::property::Property;
use crate::skeletal::{Limpness, Take};

/// `id` and `name` only label an action.
const LABELS: &[&str] = &["id", "name"];

type ReadKind = fn(&Fields, &Context) -> Option<DirectionKind>;

const KINDS: [(&str, (Keys, ReadKind)); 11] = [
    (
        "set",
        (Keys::of("a set", &["kind", "target", "property", "value", "start"]).unlisted(&["id", "name", "at"]), set),
    ),
    (
        "tween",
        (
            Keys::of("a tween", &["kind", "target", "property", "to", "by", "from", "duration", "easing", "start"])
                .unlisted(&["id", "name", "to_value", "from_value"]),
            tween,
        ),
    ),
    (
        "play",
        (
            Keys::of(
                "a play",
                &[
                    "kind",
                    "target",
                    "animation",
                    "args",
                    "clip",
                    "duration",
                    "speed",
                    "loop",
                    "fade",
                    "offset",
                    "in_place",
                    "body",
                    "start",
                ],
            )
            .unlisted(LABELS),
            play,
        ),
    ),
    (
        "expression",
        (
            Keys::of("an expression", &["kind", "target", "preset", "axes", "intensity", "duration", "blend", "start"])
                .unlisted(LABELS),
            expression,
        ),
    ),
    ("look_at", (Keys::of("a look_at", &["kind", "target", "toward", "within", "start"]).unlisted(LABELS), look_at)),
    (
        "ragdoll",
        (Keys::of("a ragdoll", &["kind", "target", "impulse", "mass", "damping", "start"]).unlisted(LABELS), ragdoll),
    ),
    ("stop_ragdoll", (Keys::of("a stop_ragdoll", &["kind", "target", "fade", "start"]).unlisted(LABELS), stop_ragdoll)),
    ("delay", (Keys::of("a delay", &["kind", "duration", "start"]).unlisted(LABELS), delay)),
    ("sequence", (Keys::of("a sequence", &["kind", "children", "start"]).unlisted(LABELS), sequence)),
    ("parallel", (Keys::of("a parallel", &["kind", "children", "start"]).unlisted(LABELS), parallel)),
    ("loop", (Keys::of("a loop", &["kind", "child", "count", "start"]).unlisted(LABELS), repeat)),
];

const UNSUPPORTED_KINDS: [&str; 12] =
    ["attach", "detach", "pin", "pull", "join", "unjoin", "grasp", "place", "release", "handover", "swap", "reframe"];

const UNSUPPORTED_PROPERTIES: [&str; 5] = ["paint_after", "trim_start", "trim_end", "dash_offset", "boil"];

pub fn read_list(nodes: &[Node], context: &Context) -> Vec<Direction> {
    nodes.iter().filter_map(|node| read(node, context)).collect()
}

fn read(node: &Node, context: &Context) -> Option<Direction> {
    let (keys, read_kind) = context.report.ok(node.kind("an action", &KINDS, &UNSUPPORTED_KINDS))?;
    let fields = context.fields(node, keys)?;
    let is_set = node.get("kind").is_some_and(|kind| kind.text() == Ok("set"));
    let start_key = if is_set { fields.one_of(&["start", "at"]) } else { "start" };
    let start = fields.optional(start_key, |node| context.time(node)).unwrap_or(0.0);
    Some(Direction { place: node.place.clone(), start, kind: read_kind(&fields, context)? })
}

fn property(node: &Node) -> Result<Named, Diagnostic> {
    match node.text()? {
        name if UNSUPPORTED_PROPERTIES.contains(&name) => Err(node.place.unsupported(format!("the property `{name}`"))),
        _ => node.named(),
    }
}

/// A value in the units of `property`.
fn amount(node: &Node, property: Option<&Named>, context: &Context) -> Result<Amount, Diagnostic> {
    let name = property.map_or("", |property| &property.name);
    // A 3D property's name may be a swap set's on a flat target, so its value waits for the target.
    let numeric = Property::from_name(name).filter(|&property| property.is_flat() || property == Property::Scale);
    match numeric {
        _ if (numeric.is_some() || name == "tint") && node.text() == Ok("rest") => Ok(Amount::Rest),
        // Its name gives the unit.
        Some(_) if name == "rotation_rad" && node.number().is_ok() => node.number().map(Amount::Number),
        Some(property) if property.is_in_radians() => context.angle(node).map(Amount::Number),

        Some(_) => node.number().map(Amount::Number),
        None if name == "tint" => match node.color()? {
            color if color.is_opaque() => Ok(Amount::Color(color)),
            _ => Err(node.expected("an opaque colour", "animate `alpha` for transparency")),
        },
        None if node.is_list() => node.numbers().map(Amount::Vector),
        None => node.named().map(Amount::Word),
    }
}

fn set(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let (target, property) = (fields.required("target", Node::named), fields.required("property", property));
    let value = fields.required("value", |node| amount(node, property.as_ref(), context));
    Some(DirectionKind::Set(Set { target: target?, property: property?, value: or_rest(value) }))
}

/// Stands in for a value whose problem is reported, so that the action's names are still checked.
fn or_rest(amount: Option<Amount>) -> Amount {
    amount.unwrap_or(Amount::Rest)
}

fn tween(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let (target, property) = (fields.required("target", Node::named), fields.required("property", property));
    let amount = |node| amount(node, property.as_ref(), context);
    let from = fields.optional(fields.one_of(&["from", "from_value"]), amount);
    let to_key = fields.one_of(&["to", "to_value", "by"]);
    let to = fields.required(to_key, |node| match amount(node)? {
        Amount::Color(_) | Amount::Rest if to_key == "by" => Err(node.expected("a number to add", "use `to` instead")),
        value => Ok(value),
    });
    let duration = match context.dialect {
        Dialect::Pegbar => fields.required("duration", |node| context.duration(node)),
        Dialect::An => fields.optional("duration", |node| context.duration(node)).or(Some(1.0)),
    };
    let easing = fields.nullable("easing", easing).unwrap_or(context.default_easing);
    Some(DirectionKind::Tween(Tween {
        target: target?,
        property: property?,
        from,
        to: or_rest(to),
        relative: to_key == "by",
        duration: duration.unwrap_or(0.0),
        easing,
        holds_over_pose: context.dialect == Dialect::Pegbar,
    }))
}

fn play(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let name_key = fields.one_of(&["animation", "clip"]);
    let (target, animation) = (fields.required("target", Node::named), fields.required(name_key, Node::named));
    let time = |key| fields.optional(key, |node| context.time(node));
    let in_place = fields.optional("in_place", Node::boolean);
    let upper_body = fields
        .optional("body", |node| node.choice("part of the body", &[("whole", false), ("upper", true)]))
        == Some(true);
    let clip =
        ClipOptions { by_name: name_key == "clip", fade: time("fade"), offset: time("offset"), in_place, upper_body };
    let duration = fields.optional("duration", |node| context.duration(node));
    let (speed, looping) = (fields.optional("speed", Node::non_negative), fields.optional("loop", Node::boolean));
    let animation = animation?;
    let mut preset = Preset::named(&animation.name).filter(|_| !clip.by_name);
    let given = preset.as_mut().zip(fields.get("args"));
    let extras = given
        .and_then(|(preset, args)| preset_arguments::fill(preset, &animation.name, args, context))
        .unwrap_or_default();
    let arguments = fields.entries("args").iter();
    let arguments =
        arguments.map(|(key, value)| Named { name: key.name.clone(), place: value.place.clone() }).collect();
    Some(DirectionKind::Play(Box::new(Play {
        target: target?,
        animation,
        preset,
        arguments,
        duration,
        speed,
        looping,
        clip,
        extras,
    })))
}

fn expression(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let target = fields.required("target", Node::named);
    if fields.get("axes").is_none() && fields.get("preset").is_none() {
        fields.missing("preset");
    }
    let mut look = fields.optional("preset", |node| node.choice("expression", &LOOKS)).unwrap_or_default();
    if let Some(axes) = fields.get("axes").and_then(|node| context.fields(node, Keys::of("`axes`", &AXIS_NAMES))) {
        for (value, name) in look.axes.0.iter_mut().zip(AXIS_NAMES) {
            *value = axes.optional(name, Node::number).unwrap_or(*value);
        }
    }
    let intensity = fields.optional("intensity", Node::non_negative).unwrap_or(1.0);
    let duration = fields.optional("duration", |node| context.duration(node));
    let blend = fields.optional("blend", |node| context.time(node)).unwrap_or(DEFAULT_BLEND);
    Some(DirectionKind::Expression(Expression { target: target?, look, intensity, duration, blend }))
}

fn look_at(fields: &Fields, _: &Context) -> Option<DirectionKind> {
    let (target, within) = (fields.required("target", Node::named), fields.optional("within", Node::positive));
    if !fields.has("toward") {
        fields.missing("toward");
    }
    let toward =
        fields.nullable("toward", |node| (!node.is_null()).then(|| preset_arguments::toward(node)).transpose());
    Some(DirectionKind::LookAt(LookAt { target: target?, toward: toward.flatten(), within }))
}

fn ragdoll(fields: &Fields, _: &Context) -> Option<DirectionKind> {
    let (target, usual) = (fields.required("target", Node::named), Limpness::default());
    let limpness = Limpness {
        impulse: fields
            .optional("impulse", Node::numbers)
            .map_or(usual.impulse, |impulse| impulse.map(|part| part as f32).into()),
        mass: fields.optional("mass", |node| node.within(0.001, 1e6)).map_or(usual.mass, |mass| mass as f32),
        damping: fields
            .optional("damping", |node| node.within(0.0, 100.0))
            .map_or(usual.damping, |damping| damping as f32),
    };
    Some(DirectionKind::Ragdoll(Ragdoll { target: target?, limpness }))
}

fn stop_ragdoll(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let fade = fields.optional("fade", |node| context.time(node)).unwrap_or(Take::DEFAULT_FADE);
    Some(DirectionKind::StopRagdoll(StopRagdoll { target: fields.required("target", Node::named)?, fade }))
}

fn delay(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    fields.required("duration", |node| context.time(node)).map(DirectionKind::Delay)
}

fn sequence(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    Some(DirectionKind::Sequence(read_list(fields.required("children", Node::list)?, context)))
}

fn parallel(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    Some(DirectionKind::Parallel(read_list(fields.required("children", Node::list)?, context)))
}

fn repeat(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let count = fields.optional("count", |node| match node.count()? {
        0 => Err(node.expected("a count of at least 1", "remove the loop to play nothing")),
        count => Ok(count),
    });
    let child = read(fields.required("child", Ok)?, context)?;
    Some(DirectionKind::Loop(count.unwrap_or(1), Box::new(child)))
}
