//! Resolves a shot's flat camera into keys.

mod focus;
mod follow;
mod path;

use std::cell::OnceCell;

use glam::DVec2;

pub use path::{CameraPath, PathKey};

use super::cast::Cast;
use super::timing::{Written, has_length};
use super::{Shot, compile};
use crate::base::diagnostic::{Diagnostic, Report};
use crate::base::geometry::{Rect, around};
use crate::input::Named;
use crate::motion::{Easing, INSTANT};
use crate::scene::model::{Camera, Framing, Movement, Settings, Subjects};
use crate::stage::Stage;
use crate::stage::holding::Site;
use crate::stage::tree::NodeId;
use follow::Followed;
use path::TimedShake;

const CENTRED: PathKey = PathKey { start: 0.0, x: 0.0, y: 0.0, zoom: 1.0, rotation: 0.0, easing: Easing::Linear };

/// The shares of the frame that subjects fill by default. A head needs its shoulders, where a whole
/// figure needs only a margin.
const FILL_FOR_PARTS: f64 = 0.55;
const FILL_FOR_FIGURES: f64 = 0.8;

/// The camera of a shot whose times are settled.
pub fn resolve(settings: &Settings, shot: &Shot, written: Written, cast: &Cast, report: &Report) -> CameraPath {
    let Some(camera) = &written.staging.camera else { return CameraPath::default() };
    let mut framer = Framer { settings, shot, cast, report, stage: OnceCell::new(), followed: None };
    // Following someone for the length that stands in for an unreadable one would take seconds.
    if let Some(name) = &camera.follow
        && has_length(shot, written.outline)
    {
        framer.followed = report.ok(framer.follow(name));
    }
    let mut keys = framer.keys(camera);
    if let Some(followed) = &framer.followed {
        keys = followed.carry(&keys, shot.duration, settings.rate);
    }
    let mut shakes = Vec::new();
    for shake in &camera.shakes {
        let start = shot.anchors.instant(&shake.start).unwrap_or_default();
        if start >= shot.duration {
            let help = "start it sooner, or lengthen the shot";
            report.add(shake.place.warning("this shake starts too late to be seen", help));
        }
        let end = shake.duration.map_or(f64::MAX, |duration| start + duration);
        shakes.push(TimedShake { start, end, written: shake.clone() });
    }
    CameraPath { keys, shakes, focus: focus::keys(camera, shot, settings.size[1], cast, report) }
}

struct Framer<'a> {
    settings: &'a Settings,
    shot: &'a Shot,
    cast: &'a Cast<'a>,
    report: &'a Report,
    /// The shot with no camera. It is compiled only if there is a subject to measure.
    stage: OnceCell<Stage>,
    followed: Option<Followed>,
}

