//! Other frames' poses, as one frame's camera would see them.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use crate::base::geometry::PixelRect;
use crate::raster::mesh::{Figure, MeshScene};
use crate::raster::{DrawList, Item, Picture, PlacedImage, Tilted};
use crate::stage::Stage;
use crate::stage::tree::NodeId;

impl Stage {
    /// Whatever is posed otherwise at `other` than at `frame`, on nothing: first as it is at `other`,
    /// and then the whole of those entities as they are at `frame`.
    pub fn ghost(&self, frame: u32, other: u32, size: [u32; 2]) -> [DrawList; 2] {
        let flat = self.flat_ghost(frame, other, size);
        let solid = self.solid_ghost(frame, other, size);
        let mut lists = flat.into_iter().zip(solid).map(|(flat, solid)| {
            let pictures = solid.into_iter().chain(flat).zip(0..);
            let items = pictures.map(|((area, picture), order)| Item { order, area, picture, groups: Vec::new() });
            DrawList { items: items.collect(), ..DrawList::plain([0; 4]) }
        });
        std::array::from_fn(|_| lists.next().unwrap_or(DrawList::plain([0; 4])))
    }

    fn flat_ghost(&self, frame: u32, other: u32, size: [u32; 2]) -> [Vec<(PixelRect, Picture)>; 2] {
        let now = self.pose(frame);
        let mut then = self.pose(other);
        for (index, node) in self.nodes.iter().enumerate() {
            let repeats = node.part.zip(self.actor_of(NodeId(index)));
            let repeats = repeats.is_some_and(|(part, actor)| actor.rig.parts[part].period.is_some());
            if index == NodeId::CAMERA.0 || node.parallax != DVec2::ONE || repeats {
                then.values[index] = now.values[index];
            }
        }
        let poses = [&then, &now].map(|pose| (pose, self.place(pose, size)));
        let mut lists = [Vec::new(), Vec::new()];
        for (entity, actor) in self.actors.iter().enumerate().filter(|(entity, _)| !self.looks[*entity].is_on_card) {
            let Some(actor) = actor else { continue };
            let picture = |which: usize, part: usize| {
                let (pose, placed) = &poses[which];
                let node = actor.root.part(part);
                let placed = Some(&placed[node.0]).filter(|placed| !placed.hidden)?;
                let drawing = actor.rig.parts[part].drawings.get(pose.drawings[node.0])?;
                let art = &drawing.art;
                let transform = placed.transform * drawing.placement;
                match placed.plane {
                    None => PlacedImage::place(art, transform, [255; 3], size)
                        .map(|(area, stamp)| (area, Picture::Flat(stamp))),
                    Some(plane) => Tilted::place(art, transform, plane, [255; 3], size)
                        .map(|(area, tilted)| (area, Picture::Tilted(Box::new(tilted)))),
                }
            };
            let moved = then.paint_orders[entity].iter().filter(|&&part| picture(0, part) != picture(1, part));
            let moved: Vec<usize> = moved.copied().collect();
            // Of scenery only the moving pieces stand in front of their ghosts, or its sky would hide them all.
            let in_front = if actor.face.is_some() { now.paint_orders[entity] } else { &moved };
            lists[0].extend(moved.iter().filter_map(|&part| picture(0, part)));
            lists[1].extend(in_front.iter().filter_map(|&part| picture(1, part)));
        }
        lists
    }

    fn solid_ghost(&self, frame: u32, other: u32, size: [u32; 2]) -> [Option<(PixelRect, Picture)>; 2] {
        let layer = |frame| {
            self.layer3d.as_ref()?;
            self.draw_list(frame, size).items.into_iter().find_map(|item| match item.picture {
                Picture::Meshes(scene) => Some((item.area, scene)),
                _ => None,
            })
        };
        let Some(((area, now), (_, then))) = layer(frame).zip(layer(other)) else { return [None, None] };
        let view = now.view.then(DAffine2::from_translation(DVec2::new(area.left.into(), area.top.into())));
        [(&then, &now), (&now, &then)].map(|(shown, rest)| {
            let has_moved = |figure: &&Figure| {
                rest.figures.iter().all(|own| own.placement != figure.placement || own.card != figure.card)
            };
            let moved = shown.figures.iter().filter(has_moved);
            let figures = moved.map(|figure| Figure { shadow_floor: None, casts_shadow: false, ..figure.clone() });
            let size = size.map(|side| side as usize);
            let figures = figures.collect::<Vec<_>>();
            let scene = Some(figures).filter(|figures| !figures.is_empty()).map(|figures| MeshScene {
                size,
                view: view.clone(),
                figures,
                ..MeshScene::clone(&now)
            })?;
            scene.cropped().map(|(area, scene)| (area, Picture::Meshes(Arc::new(scene))))
        })
    }
}
