//! Turns a pose into a draw list.

use glam::{DAffine2, DMat2, DVec2};

use super::Stage;
use super::placing::Placed;
use super::pose::Pose;
use super::tree::{NodeId, lineage};
use crate::base::color::{Color, multiply};
use crate::base::geometry::{PixelRect, Rect, around};
use crate::raster::mesh::Card;
use crate::raster::{DrawList, Item, OpacityGroup, Picture, PlacedImage, Plane, Silhouette, Tilted};
use crate::rig2d::rig::Drawing;
use crate::scene::style::{Behind, Surface};

/// A list being filled, for the frame or for a card.
struct Painting<'a> {
    stage: &'a Stage,
    pose: &'a Pose<'a>,
    placed: &'a [Placed],
    /// After each node's own transform.
    to_pixels: DAffine2,
    size: [u32; 2],
    items: Vec<Item>,
    /// Counts everything that might be painted, whether or not it shows.
    order: u32,
    /// The fading ancestors of the last part, outermost first. Parts that follow one another under
    /// the same one share its sheet, so they do not show through each other.
    open: Vec<(NodeId, OpacityGroup)>,
}

type Shown = Option<(PixelRect, Picture)>;

impl Stage {
    /// What `frame` shows, when the stage fills `size` pixels.
    pub fn draw_list(&self, frame: u32, size: [u32; 2]) -> DrawList {
        let pose = self.pose(frame);
        let placed = self.place(&pose, size);
        let order = self.paint_order(&pose);
        let mut painting = Painting::new(self, &pose, &placed, DAffine2::IDENTITY, size);
        let is_overlay = |node: NodeId| self.nodes[node.0].entity.is_some_and(|entity| self.looks[entity].is_overlay);
        painting.paint(order.iter().copied().filter(|&node| self.follows_camera(node)));
        painting.open.clear();
        painting.push(self.grain.map(|grain| (PixelRect::from_size(size), Picture::Grain(grain))), None);
        painting.paint(order.iter().copied().filter(|&node| is_overlay(node)));
        DrawList { items: painting.items, ..DrawList::plain(self.background.premultiplied()) }
    }

    /// Whether any of `node` or its parts is in the picture at `frame`.
    pub(super) fn shows(&self, node: NodeId, frame: u32) -> bool {
        let pose = self.pose(frame);
        let placed = self.place(&pose, self.size);
        let painting = Painting::new(self, &pose, &placed, DAffine2::IDENTITY, self.size);
        let mut below =
            self.paint_order(&pose).into_iter().filter(|&part| lineage(&self.nodes, part).any(|above| above == node));
        below.any(|part| painting.picture(part).is_some())
    }

    /// Every part, back to front.
    fn paint_order(&self, pose: &Pose) -> Vec<NodeId> {
        let layers = self.layers.iter().flat_map(|layer| {
            let parts = layer.part.as_ref().map_or(pose.paint_orders[layer.entity], std::slice::from_ref);
            let flat =
                self.actors[layer.entity].iter().flat_map(|actor| parts.iter().map(|&part| actor.root.part(part)));
            // The 3D layer moves with the flat camera alone, so it is painted as that node.
            flat.chain(self.layer3d.as_ref().filter(|solids| solids.first == layer.entity).map(|_| NodeId::CAMERA))
        });
        let mut order = layers.collect();
        self.reorder_held(&mut order, self.rate.frames_in(pose.time).round() as u32);
        order
    }

    /// What a part shows, unless it is hidden.
    fn drawing(&self, node: NodeId, pose: &Pose, placed: &[Placed]) -> Option<&Drawing> {
        let part = &self.actor_of(node).filter(|_| !placed[node.0].hidden)?.rig.parts[self.nodes[node.0].part?];
        part.drawings.get(pose.drawings[node.0])
    }

