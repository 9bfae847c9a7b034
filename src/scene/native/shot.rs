//! Reads one shot, with everything that it says by reference resolved into plain entities and actions.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;

use super::camera3d;
use super::entity::{self, Inherited};
use super::library::lookup;
use super::staging::Staging;
use super::timing::Timing;
use crate::art::text::Lettering;
use crate::base::color::Color;
use crate::base::rate::FrameRate;
use crate::input::{Fields, Keys, Named, Node};
use crate::rig2d::rig::Part;
use crate::scene::anchors::Anchors;
use crate::scene::context::Context;
use crate::scene::model::{Body, Direction, DirectionKind, Entity, Layer, Line, Scene, Shot};
use crate::scene::rehearsal::Rehearsal;
use crate::scene::style::{self, Style};
use crate::scene::voices::Voices;
use crate::scene::{actions, camera, dialogue, sounds, subtitles, transition};

const SHOT: Keys = Keys::of(
    "a shot",
    &[
        "id",
        "duration",
        "set",
        "continue",
        "step_hz",
        "background",
        "style",
        "transition",
        "camera",
        "cameras",
        "camera3d",
        "entities",
        "actions",
        "dialogue",
        "sounds",
    ],
);

/// What shots take from the top of the file.
pub struct Shots<'a> {
    pub step_hz: Option<f64>,
    pub background: Color,
    pub style: Style,
    pub cast: Vec<(Named, Node)>,
    pub sets: Vec<(Named, Node)>,
    pub cameras: Vec<(Named, Node)>,
    pub voices: Voices,
    pub subtitles: Option<Arc<Lettering>>,
    /// It has no shots.
    pub settings: &'a Scene,
    pub rehearsal: &'a dyn Rehearsal,
}

/// What is known of a shot from its text alone.
pub struct Plan<'a> {
    pub node: &'a Node,
    pub id: Named,
    /// The index of the shot that it continues, and where it says so.
    pub continues: Option<(usize, Named)>,
    staging: Staging,
}

/// How much of a shot is read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Its length and its lines, which must hang from no action.
    Lines,
    /// Its entities and actions too.
    Actions,
    /// Whatever else decides how it leaves things, for a shot that continues it.
    Ending,
    Whole,
}

impl Shots<'_> {
    pub fn plans<'n>(&self, nodes: &'n [Node], context: &Context) -> Vec<Plan<'n>> {
        let mut plans = Vec::<Plan>::new();
        let mut indices = HashMap::<String, usize>::new();
        for node in nodes {
            let Some(fields) = context.fields(node, SHOT) else { continue };
            let continues = fields.optional("continue", |node| {
                let name = node.named()?;
                let ids = plans.iter().map(|plan| &plan.id.name);
                let index =
                    indices.get(&name.name).ok_or_else(|| node.place.unknown("earlier shot", &name.name, ids))?;
                Ok((*index, name))
            });
            let earlier = continues.as_ref().map(|(index, _)| &plans[*index].staging);
            let staging = Staging::of(&fields, earlier, &self.sets, context);
            let unnamed = || Named { name: format!("shot{}", plans.len() + 1), place: fields.place().clone() };
            let id = fields.optional("id", Node::named).unwrap_or_else(unnamed);
            indices.entry(id.name.clone()).or_insert(plans.len());
            plans.push(Plan { node, id, continues, staging });
        }
        plans
    }

    /// The shot with its entities, and as yet no length. Every picture and model is loaded here.
    pub fn staged(&self, plan: &Plan, detail: Detail, context: &Context) -> Shot {
        let empty = Shot::empty(plan.id.clone(), 0.0, 1);
        let Some(fields) = &context.fields(plan.node, SHOT) else { return empty };
        context.counts_frames.set(false);
        let inherited = |key| plan.staging.get(fields, key);
        let step_hz = inherited("step_hz")
            .and_then(|node| context.report.ok(context.step_hz(node)))
            .or(self.step_hz)
            .filter(|&hz| hz > 0.0);
        let style = inherited("style").map_or(self.style, |node| style::read(node, self.style, false, context));
        let entities = if detail == Detail::Lines { &[][..] } else { &plan.staging.entities };
        Shot {
            background: inherited("background")
                .and_then(|node| context.report.ok(node.color()))
                .unwrap_or(self.background),
            grain: style.grain,
            transition: fields.get("transition").and_then(|node| transition::read(node, context)),
            entities: entity::read_list(entities, &self.cast, Inherited { step_hz, surface: style.surface }, context),
            step_hz,
            counts_frames: context.counts_frames.get(),
            subtitles: self.subtitles.clone(),
            ..empty
        }
    }

    /// Gives a staged shot its lines, actions, length, sounds and camera. `before` is the shot that
    /// it follows, and `continued` gives any earlier one, with its ending.
    pub fn directed<'s>(
        &self,
        plan: &Plan,
        (mut shot, detail): (Shot, Detail),
        before: Option<&Shot>,
        continued: impl Fn(usize) -> &'s Shot,
        context: &Context,
    ) -> Shot {
        let Some(fields) = &context.fields(plan.node, SHOT) else { return shot };
        let staging = &plan.staging;
        let acts = detail > Detail::Lines;
        context.counts_frames.set(shot.counts_frames);
        let mut carried = Vec::new();
        if let Some((index, name)) = plan.continues.as_ref().filter(|_| acts) {
            let (ending, warnings) = self.rehearsal.play(self.settings, continued(*index)).ending(name);
            carried.extend(ending.into_iter().filter(|direction| staging.keeps(fields, direction)));
            warnings.into_iter().for_each(|warning| context.report.add(warning));
        }
        let cameras = &[&staging.cameras[..], &self.cameras].concat();
        let [camera, camera3d] = ["camera", "camera3d"].map(|key| {
            let node = staging.get(fields, key).filter(|_| acts)?;
            if node.is_map() { Some(node) } else { context.report.ok(lookup("camera", node, cameras)) }
        });
        let running_on = before.map(|before| lines_running_into(&shot, before, context.rate)).unwrap_or_default();
        let written = shot.entities.len();
        let lines = fields.list("dialogue");
        let nodes = if acts { [lines, &staging.actions, fields.list("actions")].concat() } else { lines.to_vec() };
        let timing = Timing {
            duration: fields.required("duration", Ok),
            nodes: &nodes,
            scene: self.settings,
            rehearsal: self.rehearsal,
        };
        let anchors = Anchors::default();
        let has_length = timing.settle(&mut shot, &anchors, context, |shot, context| {
            shot.dialogue = dialogue::read(lines, running_on.clone(), Some(&self.voices), context);
            self.find_speakers(shot);
            shot.entities.truncate(written);
            shot.actions = carried.clone();
            shot.actions.extend(add_camera3d(&mut shot.entities, camera3d, fields, shot.duration, context));
            shot.layers = (0..shot.entities.len()).map(|entity| Layer { entity, part: None }).collect();
            shot.actions.extend(actions::read_list(&nodes[lines.len()..], context));
            let keys = camera.and_then(|camera| camera.get("keys")?.list().ok()).unwrap_or_default().iter();
            keys.filter_map(|key| context.time(key.get("start").or(key.get("at"))?).ok()).fold(0.0, f64::max)
        });
        if detail < if camera_moves_a_holder(&shot) { Detail::Ending } else { Detail::Whole } {
            return shot;
        }
        let ids = shot.dialogue.iter().filter_map(|line| line.id.as_ref());
        context.check_unique(
            "line or action",
            ids.chain(Direction::all(&shot.actions).into_iter().filter_map(|direction| direction.cueing.id.as_ref())),
        );

        let context = &Context { anchors: Some(&anchors), ..*context };
        shot.sounds = sounds::read(fields.list("sounds"), shot.duration, context);
        let played = OnceCell::new();
        let subjects = camera::Subjects {
            cameras,
            played: &|| &**played.get_or_init(|| self.rehearsal.play(self.settings, &shot)),
        };
        // Following someone for the length that stands in for an unreadable one would take seconds.
        let camera = camera.map(|node| node.without(if has_length { &[] } else { &["follow"] }));
        let camera =
            camera.map(|node| camera::read(&node, shot.duration, Some(&subjects), context)).unwrap_or_default();
        drop(played);
        shot.camera = camera;
        subtitles::check(&shot, context);
        shot
    }

    /// A member of the cast who is not in the shot speaks from off screen, as does whoever was cut away from.
    fn find_speakers(&self, shot: &mut Shot) {
        for line in &mut shot.dialogue {
            let is_in_shot = shot.entities.iter().any(|entity| entity.id.name == line.speaker.name);
            line.is_on_screen = is_in_shot
                || !(line.is_carried
                    || self.voices.has(&line.speaker.name)
                    || self.cast.iter().any(|(id, _)| id.name == line.speaker.name));
        }
    }
}

