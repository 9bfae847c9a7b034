//! What every part of a scene reader needs: the film's settings, and the units that depend on them.

use std::cell::Cell;

use super::anchors::{self, Anchors};
use super::gestures::Gestures;
use super::model::{Body, Entity, ROOT, Shot};
use super::solid::CAMERA_3D;
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::base::rate::FrameRate;
use crate::import;
use crate::input::{Fields, Node};
use crate::motion::Easing;

pub const DEFAULT_SIZE: [u32; 2] = [1920, 1080];

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub import: import::Context<'a>,
    pub size: [u32; 2],
    pub default_easing: Easing,
    /// Absent where no time may be anchored.
    pub anchors: Option<&'a Anchors>,
    pub gestures: Option<&'a Gestures>,
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = import::Context<'a>;

    fn deref(&self) -> &Self::Target {
        &self.import
    }
}

impl<'a> Context<'a> {
    /// Does `work` on each of `items`, side by side, and gives what each reported with its result.
    pub fn map_in_parallel<I: Send, T: Send>(
        &self,
        items: Vec<I>,
        work: impl Fn(I, &Context) -> T + Sync,
    ) -> Vec<(T, Vec<Diagnostic>)> {
        use rayon::prelude::*;
        let &Self { import: import::Context { files, assets, dialect, rate, .. }, size, default_easing, .. } = self;
        let defined = self.gestures.map(|gestures| &gestures.defined);
        let work = |item| {
            let report = Report::default();
            let gestures = defined.cloned().map(Gestures::new);
            let counts_frames = &Cell::new(false);
            let import = import::Context { files, assets, report: &report, dialect, rate, counts_frames };
            let result =
                work(item, &Context { import, size, default_easing, anchors: None, gestures: gestures.as_ref() });
            (result, report.into_sorted())
        };
        items.into_par_iter().map(work).collect()
    }

    pub fn reporting_to(&self, report: &'a Report) -> Self {
        Self { import: import::Context { report, ..self.import }, ..*self }
    }

    /// Seconds, in a place where no anchor may stand.
    pub fn time(&self, node: &Node) -> Result<f64, Diagnostic> {
        if node.text().is_ok_and(|text| anchors::split(text).is_some()) {
            let help = "anchors go in the `start`, `until` and shot `duration` of a pegbar file, outside gestures";
            return Err(node.place.error("this time cannot be given by an anchor", help));
        }
        self.seconds(node)
    }

    /// A time above 0.
    pub fn duration(&self, node: &Node) -> Result<f64, Diagnostic> {
        self.time(node)?;
        self.positive_seconds(node)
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
