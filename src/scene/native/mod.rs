//! Reads pegbar's own scene files.

mod camera3d;
mod cards;
mod cutouts;
mod entity;
mod models;
pub mod showcase;
mod solids;

use std::cell::Cell;
use std::path::Path;

use super::assets::Assets;
use super::context::{Context, DEFAULT_SIZE, easing, frame_rate, stage_side};
use super::model::{Body, Direction, Entity, Layer, Scene, Shot};
use super::style::{self, Style};
use super::{actions, camera, dialogue, sounds, transition};
use crate::color::Color;
use crate::diagnostic::{Diagnostic, Place, Report};
use crate::input::{Dialect, Fields, Keys, Named, Node, Reader, read_document};
use crate::limits;
use crate::motion::Easing;
use crate::rate::FrameRate;
use entity::Inherited;

const FORMAT_VERSION: u32 = 1;

const SCENE: Keys = Keys::of(
    "a scene",
    &[
        "pegbar",
        "title",
        "fps",
        "size",
        "step_hz",
        "background",
        "style",
        "default_easing",
        "cast",
        "shots",
        "closing_transition",
    ],
)
.unlisted(&["$schema", "sounds"])
.unsupported(&["sets", "gestures", "include"]);

const SHOT: Keys = Keys::of(
    "a shot",
    &[
        "id",
        "duration",
        "step_hz",
        "background",
        "style",
        "transition",
        "camera",
        "camera3d",
        "entities",
        "actions",
        "dialogue",
    ],
)
.unlisted(&["sounds"])
.unsupported(&["set", "continue", "include"]);

/// What shots inherit from the top of the file.
struct Defaults<'a> {
    step_hz: Option<f64>,
    background: Color,
    style: Style,
    cast: &'a [(Named, Node)],
}

pub fn read(path: &Path, step_hz: Option<f64>, report: &Report) -> Option<Scene> {
    let document = read_document(path, &Place::start_of(path), report)?;
    report.ok(check_version(&document))?;
    let fields = Reader { report, dialect: Dialect::Pegbar }.fields(&document, SCENE)?;
    let context = Context {
        report,
        dialect: Dialect::Pegbar,
        rate: fields.optional("fps", frame_rate).unwrap_or(FrameRate::whole(24)),
        size: fields
            .optional("size", |node| node.array(stage_side))
            .map_or(DEFAULT_SIZE, |size| size.map(|side| side as u32)),
        default_easing: fields.optional("default_easing", easing).unwrap_or(Easing::EaseInOut),
        assets: &Assets::default(),

        counts_frames: &Cell::new(false),
    };
    let defaults = Defaults {
        step_hz: step_hz.or(context.stepping(&fields, None)),
        background: fields.optional("background", Node::color).unwrap_or(Color::WHITE),
        style: fields.get("style").map(|node| style::read(node, Style::default(), false, &context)).unwrap_or_default(),
        cast: fields.entries("cast"),
    };
    entity::check_cast(defaults.cast, &context);
    let closing = fields.get("closing_transition").and_then(|node| transition::read_closing(node, &context));
    let listed = fields.required("shots", |node| match node.list()? {
        [] => Err(node.expected("at least one shot", "add one, such as `- {id: first, duration: 2}`")),
        shots => Ok(shots),
    })?;
    let shots: Vec<Shot> =
        listed.iter().zip(1..).filter_map(|(node, number)| shot(node, number, &defaults, &context)).collect();
    context.check_shots(&shots, fields.place());
    transition::check(&shots, closing.as_ref(), &context);
    let sounds = sounds::read(fields.list("sounds"), Scene::length_of(&shots, context.rate), &context);
    let size_place = fields.get("size").unwrap_or(&document).place.clone();
    Some(Scene { rate: context.rate, size: context.size, size_place, shots, closing, sounds })
}

/// Nothing else can be trusted in a file of another format, so this is reported alone.
fn check_version(document: &Node) -> Result<(), Diagnostic> {
    let start = format!("a scene starts with `pegbar: {FORMAT_VERSION}` and lists its `shots:`");
    let Some(version) = document.get("pegbar") else {
        let problem = if document.is_null() { "the file is empty" } else { "the file has no `pegbar` version" };
        return Err(document.place.error(problem, start));
    };
    match version.count() {
        Ok(FORMAT_VERSION) => Ok(()),
        Ok(newer) if newer > FORMAT_VERSION => Err(version.place.error(
            format!("the scene is in format {newer}, and this pegbar reads format {FORMAT_VERSION}"),
            "install a newer pegbar",
        )),
        _ => Err(version.expected("a format version", start)),
    }
}

fn shot(node: &Node, number: usize, defaults: &Defaults, context: &Context) -> Option<Shot> {
    let fields = context.fields(node, SHOT)?;
    context.counts_frames.set(false);
    let id = fields
        .optional("id", Node::named)
        .unwrap_or_else(|| Named { name: format!("shot{number}"), place: node.place.clone() });
    let duration = fields.required("duration", |node| match node.is_map() || node.text() == Ok("auto") {
        true => Err(node.place.unsupported("an automatic `duration`")),
        false => context.duration(node),
    });
    let frames = duration.map_or(limits::FRAMES / 1000, |duration| context.frames_in(duration));
    // With no length to go by, nothing should be blamed for running past it.
    let duration = duration.unwrap_or(limits::SECONDS);
    let step_hz = context.stepping(&fields, defaults.step_hz);
    let style = fields.get("style").map_or(defaults.style, |node| style::read(node, defaults.style, false, context));
    let mut entities = entity::read_list(
        fields.list("entities"),
        defaults.cast,
        Inherited { step_hz, surface: style.surface },
        context,
    );
    let mut actions = add_camera3d(&mut entities, &fields, duration, context);
    actions.extend(actions::read_list(fields.list("actions"), context));
    let mut dialogue = dialogue::read(fields.list("dialogue"), context);
    // A member of the cast who is not in the shot speaks from off screen.
    dialogue.retain(|line| {
        entities.iter().any(|entity| entity.id.name == line.speaker.name)
            || !defaults.cast.iter().any(|(id, _)| id.name == line.speaker.name)
    });
    Some(Shot {
        id,
        duration,
        frames,
        background: fields.optional("background", Node::color).unwrap_or(defaults.background),
        grain: style.grain,
        transition: fields.get("transition").and_then(|node| transition::read(node, context)),
        camera: fields.get("camera").map(|node| camera::read(node, duration, context)).unwrap_or_default(),
        layers: (0..entities.len()).map(|entity| Layer { entity, part: None }).collect(),
        entities,
        actions,
        dialogue,
        sounds: sounds::read(fields.list("sounds"), duration, context),
        step_hz,
        counts_frames: context.counts_frames.get(),
    })
}

/// Gives a shot that has 3D entities its camera, and returns the camera's own moves.
fn add_camera3d(entities: &mut Vec<Entity>, shot: &Fields, duration: f64, context: &Context) -> Vec<Direction> {
    let written = shot.get("camera3d").map(|node| camera3d::read(node, duration, context));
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
