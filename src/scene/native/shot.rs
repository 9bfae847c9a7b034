//! Reads one shot, with everything that it says by reference resolved into plain entities and actions.

use std::cell::OnceCell;

use super::entity::{self, Inherited};
use super::library::lookup;
use super::staging::Staging;
use super::timing::Timing;
use super::{camera3d, subtitles};
use crate::color::Color;
use crate::input::{Fields, Keys, Named, Node};
use crate::scene::anchors::Anchors;
use crate::scene::context::Context;
use crate::scene::model::{Body, Direction, Entity, Layer, Line, Scene, Shot};
use crate::scene::rehearsal::Rehearsal;
use crate::scene::style::{self, Style};
use crate::scene::voices::Voices;
use crate::scene::{actions, camera, dialogue, sounds, transition};
use crate::text::Lettering;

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

/// What shots take from the top of the file, and from those before them.
pub struct Shots<'a> {
    pub step_hz: Option<f64>,
    pub background: Color,
    pub style: Style,
    pub cast: Vec<(Named, Node)>,
    pub sets: Vec<(Named, Node)>,
    pub cameras: Vec<(Named, Node)>,
    pub voices: Voices,
    pub subtitles: Option<Lettering>,
    /// It has no shots.
    pub settings: &'a Scene,
    pub rehearsal: &'a dyn Rehearsal,
    pub read: Vec<Shot>,
    /// One for each of `read`.
    pub stagings: Vec<Staging>,
}

impl Shots<'_> {
    pub fn add(&mut self, node: &Node, context: &Context) {
        let Some(fields) = context.fields(node, SHOT) else { return };
        context.counts_frames.set(false);
        let earlier = fields.optional("continue", |node| {
            let (name, ids) = (node.named()?, self.read.iter().map(|shot| &shot.id.name));
            let index = ids
                .clone()
                .position(|id| *id == name.name)
                .ok_or_else(|| node.place.unknown("earlier shot", &name.name, ids))?;
            Ok((index, name))
        });
        let mut staging =
            Staging::of(&fields, earlier.as_ref().map(|(index, _)| &self.stagings[*index]), &self.sets, context);
        let mut carried = Vec::new();
        if let Some((index, name)) = &earlier {
            let (ending, warnings) = self.rehearsal.play(self.settings, &self.read[*index]).ending(name);
            carried.extend(ending.into_iter().filter(|direction| staging.keeps(&fields, direction)));
            warnings.into_iter().for_each(|warning| context.report.add(warning));
        }
        let own_cameras = staging.cameras.len();
        staging.cameras.extend(self.cameras.iter().cloned());
        let shot = self.shot(&fields, &staging, carried, context);
        staging.cameras.truncate(own_cameras);
        self.read.push(shot);
        self.stagings.push(staging);
    }

    fn shot(&self, fields: &Fields, staging: &Staging, carried: Vec<Direction>, context: &Context) -> Shot {
        let unnamed = || Named { name: format!("shot{}", self.read.len() + 1), place: fields.place().clone() };
        let inherited = |key| staging.get(fields, key);
        let step_hz = inherited("step_hz")
            .and_then(|node| context.report.ok(context.step_hz(node)))
            .or(self.step_hz)
            .filter(|&hz| hz > 0.0);
        let style = inherited("style").map_or(self.style, |node| style::read(node, self.style, false, context));
        let mut shot = Shot {
            background: inherited("background")
                .and_then(|node| context.report.ok(node.color()))
                .unwrap_or(self.background),
            grain: style.grain,
            transition: fields.get("transition").and_then(|node| transition::read(node, context)),
            entities: entity::read_list(
                &staging.entities,
                &self.cast,
                Inherited { step_hz, surface: style.surface },
                context,
            ),
            step_hz,
            ..Shot::empty(fields.optional("id", Node::named).unwrap_or_else(unnamed), 0.0, 1)
        };
        let [camera, camera3d] = ["camera", "camera3d"].map(|key| {
            inherited(key).and_then(|node| {
                if node.is_map() { Some(node) } else { context.report.ok(lookup("camera", node, &staging.cameras)) }
            })
        });
        let (written, running_on) = (shot.entities.len(), self.lines_running_into(&shot, context));
        let nodes = [fields.list("dialogue"), &staging.actions, fields.list("actions")].concat();
        let timing = Timing {
            duration: fields.required("duration", Ok),
            nodes: &nodes,
            scene: self.settings,
            rehearsal: self.rehearsal,
        };
        let anchors = Anchors::default();
        timing.settle(&mut shot, &anchors, context, |shot, context| {
            shot.dialogue = dialogue::read(fields.list("dialogue"), running_on.clone(), Some(&self.voices), context);
            self.find_speakers(shot);
            shot.entities.truncate(written);
            shot.actions =
                [carried.clone(), add_camera3d(&mut shot.entities, camera3d, fields, shot.duration, context)].concat();
            shot.layers = (0..shot.entities.len()).map(|entity| Layer { entity, part: None }).collect();
            shot.actions.extend(actions::read_list(&nodes[fields.list("dialogue").len()..], context));
            let keys = camera.and_then(|camera| camera.get("keys")?.list().ok()).unwrap_or_default().iter();
            keys.filter_map(|key| context.time(key.get("start").or(key.get("at"))?).ok()).fold(0.0, f64::max)
        });
        let ids = shot.dialogue.iter().filter_map(|line| line.id.as_ref());
        context.check_unique(
            "line or action",
            ids.chain(Direction::all(&shot.actions).into_iter().filter_map(|direction| direction.cueing.id.as_ref())),
        );

        let context = &Context { anchors: Some(&anchors), ..*context };
        shot.sounds = sounds::read(fields.list("sounds"), shot.duration, context);
        let played = OnceCell::new();
        let subjects = camera::Subjects {
            cameras: &staging.cameras,
            played: &|| &**played.get_or_init(|| self.rehearsal.play(self.settings, &shot)),
        };
        let camera = camera.map(|node| camera::read(node, shot.duration, Some(&subjects), context)).unwrap_or_default();
        drop(played);
        shot.camera = camera;
        self.subtitles.iter().for_each(|lettering| subtitles::burn(&mut shot, lettering, context));
        shot
    }

    /// The lines of the shot before that are still being spoken when `shot` starts, in its time.
    fn lines_running_into(&self, shot: &Shot, context: &Context) -> Vec<Line> {
        let Some(before) = self.read.last() else { return Vec::new() };
        let elapsed = context.rate.seconds(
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
