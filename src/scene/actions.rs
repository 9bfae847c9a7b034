//! Reads action lists.

use super::anchors::Moment;
use super::context::{Context, easing};
use super::gestures::Gestures;
use super::model::{
    Amount, Attach, ClipOptions, Cueing, Direction, DirectionKind, Expression, LookAt, Play, Ragdoll, Set, StopRagdoll,
    Tween,
};
use super::preset_arguments;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::face::expression::{AXIS_NAMES, DEFAULT_BLEND, LOOKS};
use crate::input::{Dialect, Fields, Keys, Named, Node, at_most};
use crate::motion::presets::Preset;
use crate::motion::property::Property;
use crate::rig3d::{ClipInstance, Limpness};

type ReadKind = fn(&Fields, &Context) -> Option<DirectionKind>;

/// An action's own keys, between those that all have. `name` is only a label.
macro_rules! keys {
    ($what:literal: $($key:literal),* $(; $($unlisted:literal),*)?) => {
        Keys::of($what, &["kind", $($key,)* "start", "id"]).unlisted(&["name", $($($unlisted),*)?])
    };
}

const KINDS: [(&str, (Keys, ReadKind)); 13] = [
    ("set", (keys!("a set": "target", "property", "value"; "at"), set)),
    (
        "tween",
        (
            keys!("a tween": "target", "property", "to", "by", "from", "duration", "until", "easing"; "to_value", "from_value"),
            tween,
        ),
    ),
    (
        "play",
        (
            keys!("a play": "target", "animation", "args", "clip", "duration", "until", "speed", "loop", "fade", "offset", "in_place", "body"),
            play,
        ),
    ),
    (
        "expression",
        (keys!("an expression": "target", "preset", "axes", "intensity", "duration", "until", "blend"), expression),
    ),
    ("attach", (keys!("an attach": "target", "to", "order", "at", "duration"), attach)),
    ("detach", (keys!("a detach": "target"), detach)),
    ("look_at", (keys!("a look_at": "target", "toward", "within"), look_at)),
    ("ragdoll", (keys!("a ragdoll": "target", "impulse", "mass", "damping"), ragdoll)),
    ("stop_ragdoll", (keys!("a stop_ragdoll": "target", "fade"), stop_ragdoll)),
    ("delay", (keys!("a delay": "duration"), delay)),
    ("sequence", (keys!("a sequence": "children"), sequence)),
    ("parallel", (keys!("a parallel": "children"), parallel)),
    ("loop", (keys!("a loop": "child", "count"), repeat)),
];

const UNSUPPORTED_KINDS: [&str; 10] =
    ["pin", "pull", "join", "unjoin", "grasp", "place", "release", "handover", "swap", "reframe"];

const UNSUPPORTED_PROPERTIES: [&str; 5] = ["paint_after", "trim_start", "trim_end", "dash_offset", "boil"];

/// A shot's actions. They are counted first, since aliases and gestures can stand for more than memory holds.
pub fn read_list(nodes: &[Node], context: &Context) -> Vec<Direction> {
    let mut total = 0usize;
    for node in nodes {
        total = total.saturating_add(written_count(node, &|name| context.gestures.map_or(0, |all| all.count(name))));
        if context.report.ok(at_most(total, limits::ACTIONS, "actions in a shot", &node.place)).is_none() {
            return Vec::new();
        }
    }
    context.gestures.inspect(|gestures| gestures.begin_shot());
    read_each(nodes, context)
}

/// The actions that `node` holds, with itself. A loop's are counted once. `played` gives the count for an animation's name.
pub fn written_count(node: &Node, played: &dyn Fn(&str) -> usize) -> usize {
    let inside = ["children", "child"].into_iter().filter_map(|key| node.get(key)).flat_map(Node::one_or_more);
    let own = node.get("animation").and_then(|name| name.text().ok()).map_or(0, played).saturating_add(1);
    inside.map(|child| written_count(child, played)).fold(own, usize::saturating_add)
}

pub fn read_each(nodes: &[Node], context: &Context) -> Vec<Direction> {
    nodes.iter().filter_map(|node| read(node, context)).collect()
}

fn read(node: &Node, context: &Context) -> Option<Direction> {
    let (keys, read_kind) = context.report.ok(node.kind("an action", &KINDS, &UNSUPPORTED_KINDS))?;
    let fields = context.fields(node, keys)?;
    let is_set = node.get("kind").is_some_and(|kind| kind.text() == Ok("set"));
    let start_key = if is_set { fields.one_of(&["start", "at"]) } else { "start" };
    let Moment { seconds: start, anchor } = fields.optional(start_key, |node| context.moment(node)).unwrap_or_default();
    let is_walk = node.get("animation").is_some_and(|name| name.text() == Ok("walk"));
    let until = fields.get("until").or(fields.get("args").filter(|_| is_walk).and_then(|args| args.get("until")));
    if let Some((until, _)) = until.zip(fields.get("duration")) {
        context.report.add(until.place.error("an action cannot have both `duration` and `until`", "keep one of them"));
    }
    let cueing = Cueing {
        id: fields.optional("id", Node::named).filter(|_| context.dialect == Dialect::Pegbar),
        anchor,
        until: until.and_then(|node| context.report.ok(context.moment(node))),
        mirrors: false,
    };
    Some(Direction { place: node.place.clone(), start, kind: read_kind(&fields, context)?, cueing })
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
    let target = fields.required("target", Node::named);
    let property = fields.required("property", property);
    let value = fields.required("value", |node| amount(node, property.as_ref(), context));
    Some(DirectionKind::Set(Set { target: target?, property: property?, value: or_rest(value) }))
}

