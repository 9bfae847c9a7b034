//! Plays a shot for a reader that needs its times, its subjects' places or its ending.

use glam::DVec2;

use super::director::Director;
use super::timeline::Track;
use super::tree::{NodeId, Tree, lineage};
use super::{Landings, Stage, three_d};
use crate::base::color::Color;
use crate::base::diagnostic::{Diagnostic, Report};
use crate::base::geometry::Rect;
use crate::input::Named;
use crate::motion::property::Property;
use crate::scene::model::{Amount, Attach, Body, Direction, DirectionKind, Scene, Set, Shot};
use crate::scene::rehearsal::{Played, Rehearsal, Spans};

pub struct Rehearser;

struct PlayedShot<'a> {
    stage: Stage,
    shot: &'a Shot,
    tree: Tree<'a>,
}

impl Rehearsal for Rehearser {
    fn spans(&self, scene: &Scene, shot: &Shot) -> Spans {
        let lands = Direction::all(&shot.actions).iter().any(|own| matches!(own.kind, DirectionKind::StopRagdoll(_)));
        let landings = if lands { Stage::land(scene, shot, &Report::default()).1 } else { Landings::new() };
        let report = Report::default();
        let mut director = Director::new(scene, shot, &landings, &report);
        director.direct();
        let mind_length = director.minds_length || lands || shot.entities.iter().any(|entity| entity.body.is_3d());
        Spans { each: director.spans, mind_length }
    }

    fn play<'a>(&self, scene: &'a Scene, shot: &'a Shot) -> Box<dyn Played + 'a> {
        let mut stage = Stage::compile(scene, shot, &Report::default());
        // Mouths change no framing, and would need their sound decoded.
        stage.actors.iter_mut().flatten().filter_map(|actor| actor.face.as_mut()).for_each(|face| face.hush());
        Box::new(PlayedShot { stage, shot, tree: Tree::new(shot, scene.size) })
    }
}

impl PlayedShot<'_> {
    fn frame_at(&self, time: f64) -> u32 {
        self.stage.rate.frames_in(time).round() as u32
    }

    /// Its node, or its card's; and on a model perhaps a bone.
    fn find(&self, subject: &Named) -> Result<Option<(NodeId, Option<usize>)>, Diagnostic> {
        let (id, below) = subject.name.split_once('/').unwrap_or((&subject.name, ""));
        let Some((root, entity)) =
            self.tree.find(id, &subject.place)?.and_then(|root| Some((root, self.tree.nodes[root.0].entity?)))
        else {
            return Ok(None);
        };
        match (&self.shot.entities[entity].body, self.shot.card_of(entity)) {
            (Body::Solid(solid), _) if !below.is_empty() => {
                let unknown =
                    || subject.place.error(format!("`{id}` has no bone `{below}`"), "`pegbar inspect` lists its bones");
                Ok(Some((root, Some(solid.character.find_bone(below).ok_or_else(unknown)?))))
            }
            (_, Some(card)) => Ok(Some((self.tree.root_of(card), None))),
            _ => Ok(self.tree.find(&subject.name, &subject.place)?.map(|node| (node, None))),
        }
    }

    fn on_a_solid(&self, subject: (NodeId, Option<usize>), time: f64) -> Option<(Rect, DVec2)> {
        self.stage.layer3d.as_ref()?.on_stage(&self.stage, subject, time)
    }

    /// What each channel of an entity shows at `time`, as the name and value that would set it.
    fn state(&self, node: NodeId, time: f64) -> Vec<(String, Amount)> {
        let stage = &self.stage;
        let own = &self.stage.nodes[node.0];
        let Some(entity) = own
            .entity
            .map(|entity| &self.shot.entities[entity])
            .filter(|entity| !matches!(entity.body, Body::Camera(_)))
        else {
            return Vec::new();
        };
        // Where an unplaced character stands depends on who else is in the shot.
        let spread = matches!(entity.body, Body::Character(_)) && own.part.is_none();
        let mut state = Vec::from_iter(spread.then(|| ("x".to_owned(), Amount::Number(own.rest[Property::X]))));
        for (_, track, channel) in stage.timeline.of(node) {
            let Some(shown) = channel.at(time).filter(|_| !channel.is_animation_at(time)) else { continue };
            let word = |name: &str| Amount::Word(Named { name: name.into(), place: entity.id.place.clone() });
            state.extend(match (*track, &entity.body) {
                (Track::Property(property), Body::Light(_)) if Property::TINT.contains(&property) => {
                    let [r, g, b] = Property::TINT
                        .map(|channel| (three_d::values_at(stage, node, time)[channel] * 255.0).round() as u8);
                    Some(("color".into(), Amount::Color(Color([r, g, b, 255]))))
                }
                (Track::Property(property), body) => {
                    let is_named = if body.is_3d() {
                        three_d::direct::tracks(body, "", property.name(), &entity.id.place).is_ok()
                    } else {
                        stage.beats_pose(node, property, &shown, time)
                    };
                    is_named.then(|| (property.name().into(), Amount::Number(shown.value)))
                }
                (Track::Swap(set), _) => entity
                    .rig()
                    .map(|rig| (rig.sets[set].name.clone(), word(&rig.sets[set].keys[shown.value as usize].name))),
                (Track::Morph(morph), Body::Solid(solid)) => {
                    Some((format!("morph.{}", solid.asset().morphs[morph].name), Amount::Number(shown.value)))
                }
                _ => None,
            });
        }
        state
    }
}

