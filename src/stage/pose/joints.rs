//! Bends a rig's knees, ankles and elbows while it walks.

use super::Pose;
use crate::motion::channel::{Channel, Source};
use crate::motion::property::Property;
use crate::rig2d::joints::{self, Swing};
use crate::rig2d::rig::VIEW;
use crate::stage::timeline::Track;
use crate::stage::tree::NodeId;
use crate::stage::{Actor, Stage};

impl Stage {
    /// A figure is walking while its legs swing opposite ways. At other times its limbs are just as
    /// the author has posed them.
    pub(super) fn bend_joints(&self, actor: &Actor, frame: u32, pose: &mut Pose) {
        let Actor { root, rig, .. } = actor;
        if rig.joints.is_empty() || !self.is_side_on(actor, pose.time) {
            return;
        }
        let legs = joints::legs(rig).map(|leg| self.swing(root.part(leg?), frame));
        if !matches!(legs, [Some(left), Some(right)] if left.speed * right.speed <= 0.0) {
            return;
        }
        for joint in &rig.joints {
            let node = root.part(joint.part);
            // An author who has turned the joint keeps it, until it is back at rest.
            let authored = self.rotation_of(node).and_then(|channel| channel.at(pose.time));
            let is_free = authored.is_none_or(|shown| {
                !matches!(shown.source, Source::Running { .. })
                    && shown.value == self.nodes[node.0].rest[Property::Rotation]
            });
            if let Some(swing) = self.swing(root.part(joint.limb), frame).filter(|_| is_free) {
                pose.values[node.0][Property::Rotation] += joint.bend(swing);
            }
        }
    }

    fn is_side_on(&self, Actor { root, rig, .. }: &Actor, time: f64) -> bool {
        let in_force = self.swaps(*root, time).find_map(|(set, shown)| {
            let set = set.map(|set| &rig.sets[set]).filter(|set| set.name == VIEW)?;
            Some(set.keys[shown.value as usize].name.as_str())
        });
        matches!(in_force.or(rig.rest_view.as_deref()), Some("side" | "three_quarter"))
    }

    fn rotation_of(&self, node: NodeId) -> Option<&Channel> {
        let found = self.timeline.of(node).iter().find(|(_, track, _)| *track == Track::Property(Property::Rotation));
        found.map(|(.., channel)| channel)
    }

    /// How a limb is turning, if a move is running on it. The speed is measured across all the frames
    /// that hold the same value, so that under stepped timing it is held for those frames too.
    fn swing(&self, limb: NodeId, frame: u32) -> Option<Swing> {
        const LONGEST_HOLD: f64 = 0.5;
        let channel = self.rotation_of(limb)?;
        let running = |offset: i64| {
            let shown = channel.at(self.rate.seconds((i64::from(frame) + offset) as f64))?;
            matches!(shown.source, Source::Running { .. }).then_some(shown.value)
        };
        let value = running(0)?;
        let reach = self.rate.frames_in(LONGEST_HOLD).ceil() as i64;
        let change = |way: i64| (1..=reach).find(|frames| running(way * frames) != Some(value));
        let speed = change(-1).zip(change(1)).map_or(0.0, |(back, on)| {
            let travel = running(on).unwrap_or(value) - running(-back).unwrap_or(value);
            travel / self.rate.seconds((2 * (back + on - 1)) as f64)
        });
        Some(Swing { angle: value - self.nodes[limb.0].rest[Property::Rotation], speed })
    }
}
