//! Reads a shot's 3D camera. It becomes an entity, and its keys and its orbit become tweens.

use std::collections::BTreeMap;

use crate::base::diagnostic::Place;
use crate::input::{Fields, Keys, Named, Node};
use crate::motion::Easing;
use crate::motion::property::Property;
use crate::scene::anchors::{END, Moment};
use crate::scene::context::{Context, easing};
use crate::scene::model::{Amount, Body, Direction, DirectionKind, Entity, Tween};
use crate::scene::solid::{CAMERA_3D, Camera3d};

const CAMERA: Keys = Keys::of(
    "`camera3d`",
    &["position", "target", "fov", "projection", "view_height", "move", "orbit", "follow", "keys"],
);
const KEY: Keys =
    Keys::of("a key of `camera3d`", &["start", "position", "target", "fov", "view_height", "orbit", "easing"])
        .unlisted(&["at"]);

type Values = BTreeMap<Property, f64>;

/// The camera of a shot that does not describe one.
pub fn unwritten(place: &Place) -> Entity {
    Entity::new(Named { name: CAMERA_3D.into(), place: place.clone() }, Body::Camera(Camera3d::default()), None)
}

pub fn read(node: &Node, shot_duration: f64, context: &Context) -> (Entity, Vec<Direction>) {
    let Some(fields) = context.fields(node, CAMERA) else { return (unwritten(&node.place), Vec::new()) };
    let mut opening = values(&fields);
    let mut moves = Vec::new();
    let named_move = fields.optional("move", |node| node.choice("move", &[("orbit", Some(360.0)), ("hold", None)]));
    let orbit = opening.remove(&Property::Orbit).or(named_move.flatten());
    moves.extend(orbit.map(|angle| {
        let mut own = tween(&node.place, Property::Orbit, [0.0, shot_duration], [0.0, angle], Easing::Linear);
        own.cueing.until = Some(Moment {
            seconds: shot_duration,
            anchor: Some(Named { name: END.into(), place: node.place.clone() }),
        });
        own
    }));
    // The camera's own values are a key at 0. These are the values, time and easing of the latest key.
    let mut held = opening.clone();
    let mut since = 0.0;
    let mut leaving = context.default_easing;
    let mut since_anchor = None;
    for (number, key) in fields.list("keys").iter().filter_map(|node| context.fields(node, KEY)).enumerate() {
        let start = key.optional(key.one_of(&["start", "at"]), |node| context.moment(node)).unwrap_or_default();
        let (start, anchor) = (start.seconds, start.anchor);
        let refuse = |message: &str, help: &str| context.report.add(key.place().error(message, help));
        if start < since {
            refuse("this camera key is earlier than the one before it", "list keys in time order");
        }
        for (property, value) in values(&key) {
            let has_default = number > 0 && [Property::Orbit, Property::Fov].contains(&property);
            match held.insert(property, value).or(has_default.then(|| property.default_value())) {
                _ if property == Property::Orbit && orbit.is_some() => {
                    refuse("the camera already has an `orbit`", "give it in the keys alone")
                }
                Some(from) if number == 0 && start == 0.0 && from != value => {
                    refuse("this key contradicts the camera's own values", "give each once")
                }
                Some(from) => {
                    let mut own = tween(key.place(), property, [since, start.max(since)], [from, value], leaving);
                    // Told what they hang from, these do not lengthen a shot whose `duration` is `auto`.
                    own.cueing.anchor = since_anchor.clone();
                    own.cueing.until =
                        (anchor.is_some() && start > since).then(|| Moment { seconds: start, anchor: anchor.clone() });
                    moves.push(own);
                }
                // The first value that a property is given also holds before its key.
                None => drop(opening.insert(property, value)),
            }
        }
        since_anchor = anchor;
        (since, leaving) = (start, key.nullable("easing", easing).unwrap_or(context.default_easing));
    }
    let same = |(from, to): (&Property, &Property)| opening.contains_key(from) && opening.get(from) == opening.get(to);
    if Property::POSITION.iter().zip(&Property::TARGET).all(same) {
        context
            .report
            .add(node.place.error("the camera's `position` is its `target`, so it looks nowhere", "move one of them"));
    }
    if opening.contains_key(&Property::ViewHeight) && held.contains_key(&Property::Fov) {
        context.report.add(
            node.place.error("a camera with a `view_height` is orthographic, and has no `fov`", "keep one of them"),
        );
    }
    let projections = [("perspective", false), ("orthographic", true)];
    let has_view_height = opening.contains_key(&Property::ViewHeight);
    let camera = Camera3d {
        is_written: true,
        has_position: opening.contains_key(&Property::X),
        has_target: opening.contains_key(&Property::TargetX),
        has_view_height,
        orthographic: fields
            .optional("projection", |node| node.choice("projection", &projections))
            .unwrap_or(has_view_height),
        follow: fields.optional("follow", Node::named),
    };
    if has_view_height && !camera.orthographic {
        context.report.add(
            node.place.error("a perspective camera has no `view_height`", "give it a `fov`, or make it orthographic"),
        );
    }
    (Entity { body: Body::Camera(camera), settings: opening.into_iter().collect(), ..unwritten(&node.place) }, moves)
}

fn values(fields: &Fields) -> Values {
    let vector = |key, properties: [Property; 3]| {
        fields.optional(key, Node::numbers::<3>).into_iter().flat_map(move |at| properties.into_iter().zip(at))
    };
    let fov = fields.optional("fov", |node| match node.degrees()? {
        fov if (1.0..=170.0).contains(&fov) => Ok(fov),
        _ => Err(node.expected("an angle from 1 to 170 degrees", "35 is a usual `fov`")),
    });
    let singles = [
        (Property::Fov, fov),
        (Property::ViewHeight, fields.optional("view_height", Node::positive)),
        (Property::Orbit, fields.optional("orbit", Node::degrees)),
    ];
    let singles = singles.into_iter().filter_map(|(property, value)| Some((property, value?)));
    vector("position", Property::POSITION).chain(vector("target", Property::TARGET)).chain(singles).collect()
}

fn tween(place: &Place, property: Property, [start, end]: [f64; 2], [from, to]: [f64; 2], easing: Easing) -> Direction {
    let named = |name: &str| Named { name: name.into(), place: place.clone() };
    let tween = Tween {
        target: named(CAMERA_3D),
        property: named(property.name()),
        from: Some(Amount::Number(from)),
        to: Amount::Number(to),
        relative: false,
        duration: end - start,
        easing,
        holds_over_pose: false,
    };
    Direction::at(start, DirectionKind::Tween(tween), place)
}
