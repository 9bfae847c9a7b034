//! `sit` and `stand`. The hips go back and down, and the feet stay where they are.

use super::player::Player;
use crate::acting::Control::*;
use crate::acting::{Gaze, Seat};
use crate::base::diagnostic::Diagnostic;
use crate::resolve::actions::places::{Survey, Use};
use crate::scene::model::Play;

pub fn sit(player: &mut dyn Player, play: &Play, survey: &mut Survey) -> Result<(), Diagnostic> {
    let arguments = &play.scene_arguments;
    player.draft().need_legs(&play.animation.place)?;
    player.stand();
    let mut place = None;
    if let Some(on) = &arguments.on {
        let frame = player.frame(None);
        place = survey.find(on, Use::Sit { hips: frame.hips, knees: frame.hips - frame.thigh })?;
        let Some(place) = &place else { return Ok(()) };
        if place.spot.node == Some(player.draft().node.0) {
            return Err(on.place().error("a figure cannot sit on itself", "name something else"));
        }
        player.look(0.0, Gaze::at(place.spot));
        player.look(0.7, Gaze::Free);
    }
    let seat = player.make_for_seat(place.as_ref(), arguments, survey)?;

    let start = player.draft().time;
    let seconds = 0.5 + 0.45 * seat.drop.max(0.0);
    player.move_seat(start + 0.08, seconds, seat);
    let lands = 0.08 + seconds;
    // It bows to keep its balance, lands, and sinks back.
    let bow = 0.2 + 0.45 * seat.drop.clamp(0.0, 0.8);
    let score = &mut player.draft_mut().score;
    score.accent(
        Lean,
        start,
        &[(0.0, 0.0), (0.55 * lands, bow), (lands, 0.55 * bow), (lands + 0.28, -0.07), (lands + 0.55, 0.0)],
    );
    score.accent(Crouch, start + lands, &[(-0.12, 0.0), (0.03, 0.09), (0.2, -0.02), (0.36, 0.0)]);
    score.accent(Nod, start + lands, &[(-0.3, 0.0), (0.08, 0.1), (0.36, -0.05), (0.6, 0.0)]);
    score.blink(start + lands - 0.04);
    player.wait(lands + 0.5);
    Ok(())
}

impl dyn Player + '_ {
    fn move_seat(&mut self, start: f64, seconds: f64, seat: Seat) {
        self.shift_seat(start, seconds, seat);
        let draft = self.draft_mut();
        draft.score.seat.push(start, seconds, seat);
        draft.seat = seat;
    }

    /// Gets up, if it is seated.
    pub fn stand(&mut self) {
        let draft = self.draft_mut();
        if !draft.is_seated() {
            return;
        }
        let start = draft.time;
        let drop = draft.seat.drop.clamp(0.0, 0.8);
        let seconds = 0.45 + 0.4 * drop;
        // It rocks back, and then brings its weight over its feet before it pushes up.
        let rises = 0.36 + seconds;
        let bow = [(0.0, 0.0), (0.13, -0.06), (0.5, 0.25 + 0.5 * drop), (rises, -0.04), (rises + 0.25, 0.0)];
        draft.score.accent(Lean, start, &bow);
        draft.score.accent(Nod, start, &[(0.0, 0.0), (0.4, 0.1), (rises - 0.1, -0.09), (rises + 0.25, 0.0)]);
        draft.score.accent(Crouch, start + rises, &[(-0.05, 0.0), (0.1, 0.03), (0.28, 0.0)]);
        self.move_seat(start + 0.36, seconds, Seat::default());
        self.wait(rises + 0.12);
    }
}
