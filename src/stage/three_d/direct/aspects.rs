//! The properties of models, boxes, lights and the 3D camera, by name.

use std::collections::HashMap;

use crate::base::diagnostic::{Diagnostic, Place};
use crate::motion::property::Property;
use crate::scene::model::Body;
use crate::scene::solid::LampKind;
use crate::stage::timeline::Track;

/// Each name that a 3D body answers to, with the tracks that it stands for.
fn aspects(body: &Body) -> Vec<(String, Vec<Track>)> {
    let group = |name: &str, properties: &[Property]| {
        (name.to_owned(), properties.iter().copied().map(Track::Property).collect::<Vec<_>>())
    };
    let (mut singles, mut groups): (Vec<Property>, Vec<_>) = (Vec::new(), Vec::new());
    let mut vector = |name: &str, properties: [Property; 3], wanted: bool| {
        groups.extend(wanted.then(|| group(name, &properties)));
        singles.extend(properties.into_iter().filter(|_| wanted && name != "color"));
    };
    match body {
        Body::Solid(solid) => {
            vector("position", Property::POSITION, !solid.on_stage);
            let applies = |property: &Property| match property {
                Property::X | Property::Y => solid.on_stage,
                Property::Z => false,
                Property::ClipSpeed | Property::Playing => !solid.is_box,
                _ => true,
            };
            singles.extend(Property::OF_SOLID.into_iter().filter(applies));
            let mut group_of = HashMap::new();
            for (index, morph) in solid.asset().morphs.iter().enumerate() {
                let group = *group_of.entry(&morph.name).or_insert_with(|| {
                    groups.push((format!("morph.{}", morph.name), Vec::new()));
                    groups.len() - 1
                });
                groups[group].1.push(Track::Morph(index));
            }
        }
        Body::Light(lamp) => {
            vector("position", Property::POSITION, matches!(lamp.kind, LampKind::Point | LampKind::Spot { .. }));
            vector("direction", Property::DIRECTION, matches!(lamp.kind, LampKind::Sun | LampKind::Spot { .. }));
            vector("color", Property::TINT, true);
            singles.push(Property::Intensity);
        }
        Body::Camera(camera) => {
            vector("position", Property::POSITION, camera.has_position);
            vector("target", Property::TARGET, camera.has_target);
            singles
                .extend([Property::Orbit, if camera.has_view_height { Property::ViewHeight } else { Property::Fov }]);
        }
        _ => {}
    }
    singles.into_iter().map(|property| group(property.name(), &[property])).chain(groups).collect()
}

/// The tracks that `name` stands for on the 3D entity `id`. A morph's name works without `morph.`.
pub fn tracks(body: &Body, id: &str, name: &str, place: &Place) -> Result<Vec<Track>, Diagnostic> {
    let aspects = aspects(body);
    let found = aspects
        .iter()
        .find(|(known, _)| known == name)
        .or_else(|| aspects.iter().find(|(known, _)| known.strip_prefix("morph.") == Some(name)));
    found.map(|(_, tracks)| tracks.clone()).ok_or_else(|| {
        let is_unplaced = name != "fov"
            && matches!(body, Body::Camera(_))
            && (["position", "target"].contains(&name) || Property::OF_CAMERA.iter().any(|own| own.name() == name));
        match is_unplaced {
            true => place.error(
                format!("`{name}` of `{id}` has no value to start from"),
                "give the shot's `camera3d` a `position` and `target`, or a `view_height`",
            ),
            false => Diagnostic {
                message: format!("`{id}` has no property `{name}`"),
                ..place.unknown("property", name, aspects.iter().map(|(known, _)| known))
            },
        }
    })
}
