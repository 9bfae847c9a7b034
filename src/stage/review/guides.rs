//! Where pivots, bones and colliders fall in the frame.

use glam::{DVec2, Vec3};

use crate::motion::property::Property;
use crate::raster::mesh::{Figure, View};
use crate::raster::{DrawList, Picture};
use crate::scene::model::{Body, Shot};
use crate::skeletal::{Bounds, Posture};
use crate::stage::Stage;
use crate::stage::tree::NodeId;

/// A collider with more triangles than this is shown as its box, since its edges would hide it.
const MOST_TRIANGLES: usize = 2000;

/// In the frame's pixels.
pub enum Guide {
    /// An entity's own, with its id.
    Origin(DVec2, String),
    Pivot(DVec2),
    /// The pivot of a feature of a face, or of a piece of scenery.
    Detail(DVec2),
    Bone([DVec2; 2]),
    Collider([DVec2; 2]),
}

impl Stage {
    /// `list` is this stage's own at that frame and size.
    pub fn guides(&self, shot: &Shot, frame: u32, size: [u32; 2], list: &DrawList) -> Vec<Guide> {
        let mut guides = self.flat_guides(shot, frame, size);
        let solids = shot.entities.iter().filter_map(|entity| match &entity.body {
            Body::Solid(solid) if !solid.is_card => Some((&entity.id.name, solid)),
            _ => None,
        });
        for item in &list.items {
            let Picture::Meshes(scene) = &item.picture else { continue };
            let lens = Lens { view: &scene.view, corner: DVec2::new(item.area.left.into(), item.area.top.into()) };
            let figures = scene.figures.iter().filter(|figure| figure.card.is_none());
            for ((id, solid), figure) in solids.clone().zip(figures) {
                if solid.is_collider {
                    guides.extend(edges(figure).into_iter().filter_map(|edge| lens.line(edge)).map(Guide::Collider));
                }
                if !solid.is_box {
                    guides.extend(bones(figure, &lens));
                    let bounds = figure.loose_bounds();
                    guides.extend(
                        lens.point(bounds.centre().with_y(bounds.min.y)).map(|at| Guide::Origin(at, id.clone())),
                    );
                }
            }
        }
        guides
    }

    fn flat_guides(&self, shot: &Shot, frame: u32, size: [u32; 2]) -> Vec<Guide> {
        let pose = self.pose(frame);
        let placed = self.place(&pose, size);
        let pivot = |node: NodeId| {
            let own = [Property::PivotX, Property::PivotY].map(|property| pose.values[node.0][property]);
            placed[node.0].transform.transform_point2(own.into())
        };
        let mut guides = Vec::new();
        for (id, node) in self.nodes.iter().enumerate().map(|(index, node)| (NodeId(index), node)) {
            let (Some(entity), Some(actor)) = (node.entity, self.actor_of(id)) else { continue };
            // What is tilted or on a card is placed in a space of its own.
            if placed[id.0].hidden || placed[id.0].plane.is_some() || self.looks[entity].is_on_card {
                continue;
            }
            let (entity, parts) = (&shot.entities[entity], &actor.rig.parts);
            let parent = node.part.and_then(|part| parts[part].parent);
            let is_character = matches!(entity.body, Body::Character(_));
            let is_on_face =
                || std::iter::successors(parent, |&part| parts[part].parent).any(|part| parts[part].name == "head");
            match node.part {
                None => guides.push(Guide::Origin(pivot(id), entity.id.name.clone())),
                Some(_) if is_character && !is_on_face() => {
                    guides.extend(parent.map(|_| Guide::Bone([pivot(node.parent), pivot(id)])));
                    guides.push(Guide::Pivot(pivot(id)));
                }
                Some(_) if is_character || !self.timeline.of(id).is_empty() => guides.push(Guide::Detail(pivot(id))),
                Some(_) => {}
            }
        }
        guides
    }
}

struct Lens<'a> {
    view: &'a View,
    /// Of the 3D layer, in the frame.
    corner: DVec2,
}

impl Lens<'_> {
    fn point(&self, point: Vec3) -> Option<DVec2> {
        self.view.span_of(std::iter::once(point)).map(|[pixel, _]| pixel.as_dvec2() + self.corner)
    }

    /// The part of a line that is in front of the eye.
    fn line(&self, [a, b]: [Vec3; 2]) -> Option<[DVec2; 2]> {
        let (start, mut unseen) = if self.point(a).is_some() { (a, b) } else { (b, a) };
        let mut seen = if self.point(unseen).is_some() { unseen } else { start };
        for _ in 0..20 {
            let middle = seen.midpoint(unseen);
            *(if self.point(middle).is_some() { &mut seen } else { &mut unseen }) = middle;
        }
        Some([self.point(start)?, self.point(seen)?])
    }
}

fn bones(figure: &Figure, lens: &Lens) -> Vec<Guide> {
    let (asset, at) = (&figure.asset, |node: usize| Vec3::from(figure.placement.nodes[node].translation));
    let bones = asset.joints.iter().filter_map(|&joint| lens.line([at(asset.joint_above(joint)?), at(joint)]));
    let joints = asset.joints.iter().filter_map(|&joint| lens.point(at(joint)));
    bones.map(Guide::Bone).chain(joints.map(Guide::Pivot)).collect()
}

/// The edges of what a figure collides as, which is its shape at rest.
fn edges(figure: &Figure) -> Vec<[Vec3; 2]> {
    let asset = &figure.asset;
    let Some(first) = asset.meshes.first() else { return Vec::new() };
    let rest = asset.place(&Posture::rest(asset), glam::Affine3A::IDENTITY);
    let to_world = figure.placement.nodes[first.node] * rest.nodes[first.node].inverse();
    let is_plain = asset.meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>() <= MOST_TRIANGLES;
    let own = if is_plain && !asset.is_cuboid {
        let (vertices, mut edges, mut base) = (rest.vertices(asset, &[]), Vec::new(), 0);
        for mesh in &asset.meshes {
            let sides = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            edges.extend(sides.map(|side| side.map(|corner| vertices[base + corner as usize])));
            base += mesh.positions.len();
        }
        edges
    } else {
        box_edges(asset.rest_bounds)
    };
    own.into_iter().map(|edge| edge.map(|point| to_world.transform_point3(point))).collect()
}

fn box_edges(bounds: Bounds) -> Vec<[Vec3; 2]> {
    let corners: Vec<Vec3> = bounds.corners().collect();
    let pairs = (0..corners.len()).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis)));
    pairs.filter(|(from, to)| from != to).map(|(from, to)| [corners[from], corners[to]]).collect()
}
