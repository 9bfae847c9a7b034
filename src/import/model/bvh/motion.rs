//! The `MOTION` of a BVH file: a row of numbers for each frame, read into curves.

use glam::{Quat, Vec3, Vec4};

use super::super::source::{Flaw, Source};
use super::super::tally::Count;
use super::hierarchy::{Channel, Skeleton};
use super::words::Words;
use crate::model3d::clip::{Curve, Interpolation, Target};

/// Returns the clip's length in seconds, and its curves.
pub fn read(words: &mut Words, skeleton: &Skeleton, source: &Source) -> Result<(f64, Vec<Curve>), Flaw> {
    words.expect("Frames")?;
    words.take(":");
    let declared = words.count()?;
    words.expect("Frame")?;
    words.expect("Time")?;
    words.take(":");
    let step = words.number()?;
    let width: usize = skeleton.channels.iter().map(|(_, channels)| channels.len()).sum();
    let frames = count_frames(words, width)?;
    if step <= 0.0 && frames > 1 {
        return Err(words.flaw("`Frame Time` is not above 0"));
    }
    if frames != declared {
        let message = format!("`Frames` says {declared}, but there are {frames}, and those are played");
        source.warn(&message, "correct the count; if the file was cut short, copy it again");
    }
    // A joint has at most three curves.
    source.tally.add(Count::Keys, frames.saturating_mul(3 * skeleton.channels.len()))?;
    source.tally.add(Count::Values, frames * width)?;
    let mut numbers = Vec::with_capacity(frames * width);
    for _ in 0..frames * width {
        numbers.push(words.number()? as f32);
    }

    let times: Vec<f32> = (0..frames).map(|frame| (frame as f64 * step) as f32).collect();
    let mut curves = Vec::new();
    let mut column = 0;
    for (node, channels) in &skeleton.channels {
        let rows = numbers.chunks(width).map(|row| &row[column..column + channels.len()]);
        for (target, values) in keys(*node, skeleton.nodes[*node].rest.translation, channels, rows) {
            curves.push(Curve { target, interpolation: Interpolation::Linear, times: times.clone(), values });
        }
        column += channels.len();
    }
    Ok(((frames - 1) as f64 * step.max(0.0), curves))
}

/// The frames that the rest of the file holds, each of `width` numbers. One may be wrapped over several lines.
fn count_frames(words: &Words, width: usize) -> Result<usize, Flaw> {
    if width == 0 {
        return Err(words.flaw("there is motion, but no joint has `CHANNELS`"));
    }
    let mut ahead = words.clone();
    let mut total = 0;
    // The first word of the frame in hand, and the line of the latest word.
    let mut frame_start = words.clone();
    let mut line = words.line;
    while ahead.next().is_some() {
        if total % width == 0 {
            // A frame that starts in the middle of a line shows that the one before it had too many or too few.
            if total > 0 && ahead.line == line {
                return Err(
                    frame_start.flaw(&format!("a frame does not have one number for each of the {width} channels"))
                );
            }
            frame_start = ahead.clone();
        }
        line = ahead.line;
        total += 1;
    }
    match (total / width, total % width) {
        (0, 0) => Err(words.flaw("the file ends with no frames")),
        (frames, 0) => Ok(frames),
        (_, last) => Err(frame_start.flaw(&format!("the last frame has only {last} of its {width} numbers"))),
    }
}

/// The values of each curve of one joint. `rows` are its own numbers in each frame.
fn keys<'a>(
    node: usize,
    offset: Vec3,
    channels: &[Channel],
    rows: impl Iterator<Item = &'a [f32]>,
) -> Vec<(Target, Vec<Vec4>)> {
    let mut positions: Vec<Vec4> = Vec::new();
    let mut rotations = Vec::new();
    let mut scales = Vec::new();
    for row in rows {
        let mut position = offset;
        let mut rotation = Quat::IDENTITY;
        let mut scale = Vec3::ONE;
        for (&channel, &number) in channels.iter().zip(row) {
            match channel {
                Channel::Position(axis) => position[axis] = number,
                // Each turn is about an axis that those before it have carried round.
                Channel::Rotation(axis) => rotation *= Quat::from_axis_angle(Vec3::AXES[axis], number.to_radians()),
                Channel::Scale(axis) => scale[axis] = number,
            }
        }
        positions.push(position.extend(0.0));
        rotations.push(rotation.into());
        scales.push(scale.extend(0.0));
    }
    // Most programs write a position in place of the joint's offset. A few write what is added to it.
    if node > 0 && positions[0].length() < 0.1 * offset.length() {
        for position in &mut positions {
            *position += offset.extend(0.0);
        }
    }
    let mut curves = Vec::new();
    if channels.iter().any(|channel| matches!(channel, Channel::Position(_))) {
        curves.push((Target::Translation(node), positions));
    }
    if channels.iter().any(|channel| matches!(channel, Channel::Rotation(_))) {
        curves.push((Target::Rotation(node), rotations));
    }
    if channels.iter().any(|channel| matches!(channel, Channel::Scale(_))) {
        curves.push((Target::Scale(node), scales));
    }
    curves
}
