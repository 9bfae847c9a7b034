//! `continue`: the state in which one shot ends, as the actions that open another.

use super::cast::Cast;
use super::timing::{self, Written};
use super::{Shot, carried};
use crate::base::diagnostic::Report;
use crate::input::Named;
use crate::motion::property::Property;
use crate::rig2d::TEXT_SET;
use crate::scene::model::{
    Action, ActionKind, Attach, ClipOptions, Effect, Entity, EntityKind, Play, Restore, Settings, Staged, Staging,
};
use crate::stage::Stage;
use crate::stage::three_d::ModelEnding;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;

/// The actions that open a shot as `earlier` ends. They are said to be written at `named`, its `continue`.
pub fn ending(settings: &Settings, earlier: &Shot, written: Written, named: &Named, report: &Report) -> Vec<Action> {
    let cast = Cast::of(earlier, settings);
    let mut stage = timing::perform(settings, earlier, written, &cast).into_stage();
    let last_frame = stage.time_of(earlier.frames);
    // This is just past its end, so that a move which ends with the shot is over.
    let time = last_frame.max(earlier.duration) + 1e-7;
    let action = |path: &str, effect| Action::implied(0.0, Named::new(path, &named.place), effect);
    let mut actions = Vec::new();

    for (index, node) in stage.nodes.iter().enumerate().skip(1) {
        for state in state_of(NodeId(index), &stage, time) {
            actions.push(action(&node.path, Effect::Restore(state)));
        }
    }
    // The lines were needed until now, since they replace any mouth shape that was set before them.
    stage.hush();
    if settings.carries_acting {
        for (node, state) in carried::endings(&stage, time) {
            actions.push(action(&stage.nodes[node.0].path, Effect::Restore(state)));
        }
    }
    for (index, hold) in stage.holds.iter().enumerate() {
        if hold.covers(earlier.frames.into()) {
            let path = &stage.nodes[hold.held.0].path;
            let (values, grip) = stage.held_values(index, last_frame);
            for (property, value) in values {
                actions.push(action(path, Effect::Restore(Restore::Property(property, value))));
            }
            let attach = Attach { at: None, duration: 0.0, grip: Some(grip), ..hold.attach.clone() };
            actions.push(action(id_in(path), Effect::Attach(attach)));
        }
    }
    for ending in stage.model_endings(time) {
        let path = &stage.nodes[ending.node.0].path;
        if let Some(play) = lasting_clip(&ending, &cast, named) {
            actions.push(action(path, Effect::Play(Box::new(play))));
        }
        // A clip on the upper body that has no end of its own plays on.
        let upper =
            stage.acting_of(ending.node).and_then(|acting| acting.upper.last()).filter(|play| play.start < time);
        if let Some(upper) = upper.filter(|play| settings.carries_acting && play.clip.is_some()) {
            let elapsed = upper.offset + upper.speed * (last_frame - upper.start);
            let ending = ModelEnding { clip: Some((*upper, elapsed)), ..ending };
            if let Some(mut play) = lasting_clip(&ending, &cast, named) {
                play.clip.upper_body = true;
                actions.push(action(path, Effect::Play(Box::new(play))));
            }
        }
        if settings.carries_acting {
            if let Some(fallen) = stage.fallen(ending.node, last_frame) {
                actions.push(action(path, Effect::Restore(Restore::Limp(fallen))));
            }
        } else if ending.is_limp {
            let message =
                format!("`{path}` is still limp when `{}` ends, and starts this shot on its feet", named.name);
            report.add(named.place.warning(message, "stop its ragdoll in that shot"));
        }
    }
    actions
}

/// What the actions of a shot have left on one node.
fn state_of(node: NodeId, stage: &Stage, time: f64) -> Vec<Restore> {
    let mut state = Vec::new();
    let Some(entity) = stage.entity_of(node) else { return state };
    if let EntityKind::Camera(_) = entity.kind {
        return state;
    }
    // Where an unplaced character stands depends on who else is in the shot, so that is carried too.
    let own = &stage.nodes[node.0];
    if entity.character().is_some() && own.part.is_none() {
        state.push(Restore::Property(Property::X, own.rest[Property::X]));
    }
    for (track, value) in stage.lasting_values(node, time) {
        match track {
            Track::Property(property)
                if matches!(entity.kind, EntityKind::Light(_)) && Property::TINT.contains(&property) =>
            {
                // A light's colour is carried to the nearest one that a scene could write.
                state.push(Restore::Property(property, f64::from((value * 255.0).round() as u8) / 255.0));
            }
            // What presets lay on top of a model is over with the shot.
            Track::Property(property) if !property.can_be_set_on(&entity.owners()) => {}
            Track::Property(property) => state.push(Restore::Property(property, value)),
            Track::Swap(set) => {
                let set = &entity.rig().expect("only a rig has swap sets").sets[set];
                state.push(Restore::Swap { set: set.name.clone(), key: set.keys[value as usize].name.clone() });
            }
            Track::Turn(bone, property) => state.push(Restore::Turn(bone, property, value)),
            Track::Morph(morph) => {
                let asset = entity.solid().expect("only a model has morphs").asset();
                state.push(Restore::Morph { name: asset.morphs[morph].name.clone(), weight: value });
            }
            Track::PaintAfter => {
                let other = stage.painted_after(node, time);
                state.extend(other.map(|other| Restore::PaintAfter(stage.nodes[other.0].path.clone())));
            }
            Track::Drawing => {}
        }
    }
    state
}

