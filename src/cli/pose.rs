//! `pegbar pose`

use clap::Args;
use pegbar::{Error, FrameSet, NodePose, PoseValue};
use serde_json::{Value, json};

use super::scene_args::SceneArgs;
use super::{number, print};

const EXAMPLES: &str = "Examples:
  pegbar pose film.yaml --frames 50
  pegbar pose film.yaml --shot stop > poses.json";

/// Print every node's pose at each frame, as JSON
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Pose {
    #[command(flatten)]
    scene: SceneArgs,
    /// Only these frames, such as 0-99,120,200-300:2 (from 0, inclusive)
    #[arg(long, value_name = "RANGES")]
    frames: Option<FrameSet>,
    /// Only this shot; --frames then counts from its start
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
}

impl Pose {
    pub fn run(self) -> Result<(), Error> {
        let film = self.scene.open(None)?;
        let poses = film.poses(&self.frames.unwrap_or_default(), self.shot.as_deref())?;
        let shots = film
            .shots()
            .iter()
            .map(|shot| json!({"id": shot.id, "start": shot.frames.start, "frames": shot.frames.len()}));
        let fps = number(film.frame_rate().fps());
        let shots = Value::from_iter(shots);
        // One frame at a time, so that a long film's poses are never all in memory.
        print(|out| {
            write!(out, r#"{{"fps":{fps},"frame_count":{},"shots":{shots},"frames":{{"#, film.frame_count())?;
            for (count, (frame, nodes)) in poses.enumerate() {
                let nodes = Value::from_iter(nodes.into_iter().map(node));
                write!(out, "{}\n\"{frame}\":{nodes}", if count == 0 { "" } else { "," })?;
            }
            writeln!(out, "\n}}}}")
        })?;
        film.check_assets()
    }
}

fn node(pose: NodePose) -> (String, Value) {
    let point = |at: [f64; 3]| Value::from_iter(at.map(number));
    let value = |value| match value {
        PoseValue::Number(value) => number(value),
        PoseValue::Key(key) => key.into(),
        PoseValue::Point(at) => Value::from_iter(at.map(number)),
        PoseValue::Bounds(corners) => corners.into_iter().map(point).collect(),
        PoseValue::Vector(direction) => point(direction),
        // Reversed, so that where names repeat the joint nearest the root is the one that stays.
        PoseValue::Points(points) => points.into_iter().rev().map(|(name, at)| (name, point(at))).collect(),
        _ => Value::Null,
    };
    (pose.path, pose.values.into_iter().map(|(name, own)| (name, value(own))).collect())
}
