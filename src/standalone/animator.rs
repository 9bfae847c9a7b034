//! The animator, for programs that have no scene.

use super::{ClipInfo, Model, ModelPose};
use crate::base::error::Error;
use crate::rig3d::{ClipInstance, blend, blend_upper};

/// Plays a model's clips, cross-fading from one to the next, as a scene does.
///
/// ```
/// let model = pegbar::Model::open("scenes/art/crab.glb")?;
/// let mut animator = pegbar::Animator::new(&model);
/// animator.play("Scuttle")?;
/// animator.speed = 2.0;
/// animator.advance(0.125);
/// assert_eq!((animator.clip(), animator.time()), (Some("Scuttle"), 0.25));
/// let joints = animator.pose().joints();
/// # Ok::<(), pegbar::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Animator {
    /// Multiplies time; 0 pauses. Changing it never makes the pose jump. The default is 1.
    pub speed: f64,
    /// Whether the clip's time passes. The default is `true`.
    pub playing: bool,
    /// Whether the next clip to be played repeats, or holds its last frame. The default is `true`.
    pub looping: bool,
    /// Whether the next clip's travel is removed. By default only a travelling cycle's is.
    pub in_place: Option<bool>,
    /// Seconds over which the next clip fades in; 0 is instant. The default is 0.25.
    pub fade: f64,
    model: Model,
    /// Oldest first and never empty, each with the length of its fade.
    takes: Vec<(ClipInstance, f64)>,
    /// Likewise for the upper body, but often empty.
    upper: Vec<(ClipInstance, f64)>,
}

impl Animator {
    /// Starts on the model's idle clip, or else its first that moves, or else at rest.
    pub fn new(model: &Model) -> Self {
        Self {
            speed: 1.0,
            playing: true,
            looping: true,
            in_place: None,
            fade: ClipInstance::DEFAULT_FADE,
            model: model.clone(),
            takes: vec![(ClipInstance::opening(model.character.default_clip()), 0.0)],
            upper: Vec::new(),
        }
    }

    /// Starts a clip from its beginning, fading it in over whatever is showing.
    pub fn play(&mut self, clip: &str) -> Result<(), Error> {
        let origin = self.current().reached(&self.model.character);
        self.takes.push((ClipInstance { origin, ..self.take(Some(self.model.find_clip(clip)?)) }, self.fade));
        Ok(())
    }

    /// As [`Animator::play`], on a humanoid's upper body alone. `None` gives it back to the whole
    /// body's clip.
    pub fn play_upper(&mut self, clip: Option<&str>) -> Result<(), Error> {
        self.model.humanoid_for("a clip on the upper body")?;
        self.upper.push((self.take(clip.map(|clip| self.model.find_clip(clip)).transpose()?), self.fade));
        Ok(())
    }

    fn take(&self, clip: Option<usize>) -> ClipInstance {
        let fade = if self.fade > 0.0 { 0.0 } else { 1.0 };
        ClipInstance { looping: self.looping, in_place: self.in_place, fade, ..ClipInstance::opening(clip) }
    }

    /// Lets `seconds` pass. Fades run on even while the clip is paused.
    pub fn advance(&mut self, seconds: f64) {
        for takes in [&mut self.takes, &mut self.upper] {
            for (take, fade) in takes.iter_mut() {
                take.elapsed += if self.playing { seconds * self.speed } else { 0.0 };
                take.fade = if *fade > 0.0 { (take.fade + (seconds / *fade) as f32).clamp(0.0, 1.0) } else { 1.0 };
            }
            takes.drain(..takes.iter().rposition(|(take, _)| take.fade >= 1.0).unwrap_or(0));
        }
    }

    /// The model's clips.
    pub fn clips(&self) -> Vec<ClipInfo> {
        self.model.clips()
    }

    /// The name of the clip that was played last.
    pub fn clip(&self) -> Option<&str> {
        self.current().clip.map(|clip| self.model.character.clips[clip].name.as_str())
    }

    /// Seconds into that clip's current pass.
    pub fn time(&self) -> f64 {
        self.current().progress(&self.model.character).1
    }

    /// The pose that is showing.
    pub fn pose(&self) -> ModelPose {
        let [whole, upper] =
            [&self.takes, &self.upper].map(|takes| takes.iter().map(|&(take, _)| take).collect::<Vec<_>>());
        let character = &self.model.character;
        self.model.posed(blend_upper(character, blend(character, &whole), &upper))
    }

    fn current(&self) -> &ClipInstance {
        &self.takes[self.takes.len() - 1].0
    }
}
