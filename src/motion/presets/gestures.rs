//! Presets that move one part of a figure.

use super::arguments::arguments;
use super::keys::{Keys, LANDING, part_path};
use super::{PresetError, positive, repeats, require};
use crate::motion::{Action, Easing, INSTANT, Rest};

arguments! {
    /// The arguments of [`nod`].
    Nod {
        /// The part that nods; empty for the target itself.
        Plain part: String as &str = "head".into(),
        /// How far it dips.
        Radians angle: f64 = 0.18,
        /// How long all the nods take.
        Seconds duration: f64 = 0.5,
        /// How many nods.
        Plain count: u32 = 2,
    }
}

/// Dips the head and lifts it. `rest` is the part's.
///
/// ```
/// # use pegbar::motion::{Rest, flatten, presets::*};
/// let action = nod("ada", &Rest::default(), &Nod::default().part("torso/head"))?;
/// assert_eq!(flatten(&action)[0].target, "ada/torso/head");
/// # Ok::<(), PresetError>(())
/// ```
pub fn nod(target: &str, rest: &Rest, args: &Nod) -> Result<Action, PresetError> {
    let count = repeats("count", args.count)?;
    let half = positive("duration", args.duration)? / f64::from(2 * count);
    let mut keys = Keys::from(&part_path(target, &args.part), "rotation", rest.rotation);
    for _ in 0..count {
        keys = keys.out_and_back(rest.rotation + args.angle, half);
    }
    Ok(keys.settled())
}

arguments! {
    /// The arguments of [`point`].
    Point {
        /// How far the arm turns; negative points to screen right.
        Radians angle: f64 = -1.3,
        /// How long it takes to rise, and to fall.
        Seconds raise_duration: f64 = 0.25,
        /// How long it stays up.
        Seconds hold: f64 = 0.6,
        /// The shape of the rise.
        Plain easing: Easing = Easing::OVERSHOOT,
    }
}

/// Raises an arm, holds it, and lowers it. The target is the arm itself.
///
/// ```
/// # use pegbar::motion::{Rest, duration_of, presets::*};
/// let action = point("ada/arm_r", &Rest::default(), &Point::default().hold(1.0))?;
/// assert_eq!(duration_of(&action), 1.5);
/// # Ok::<(), PresetError>(())
/// ```
pub fn point(target: &str, rest: &Rest, args: &Point) -> Result<Action, PresetError> {
    let raise = positive("raise_duration", args.raise_duration)?;
    require(args.hold >= 0.0, "hold", "must be 0 or more")?;
    Ok(Keys::from(target, "rotation", rest.rotation)
        .to(rest.rotation + args.angle, raise, args.easing)
        .wait(args.hold)
        .to(rest.rotation, raise, Easing::EaseInOut)
        .settled())
}

arguments! {
    /// The arguments of [`speech_pulse`].
    SpeechPulse {
        /// When each pulse starts.
        Seconds beats: Vec<f64> as &[f64] = vec![0.0],
        /// How much taller the part gets, as a share of its height.
        Plain strength: f64 = 0.06,
        /// The part that pulses; empty for the target itself.
        Plain part: String as &str = "head".into(),
        /// How long a pulse takes to rise.
        Seconds attack: f64 = 0.06,
        /// How long a pulse takes to fall.
        Seconds release: f64 = 0.1,
    }
}

/// Stretches the head on each beat, so that a figure with no mouth is seen to speak. A beat inside
/// the pulse before it is passed over. `rest` is the part's.
///
/// ```
/// # use pegbar::motion::{Rest, flatten, presets::*};
/// let action = speech_pulse("ada", &Rest::default(), &SpeechPulse::default().beats(&[0.0, 0.1, 0.5]))?;
/// assert_eq!(flatten(&action).len(), 5); // Two pulses of two tweens, and a landing.
/// # Ok::<(), PresetError>(())
/// ```
pub fn speech_pulse(target: &str, rest: &Rest, args: &SpeechPulse) -> Result<Action, PresetError> {
    let attack = positive("attack", args.attack)?;
    let release = positive("release", args.release)?;
    require(!args.beats.is_empty(), "beats", "must list at least one time")?;
    repeats("beats", args.beats.len().try_into().unwrap_or(u32::MAX))?;
    require(args.beats.iter().all(|&beat| beat >= 0.0), "beats", "must be 0 or later")?;
    let mut beats = args.beats.clone();
    beats.sort_by(f64::total_cmp);
    let mut keys = Keys::from(&part_path(target, &args.part), "scale_y", rest.scale_y);
    let mut free_from = 0.0;
    for beat in beats {
        if beat >= free_from - INSTANT {
            keys = keys.wait(beat - free_from);
            keys = keys.to(rest.scale_y * (1.0 + args.strength), attack, Easing::EaseOut);
            keys = keys.to(rest.scale_y, release, Easing::EaseIn);
            free_from = beat + attack + release;
        }
    }
    Ok(keys.hold(LANDING).into_action())
}