impl Framer<'_> {
    fn keys(&self, camera: &Camera) -> Vec<PathKey> {
        let duration = self.shot.duration;
        let middle = self.followed.as_ref().map_or(DVec2::ZERO, |followed| followed.opening);
        let opening = self.framed(&camera.framing, PathKey { x: middle.x, y: middle.y, ..CENTRED });
        let (opening_easing, written) = match camera.movement {
            Movement::None => return vec![opening],
            Movement::Move { right, down, zoom } => {
                let [width, height] = self.settings.size.map(|side| f64::from(side) / opening.zoom);
                let end = PathKey {
                    start: duration,
                    x: opening.x + right * width / 3.0,
                    y: opening.y + down * height / 3.0,
                    zoom: opening.zoom * zoom,
                    ..opening
                };
                return vec![PathKey { easing: Easing::EaseInOut, ..opening }, end];
            }
            Movement::Keys { opening_easing, ref keys } => (opening_easing, keys),
        };
        let mut keys = Vec::new();
        if !camera.framing.is_empty() {
            keys.push(PathKey { easing: opening_easing, ..opening });
        }
        for key in written {
            let previous = keys.last().copied().unwrap_or(opening);
            let start = self.shot.anchors.instant(&key.start).unwrap_or_default();
            let framed = self.framed(&key.framing, PathKey { start, easing: key.easing, ..previous });
            if start < previous.start {
                let message = "this camera key is earlier than the one before it";
                self.report.add(key.place.error(message, "list keys in time order"));
            } else if start > duration + INSTANT {
                let help = format!("the shot lasts {duration} s; move the key or lengthen the shot");
                self.report.add(key.place.error("this camera key is after the end of its shot", help));
            } else {
                keys.push(framed);
            }
        }
        keys
    }

    /// `key`, with whatever `framing` says about where it is.
    fn framed(&self, framing: &Framing, mut key: PathKey) -> PathKey {
        if let Some(subjects) = &framing.subjects
            && let Some((centre, zoom)) = self.fit(subjects, key.start, framing.zoom)
        {
            // What it follows carries it some of the way already.
            let drift = self.followed.as_ref().map(|followed| followed.drift(key.start)).unwrap_or_default();
            [key.x, key.y] = (centre - drift).into();
            key.zoom = zoom;
        }
        PathKey {
            x: framing.x.unwrap_or(key.x),
            y: framing.y.unwrap_or(key.y),
            zoom: framing.zoom.unwrap_or(key.zoom),
            rotation: framing.rotation.unwrap_or(key.rotation),
            ..key
        }
    }

    /// The centre and the zoom that show `subjects` at `time`. A given `zoom` is kept.
    fn fit(&self, subjects: &Subjects, time: f64, zoom: Option<f64>) -> Option<(DVec2, f64)> {
        let area = around(subjects.names.iter().filter_map(|name| self.report.ok(self.extent(name, time))))?;
        let are_parts = subjects.names.iter().all(|name| name.name.contains('/'));
        let fill = subjects.fill.unwrap_or(if are_parts { FILL_FOR_PARTS } else { FILL_FOR_FIGURES });
        let stage = DVec2::from(self.settings.size.map(f64::from));
        let zoom = zoom.unwrap_or((stage / (area.max - area.min).max(DVec2::ONE)).min_element() * fill);
        Some(((area.min + area.max) / 2.0 - subjects.offset * stage / zoom, zoom))
    }

    fn extent(&self, name: &Named, time: f64) -> Result<Rect, Diagnostic> {
        let area = self.subject(name)?.and_then(|subject| self.stage().extent_of(subject, time));
        area.ok_or_else(|| {
            let message = format!("`{}` shows nothing to frame at {time:.2} s", name.name);
            name.place.error(message, "frame something else, or give `x`, `y` and `zoom`")
        })
    }

    fn follow(&self, name: &Named) -> Result<Followed, Diagnostic> {
        let subject = self.subject(name)?;
        let site = subject.unwrap_or(Site { node: NodeId::CAMERA, bone: None });
        let opening_area = subject.and_then(|subject| self.stage().extent_of(subject, 0.0));
        Ok(Followed::new(|time| self.stage().position_of(site, time), opening_area, self.shot.duration))
    }

    /// What a camera's subject names. All of a flat entity that stands in 3D is measured as its card.
    fn subject(&self, name: &Named) -> Result<Option<Site>, Diagnostic> {
        let (id, below) = name.name.split_once('/').unwrap_or((&name.name, ""));
        let Some(root) = self.cast.find(id, &name.place)?.filter(|&root| root != NodeId::CAMERA) else {
            return Ok(None);
        };
        let card = self.cast.card_or_self(root);
        if card != root || (below.is_empty() && self.cast.solid(root).is_some()) {
            return Ok(Some(Site { node: card, bone: None }));
        }
        self.cast.site(name)
    }

    fn stage(&self) -> &Stage {
        self.stage.get_or_init(|| {
            let mut stage = compile::perform(self.settings, self.shot, &CameraPath::default(), self.cast).into_stage();
            stage.hush();
            stage
        })
    }
}
