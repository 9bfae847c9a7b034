//! What every part of a scene reader needs: the film's settings, and the units that depend on them.

use std::cell::Cell;
use std::collections::HashMap;

use super::anchors::{self, Anchors};
use super::gestures::Gestures;
use super::model::{Body, Entity, ROOT, Shot};
use super::solid::CAMERA_3D;
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::base::rate::FrameRate;
use crate::import::assets::Assets;
use crate::input::{Dialect, Fields, Files, Keys, Named, Node, Reader};
use crate::motion::Easing;
use crate::motion::presets::Gait;

pub const DEFAULT_SIZE: [u32; 2] = [1920, 1080];

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub report: &'a Report,
    pub dialect: Dialect,
    pub rate: FrameRate,
    pub size: [u32; 2],
    pub default_easing: Easing,
    pub assets: &'a Assets,
    /// Raised when a time is read in frames.
    pub counts_frames: &'a Cell<bool>,
    /// Absent where no time may be anchored.
    pub anchors: Option<&'a Anchors>,
    pub gestures: Option<&'a Gestures>,
}

/// Runs `read` with the settings of a scene that has set none.
pub fn alone<T>(report: &Report, read: impl FnOnce(&Context) -> T) -> T {
    let assets = &Assets::default();
    let counts_frames = &Cell::new(false);
    let dialect = Dialect::Pegbar;
    let rate = FrameRate::whole(24);
    let default_easing = Easing::Linear;
    read(&Context {
        report,
        dialect,
        rate,
        size: DEFAULT_SIZE,
        default_easing,
        assets,
        counts_frames,
        anchors: None,
        gestures: None,
    })
}

impl<'a> Context<'a> {
    /// Does `work` on each of `items`, side by side, and gives what each reported with its result.
    pub fn map_in_parallel<I: Send, T: Send>(
        &self,
        items: Vec<I>,
        work: impl Fn(I, &Context) -> T + Sync,
    ) -> Vec<(T, Vec<Diagnostic>)> {
        let &Self { dialect, rate, size, default_easing, assets, .. } = self;
        let defined = self.gestures.map(|gestures| &gestures.defined);
        Files::map_in_parallel(items, |item| {
            let report = Report::default();
            let counts_frames = &Cell::new(false);
            let gestures = defined.cloned().map(Gestures::new);
            let gestures = gestures.as_ref();
            let own = Context {
                report: &report,
                dialect,
                rate,
                size,
                default_easing,
                assets,
                counts_frames,
                anchors: None,
                gestures,
            };
            (work(item, &own), report.into_sorted())
        })
    }

    pub fn fields<'n>(&self, node: &'n Node, keys: Keys<'n>) -> Option<Fields<'n>>
    where
        'a: 'n,
    {
        Reader { report: self.report, dialect: self.dialect }.fields(node, keys)
    }

    /// Seconds, 0 or more, from `1.5`, `1.5s`, `200ms` or `36f`.
    pub fn time(&self, node: &Node) -> Result<f64, Diagnostic> {
        let help = "write seconds (1.5 or 1.5s) or frames (36f)";
        if node.text().is_ok_and(|text| anchors::split(text).is_some()) {
            let help = "anchors go in the `start`, `until` and shot `duration` of a pegbar file, outside gestures";
            return Err(node.place.error("this time cannot be given by an anchor", help));
        }
        let seconds = match node.quantity(&["ms", "s", "f"], "a time", help)? {
            (frames, Some("f")) => {
                self.counts_frames.set(true);
                self.rate.seconds(frames)
            }
            (milliseconds, Some("ms")) => milliseconds / 1000.0,
            (seconds, _) => seconds,
        };
        if seconds < 0.0 {
            Err(node.expected("a time of 0 or more", help))
        } else if seconds > limits::SECONDS {
            Err(node.place.error(format!("this time is past the limit of {} seconds", limits::SECONDS), "shorten it"))
        } else {
            Ok(seconds)
        }
    }

    /// A time above 0.
    pub fn duration(&self, node: &Node) -> Result<f64, Diagnostic> {
        let seconds = self.time(node)?;
        if seconds > 0.0 {
            Ok(seconds)
        } else {
            Err(node.expected("a duration above 0", "give it some time, such as 1f"))
        }
    }

    /// Radians. A pegbar file must give the unit, since either guess would be silently wrong.
    pub fn angle(&self, node: &Node) -> Result<f64, Diagnostic> {
        match node.angle()? {
            (degrees, Some("deg" | "°")) => Ok(degrees.to_radians()),
            (bare, None) if bare != 0.0 && self.dialect == Dialect::Pegbar => Err(node
                .place
                .error(format!("the angle `{bare}` needs a unit"), format!("write {bare}deg or {bare}rad"))),
            (radians, _) => Ok(radians),
        }
    }

