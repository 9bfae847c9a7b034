//! One pose of a model, and what a humanoid can do on top of it.

use glam::{Affine3A, Vec3};

use super::{Model, Role};
use crate::base::error::Error;
use crate::model3d::joints::arc;
use crate::model3d::{Bounds, LocalPose, Vertex, WorldPose, deform};
use crate::rig3d::Ground;
use crate::rig3d::humanoid::{Body, Footing, Gaze, LEFT, RIGHT};

/// A model in one pose, in its own space.
///
/// ```
/// let pose = pegbar::Model::mannequin().pose_at("Idle", 0.0)?;
/// let on_a_kerb = pose.standing_on(|x, _| if x > 0.0 { 0.2 } else { 0.0 }, 0.45)?;
/// let [x, _, z] = on_a_kerb.looking_at([50.0, 1.6, 50.0], 75.0)?.gaze().unwrap();
/// assert!((x - z).abs() < 0.01);
/// # Ok::<(), pegbar::Error>(())
/// ```
#[derive(Clone)]
pub struct ModelPose {
    pub(super) model: Model,
    pub(super) local: LocalPose,
    world: WorldPose,
}

impl Model {
    pub(super) fn posed(&self, local: LocalPose) -> ModelPose {
        ModelPose { model: self.clone(), world: self.animated.asset.place(&local, Affine3A::IDENTITY), local }
    }
}

/// One mesh of a [`ModelPose`], morphed and skinned.
#[derive(Clone)]
pub struct PosedMesh {
    vertices: Vec<Vertex>,
    has_normals: bool,
}

impl PosedMesh {
    /// Each vertex's position.
    pub fn positions(&self) -> impl Iterator<Item = [f32; 3]> {
        self.vertices.iter().map(|vertex| vertex.position().into())
    }

    /// Each vertex's unit normal, or none if the file gives none.
    pub fn normals(&self) -> impl Iterator<Item = [f32; 3]> {
        let vertices = if self.has_normals { &self.vertices[..] } else { &[] };
        vertices.iter().map(|vertex| vertex.normal().normalize_or_zero().into())
    }
}

impl ModelPose {
    /// Deforms each mesh, hidden or not, in the order of [`Model::meshes`].
    pub fn meshes(&self) -> Vec<PosedMesh> {
        let meshes = self.model.animated.asset.meshes.iter();
        meshes
            .map(|mesh| PosedMesh {
                vertices: deform(&self.model.animated.asset, mesh, &self.world),
                has_normals: !mesh.normals.is_empty(),
            })
            .collect()
    }

    /// Each joint's name and position, in the order of [`Model::skeleton`].
    pub fn joints(&self) -> Vec<(String, [f32; 3])> {
        self.world
            .joints(&self.model.animated.asset)
            .into_iter()
            .map(|(name, position)| (name, position.into()))
            .collect()
    }

    /// Every vertex of the meshes that are not hidden, morphed and skinned.
    pub fn vertices(&self) -> Vec<[f32; 3]> {
        self.world.vertices(&self.model.animated.asset, &[]).into_iter().map(Vec3::into).collect()
    }

    /// The least and greatest corners of the box around its vertices, if it has any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let bounds = Bounds::around(self.world.vertices(&self.model.animated.asset, &[]));
        if bounds.is_empty() {
            return None;
        }
        Some([bounds.min.into(), bounds.max.into()])
    }

    /// Where a humanoid's bone is, if it has one for this role.
    pub fn role(&self, role: Role) -> Option<[f32; 3]> {
        let node = self.model.animated.humanoid.as_ref().ok()?.node(role)?;
        Some(self.world.nodes[node].translation.into())
    }

    /// The unit vector that a humanoid's face points along.
    pub fn gaze(&self) -> Option<[f32; 3]> {
        self.model.animated.body(self.local.clone()).map(|body| (body.rig.axes * body.gaze()).into())
    }

    /// With its face turned to `point`, by no more than `limit` degrees. A point more than 25 degrees
    /// beyond that is ignored.
    pub fn looking_at(&self, point: [f32; 3], limit: f32) -> Result<Self, Error> {
        self.adjusted("looking at a point", |body| {
            let towards = body.rig.to_model().inverse().transform_point3(point.into()) - body.eyes();
            if let Some(bearing) = Gaze::reachable(towards, limit) {
                body.look(Gaze { bearing, weight: 1.0 });
            }
        })
    }

    /// With the nearer arm pointing at `point`.
    pub fn pointing_at(&self, point: [f32; 3]) -> Result<Self, Error> {
        self.adjusted("pointing", |body| {
            let point = body.rig.to_model().inverse().transform_point3(point.into());
            body.point_at(if point.x > 0.0 { LEFT } else { RIGHT }, point, 1.0);
        })
    }

    /// With its head dipped by `angle` radians.
    pub fn nodding(&self, angle: f32) -> Result<Self, Error> {
        self.adjusted("nodding", |body| body.nod(angle))
    }

    /// With its feet on the ground whose height `ground` gives for an x and a z. Ground more than
    /// `max_step` above or below its own floor is ignored.
    pub fn standing_on(&self, ground: impl Fn(f32, f32) -> f32, max_step: f32) -> Result<Self, Error> {
        self.adjusted("foot IK", |body| {
            let to_model = body.rig.to_model();
            let near = 0.005 * body.rig.size.height;
            let under = |at: Vec3| {
                let height = ground(at.x, at.z);
                // The gentler of the slopes to either side is used, so that an edge is not taken for a slope.
                let slope = |x: f32, z: f32| {
                    let after = ground(at.x + x, at.z + z) - height;
                    let before = height - ground(at.x - x, at.z - z);
                    (if after.abs() < before.abs() { after } else { before }) / near
                };
                let normal = Vec3::new(-slope(near, 0.0), 1.0, -slope(0.0, near)).normalize_or(Vec3::Y);
                if (height - at.y).abs() <= max_step { Some(Ground { height, normal }) } else { None }
            };
            let mut footing = Footing::default();
            for (side, goal) in footing.feet.iter_mut().enumerate() {
                let ground = body.footprint(side, to_model).ground(Vec3::ZERO, &under);
                goal.offset = Vec3::Y * ground.height;
                goal.tilt = arc(Vec3::Y, body.rig.axes.inverse() * ground.normal);
            }
            footing.hips = footing.feet[LEFT].offset.min(footing.feet[RIGHT].offset) * body.weight_on_feet();
            body.stand(&footing);
        })
    }

    pub(super) fn body(&self, purpose: &str) -> Result<Body<'_>, Error> {
        Ok(Body::new(&self.model.animated.asset, self.model.humanoid_for(purpose)?, self.local.clone()))
    }

    fn adjusted(&self, purpose: &str, change: impl FnOnce(&mut Body)) -> Result<Self, Error> {
        let mut body = self.body(purpose)?;
        change(&mut body);
        Ok(self.model.posed(body.pose))
    }
}
