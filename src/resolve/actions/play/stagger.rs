//! A `play` with a `stagger`, which each unit of a text does in turn.

use crate::base::diagnostic::Diagnostic;
use crate::motion::presets::Preset;
use crate::motion::property::Property;
use crate::resolve::actions::{Outcome, Perform};
use crate::resolve::performance::{Cue, Pass, Performance};
use crate::scene::model::{FlatKind, Play};
use crate::stage::holding::Site;
use crate::stage::timeline::Track;

/// Each unit starts `interval` seconds after the one before it.
pub fn play(
    play: &Play,
    interval: f64,
    cue: &Cue,
    pass: &Pass,
    performance: &mut Performance,
) -> Result<Outcome, Diagnostic> {
    let cast = pass.cast;
    let root = cue.site.node;
    let flat = cast.whole_entity(root).and_then(|entity| cast.entities[entity].flat());
    let Some(text) = flat.filter(|flat| flat.kind == FlatKind::Text) else {
        let message = format!("`stagger` is for a whole text, and `{}` is not one", cue.target.name);
        return Err(cue.target.place.error(message, "aim it at a text's id, or remove `stagger`"));
    };
    let each = Play { stagger: None, ..play.clone() };
    let is_entrance = matches!(play.preset, Some(Preset::PopIn(_) | Preset::SlideIn(_)));
    let alpha = Track::Property(Property::Alpha);
    let entrances = performance.entrances.len();
    let mut end = cue.start;
    for unit in 0..text.rig.parts.len() {
        let node = root.part(unit);
        let start = performance.timeline.snap(cue.start + interval * unit as f64);
        if is_entrance {
            // A unit is hidden until its turn: from the start of the shot, unless it has been on show before.
            let hidden_from = if performance.timeline.has(node, alpha) { cue.start } else { 0.0 };
            performance.timeline.set(node, alpha, hidden_from, 0.0, (cue.order, 0));
            performance.timeline.set(node, alpha, start, cast.rest(node, alpha), (cue.order, 1));
        }
        let own = Cue { site: Site { node, bone: None }, start, ..*cue };
        end = end.max(each.perform(&own, pass, performance)?.end);
    }
    // Nothing can be visible too soon, so there is nothing to check.
    performance.entrances.truncate(entrances);
    Ok(Outcome::ending_at(end))
}