    /// The box around what these parts show, in the space that `placed` leads to.
    pub(super) fn extent(&self, parts: impl Iterator<Item = NodeId>, pose: &Pose, placed: &[Placed]) -> Option<Rect> {
        let drawings = parts.filter_map(|node| Some((self.drawing(node, pose, placed)?, &placed[node.0])));
        around(
            drawings
                .filter(|(drawing, _)| !drawing.art.bounds().is_empty())
                .map(|(drawing, placed)| drawing.art.bounds().transformed(&(placed.transform * drawing.placement))),
        )
    }
}

impl<'a> Painting<'a> {
    fn new(stage: &'a Stage, pose: &'a Pose<'a>, placed: &'a [Placed], to_pixels: DAffine2, size: [u32; 2]) -> Self {
        Self { stage, pose, placed, to_pixels, size, items: Vec::new(), order: 0, open: Vec::new() }
    }

    fn paint(&mut self, nodes: impl Iterator<Item = NodeId>) {
        let (stage, nodes): (_, Vec<NodeId>) = (self.stage, nodes.collect());
        let mut pictures: Vec<Shown> = nodes.iter().map(|&node| self.picture(node)).collect();
        let mut is_backed = vec![false; stage.looks.len()];
        for (index, &node) in nodes.iter().enumerate() {
            let Some((entity, actor)) = stage.nodes[node.0].entity.zip(stage.actor_of(node)) else {
                self.open_groups(node);
                self.push(pictures[index].take(), None);
                continue;
            };
            let surface = stage.looks[entity].surface;
            let is_top = stage.nodes[node.0].parent == actor.root;
            let parts = nodes.iter().copied().zip(&pictures).skip(index);
            match surface.behind {
                _ if surface.outline.is_none() && surface.shadow.is_none() => {}
                // Something that it holds may be painted among its parts.
                Behind::Figure if !std::mem::replace(&mut is_backed[entity], true) => {
                    self.back(
                        actor.root,
                        &parts.filter(|(part, _)| stage.nodes[part.0].entity == Some(entity)).collect::<Vec<_>>(),
                        surface,
                    );
                }
                Behind::AllParts => self.back(node, &[(node, &pictures[index])], surface),
                Behind::TopParts if is_top => self.back(node, &[(node, &pictures[index])], surface),
                _ => {}
            }
            self.open_groups(node);
            self.push(pictures[index].take(), None);
        }
    }

    /// Lays the shadow and then the outline of `parts`, which are `owner` or lie under it.
    fn back(&mut self, owner: NodeId, parts: &[(NodeId, &Shown)], Surface { outline, shadow, behind }: Surface) {
        self.open_groups(owner);
        let placed = &self.placed[owner.0];
        let own = (self.to_pixels * placed.plane.map_or(DAffine2::IDENTITY, |plane| plane.to_frame) * placed.transform)
            .matrix2;
        // A whole figure's shadow does not turn or mirror with it.
        let space = if behind == Behind::Figure { DMat2::IDENTITY * own.y_axis.length() } else { own };
        let spread = space * outline.map_or(0.0, |(width, _)| width);
        for (offset, Color([r, g, b, alpha])) in
            shadow.into_iter().chain(outline.map(|(_, color)| (DVec2::ZERO, color)))
        {
            // The parts' shapes are joined before they are faded, so that overlaps are no darker.
            let sheet = (alpha < 255 && parts.len() > 1).then_some(OpacityGroup { first: self.order, alpha });
            for &(part, picture) in parts {
                let between = lineage(&self.stage.nodes, part)
                    .take_while(|&node| node != owner)
                    .map(|node| self.placed[node.0].alpha);
                let color = Color([r, g, b, between.fold(sheet.map_or(alpha, |_| 255), multiply)]).premultiplied();
                let shape = picture.as_ref().and_then(|(area, picture)| {
                    Silhouette::behind(picture, *area, spread, space * offset, color, self.size)
                });
                self.push(shape.map(|(area, shape)| (area, Picture::Silhouette(Box::new(shape)))), sheet);
            }
        }
    }

