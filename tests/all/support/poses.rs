//! Whole poses, in a form that is easy to compare.

use std::collections::BTreeMap;

use pegbar::{Film, FrameSet, NodePose, PoseValue};

/// Every value of one frame, by node and property, as in `ada/torso x`.
pub type Pose = BTreeMap<String, PoseValue>;

/// Models are posed in single precision, and their angles are in degrees.
const TOLERANCE: f64 = 1e-3;

/// The poses of `frames`, which are written as for `--frames`.
pub fn poses(film: &Film, frames: &str) -> Vec<Pose> {
    let frames: FrameSet = frames.parse().unwrap();
    film.poses(&frames, None).unwrap().map(|(_, nodes)| flattened(nodes)).collect()
}

pub fn pose(film: &Film, frame: u32) -> Pose {
    poses(film, &frame.to_string()).remove(0)
}

fn flattened(nodes: Vec<NodePose>) -> Pose {
    let mut pose = Pose::new();
    for node in nodes {
        for (property, value) in node.values {
            pose.insert(format!("{} {property}", node.path), value);
        }
    }
    pose
}

fn numbers(value: &PoseValue) -> Option<Vec<f64>> {
    match value {
        PoseValue::Number(number) => Some(vec![*number]),
        PoseValue::Point(point) => Some(point.to_vec()),
        PoseValue::Vector(vector) => Some(vector.to_vec()),
        PoseValue::Bounds(corners) => Some(corners.concat()),
        PoseValue::Points(points) => Some(points.iter().flat_map(|(_, point)| *point).collect()),
        _ => None,
    }
}

fn is_near(found: &PoseValue, expected: &PoseValue) -> bool {
    let (Some(left), Some(right)) = (numbers(found), numbers(expected)) else { return found == expected };
    left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| (a - b).abs() <= TOLERANCE)
}

/// A line for each value of `expected` that `found` lacks or contradicts.
pub fn differences(found: &Pose, expected: &Pose) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, expected) in expected {
        match found.get(name) {
            Some(found) if is_near(found, expected) => {}
            Some(PoseValue::Points(_)) => lines.push(format!("`{name}` are elsewhere")),
            Some(found) => lines.push(format!("`{name}` is {found:?}, not {expected:?}")),
            None => lines.push(format!("`{name}` is missing")),
        }
    }
    lines
}
