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
    // An environment has a layer for each plane, and any other entity has one layer.
    let mut own_layers: Vec<Vec<Layer>> = Vec::with_capacity(entities.len());
    for (entity, (own, stacking)) in entities.iter().zip(stackings).enumerate() {
        if let Some(rig) = own.rig()
            && stacking.planes_behind.is_some()
        {
            own_layers.push((0..rig.parts.len()).map(|part| Layer { entity, part: Some(part) }).collect());
        } else {
            own_layers.push(vec![Layer { entity, part: None }]);
        }
    }

    // These are the names that `after` may give. An entity's own name stands for its last layer.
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
    let mut behind: Vec<Layer> = Vec::new();
    let mut figures: Vec<Layer> = Vec::new();
    let mut in_front: Vec<Layer> = Vec::new();
    for (entity, (stacking, layers)) in stackings.iter().zip(&own_layers).enumerate() {
        let leader = stacking.after.as_ref().and_then(|after| leader(after, &leaders, entities, report));
        match (leader, stacking.planes_behind) {
            (Some(leader), _) => {
                followers.entry(leader).or_default().extend(layers);
                let names_plane = stacking.after.as_ref().is_some_and(|after| after.name.contains('/'));
                if names_plane
                    && let Some(rig) = entities[leader.entity].rig()
                    && let Some(plane) = leader.part
                {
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

    // The next layer to paint is on top of this stack, and each layer's followers go straight after it.
    let mut waiting: Vec<Layer> = [behind, figures, in_front].concat().into_iter().rev().collect();
    let mut ordered = Vec::new();
    while let Some(layer) = waiting.pop() {
        ordered.push(layer);
        if let Some(following) = followers.remove(&layer) {
            waiting.extend(following.into_iter().rev());
        }
    }

    // A follower that was never reached is in a circle, or follows one.
    let stranded: HashSet<usize> = followers.into_values().flatten().map(|layer| layer.entity).collect();
    for entity in stranded {
        let Some(after) = &stackings[entity].after else { continue };
        let message = format!("following `{}` leads round in a circle", after.name);
        report.add(after.place.error(message, "remove one `after` from the circle"));
    }
    ordered
}

fn leader(after: &Named, leaders: &HashMap<String, Layer>, entities: &[Entity], report: &Report) -> Option<Layer> {
    if let Some(&leader) = leaders.get(&after.name) {
        return Some(leader);
    }
    // An unreadable entity has had its own error, and its planes are not known.
    let owner = after.name.split('/').next();
    let already_reported =
        entities.iter().any(|entity| Some(&*entity.id.name) == owner && matches!(entity.kind, EntityKind::Unreadable));
    if !already_reported {
        let mut names: Vec<&String> = leaders.keys().collect();
        names.sort();
        report.add(after.place.unknown("entity or plane", &after.name, names));
    }
    None
}
