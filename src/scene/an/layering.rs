//! `an`'s draw order: environments, then figures, then the planes in front of them, except that
//! `stage.after` puts an entity straight after another entity or a plane.

use std::collections::{HashMap, HashSet};

use crate::base::diagnostic::Report;
use crate::input::Named;
use crate::scene::model::{Entity, EntityKind, Layer};

/// What decides an entity's turn to be painted.
pub struct Stacking {
    /// For an environment, how many of its planes lie behind the figures.
    pub planes_behind: Option<usize>,
    pub after: Option<Named>,
}

/// The layers back to front. An entity that follows a plane is also given that plane's parallax.
pub fn layers(entities: &mut [Entity], stackings: &[Stacking], report: &Report) -> Vec<Layer> {
    let own_layers: Vec<Vec<Layer>> = (entities.iter().zip(stackings).enumerate())
        .map(|(entity, (own, stacking))| match (own.rig(), stacking.planes_behind) {
            (Some(rig), Some(_)) => (0..rig.parts.len()).map(|part| Layer { entity, part: Some(part) }).collect(),
            _ => vec![Layer { entity, part: None }],
        })
        .collect();
    let mut leaders = HashMap::new();
    for (entity, layers) in entities.iter().zip(&own_layers) {
        for &layer in layers {
            leaders.insert(entity.id.name.clone(), layer);
            if let (Some(rig), Some(part)) = (entity.rig(), layer.part) {
                leaders.insert(format!("{}/{}", entity.id.name, rig.parts[part].name), layer);
            }
        }
    }

    let mut followers: HashMap<Layer, Vec<Layer>> = HashMap::new();
    let [mut behind, mut figures, mut in_front] = [const { Vec::new() }; 3];
    for (entity, (stacking, layers)) in stackings.iter().zip(&own_layers).enumerate() {
        let leader = stacking.after.as_ref().and_then(|after| leader(after, &leaders, entities, report));
        match (leader, stacking.planes_behind) {
            (Some(leader), _) => {
                followers.entry(leader).or_default().extend(layers);
                let names_plane = stacking.after.as_ref().is_some_and(|after| after.name.contains('/'));
                if let (true, Some(rig), Some(plane)) = (names_plane, entities[leader.entity].rig(), leader.part) {
                    let parallax = rig.parts[plane].parallax;
                    if let EntityKind::Flat(flat) = &mut entities[entity].kind {
                        flat.parallax = parallax;
                    }
                }
            }
            (None, Some(count)) => {
                behind.extend(&layers[..count]);
                in_front.extend(&layers[count..]);
            }
            (None, None) => figures.extend(layers),
        }
    }

    let mut waiting: Vec<Layer> = [behind, figures, in_front].concat().into_iter().rev().collect();
    let mut ordered = Vec::new();
    while let Some(layer) = waiting.pop() {
        ordered.push(layer);
        waiting.extend(followers.remove(&layer).into_iter().flatten().rev());
    }
    let stranded: HashSet<usize> = followers.into_values().flatten().map(|layer| layer.entity).collect();
    for after in stranded.into_iter().filter_map(|entity| stackings[entity].after.as_ref()) {
        let message = format!("following `{}` leads round in a circle", after.name);
        report.add(after.place.error(message, "remove one `after` from the circle"));
    }
    ordered
}

fn leader(after: &Named, leaders: &HashMap<String, Layer>, entities: &[Entity], report: &Report) -> Option<Layer> {
    let owner = after.name.split('/').next();
    let already_reported = || {
        entities.iter().any(|entity| Some(&*entity.id.name) == owner && matches!(entity.kind, EntityKind::Unreadable))
    };
    let leader = leaders.get(&after.name).copied();
    if leader.is_none() && !already_reported() {
        let mut names: Vec<&String> = leaders.keys().collect();
        names.sort();
        report.add(after.place.unknown("entity or plane", &after.name, names));
    }
    leader
}