    /// New values a second, where 0 is smooth.
    pub fn step_hz(&self, node: &Node) -> Result<f64, Diagnostic> {
        // Rounding up lets 24 mean "every frame" at 23.976.
        let fastest = self.rate.fps().ceil();
        node.within(0.0, fastest).map_err(|error| Diagnostic {
            help: format!("use at most the frame rate; {} is on twos, and 0 is smooth", fastest / 2.0),
            ..error
        })
    }

    /// The stepping that `fields` asks for, or else `inherited`.
    pub fn stepping(&self, fields: &Fields, inherited: Option<f64>) -> Option<f64> {
        fields.optional("step_hz", |node| self.step_hz(node)).or(inherited).filter(|&hz| hz > 0.0)
    }

    pub fn frames_in(&self, duration: f64) -> u32 {
        (self.rate.frames_in(duration).round_ties_even() as u32).max(1)
    }

    /// Reports entities whose ids cannot serve as targets.
    pub fn check_entity_ids(&self, entities: &[Entity]) {
        for Entity { id, .. } in entities {
            if [ROOT, CAMERA_3D, "."].contains(&id.name.as_str()) {
                self.report.add(id.place.error(format!("the id `{}` is reserved", id.name), "choose another id"));
            }
        }
        let written = entities.iter().filter(|entity| !matches!(&entity.body, Body::Solid(solid) if solid.is_card));
        self.check_names("entity", written.map(|entity| &entity.id));
    }

    pub fn check_shots(&self, shots: &[Shot], listed_at: &Place) {
        self.check_unique("shot", shots.iter().map(|shot| &shot.id));
        if shots.iter().map(|shot| u64::from(shot.frames)).sum::<u64>() > limits::FRAMES.into() {
            let message = format!("the film is past the limit of {} frames", limits::FRAMES);
            self.report.add(listed_at.error(message, "split it into several films"));
        }
    }

    /// Reports names that repeat, or that could not be one segment of a path.
    pub fn check_names<'n>(&self, what: &str, names: impl Iterator<Item = &'n Named> + Clone) {
        for Named { name, place } in names.clone().filter(|named| named.name.is_empty() || named.name.contains('/')) {
            self.report.add(place.error(format!("`{name}` cannot name this {what}"), "use a name with no `/` in it"));
        }
        self.check_unique(what, names);
    }

    pub fn check_unique<'n>(&self, what: &str, names: impl Iterator<Item = &'n Named>) {
        let mut lines = HashMap::new();
        for Named { name, place } in names {
            if let Some(line) = lines.insert(name, place.line) {
                let help = format!("the other is on line {line}; rename one of them");
                self.report.add(place.error(format!("another {what} is already called `{name}`"), help));
            }
        }
    }
}

pub fn frame_rate(node: &Node) -> Result<FrameRate, Diagnostic> {
    node.text().ok().and_then(FrameRate::parse).ok_or_else(|| {
        let help =
            format!("write it like 24, 29.97 or \"30000/1001\", above 0 and within the limit of {}", limits::FPS);
        node.expected_number("a frame rate", &help)
    })
}

/// One side of the stage, in pixels.
pub fn stage_side(node: &Node) -> Result<f64, Diagnostic> {
    match node.count()? {
        side @ 1..=limits::SIDE => Ok(side.into()),
        0 => Err(node.expected("a size of at least 1 pixel", "give the width and height, such as 1920 and 1080")),
        side => {
            let message = format!("a size of {side} is past the limit of {} pixels a side", limits::SIDE);
            Err(node.place.error(message, "use a smaller size"))
        }
    }
}

/// A name, four Bézier numbers, or null for linear.
pub fn easing(node: &Node) -> Result<Easing, Diagnostic> {
    if node.is_null() {
        Ok(Easing::Linear)
    } else if node.is_list() {
        node.numbers().map(Easing::Bezier)
    } else {
        node.choice("easing", &Easing::NAMED)
            .map_err(|error| Diagnostic { help: format!("{}, or a curve [x1, y1, x2, y2]", error.help), ..error })
    }
}

pub fn gait(node: &Node) -> Result<Gait, Diagnostic> {
    if node.is_map() {
        return Err(node.place.unsupported("a `gait` given as an object"));
    }
    node.choice("gait", &Gait::ALL.iter().map(|&gait| (gait.name(), gait)).collect::<Vec<_>>())
}