/// The one way in which the flat camera can change where things end up: a plane moves with it.
fn camera_moves_a_holder(shot: &Shot) -> bool {
    let is_in_play = |id: &str| {
        Direction::all(&shot.actions).into_iter().any(|direction| match &direction.kind {
            DirectionKind::Attach(attach) => attach.to.name.split('/').next() == Some(id),
            _ => false,
        })
    };
    let drifts = |part: &Part| part.parallax != DVec2::ONE || part.period.is_some();
    let mut entities = shot.entities.iter();
    entities.any(|entity| entity.rig().is_some_and(|rig| rig.parts.iter().any(drifts)) && is_in_play(&entity.id.name))
}

/// The lines of `before` that are still being spoken when `shot` starts, in its time.
pub fn lines_running_into(shot: &Shot, before: &Shot, rate: FrameRate) -> Vec<Line> {
    let elapsed = rate.seconds(
        f64::from(before.frames) - f64::from(shot.transition.as_ref().map_or(0, |transition| transition.overlap())),
    );
    let unfinished = before
        .dialogue
        .iter()
        .filter(|line| line.start < before.duration && line.start + line.duration > elapsed + 1e-6);
    unfinished
        .map(|line| Line {
            start: line.start - elapsed,
            is_carried: true,
            runs_on: line.runs_on && line.is_carried,
            id: None,
            anchor: None,
            follows: false,
            ..line.clone()
        })
        .collect()
}

/// Gives a shot that has 3D entities its camera, and returns the camera's own moves.
fn add_camera3d(
    entities: &mut Vec<Entity>,
    node: Option<&Node>,
    shot: &Fields,
    duration: f64,
    context: &Context,
) -> Vec<Direction> {
    let written = node.map(|node| camera3d::read(node, duration, context));
    if !entities.iter().any(|entity| matches!(entity.body, Body::Solid(_) | Body::Unreadable)) {
        let idle =
            entities.iter().filter(|entity| entity.body.is_3d()).chain(written.as_ref().map(|(camera, _)| camera));
        for Entity { id, .. } in idle {
            let message = format!("`{}` has no effect, since the shot has no model or box", id.name);
            context.report.add(id.place.warning(message, "remove it; flat art is not lit, and follows `camera`"));
        }
        if written.is_none() {
            return Vec::new();
        }
    }
    let (camera, moves) = written.unwrap_or_else(|| (camera3d::unwritten(shot.place()), Vec::new()));
    entities.push(camera);
    moves
}
