//! Turns a pose into a draw list.

use glam::{DAffine2, DVec2};

use super::Stage;
use super::pose::Pose;
use super::timeline::Track;
use super::tree::{NodeId, lineage};
use crate::geometry::PixelRect;
use crate::motion::property::Property;
use crate::raster::{DrawList, Item, Picture, Sheet, Stamp};

/// A node with its ancestors' effects applied.
#[derive(Clone, Copy)]
struct Placed {
    /// From the node's space to the frame's pixels.
    transform: DAffine2,
    tint: [u8; 3],
    /// Its own alpha, which its sheet applies.
    alpha: u8,
    /// It or an ancestor is partly transparent.
    fades: bool,
    /// It or an ancestor is wholly transparent.
    hidden: bool,
}

fn to_byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

impl Stage {
    /// What `frame` shows, when the stage fills `size` pixels.
    pub fn draw_list(&self, frame: u32, size: [u32; 2]) -> DrawList {
        let pose = self.pose(frame);
        let placed = self.place(&pose, size);
        let mut list = DrawList { background: self.background.premultiplied(), items: Vec::new() };
        // The fading ancestors of the last part, outermost first. Parts that follow one another
        // under the same one share its sheet, so they do not show through each other.
        let mut open: Vec<(NodeId, Sheet)> = Vec::new();
        for (node, order) in self.paint_order(&pose).zip(0..) {
            let mut fading = Vec::new();
            if placed[node.0].fades {
                fading.extend(
                    lineage(&self.nodes, node).chain([NodeId::CAMERA]).filter(|above| placed[above.0].alpha < 255),
                );
                fading.reverse();
            }
            let shared = open.iter().zip(&fading).take_while(|((open, _), fading)| open == *fading).count();
            open.truncate(shared);
            open.extend(
                fading[shared..].iter().map(|&above| (above, Sheet { first: order, alpha: placed[above.0].alpha })),
            );
            if let Some((area, picture)) = self.picture(node, &pose, &placed[node.0], size) {
                list.items.push(Item { order, area, picture, sheets: open.iter().map(|&(_, sheet)| sheet).collect() });
            }
        }
        list
    }

    /// Whether any of `node` or its parts is in the picture at `frame`.
    pub(super) fn shows(&self, node: NodeId, frame: u32) -> bool {
        let pose = self.pose(frame);
        let placed = self.place(&pose, self.size);
        let mut below = self.paint_order(&pose).filter(|&part| lineage(&self.nodes, part).any(|above| above == node));
        below.any(|part| self.picture(part, &pose, &placed[part.0], self.size).is_some())
    }

    fn paint_order<'a>(&'a self, pose: &'a Pose<'a>) -> impl Iterator<Item = NodeId> {
        self.layers.iter().flat_map(|layer| {
            let parts = layer.part.as_ref().map_or(pose.paint_orders[layer.entity], std::slice::from_ref);
            let flat =
                self.actors[layer.entity].iter().flat_map(|actor| parts.iter().map(|&part| actor.root.part(part)));
            // The 3D layer moves with the flat camera alone, so it is painted as that node.
            flat.chain(self.solids.as_ref().filter(|solids| solids.first == layer.entity).map(|_| NodeId::CAMERA))
        })
    }

    fn place(&self, pose: &Pose, size: [u32; 2]) -> Vec<Placed> {
        let scale = DVec2::from(size.map(f64::from)) / DVec2::from(self.size.map(f64::from));
        let frame =
            Placed { transform: DAffine2::from_scale(scale), tint: [255; 3], alpha: 255, fades: false, hidden: false };
        let mut placed: Vec<Placed> = Vec::with_capacity(self.nodes.len());
        for (index, (node, values)) in self.nodes.iter().zip(&pose.values).enumerate() {
            let parent = placed.get(node.parent.0).unwrap_or(&frame);
            let is_tint = |track: &Track| Property::TINT.map(Track::Property).contains(track);
            let tinted = self
                .timeline
                .of(NodeId(index))
                .iter()
                .any(|(_, track, channel)| is_tint(track) && channel.at(pose.time).is_some());
            let alpha = to_byte(values[Property::Alpha]);
            placed.push(Placed {
                transform: parent.transform * values.transform(),
                tint: if tinted { Property::TINT.map(|channel| to_byte(values[channel])) } else { parent.tint },
                alpha,
                fades: parent.fades || alpha < 255,
                hidden: parent.hidden || alpha == 0,
            });
        }
        placed
    }

    fn picture(&self, node: NodeId, pose: &Pose, placed: &Placed, size: [u32; 2]) -> Option<(PixelRect, Picture)> {
        if node == NodeId::CAMERA {
            return self.solids.as_ref().filter(|_| !placed.hidden)?.picture(self, pose.time, placed.transform, size);
        }
        let part = &self.actor_of(node).filter(|_| !placed.hidden)?.rig.parts[self.nodes[node.0].part?];
        let drawing = part.drawings.get(pose.drawings[node.0])?;
        let (area, stamp) = Stamp::place(&drawing.art, placed.transform * drawing.placement, placed.tint, size)?;
        Some((area, Picture::Flat(stamp)))
    }
}