/// Stands in for a value whose problem is reported, so that the action's names are still checked.
fn or_rest(amount: Option<Amount>) -> Amount {
    amount.unwrap_or(Amount::Rest)
}

fn tween(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let target = fields.required("target", Node::named);
    let property = fields.required("property", property);
    let amount = |node| amount(node, property.as_ref(), context);
    let from = fields.optional(fields.one_of(&["from", "from_value"]), amount);
    let to_key = fields.one_of(&["to", "to_value", "by"]);
    let to = fields.required(to_key, |node| match amount(node)? {
        Amount::Color(_) | Amount::Rest if to_key == "by" => Err(node.expected("a number to add", "use `to` instead")),
        value => Ok(value),
    });
    let duration = match context.dialect {
        Dialect::Pegbar if fields.get("until").is_some() => None,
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
    let target = fields.required("target", Node::named);
    let animation = fields.required(name_key, Node::named);
    let is_gesture = |gestures: &&Gestures| {
        name_key == "animation" && animation.as_ref().is_some_and(|name| gestures.get(&name.name).is_some())
    };
    if let Some(gestures) = context.gestures.filter(is_gesture) {
        return gestures.play(&animation?, &target?, fields, context);
    }
    let time = |key| fields.optional(key, |node| context.time(node));
    let in_place = fields.optional("in_place", Node::boolean);
    let upper_body = fields
        .optional("body", |node| node.choice("part of the body", &[("whole", false), ("upper", true)]))
        == Some(true);
    let clip =
        ClipOptions { by_name: name_key == "clip", fade: time("fade"), offset: time("offset"), in_place, upper_body };
    let duration = fields.optional("duration", |node| context.duration(node));
    let speed = fields.optional("speed", Node::non_negative);
    let looping = fields.optional("loop", Node::boolean);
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

fn attach(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let target = fields.required("target", Node::named);
    let to = fields.required("to", Node::named);
    let in_front = fields.optional("order", |node| node.choice("order", &[("behind", false), ("front", true)]));
    let at = fields.optional("at", preset_arguments::point);
    let duration = fields.optional("duration", |node| context.time(node));
    if let Some(node) = fields.get("duration").filter(|_| fields.get("at").is_none()) {
        context.report.add(
            node.place.error("`duration` is how long it takes to slide to `at`", "add `at: [x, y]`, or remove it"),
        );
    }
    Some(DirectionKind::Attach(Box::new(Attach {
        target: target?,
        to: to?,
        in_front,
        at,
        duration: duration.unwrap_or(0.0),
        grip: None,
    })))
}

fn detach(fields: &Fields, _: &Context) -> Option<DirectionKind> {
    fields.required("target", Node::named).map(DirectionKind::Detach)
}

fn look_at(fields: &Fields, _: &Context) -> Option<DirectionKind> {
    let target = fields.required("target", Node::named);
    let within = fields.optional("within", Node::positive);
    if !fields.has("toward") {
        fields.missing("toward");
    }
    let toward =
        fields.nullable("toward", |node| (!node.is_null()).then(|| preset_arguments::toward(node)).transpose());
    Some(DirectionKind::LookAt(LookAt { target: target?, toward: toward.flatten(), within }))
}

fn ragdoll(fields: &Fields, _: &Context) -> Option<DirectionKind> {
    let target = fields.required("target", Node::named);
    let usual = Limpness::default();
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
    let fade = fields.optional("fade", |node| context.time(node)).unwrap_or(ClipInstance::DEFAULT_FADE);
    Some(DirectionKind::StopRagdoll(StopRagdoll { target: fields.required("target", Node::named)?, fade }))
}

fn delay(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    fields.required("duration", |node| context.time(node)).map(DirectionKind::Delay)
}

fn sequence(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    Some(DirectionKind::Sequence(read_each(fields.required("children", Node::list)?, context)))
}

fn parallel(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    Some(DirectionKind::Parallel(read_each(fields.required("children", Node::list)?, context)))
}

fn repeat(fields: &Fields, context: &Context) -> Option<DirectionKind> {
    let count = fields.optional("count", |node| match node.count()? {
        0 => Err(node.expected("a count of at least 1", "remove the loop to play nothing")),
        count => Ok(count),
    });
    let child = read(fields.required("child", Ok)?, context)?;
    Some(DirectionKind::Loop(count.unwrap_or(1), Box::new(child)))
}
