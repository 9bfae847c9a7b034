//! Reads pegbar's own scene files.

mod camera3d;
mod cards;
mod cutouts;
mod dependencies;
mod entity;
mod excerpt;
mod library;
mod models;
mod runs;
mod shot;
pub mod showcase;
mod solids;
mod staging;
mod timing;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

pub use library::lookup;

use super::anchors::Anchors;
use super::context::{Context, DEFAULT_SIZE, easing, frame_rate, stage_side};
use super::gestures::Gestures;
use super::model::{Scene, Shot};
use super::rehearsal::Rehearsal;
use super::style::{self, Style};
use super::voices::Voices;
use super::{Overrides, sounds, subtitles, transition};
use crate::base::color::Color;
use crate::base::diagnostic::{Diagnostic, Report};
use crate::base::rate::FrameRate;
use crate::import::assets::Assets;
use crate::input::Files;
use crate::input::{Dialect, Keys, Node, Reader};
use crate::motion::Easing;
use library::Includer;
use shot::{Detail, Shots};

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
        "sets",
        "cameras",
        "gestures",
        "voices",
        "subtitles",
        "shots",
        "sounds",
        "closing_transition",
    ],
)
.unlisted(&["$schema"]);

pub fn read(
    document: &Node,
    path: &Path,
    overrides: &Overrides,
    rehearsal: &dyn Rehearsal,
    files: &Files,
    report: &Report,
) -> Option<Scene> {
    report.ok(check_version(document))?;
    let fields = Reader { report, dialect: Dialect::Pegbar }.fields(document, SCENE)?;
    let mut includer = Includer::new(path, files, report);
    let [cast, sets, cameras, gestures, voices] =
        ["cast", "sets", "cameras", "gestures", "voices"].map(|name| includer.section(name, fields.get(name)));
    let gestures = Gestures::new(gestures);
    let context = Context {
        import: crate::import::Context {
            files,
            report,
            dialect: Dialect::Pegbar,
            rate: fields.optional("fps", frame_rate).unwrap_or(FrameRate::whole(24)),
            assets: &Assets::default(),
            counts_frames: &Cell::new(false),
        },
        size: fields
            .optional("size", |node| node.array(stage_side))
            .map_or(DEFAULT_SIZE, |size| size.map(|side| side as u32)),
        default_easing: fields.optional("default_easing", easing).unwrap_or(Easing::EaseInOut),
        anchors: None,
        gestures: Some(&gestures),
    };
    entity::check_cast(&cast, &context);
    gestures.check(&context);
    sets.iter().for_each(|(_, set)| drop(context.fields(set, staging::SET)));
    let size_place = fields.get("size").unwrap_or(document).place.clone();
    let closing = fields.get("closing_transition").and_then(|node| transition::read_closing(node, &context));
    let settings = Scene {
        rate: context.rate,
        size: context.size,
        size_place,
        shots: Vec::new(),
        closing,
        gestures: gestures.defined.iter().map(|(name, _)| name.name.clone()).collect(),
        sounds: Vec::new(),
    };
    let reader = Shots {
        step_hz: overrides.step_hz.or(context.stepping(&fields, None)),
        background: fields.optional("background", Node::color).unwrap_or(Color::WHITE),
        style: fields.get("style").map(|node| style::read(node, Style::default(), false, &context)).unwrap_or_default(),
        voices: Voices::read(path, &voices, &context),
        subtitles: subtitles::read(
            fields.get("subtitles"),
            overrides.burns_subtitles,
            &context,
            &Node::null(document.place.clone()),
        )
        .map(Arc::new),
        settings: &settings,
        cast,
        sets,
        cameras,
        rehearsal,
    };
    let listed = fields.required("shots", |node| match includer.shots(node.list()?) {
        shots if shots.is_empty() => {
            Err(node.expected("at least one shot", "add one, such as `- {id: first, duration: 2}`"))
        }
        shots => Ok(shots),
    })?;
    let plans = reader.plans(&listed, &context);
    if let Some(excerpt) = overrides.sought.and_then(|sought| excerpt::read(&reader, &plans, sought, &context)) {
        let closing = settings.closing.clone().filter(|_| excerpt.ends_the_film);
        transition::check(&excerpt.shots, closing.as_ref(), &context);
        return Some(Scene { shots: excerpt.shots, closing, ..settings });
    }
    let mut shots = Vec::new();
    runs::read(&reader, &plans, &vec![Detail::Whole; plans.len()], &mut shots, &context);
    context.check_shots(&shots, fields.place());
    transition::check(&shots, settings.closing.as_ref(), &context);
    let anchors = shot_anchors(&shots, context.rate);
    let sounds =
        sounds::read(fields.list("sounds"), anchors.end.get(), &Context { anchors: Some(&anchors), ..context });
    Some(Scene { shots, sounds, ..settings })
}

/// In the film's own time, the ids are those of its shots.
fn shot_anchors(shots: &[Shot], rate: FrameRate) -> Anchors {
    let anchors = Anchors::default();
    for shot in shots {
        anchors.end.set(anchors.end.get() + Scene::length_of(std::slice::from_ref(shot), rate));
        anchors
            .spans
            .borrow_mut()
            .insert(shot.id.name.clone(), [anchors.end.get() - rate.seconds(shot.frames.into()), anchors.end.get()]);
    }
    anchors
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