    /// Makes `open` the groups that `node` lies on.
    fn open_groups(&mut self, node: NodeId) {
        let mut fading = Vec::new();
        if self.placed[node.0].fades {
            let camera = self.stage.follows_camera(node).then_some(NodeId::CAMERA);
            fading.extend(
                lineage(&self.stage.nodes, node).chain(camera).filter(|above| self.placed[above.0].alpha < 255),
            );
            fading.reverse();
        }
        let shared = self.open.iter().zip(&fading).take_while(|((open, _), fading)| open == *fading).count();
        self.open.truncate(shared);
        self.open.extend(
            fading[shared..]
                .iter()
                .map(|&above| (above, OpacityGroup { first: self.order, alpha: self.placed[above.0].alpha })),
        );
    }

    fn push(&mut self, shown: Shown, innermost: Option<OpacityGroup>) {
        let order = self.order;
        let groups = self.open.iter().map(|&(_, sheet)| sheet).chain(innermost);
        self.items.extend(shown.map(|(area, picture)| Item { order, area, picture, groups: groups.collect() }));
        self.order += 1;
    }

    fn picture(&self, node: NodeId) -> Shown {
        let placed = &self.placed[node.0];
        if node == NodeId::CAMERA {
            let solids = self.stage.layer3d.as_ref().filter(|_| !placed.hidden)?;
            return solids.picture(self.stage, self.pose.time, placed.transform, self.size, &|entity, density| {
                self.card(entity, density)
            });
        }
        let drawing = self.stage.drawing(node, self.pose, self.placed)?;
        let transform = placed.transform * drawing.placement;
        match placed.plane {
            None => PlacedImage::place(&drawing.art, self.to_pixels * transform, placed.tint, self.size)
                .map(|(area, stamp)| (area, Picture::Flat(stamp))),
            Some(plane) => {
                let plane = Plane { to_frame: self.to_pixels * plane.to_frame, ..plane };
                Tilted::place(&drawing.art, transform, plane, placed.tint, self.size)
                    .map(|(area, tilted)| (area, Picture::Tilted(Box::new(tilted))))
            }
        }
    }

    /// An entity by itself at about `density` texels to each of its pixels, and the box in those
    /// pixels that the picture covers.
    fn card(&self, entity: usize, density: f64) -> Option<(Rect, Card)> {
        /// Texels along a side.
        const LARGEST: f64 = 4096.0;
        let stage = self.stage;
        let surface = self.stage.looks[entity].surface;
        let root = stage.actors[entity].as_ref()?.root;
        let parts = || self.pose.paint_orders[entity].iter().map(|&part| root.part(part));
        let backing =
            surface.outline.map_or(0.0, |(width, _)| width) + surface.shadow.map_or(0.0, |(offset, _)| offset.length());
        let ink = stage.extent(parts(), self.pose, self.placed)?;
        let margin = backing * self.placed[root.0].transform.matrix2.y_axis.length();
        let density = density.min(LARGEST / ((ink.max - ink.min).max_element() + 2.0 * margin));
        // On whole texels, so that a still part is drawn the same whatever the others do.
        let min = ((ink.min - margin) * density).floor() - 2.0;
        let max = ((ink.max + margin) * density).ceil() + 2.0;
        let size = Some(max - min).filter(|size| size.is_finite() && density > 0.0)?.as_uvec2().to_array();
        let mut painting = Painting::new(
            stage,
            self.pose,
            self.placed,
            DAffine2::from_translation(-min) * DAffine2::from_scale(DVec2::splat(density)),
            size,
        );
        painting.paint(parts());
        Some((
            Rect { min: min / density, max: max / density },
            Card { list: DrawList { items: painting.items, ..DrawList::plain([0; 4]) }, size },
        ))
    }
}
