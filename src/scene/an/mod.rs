//! Translates a project of `an`, the Python animation tool, into a scene.

mod entities;
mod layering;
mod markdown;

use std::cell::Cell;
use std::collections::HashSet;
use std::path::Path;

use super::context::{Context, DEFAULT_SIZE, easing, frame_rate, stage_side};
use super::model::{Scene, Shot};
use super::{actions, camera, dialogue, sounds, transition};
use crate::base::color::Color;
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::base::rate::FrameRate;
use crate::import::assets::Assets;
use crate::input::Files;
use crate::input::{Dialect, Keys, Node, Reader, at_most};
use crate::motion::Easing;
use markdown::ShotSection;

const META: Keys = Keys::of(
    "the meta block",
    &["fps", "resolution", "step_hz", "default_easing", "default_renderer", "style_pack", "closing_transition"],
)
.unlisted(&["title", "author", "notes", "duration", "default_style", "sounds"])
.unsupported(&["captions", "voice_loudness"]);

const SHOT: Keys = Keys::of("the shot block", &["duration", "camera", "step_hz", "transition"])
    .unlisted(&["sounds"])
    .unsupported(&["options", "viewpoint", "joints", "solve", "policy"]);

const DEFAULT_SHOT_DURATION: f64 = 5.0;

pub fn read(path: &Path, step_hz: Option<f64>, files: &Files, report: &Report) -> Option<Scene> {
    let start = Place::start_of(path);
    let script = markdown::split(&report.ok(files.read_text(path, &start))?, &start, report);
    report.ok(at_most(script.shots.len(), limits::SHOTS, "shots in a film", &start))?;
    let reader = Reader { report, dialect: Dialect::An };
    let meta = reader.fields(&script.meta, META)?;
    let resolution =
        meta.get("resolution").and_then(|node| reader.fields(node, Keys::of("`resolution`", &["width", "height"])));
    let side = |key, default| {
        resolution.as_ref().and_then(|size| size.optional(key, stage_side)).map_or(default, |side| side as u32)
    };
    let context = Context {
        import: crate::import::Context {
            files,
            report,
            dialect: Dialect::An,
            rate: meta.optional("fps", frame_rate).unwrap_or(FrameRate::whole(30)),
            assets: &Assets::default(),
            counts_frames: &Cell::new(false),
        },
        size: [side("width", DEFAULT_SIZE[0]), side("height", DEFAULT_SIZE[1])],
        default_easing: meta.optional("default_easing", easing).unwrap_or(Easing::EaseInOut),
        anchors: None,
        gestures: None,
    };
    let closing = meta.get("closing_transition").and_then(|node| transition::read_closing(node, &context));
    let default_renderer = meta.get(meta.one_of(&["default_renderer", "default_style"]));
    let step_hz = step_hz.or(context.stepping(&meta, None));
    if script.shots.is_empty() {
        report.add(start.error("the project has no shots", "open each one with a heading such as `## Shot first`"));
    }
    let store = entities::Store::beside(path, meta.optional("style_pack", Node::named), &context);
    let shots = script.shots.iter().filter_map(|section| {
        section.renderer.as_ref().or(default_renderer).map_or(Some(()), |node| report.ok(check_renderer(node)))?;
        shot(section, step_hz, &store, &context)
    });
    let shots: Vec<Shot> = shots.collect();
    context.check_shots(&shots, &start);
    transition::check(&shots, closing.as_ref(), &context);
    let sounds = sounds::read(meta.list("sounds"), Scene::length_of(&shots, context.rate), &context);
    let size_place = meta.get("resolution").unwrap_or(&script.meta).place.clone();
    Some(Scene { rate: context.rate, size: context.size, size_place, shots, closing, gestures: Vec::new(), sounds })
}

fn check_renderer(node: &Node) -> Result<(), Diagnostic> {
    match node.text()? {
        name @ ("manim" | "motion_graphics" | "whiteboard") => {
            Err(node.place.unsupported(format!("the renderer `{name}`")))
        }
        _ => node.choice("renderer", &[("cutout", ()), ("stage", ())]),
    }
}

fn shot(section: &ShotSection, step_hz: Option<f64>, store: &entities::Store, context: &Context) -> Option<Shot> {
    let fields = context.fields(&section.settings, SHOT)?;
    context.counts_frames.set(false);
    let duration = fields.optional("duration", |node| context.duration(node)).unwrap_or(DEFAULT_SHOT_DURATION);
    let step_hz = context.stepping(&fields, step_hz);
    let listed = context.report.ok(section.entities.list_within(limits::ENTITIES, "entities in a shot"));
    let (entities, layers) = entities::read_list(listed.unwrap_or_default(), step_hz, store, context);
    let mut dialogue = dialogue::read(&section.dialogue, Vec::new(), None, context);
    // `an` lets a narrator speak, so a stranger is no error here.
    let ids = || entities.iter().map(|entity| &entity.id.name);
    let on_screen: HashSet<&String> = ids().collect();
    for line in &mut dialogue {
        line.is_on_screen = on_screen.contains(&line.speaker.name);
        if !line.is_on_screen {
            let mut warning = line.speaker.place.unknown("speaker", &line.speaker.name, ids()).into_warning();
            warning.message += ", so no mouth moves for this line";
            context.report.add(warning);
        }
    }
    Some(Shot {
        id: section.id.clone(),
        duration,
        frames: context.frames_in(duration),
        background: Color::WHITE,
        grain: store.style.grain,
        transition: fields.get("transition").and_then(|node| transition::read(node, context)),
        camera: fields.get("camera").map(|node| camera::read(node, duration, None, context)).unwrap_or_default(),
        entities,
        subtitles: None,
        layers,
        actions: actions::read_list(context.report.ok(section.actions.list()).unwrap_or_default(), context),
        dialogue,
        sounds: sounds::read(fields.list("sounds"), duration, context),
        step_hz,
        counts_frames: context.counts_frames.get(),
    })
}
