//! Presets that move a whole body briefly.

use super::arguments::arguments;
use super::keys::{Keys, alternating};
use super::{PresetError, positive, repeats};
use crate::motion::{Action, Easing, Rest};

arguments! {
    /// The arguments of [`hop`].
    Hop {
        /// How high, in pixels.
        Plain height: f64 = 40.0,
        /// How long it is in the air.
        Seconds duration: f64 = 0.5,
    }
}

/// Jumps on the spot.
///
/// ```
/// # use pegbar::motion::{Change, Rest, flatten, presets::*};
/// let action = hop("ada", &Rest::default().y(380.0), &Hop::default().height(30.0))?;
/// assert!(matches!(flatten(&action)[0].change, Change::Tween { to: 350.0, .. }));
/// # Ok::<(), PresetError>(())
/// ```
pub fn hop(target: &str, rest: &Rest, args: &Hop) -> Result<Action, PresetError> {
    let half = positive("duration", args.duration)? / 2.0;
    Ok(Keys::from(target, "y", rest.y).out_and_back(rest.y - args.height, half).settled())
}

arguments! {
    /// The arguments of [`shake`].
    Shake {
        /// How far to each side, in pixels.
        Plain amplitude: f64 = 8.0,
        /// How long it lasts.
        Seconds duration: f64 = 0.4,
        /// How many times it goes right and left.
        Plain cycles: u32 = 3,
    }
}

/// Trembles from side to side.
///
/// ```
/// # use pegbar::motion::{Rest, flatten, presets::*};
/// let action = shake("bell", &Rest::default(), &Shake::default().cycles(1))?;
/// assert_eq!(flatten(&action).len(), 4); // Right, left, back, and a set that settles it.
/// # Ok::<(), PresetError>(())
/// ```
pub fn shake(target: &str, rest: &Rest, args: &Shake) -> Result<Action, PresetError> {
    let swings = 2 * repeats("cycles", args.cycles)?;
    let segment = positive("duration", args.duration)? / f64::from(swings + 1);
    let mut keys = Keys::from(target, "x", rest.x);
    for swing in 0..swings {
        keys = keys.to(rest.x + alternating(swing) * args.amplitude, segment, Easing::EaseInOut);
    }
    Ok(keys.to(rest.x, segment, Easing::EaseInOut).settled())
}

arguments! {
    /// The arguments of [`squash_stretch`].
    SquashStretch {
        /// How much wider and shorter it gets, as a share of its size.
        Plain amount: f64 = 0.2,
        /// How long it lasts.
        Seconds duration: f64 = 0.36,
    }
}

/// Squashes, stretches by half as much, and recovers.
///
/// ```
/// # use pegbar::motion::{Change, Rest, flatten, presets::*};
/// let action = squash_stretch("ball", &Rest::default(), &SquashStretch::default().amount(0.5))?;
/// assert!(matches!(flatten(&action)[0].change, Change::Tween { to: 1.5, .. }));
/// # Ok::<(), PresetError>(())
/// ```
pub fn squash_stretch(target: &str, rest: &Rest, args: &SquashStretch) -> Result<Action, PresetError> {
    let third = positive("duration", args.duration)? / 3.0;
    let axis = |property, scale: f64, amount: f64| {
        Keys::from(target, property, scale)
            .to(scale * (1.0 + amount), third, Easing::EaseOut)
            .to(scale * (1.0 - amount / 2.0), third, Easing::EaseInOut)
            .to(scale, third, Easing::EaseIn)
            .settled()
    };
    Ok(Action::Parallel(vec![axis("scale_x", rest.scale_x, args.amount), axis("scale_y", rest.scale_y, -args.amount)]))
}

arguments! {
    /// The arguments of [`waddle`].
    Waddle {
        /// How many steps.
        Plain steps: u32 = 4,
        /// How long each step takes.
        Seconds step_duration: f64 = 0.3,
        /// How far it rocks.
        Radians angle: f64 = 0.1,
        /// How high it rises on each step, in pixels.
        Plain lift: f64 = 6.0,
        /// How far it goes to the right, in pixels.
        Plain travel: f64 = 0.0,
    }
}

/// Rocks from foot to foot as one piece, so it needs no limbs.
///
/// ```
/// # use pegbar::motion::{Rest, duration_of, presets::*};
/// let action = waddle("duck", &Rest::default(), &Waddle::default().steps(2).step_duration(0.5))?;
/// assert_eq!(duration_of(&action), 1.0);
/// # Ok::<(), PresetError>(())
/// ```
pub fn waddle(target: &str, rest: &Rest, args: &Waddle) -> Result<Action, PresetError> {
    let steps = repeats("steps", args.steps)?;
    let half = positive("step_duration", args.step_duration)? / 2.0;
    let mut rock = Keys::from(target, "rotation", rest.rotation);
    let mut rise = Keys::from(target, "y", rest.y);
    for step in 0..steps {
        rock = rock.out_and_back(rest.rotation + alternating(step) * args.angle, half);
        rise = rise.out_and_back(rest.y - args.lift, half);
    }
    let mut channels = vec![rock.settled(), rise.settled()];
    if args.travel != 0.0 {
        let length = f64::from(steps) * args.step_duration;
        channels.push(Keys::from(target, "x", rest.x).to(rest.x + args.travel, length, Easing::Linear).settled());
    }
    Ok(Action::Parallel(channels))
}
