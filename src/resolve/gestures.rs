//! Stretches each gesture to the `speed` or `duration` at which it is played.

use super::actions::{self, Wait};
use super::schedule::{is_parallel, repeats};
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::scene::model::{Action, ActionKind, Pace};

/// Inner gestures are done first, since an outer one's length includes theirs.
pub fn apply_paces(list: &mut [Action], report: &Report) {
    for action in list {
        apply_paces(action.children_mut(), report);
        if let ActionKind::Gesture(gesture) = &mut action.kind
            && let Some((pace, place)) = &gesture.pace
            && let Some(factor) = report.ok(factor(*pace, &gesture.actions, place))
        {
            stretch(&mut gesture.actions, factor);
            gesture.stretch = factor;
        }
    }
}

/// What the times in `actions` are multiplied by to meet `pace`.
fn factor(pace: Pace, actions: &[Action], place: &Place) -> Result<f64, Diagnostic> {
    let factor = match pace {
        Pace::Speed(speed) => speed.recip(),
        Pace::Duration(duration) => {
            let Some(natural) = longest(actions).filter(|&length| length > 0.0) else {
                let help = "use `speed`, or give each `play` inside the gesture a `duration`";
                return Err(place.error("this gesture has no fixed length to stretch", help));
            };
            duration / natural
        }
    };
    if factor.max(factor.recip()) > limits::NUMBER {
        let message = format!("this changes the gesture's speed past the limit of {:e} times", limits::NUMBER);
        return Err(place.error(message, "keep it nearer to its own speed"));
    }
    Ok(factor)
}

fn stretch(list: &mut [Action], factor: f64) {
    for action in list {
        action.start.seconds *= factor;
        match &mut action.kind {
            // An `until` is an instant of the shot, so the schedule stretches it once the gesture has a start.
            ActionKind::Aimed(aimed) => actions::of_mut(&mut aimed.effect).stretch(factor),
            ActionKind::Delay(duration) => *duration *= factor,
            ActionKind::Sequence(_) | ActionKind::Parallel(_) | ActionKind::Loop(..) | ActionKind::Gesture(_) => {
                stretch(action.children_mut(), factor);
            }
        }
    }
}

fn longest(list: &[Action]) -> Option<f64> {
    let mut longest: f64 = 0.0;
    for action in list {
        longest = longest.max(length_of(action)?);
    }
    Some(longest)
}

/// The seconds from where `action` might begin to its end, unless that depends on who plays it.
fn length_of(action: &Action) -> Option<f64> {
    let own = match &action.kind {
        ActionKind::Aimed(aimed) => match actions::of(&aimed.effect).wait() {
            Wait::NotEvenForItsStart => return Some(0.0),
            Wait::Seconds(seconds) => seconds,
            Wait::UntilPerformed => return None,
        },
        ActionKind::Delay(duration) => *duration,
        ActionKind::Sequence(_) | ActionKind::Parallel(_) | ActionKind::Loop(..) | ActionKind::Gesture(_) => {
            let children = action.children();
            let once = if is_parallel(action) { longest(children) } else { children.iter().map(length_of).sum() };
            f64::from(repeats(action)) * once?
        }
    };
    Some(action.start.seconds + own)
}
