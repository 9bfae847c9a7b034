//! Breath, shifts of weight, glances and blinks.

use super::{Dice, Life};
use crate::acting::accents::Key;
use crate::acting::{Control, blinks};

pub fn curves(life: &Life, duration: f64) -> Vec<(Control, Vec<Key>)> {
    // Each curve has dice of its own, so that a longer shot adds to its end and changes nothing before.
    let dice = |what| Dice::new(&[&life.entity, &life.shot, what]);
    let mut resting = Dice::new(&[&life.entity]);
    let scaled = |keys: &[Key], by: f64| keys.iter().map(|&(time, value)| (time, value * by)).collect::<Vec<_>>();

    let breath = swinging(dice("breath"), duration, resting.between(-0.6, 0.6), [1.45, 2.1], 0.75);
    let nods = swinging(dice("nod"), duration, resting.between(-0.5, 0.5), [1.0, 2.9], 0.2);
    let tilts = swinging(dice("tilt"), duration, resting.between(-0.5, 0.5), [1.3, 3.4], 0.2);
    let weight = shifts_of_weight(dice("weight"), duration, resting.between(-0.5, 0.5));
    // The shoulders lean back over the feet as the hips go out.
    let mut curves = vec![
        (Control::Breath, breath),
        (Control::Nod, scaled(&nods, 0.025)),
        (Control::Tilt, scaled(&tilts, 0.028)),
        (Control::Sway, scaled(&weight, 0.045)),
        (Control::Advance, scaled(&weight, 0.02)),
        (Control::Roll, scaled(&weight, -0.028)),
        (Control::Lean, scaled(&weight, -0.008)),
    ];
    if life.has_lively_eyes {
        curves.extend(glances(dice("glance"), duration));
    }
    curves
}

/// A curve from `rest` to `rest` that swings between -1 and 1, with uneven `gaps` between its turns.
/// No swing is smaller than `least`.
fn swinging(mut dice: Dice, duration: f64, rest: f64, gaps: [f64; 2], least: f64) -> Vec<Key> {
    let mut keys = vec![(0.0, rest)];
    let mut way = dice.sign();
    let mut time = dice.between(0.45, 1.0) * gaps[0];
    while time < duration - 0.45 * gaps[0] {
        // A turn that is near a cut has less time, and so goes less far.
        let room = (time.min(duration - time) / gaps[0]).min(1.0);
        keys.push((time, rest + (way * dice.between(least, 1.0) - rest) * room));
        way = -way;
        time += dice.between(gaps[0], gaps[1]);
    }
    if keys.len() == 1 {
        keys.push((0.5 * duration, rest + 0.25 * way * duration.min(1.0)));
    }
    keys.push((duration, rest));
    keys
}

/// The weight stays on one foot for some seconds, and then goes over to the other.
fn shifts_of_weight(mut dice: Dice, duration: f64, rest: f64) -> Vec<Key> {
    const SLOWEST: f64 = 1.3;
    let mut keys = vec![(0.0, rest)];
    let mut side = rest;
    let mut time = dice.between(0.3, 3.5);
    while time + 3.0 * SLOWEST < duration {
        keys.push((time, side));
        side = -side.signum() * dice.between(0.45, 1.0);
        time += dice.between(0.8, SLOWEST);
        keys.push((time, side));
        time += dice.between(2.5, 7.0);
    }
    if keys.len() > 1 {
        keys.push((duration - dice.between(SLOWEST, 2.0 * SLOWEST - 0.1), side));
        keys.push((keys[keys.len() - 1].0 + SLOWEST, rest));
    }
    keys
}

/// The eyes jump and stay. Most jumps are small, and now and then one goes far enough to take the head along.
fn glances(mut dice: Dice, duration: f64) -> [(Control, Vec<Key>); 3] {
    const JUMP: f64 = 0.05;
    let mut across = vec![(0.0, 0.0)];
    let mut down = across.clone();
    let mut yaw = across.clone();
    let go = |keys: &mut Vec<Key>, start: f64, seconds: f64, value: f64| {
        keys.push((start, keys[keys.len() - 1].1));
        keys.push((start + seconds, value));
    };
    let mut time = dice.between(0.3, 1.6);
    let mut was_away = false;
    while time < duration - 1.2 {
        let is_away = !was_away && dice.chance(0.22);
        let reach = if is_away { dice.between(0.5, 0.75) } else { dice.between(0.0, 0.16) } * dice.sign();
        go(&mut across, time, JUMP, reach);
        go(&mut down, time, JUMP, reach.abs() * dice.between(-0.5, 0.6));
        go(&mut yaw, time + 0.08, 0.35, if is_away { 0.4 * reach } else { 0.0 });
        time += if is_away { dice.between(0.6, 1.1) } else { dice.between(0.9, 2.6) };
        was_away = is_away;
    }
    if across.len() > 1 {
        let last = time.min(duration - 0.5);
        go(&mut across, last, JUMP, 0.0);
        go(&mut down, last, JUMP, 0.0);
        go(&mut yaw, last + 0.08, 0.35, 0.0);
    }
    [(Control::GlanceAcross, across), (Control::GlanceDown, down), (Control::Yaw, yaw)]
}

pub fn blinks(life: &Life, duration: f64) -> Vec<f64> {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    let mut dice = Dice::new(&[&life.entity, &life.shot, "blink"]);
    // Along a run of short shots the first blinks fall by the golden ratio, which neither bunches nor repeats.
    let phase = Dice::new(&[&life.entity, "blink"]).between(0.0, 1.0) + GOLDEN_RATIO * f64::from(life.continuations);
    let mut time = 0.15 + 3.0 * phase.fract() + dice.between(0.0, 0.3);
    let mut starts = Vec::new();
    while time < duration - blinks::LASTS {
        starts.push(time);
        time += if dice.chance(0.1) { 0.45 } else { dice.between(1.8, 5.2) };
    }
    starts
}
