//! The scene that shows a model file by itself.

use std::path::Path;

use super::{camera3d, models};
use crate::base::color::Color;
use crate::base::diagnostic::{Place, Report};
use crate::base::rate::FrameRate;
use crate::import::{alone, rig_file};
use crate::input::Files;
use crate::input::Named;
use crate::rig2d::model_sheet;
use crate::scene::Overrides;
use crate::scene::context::{Context, DEFAULT_SIZE};
use crate::scene::model::{Body, Entity, Layer, Scene, Shot};
use crate::scene::solid::{Solid, find_clip};
use std::sync::Arc;

/// One pass of a clip, framed and lit by the defaults, with a shadow on a plain background.
pub fn read(path: &Path, overrides: &Overrides, files: &Files, report: &Report) -> Option<Scene> {
    alone(files, report, |&import| {
        let default_easing = crate::motion::Easing::Linear;
        show(path, overrides, &Context { import, size: DEFAULT_SIZE, default_easing, anchors: None, gestures: None })
    })
}

fn show(path: &Path, overrides: &Overrides, context: &Context) -> Option<Scene> {
    let place = Place::start_of(path);
    let &Context { import: crate::import::Context { report, rate, .. }, size, .. } = context;
    let named = |name: &str| Named { name: name.into(), place: place.clone() };
    let character = models::shown(path, &place, context)?;
    models::check_seen(&character.asset, 1.0, &place, context);
    let opening_clip =
        overrides.clip.map_or(Some(character.default_clip()), |clip| report.ok(find_clip(&character, &named(clip))))?;
    let duration = opening_clip.map_or(0.0, |clip| character.clips[clip].duration).min(crate::base::limits::SECONDS);
    let step_hz = overrides.step_hz.filter(|&hz| hz > 0.0);
    let model = Entity::new(
        named("model"),
        Body::Solid(Solid { opening_clip, shadow_floor: true, ..Solid::plain(character) }),
        step_hz,
    );
    let shot = Shot {
        background: Color::hex(0xdfe5ec),
        entities: vec![model, camera3d::unwritten(&place)],
        layers: vec![Layer { entity: 0, part: None }],
        step_hz,
        ..Shot::empty(named("model"), duration, context.frames_in(duration))
    };
    Some(Scene::of_shot(shot, rate, size, place))
}

/// A film of one frame, which is the rig's model sheet.
pub fn model_sheet(path: &Path, files: &Files, report: &Report) -> Option<Scene> {
    let title = path.file_name().unwrap_or_default().to_string_lossy();
    let (drawn, size) = model_sheet::draw(&*rig_file::open(path, files, report)?, &title);
    let place = Place::start_of(path);
    let rate = FrameRate::whole(24);
    let id = Named { name: "sheet".into(), place: place.clone() };
    let shot = Shot {
        background: model_sheet::PAPER,
        entities: vec![Entity::new(id.clone(), Body::Scenery(Arc::new(drawn)), None)],
        layers: vec![Layer { entity: 0, part: None }],
        ..Shot::empty(id, rate.seconds(1.0), 1)
    };
    Some(Scene::of_shot(shot, rate, size, place))
}
