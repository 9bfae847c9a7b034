//! Cross-fades, for a model's clips and a figure's moves alike.
//!
//! Each thing is faded in over the mix of all those before it, which keep playing. So a fade that
//! interrupts another starts from exactly what was showing.

/// Those of `started` that still show: the last that has faded in whole, and all after it.
pub fn still_showing<T>(started: &[T], has_faded_in: impl Fn(&T) -> bool) -> &[T] {
    &started[started.iter().rposition(has_faded_in).unwrap_or(0)..]
}

/// From 0 to 1, leaving and arriving at rest. `progress` may lie outside that range.
pub fn smooth(progress: f64) -> f64 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

/// As [`smooth`], but it goes a little too far and settles back.
pub fn overshooting(progress: f64) -> f64 {
    const TOO_FAR: f64 = 0.08;
    const PEAK: f64 = 0.65;
    (1.0 + TOO_FAR) * smooth(progress / PEAK) - TOO_FAR * smooth((progress - PEAK) / (1.0 - PEAK))
}

/// 0 at both ends of a move, and 1 half way through.
pub fn midway(progress: f64) -> f64 {
    smooth(2.0 * progress) - smooth(2.0 * progress - 1.0)
}

/// `from` at a `weight` of 0, and `to` at 1.
pub fn mix(from: f64, to: f64, weight: f64) -> f64 {
    from + (to - from) * weight
}