impl Played for PlayedShot<'_> {
    fn extent(&self, subject: &Named, time: f64) -> Result<Option<Rect>, Diagnostic> {
        let Some(found @ (node, _)) = self.find(subject)? else { return Ok(None) };
        if let Some((area, _)) = self.on_a_solid(found, time) {
            return Ok(Some(area));
        }
        let stage = &self.stage;
        let mut pose = self.stage.pose(self.frame_at(time));
        // One that is about to pop in, fade in or turn is framed as it will be.
        let root = lineage(&stage.nodes, node).last().unwrap_or(node);
        let values = &mut pose.values[root.0];
        let rest = &stage.nodes[root.0].rest;
        values[Property::ScaleY] =
            if values[Property::ScaleY] == 0.0 { rest[Property::ScaleY] } else { values[Property::ScaleY] };
        values[Property::ScaleX] =
            values[Property::ScaleX].abs().max(0.5 * values[Property::ScaleY].abs()).copysign(values[Property::ScaleX]);
        values[Property::Alpha] = 1.0;
        pose.values[NodeId::CAMERA.0] = Default::default();
        Ok(stage.extent([node].into_iter().chain(self.tree.descendants(node)), &pose, &stage.place(&pose, stage.size)))
    }

    fn track(&self, subject: &Named, times: &[f64]) -> Result<Vec<DVec2>, Diagnostic> {
        let found = self.find(subject)?.unwrap_or((NodeId::CAMERA, None));
        let flat = |time| self.stage.to_stage(found.0, &self.stage.pose(self.frame_at(time))).translation;
        Ok(times
            .iter()
            .map(|&time| self.on_a_solid(found, time).map_or_else(|| flat(time), |(_, origin)| origin))
            .collect())
    }

    fn ending(&self, named: &Named) -> (Vec<Direction>, Vec<Diagnostic>) {
        let stage = &self.stage;
        let frame = self.shot.frames;
        // Just past its end, so that a move which ends with the shot is over.
        let time = stage.rate.seconds(frame.into()).max(self.shot.duration) + 1e-7;
        let name = |name: &str| Named { name: name.into(), place: named.place.clone() };
        let set = |node: NodeId, (property, value): (String, Amount)| {
            DirectionKind::Set(Set { target: name(&stage.nodes[node.0].path), property: name(&property), value })
        };
        let mut kinds: Vec<DirectionKind> = (1..stage.nodes.len())
            .map(NodeId)
            .flat_map(|node| self.state(node, time).into_iter().map(move |state| (node, state)))
            .map(|(node, state)| set(node, state))
            .collect();
        for (index, hold) in stage.holds.iter().enumerate().filter(|(_, hold)| hold.covers(frame)) {
            let (values, grip) = stage.release(index, frame);
            kinds.extend(
                values
                    .into_iter()
                    .map(|(property, value)| set(hold.held, (property.name().into(), Amount::Number(value)))),
            );
            kinds.push(DirectionKind::Attach(Box::new(Attach { at: None, grip: Some(grip), ..hold.attach.clone() })));
        }
        let mut warnings = Vec::new();
        for (node, clip, is_limp) in stage.layer3d.iter().flat_map(|solids| solids.endings(stage, time, named)) {
            kinds.extend(clip.map(|play| DirectionKind::Play(Box::new(play))));
            let message = format!(
                "`{}` is still limp when `{}` ends, and starts this shot on its feet",
                stage.nodes[node.0].path, named.name
            );
            warnings.extend(is_limp.then(|| named.place.warning(message, "stop its ragdoll in that shot")));
        }
        (kinds.into_iter().map(|kind| Direction::at(0.0, kind, &named.place)).collect(), warnings)
    }
}
