//! Takes a cut-out across the stage on planted feet.

use glam::DVec2;

use super::player::Player;
use crate::acting::gaits::Style;
use crate::acting::stroll::{DEPTH, Stroll, floor_distance};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::motion::presets::{Gait, Side};
use crate::resolve::actions::places::{Survey, Use, Whereabouts};
use crate::rig2d::body::Outlook;
use crate::scene::model::Toward;

/// The length in its own pixels of the leg that the gaits were timed for.
const USUAL_LEG: f64 = 92.0;

/// How a journey is made.
#[derive(Clone, Copy)]
pub struct Going {
    pub style: Style,
    /// By default as many as the distance needs.
    pub steps: Option<u32>,
    pub opens_at_speed: bool,
    pub faces_its_way: bool,
    /// The view to go in, in place of the one that suits its way.
    pub view: Option<usize>,
}

impl Going {
    /// The steps that fill `seconds` at its own pace.
    pub fn steps_in(&self, seconds: Option<f64>) -> Option<u32> {
        Some((seconds? / self.style.step_time - 1.0).round().clamp(1.0, limits::REPEATS.into()) as u32)
    }
}

impl Player<'_> {
    /// `style` as this figure goes: on short legs, quicker steps.
    pub fn going(&self, mut style: Style) -> Going {
        let height = self.rig.bounds().map_or(0.0, |ink| ink.max.y - ink.min.y);
        if self.body.legs.is_some() {
            style.step_time *= (self.body.leg / height * 300.0 / USUAL_LEG).sqrt().max(0.8).min(1.15);
        } else {
            style.steps_out = false;
        }
        // Legs that are seen from the front must cross to go sideways, which a short step hides.
        if !self.body.build(self.rig, self.stance_toward(1.0).0).outlook.is_turned() && style.steps_out {
            style.step = style.step.min(if style.flies { 1.1 } else { 0.62 });
        }
        Going { style, steps: None, opens_at_speed: false, faces_its_way: true, view: None }
    }

    pub fn usual_gait(&self) -> Gait {
        self.gait.unwrap_or(if self.body.legs.is_some() { Gait::Legs } else { Gait::Glide })
    }

    /// Walks to a point in its own gait. A short way is gone without turning, even backwards.
    pub fn step_to(&mut self, to: DVec2) -> Result<(), Diagnostic> {
        let distance = floor_distance(self.at, to) / (self.body.leg * self.scale());
        if distance < 0.08 {
            return Ok(());
        }
        let going = self.going(Style::of(self.usual_gait()));
        self.travel(&[to], Going { faces_its_way: distance > 0.9, ..going })
    }

    /// Goes through `points` in turn. It stops to turn round wherever they double back.
    pub fn travel(&mut self, points: &[DVec2], mut going: Going) -> Result<(), Diagnostic> {
        self.stand();
        let mut whole = vec![self.at];
        whole.extend(points);
        whole.dedup();
        let length = |route: &[DVec2]| route.windows(2).map(|pair| floor_distance(pair[0], pair[1])).sum::<f64>();
        let mut first = 0;
        for last in 1..whole.len() {
            let across = whole[last].x - whole[first].x;
            if whole.get(last + 1).is_some_and(|next| (next.x - whole[last].x) * across >= 0.0) {
                continue;
            }
            let route = &whole[first..=last];
            self.set_off(route[route.len() - 1] - route[0], &going);
            let leg = self.body.leg * self.scale_at((route[0].y + route[route.len() - 1].y) / 2.0);
            let steps = match going.steps {
                Some(steps) => (f64::from(steps) * length(route) / length(&whole)).round().max(1.0),
                None => Stroll::steps_for(length(route), leg, &going.style),
            };
            if steps.is_nan() || steps > limits::REPEATS.into() {
                let message = format!("this takes `{}` past the limit of {} steps", self.name.name, limits::REPEATS);
                return Err(self.name.place.error(message, "send it somewhere nearer"));
            }
            let stroll = Stroll::new(route.to_vec(), steps as u32, leg, going.style, going.opens_at_speed);
            self.follow(&stroll);
            self.score.strolls.push(self.time, 0.0, stroll.clone());
            self.time += stroll.duration;
            going.opens_at_speed = false;
            first = last;
        }
        Ok(())
    }

    /// Takes `steps` without going anywhere.
    pub fn tread(&mut self, steps: u32, going: Going) {
        self.stand();
        let leg = self.body.leg * self.scale();
        let ahead = if self.build().outlook.is_turned() { DVec2::X * self.facing } else { DVec2::Y / DEPTH };
        let route = vec![DVec2::ZERO, ahead * leg * going.style.step * f64::from(steps)];
        let stroll = Stroll::new(route, steps, leg, going.style, going.opens_at_speed);
        let duration = stroll.duration;
        self.score.strolls.push(self.time, 0.0, stroll);
        self.time += duration;
    }

    /// Turns to go along `way`.
    pub fn set_off(&mut self, way: DVec2, going: &Going) {
        let mut stance = (self.view, self.facing);
        if going.faces_its_way {
            let in_depth = if way.y > 0.0 { Outlook::Front } else { Outlook::Back };
            stance = match self.body.key_of(in_depth) {
                Some(key) if way.y.abs() * DEPTH > 3.0 * way.x.abs() => (Some(key), self.facing),
                _ => self.stance_toward(self.way_to(self.at.x + way.x)),
            };
            // Whatever it is drawn in now, a view that is turned must face the way that it goes.
            if going.view.is_some_and(|view| self.body.build(self.rig, Some(view)).outlook.is_turned()) {
                stance.1 = Side::of(way.x).sign();
            }
            stance.0 = going.view.or(stance.0);
        }
        if going.opens_at_speed {
            self.show(self.time, stance.0, stance.1);
        } else {
            // The first step begins as the turn is ending.
            let before = self.time;
            self.turn(stance.0, stance.1, None);
            self.time -= 0.25 * (self.time - before);
        }
    }

    /// Takes the figure itself along with a stroll that starts now.
    fn follow(&mut self, stroll: &Stroll) {
        /// This many straight lines to each step keep a planted foot within a tenth of a pixel of its place.
        const KEYS_A_STEP: u32 = 16;
        let keys = (stroll.steps() + 1) * KEYS_A_STEP;
        for key in 0..=keys {
            let elapsed = stroll.duration * f64::from(key) / f64::from(keys);
            self.pass_through(
                self.time + elapsed,
                stroll.position(if key == keys { stroll.duration } else { elapsed }),
            );
        }
    }

    /// The `y` at which it stands to deal with something: just in front of that, if it is known where that stands.
    pub fn line_of(&self, place: &Whereabouts) -> f64 {
        let is_level =
            |floor: f64| (floor - self.at.y).abs() < 0.06 * self.body.leg * self.scale() && floor <= self.at.y;
        match place.floor {
            Some(floor) if is_level(floor) => self.at.y,
            Some(floor) => floor + 0.03 * self.body.leg * self.scale_at(floor),
            // What is lower than its feet must be nearer.
            None => self.at.y.max(place.extent.map_or(place.at.y, |extent| extent.max.y)),
        }
    }

    /// The points that a walk's `to` stands for.
    pub fn route(&self, to: &[Toward], survey: &mut Survey) -> Result<Vec<DVec2>, Diagnostic> {
        let half_stage = f64::from(survey.pass.settings.size[0]) / 2.0;
        let half_width = self.rig.bounds().map_or(0.0, |ink| ink.max.x.max(-ink.min.x));
        let mut points = Vec::new();
        for toward in to {
            let from = points.last().copied().unwrap_or(self.at);
            let scale = self.scale_at(from.y);
            if let Toward::Named(named) = toward
                && let Some((_, way)) =
                    [("off_left", -1.0), ("off_right", 1.0)].into_iter().find(|(name, _)| *name == named.name)
            {
                // It goes far enough to do its stopping out of sight, though it may be out there already.
                let beyond = half_stage.max(way * from.x) + (half_width + self.body.leg) * scale;
                points.push(from.with_x(way * beyond));
                continue;
            }
            let Some(place) = survey.find(toward, Use::GoTo)? else { continue };
            let Some(extent) = place.extent else {
                let is_point = matches!(toward, Toward::Point(_));
                points.push(place.at.with_y(if is_point { place.at.y } else { self.line_of(&place) }));
                continue;
            };
            if place.spot.node == Some(self.node.0) {
                let message = format!("`{}` cannot go to itself", self.name.name);
                return Err(toward.place().error(message, "name something else"));
            }
            let y = self.line_of(&place);
            let room = (half_width + 0.3 * self.body.reach) * self.scale_at(y);
            points.push(DVec2::new(if from.x < place.at.x { extent.min.x - room } else { extent.max.x + room }, y));
        }
        Ok(points)
    }
}
