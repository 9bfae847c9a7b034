//! The order in which a shot's parts are painted.

use super::Stage;
use super::timeline::Track;
use super::tree::{NodeId, is_within};
use super::two_d::Pose;

impl Stage {
    /// Every part, from back to front.
    pub(super) fn paint_order(&self, pose: &Pose) -> Vec<NodeId> {
        let mut order = Vec::with_capacity(self.nodes.len());
        for layer in &self.layers {
            if let Some(actor) = &self.actors[layer.entity] {
                let parts = layer.part.as_ref().map_or(&*pose.paint_orders[layer.entity], std::slice::from_ref);
                order.extend(parts.iter().map(|&part| actor.root.part(part)));
            }
            // The 3D layer moves with the flat camera alone, so it is painted as that node.
            if self.layer3d.as_ref().is_some_and(|layer3d| layer3d.first == layer.entity) {
                order.push(NodeId::CAMERA);
            }
        }
        self.interleave_embraces(&mut order, pose.time);
        self.reorder_held(&mut order, pose.time);
        self.apply_paint_after(&mut order, pose.time);
        order
    }

    /// The node that `paint_after` names for `node` at `time`.
    pub fn painted_after(&self, node: NodeId, time: f64) -> Option<NodeId> {
        let (.., channel) = self.timeline.of(node).iter().find(|(_, track, _)| *track == Track::PaintAfter)?;
        let leader = NodeId(channel.at(time)?.value as usize);
        (leader != NodeId::CAMERA).then_some(leader)
    }

    fn apply_paint_after(&self, order: &mut Vec<NodeId>, time: f64) {
        for &(node, track, _) in self.timeline.all() {
            if track == Track::PaintAfter
                && let Some(leader) = self.painted_after(node, time)
            {
                self.move_after(order, node, leader);
            }
        }
    }

    /// Moves `moved` and all below it to just after the last of `leader` and all below that.
    pub(super) fn move_after(&self, order: &mut Vec<NodeId>, moved: NodeId, leader: NodeId) {
        let is_moved = |node: NodeId| is_within(&self.nodes, node, moved);
        let Some(last) = order.iter().rposition(|&node| is_within(&self.nodes, node, leader) && !is_moved(node)) else {
            return;
        };
        let at = order[..=last].iter().filter(|&&node| !is_moved(node)).count();
        let own: Vec<NodeId> = order.extract_if(.., |node| is_moved(*node)).collect();
        order.splice(at..at, own);
    }
}
