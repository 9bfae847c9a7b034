//! The shape of the head, from its middle. Angles are radians, down from the crown and round from the nose.

use glam::{Vec2, Vec3};

use crate::model3d::joints::ramp;

/// Half of its width, height and depth.
const RADII: Vec3 = Vec3::new(0.178, 0.188, 0.172);

/// The exponent of its outline, which is 2 for an ellipse. A squarer one gives cheeks, and a face that is flat
/// enough for lids and lips to slide over in straight lines.
fn squareness(height: f32) -> f32 {
    if height > 0.0 { 2.3 } else { 2.7 }
}

/// How far the jaw has taken over from the cranium at this height, from 0 to 1.
fn jaw(height: f32) -> f32 {
    ramp(-height, 0.04, 0.24)
}

/// The radii across and from front to back at this height, and how far ahead their centre is. `girth` is from 0 to 1.
fn section(height: f32, girth: f32) -> [f32; 3] {
    let jaw = jaw(height);
    [RADII.x * girth * (1.0 - 0.12 * jaw), RADII.z * girth * (1.0 - 0.16 * jaw), 0.034 * jaw]
}

pub fn point(down: f32, round: f32) -> Vec3 {
    let (out, up) = libm::sincosf(down);
    let power = squareness(up);
    let reach = libm::powf(libm::powf(out.abs(), power) + libm::powf(up.abs(), power), -1.0 / power);
    let height = RADII.y * up * reach;
    let [across, deep, ahead] = section(height, out * reach);
    let (sin, cos) = libm::sincosf(round);
    Vec3::new(across * sin, height, ahead + deep * cos)
}

/// The point of the face that is seen at `at` from the front.
pub fn front(at: Vec2) -> Vec3 {
    let power = squareness(at.y);
    let girth = libm::powf((1.0 - libm::powf((at.y / RADII.y).abs(), power)).max(1e-4), 1.0 / power);
    let [across, deep, ahead] = section(at.y, girth);
    let sideways = at.x / across;
    at.extend(ahead + deep * (1.0 - sideways * sideways).max(0.0).sqrt())
}

pub fn normal(at: Vec2) -> Vec3 {
    const STEP: f32 = 0.004;
    let slope = |way: Vec2| front(at + way * STEP) - front(at - way * STEP);
    slope(Vec2::X).cross(slope(Vec2::Y)).normalize_or(Vec3::Z)
}

/// Where a point of the head goes as the jaw opens by `open`, from 0 to 1.
pub fn with_jaw(point: Vec3, open: f32) -> Vec3 {
    let share = ramp(-point.y, 0.085, 0.19) * ramp(point.z, -0.08, 0.06);
    point - Vec3::Y * 0.026 * open * share
}