/// The play that carries on a model's clip from where it had got to.
fn lasting_clip(ending: &ModelEnding, cast: &Cast, named: &Named) -> Option<Play> {
    let (playing, elapsed) = ending.clip?;
    let model = &cast.solid(ending.node)?.solid.model;
    let name = playing.clip.map_or("none", |clip| &model.clips[clip].source_name);
    Some(Play {
        speed: Some(playing.speed),
        rate: playing.speed,
        looping: Some(playing.looping),
        clip: ClipOptions {
            by_name: true,
            offset: Some(elapsed),
            in_place: playing.in_place.filter(|&in_place| in_place),
            ..ClipOptions::default()
        },
        ..Play::plain(Named::new(name, &named.place))
    })
}

/// The id of the entity that a path leads into.
fn id_in(path: &str) -> &str {
    path.split_once('/').map_or(path, |(id, _)| id)
}

/// Those of the `carried` actions that still apply in `staging`. A key that is given there beats them.
pub fn not_restaged(mut carried: Vec<Action>, staging: &Staging) -> Vec<Action> {
    let restaged = |id: &str| staging.restaged.get(id).map_or(&[][..], Vec::as_slice);
    let is_the_same = |id: &str| {
        staging.entities.iter().any(|entity: &Entity| entity.id.name == id)
            && !restaged(id).contains(&Staged::Everything)
    };
    carried.retain_mut(|action| {
        let ActionKind::Aimed(aimed) = &mut action.kind else { return true };
        let path = &aimed.target.name;
        let id = id_in(path);
        if !is_the_same(id) {
            return false;
        }
        let staged = restaged(id);
        if let Effect::Attach(attach) = &mut aimed.effect {
            if staged.contains(&Staged::Grip) {
                attach.grip = None;
            }
            return is_the_same(id_in(&attach.to.name)) && !staged.contains(&Staged::Hold);
        }
        // A text that was changed goes on naming its string in the pose, now with the one that `rest` chose.
        if let Effect::Restore(Restore::Swap { set, key }) = &mut aimed.effect
            && set == TEXT_SET
            && staged.contains(&Staged::SwapSet(TEXT_SET))
            && let Some(rest) = rest_string(staging, id)
        {
            *key = rest.into();
            return true;
        }
        !staged.iter().any(|&staged| beats(staged, &aimed.effect, &path[id.len()..]))
    });
    carried
}

/// The key of `texts` that the text of this id starts with. Its reader puts that one first.
fn rest_string<'a>(staging: &'a Staging, id: &str) -> Option<&'a str> {
    let entity = staging.entities.iter().find(|entity| entity.id.name == id)?;
    let set = entity.rig()?.sets.iter().find(|set| set.name == TEXT_SET)?;
    Some(&set.keys.first()?.name)
}

/// Whether a key that stages `staged` beats a carried `effect`. `below` is the rest of that one's path after its id.
fn beats(staged: Staged, effect: &Effect, below: &str) -> bool {
    let is_among = |properties: &[Property]| matches!(effect, Effect::Restore(Restore::Property(property, _)) if properties.contains(property));
    match staged {
        Staged::Properties(properties) => {
            // One who is put somewhere else has left their seat or the floor, and let go of what they were touching.
            let needs_its_place =
                matches!(effect, Effect::Restore(Restore::Seat(_) | Restore::Reach(..) | Restore::Limp(_)));
            below.is_empty() && (is_among(properties) || needs_its_place && properties.contains(&Property::X))
        }
        Staged::CardProperties(properties) => below == "/card" && is_among(properties),
        Staged::SwapSet(name) => matches!(effect, Effect::Restore(Restore::Swap { set, .. }) if set == name),
        Staged::Clip => matches!(effect, Effect::Play(_)),
        Staged::Hold | Staged::Grip => false,
        Staged::Everything => true,
    }
}
