//! `sit` and `stand`. The figure's own place goes with its hips, and its feet stay where they are.

use glam::DVec2;

use super::player::Player;
use crate::acting::Control::*;
use crate::acting::{Gaze, Seat};
use crate::base::diagnostic::Diagnostic;
use crate::motion::mixing::smooth;
use crate::resolve::actions::places::{Survey, Use};
use crate::scene::model::Play;

pub fn sit(player: &mut Player, play: &Play, survey: &mut Survey) -> Result<(), Diagnostic> {
    let arguments = &play.scene_arguments;
    player.need(player.body.legs.is_some(), "`leg_l` and `leg_r`", &play.animation.place)?;
    player.stand();
    let mut facing = player.facing;
    let mut hips = None;
    if let Some(on) = &arguments.on {
        let height = -player.build().hips.y * player.scale();
        let wanted = Use::Sit { hips: height, knees: height - player.body.thigh * player.scale() };
        let Some(place) = survey.find(on, wanted)? else { return Ok(()) };
        hips = Some((place.at, player.line_of(&place)));
        // One who walks up to a seat turns round to sit on it.
        if !arguments.is_instant && (place.at.x - player.at.x).abs() > player.body.leg * player.scale() {
            facing = -player.way_to(place.at.x);
        }
        player.score.look(player.time, Gaze::at(place.spot));
        player.score.look(player.time + 0.7, Gaze::Free);
    }
    let facing = arguments.direction.map_or(facing, |side| side.sign());

    // One who opens a shot seated is left in the view that it was staged in.
    let stance = if arguments.is_instant && arguments.direction.is_none() {
        (player.view, facing)
    } else {
        player.stance_toward(facing)
    };
    let is_turned = player.body.build(player.rig, stance.0).outlook.is_turned();
    let (at, floor) = hips.unwrap_or((player.at, player.at.y));
    let scale = player.scale_at(floor);
    let seat = player.seat_at_height((floor - at.y) / scale);
    if hips.is_some() {
        let forwards = if is_turned { facing * seat.feet_forward * player.body.leg * scale } else { 0.0 };
        player.step_to(DVec2::new(at.x + forwards, floor))?;
    }
    player.turn(stance.0, stance.1, None);

    let start = player.time;
    let seconds = 0.5 + 0.35 * seat.drop.max(0.0);
    player.move_seat(start + 0.08, seconds, seat);
    let lands = 0.08 + seconds;
    // It bows to keep its balance, lands, and sinks back.
    let bow = 0.2 + 0.45 * seat.drop.clamp(0.0, 0.8);
    player.score.accent(
        Lean,
        start,
        &[(0.0, 0.0), (0.55 * lands, bow), (lands, 0.55 * bow), (lands + 0.28, -0.07), (lands + 0.55, 0.0)],
    );
    player.score.accent(Crouch, start + lands, &[(-0.12, 0.0), (0.03, 0.09), (0.2, -0.02), (0.36, 0.0)]);
    player.score.accent(Nod, start + lands, &[(-0.3, 0.0), (0.08, 0.1), (0.36, -0.05), (0.6, 0.0)]);
    player.score.blink(start + lands - 0.04);
    player.time += lands + 0.5;
    Ok(())
}

impl Player<'_> {
    /// How it sits on something `height` of its own pixels above the floor.
    fn seat_at_height(&self, height: f64) -> Seat {
        let body = self.body;
        let standing = -self.build().hips.y;
        // The hips are the thickness of a thigh above the seat.
        let hips = height.max(0.0) + 0.12 * body.leg;
        let above_ankle = hips - (standing - body.leg);
        let shin = body.leg - body.thigh;
        let feet_up = (above_ankle - shin - 0.3 * body.thigh).max(0.0);
        // On a low seat the feet go further out, or the knees would be at the chin.
        let feet_forward = 0.93 * body.thigh + 0.75 * (shin - above_ankle).max(0.0);
        Seat {
            weight: 1.0,
            drop: (standing - hips) / body.leg,
            feet_forward: (feet_forward / body.leg).min(0.9),
            feet_up: feet_up / body.leg,
        }
    }

    /// Takes the hips to `seat`, and the figure's place back or forth with them.
    fn move_seat(&mut self, start: f64, seconds: f64, seat: Seat) {
        const KEYS: u32 = 24;
        self.score.seat.push(start, seconds, seat);
        if self.build().outlook.is_turned() {
            let from = self.at;
            let to = self.to_stage(DVec2::X * (self.seat.feet_forward - seat.feet_forward) * self.body.leg);
            for key in 0..=KEYS {
                let progress = f64::from(key) / f64::from(KEYS);
                self.pass_through(start + seconds * progress, from.lerp(to, smooth(progress)));
            }
        }
        self.seat = seat;
    }

    /// Gets up, if it is seated.
    pub fn stand(&mut self) {
        if !self.is_seated() {
            return;
        }
        let start = self.time;
        let drop = self.seat.drop.clamp(0.0, 0.8);
        let seconds = 0.45 + 0.3 * drop;
        // It rocks back, and then brings its weight over its feet before it pushes up.
        let rises = 0.36 + seconds;
        let bow = [(0.0, 0.0), (0.13, -0.06), (0.5, 0.25 + 0.5 * drop), (rises, -0.04), (rises + 0.25, 0.0)];
        self.score.accent(Lean, start, &bow);
        self.score.accent(Nod, start, &[(0.0, 0.0), (0.4, 0.1), (rises - 0.1, -0.09), (rises + 0.25, 0.0)]);
        self.score.accent(Crouch, start + rises, &[(-0.05, 0.0), (0.1, 0.03), (0.28, 0.0)]);
        self.move_seat(start + 0.36, seconds, Seat::default());
        self.time += rises + 0.12;
    }
}
