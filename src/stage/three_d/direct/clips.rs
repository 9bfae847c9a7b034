//! Starts a model's clips.

use super::Model;
use crate::base::diagnostic::Diagnostic;
use crate::rig3d::ClipInstance;
use crate::scene::model::Play;
use crate::scene::solid::{find_clip, need_humanoid};
use crate::stage::director::Director;
use crate::stage::three_d::acting::{Acting, ClipPlay};

impl Acting {
    /// Whatever was planned for later, such as the idle at the end of a walk, gives way to `play`.
    pub fn play(&mut self, play: ClipPlay) {
        self.plays.truncate(self.plays.partition_point(|planned| planned.start <= play.start));
        self.plays.push(play);
    }

    /// As `play`, on the upper body, which is given back to the whole body's clip at `end`.
    pub fn play_upper(&mut self, play: ClipPlay, end: Option<f64>) {
        self.upper.truncate(self.upper.partition_point(|planned| planned.start <= play.start));
        self.upper.push(play);
        self.upper.extend(end.map(|end| ClipPlay::plain(end, None, play.fade)));
    }

    /// Frees the feet of any walk that is under way, and says whether there was one.
    pub fn interrupt_journey(&mut self, time: f64) -> bool {
        self.journeys.last_mut().filter(|journey| journey.until > time).map(|journey| journey.until = time).is_some()
    }
}

impl Director<'_> {
    /// Starts a clip, and returns when a sequence may carry on.
    pub(super) fn play_clip(&mut self, model: Model, play: &Play, start: f64) -> Result<f64, Diagnostic> {
        if let Some(argument) = play.arguments.first() {
            return Err(argument
                .place
                .error("a clip takes no `args`", "remove them; `speed`, `fade` and `loop` go beside its name"));
        }
        let character = &model.solid.character;
        let clip = find_clip(character, &play.animation)?;
        let speed = play.speed.unwrap_or(1.0);
        let one_pass = clip.filter(|_| speed > 0.0).map_or(0.0, |clip| character.clips[clip].duration / speed);
        let started = ClipPlay {
            speed,
            looping: play.looping.unwrap_or(true),
            offset: play.clip.offset.unwrap_or(0.0),
            in_place: play.clip.in_place,
            ..ClipPlay::plain(start, clip, play.clip.fade.unwrap_or(ClipInstance::DEFAULT_FADE))
        };
        let end = start + play.duration.unwrap_or(one_pass);
        if play.clip.upper_body {
            need_humanoid(character, "a clip on the upper body", &play.target.place)?;
            self.acting(model).play_upper(started, (play.duration.is_some() || !started.looping).then_some(end));
        } else {
            self.acting(model).interrupt_journey(start);
            self.acting(model).play(started);
        }
        Ok(end)
    }
}
