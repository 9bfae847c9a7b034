//! Where each node falls in the frame, once its ancestors' effects are applied.

use glam::{DAffine2, DVec2};

use super::Stage;
use super::pose::Pose;
use super::timeline::Track;
use super::tree::NodeId;
use crate::motion::property::{Property, Values};
use crate::raster::Plane;

/// Radians by which a plane may lean, just short of edge on.
pub const STEEPEST: f64 = std::f64::consts::FRAC_PI_2 - 0.001;

#[derive(Clone, Copy)]
pub struct Placed {
    /// From the node's space to the frame's pixels; or to its plane's or its card's, if it is on one.
    pub transform: DAffine2,
    pub plane: Option<Plane>,
    pub tint: [u8; 3],
    /// Its own alpha, which its sheet applies.
    pub alpha: u8,
    /// It or an ancestor is partly transparent.
    pub fades: bool,
    /// It or an ancestor is wholly transparent.
    pub hidden: bool,
}

fn to_byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

impl Stage {
    /// Whether the flat camera moves it, as it does all but overlays and what is on a card.
    pub(super) fn follows_camera(&self, node: NodeId) -> bool {
        self.nodes[node.0].entity.is_none_or(|entity| !self.looks[entity].is_overlay && !self.looks[entity].is_on_card)
    }

    /// For each node, when the stage fills `size` pixels.
    pub(super) fn place(&self, pose: &Pose, size: [u32; 2]) -> Vec<Placed> {
        let stage = DVec2::from(self.size.map(f64::from));
        let plain =
            |transform| Placed { transform, plane: None, tint: [255; 3], alpha: 255, fades: false, hidden: false };
        let frame = plain(DAffine2::from_scale(DVec2::from(size.map(f64::from)) / stage));
        let overlay = plain(frame.transform * DAffine2::from_translation(stage / 2.0));
        let card = plain(DAffine2::IDENTITY);
        let mut placed: Vec<Placed> = Vec::with_capacity(self.nodes.len());
        for (index, (node, values)) in self.nodes.iter().zip(&pose.values).enumerate() {
            let parent = match node.entity.filter(|_| node.part.is_none()).map(|entity| &self.looks[entity]) {
                Some(look) if look.is_overlay => &overlay,
                Some(look) if look.is_on_card => &card,
                _ => placed.get(node.parent.0).unwrap_or(&frame),
            };
            let channels = self.timeline.of(NodeId(index));
            let is_one_of = |track: &Track, properties: &[Property]| matches!(track, Track::Property(own) if properties.contains(own));
            let tinted = channels
                .iter()
                .any(|(_, track, channel)| is_one_of(track, &Property::TINT) && channel.at(pose.time).is_some());
            let alpha = to_byte(values[Property::Alpha]);
            let (transform, plane) = match channels.iter().any(|(_, track, _)| is_one_of(track, &Property::TILT)) {
                true => tilted(values, parent.transform, stage.y),
                false => (parent.transform * shaken(values, index).transform(), parent.plane),
            };
            placed.push(Placed {
                transform,
                plane,
                tint: if tinted { Property::TINT.map(|channel| to_byte(values[channel])) } else { parent.tint },
                alpha,
                fades: parent.fades || alpha < 255,
                hidden: parent.hidden || alpha == 0,
            });
        }
        placed
    }
}

fn shaken(values: &Values, node: usize) -> Values {
    let mut values = *values;
    if node == NodeId::CAMERA.0 {
        for (property, jolt) in [Property::X, Property::Y, Property::Rotation].into_iter().zip(Property::JOLT) {
            values[property] += values[jolt];
        }
    }
    values
}

/// From a tilted node's space to its plane's, and that plane.
fn tilted(values: &Values, parent: DAffine2, stage_height: f64) -> (DAffine2, Option<Plane>) {
    let mut unpivoted = *values;
    let pivot = DVec2::new(values[Property::PivotX], values[Property::PivotY]);
    (unpivoted[Property::PivotX], unpivoted[Property::PivotY]) = (0.0, 0.0);
    let plane = Plane {
        angle: values[Property::RotationX].clamp(-STEEPEST, STEEPEST),
        distance: values[Property::Perspective].max(0.001) * stage_height,
        fade: [values[Property::PlaneFadeStart], values[Property::PlaneFadeEnd]],
        to_frame: parent * unpivoted.transform(),
    };
    (DAffine2::from_translation(-pivot), Some(plane))
}
