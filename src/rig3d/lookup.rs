//! Finds what a scene asks of a model, and says why when it is not there.

use super::AnimatedModel;
use super::humanoid::Act;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::input::Named;

/// The clip that `clip` names. `none` is the rest pose, unless a clip has that name.
pub fn find_clip(model: &AnimatedModel, clip: &Named) -> Result<Option<usize>, Diagnostic> {
    match model.find_clip(&clip.name) {
        Err(_) if clip.name == "none" => Ok(None),
        found => found.map(Some).map_err(|help| {
            let is_act = Act::ALL.iter().any(|act| act.name().eq_ignore_ascii_case(&clip.name));
            let reason = match &model.humanoid {
                Err(lack) if is_act => format!(", and is not a humanoid that could be given one: {lack}"),
                _ => String::new(),
            };
            clip.place.error(format!("the model has no clip `{}`{reason}", clip.name), help)
        }),
    }
}

/// Refuses `what` for a model that is not a humanoid.
pub fn need_humanoid(model: &AnimatedModel, what: &str, place: &Place) -> Result<(), Diagnostic> {
    model.humanoid.as_ref().map(drop).map_err(|lack| {
        let help = "name its bones, like `humanoid: {hips: Pelvis}`; `pegbar inspect` lists them";
        place.error(format!("{what} needs a humanoid, and this model is not one: {lack}"), help)
    })
}
