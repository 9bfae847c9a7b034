//! A model's pose: in each node's parent's space, and then in the world's.

use std::collections::BTreeSet;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::{Asset, Bounds, Mesh, deform};

/// Scale, then rotate, then move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Trs {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// Every node in its parent's space.
#[derive(Clone, Debug, PartialEq)]
pub struct LocalPose {
    pub nodes: Vec<Trs>,
    pub morphs: Vec<f32>,
    /// The weight of each of a VRM's expressions. They reach the morphs when its face is posed.
    pub expressions: Vec<f32>,
    /// Where a clip has the eyes look: degrees to the left of the way that the head faces, and down.
    pub sight: Vec2,
    /// The nodes that hide themselves.
    pub hidden: BTreeSet<usize>,
    /// Moves the whole model in its own space, to remove or keep a clip's root motion.
    pub offset: Vec3,
    /// How far above the model's own floor its feet expect the ground. Only sitting raises it.
    pub floor: f32,
}

/// Every node in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldPose {
    pub nodes: Vec<Affine3A>,
    pub morphs: Vec<f32>,
    /// For each node, whether it is hidden, by itself or with its parent. Empty when none is.
    pub hidden: Vec<bool>,
}

impl LocalPose {
    pub fn rest(asset: &Asset) -> Self {
        let nodes = asset.nodes.iter().map(|node| node.rest).collect();
        let morphs = asset.morphs.iter().map(|morph| morph.rest).collect();
        let expressions = vec![0.0; asset.avatar.expressions.len()];
        let hidden = asset.visibility.hidden.clone();
        Self { nodes, morphs, expressions, sight: Vec2::ZERO, hidden, offset: Vec3::ZERO, floor: 0.0 }
    }

    /// Moves `share` of the way to `other`, turning each node along the short arc.
    pub fn mix(&mut self, other: &Self, share: f32) {
        self.mix_nodes(other, share, |_| true);
        self.offset = self.offset.lerp(other.offset, share);
        self.floor += (other.floor - self.floor) * share;
    }

    /// As `mix`, for the morphs and the nodes that are `chosen`.
    pub fn mix_nodes(&mut self, other: &Self, share: f32, chosen: impl Fn(usize) -> bool) {
        for (node, (own, other)) in self.nodes.iter_mut().zip(&other.nodes).enumerate() {
            if !chosen(node) {
                continue;
            }
            own.translation = own.translation.lerp(other.translation, share);
            own.rotation = own.rotation.slerp(other.rotation, share);
            own.scale = own.scale.lerp(other.scale, share);
        }
        for (own, other) in self.morphs.iter_mut().zip(&other.morphs) {
            *own += (other - *own) * share;
        }
        for (own, other) in self.expressions.iter_mut().zip(&other.expressions) {
            *own += (other - *own) * share;
        }
        self.sight = self.sight.lerp(other.sight, share);
        // A node cannot be half hidden, so it changes halfway.
        if share >= 0.5 {
            self.hidden.retain(|&node| !chosen(node));
            self.hidden.extend(other.hidden.iter().filter(|&&node| chosen(node)));
        }
    }
}

impl Asset {
    pub fn place(&self, pose: &LocalPose, model_to_world: Affine3A) -> WorldPose {
        let root = model_to_world * Affine3A::from_translation(pose.offset);
        let mut nodes: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for (node, own) in self.nodes.iter().zip(&pose.nodes) {
            nodes.push(node.parent.map_or(root, |parent| nodes[parent]) * own.matrix());
        }
        WorldPose { nodes, morphs: pose.morphs.clone(), hidden: self.hidden_nodes(pose) }
    }

    fn hidden_nodes(&self, pose: &LocalPose) -> Vec<bool> {
        let mut hidden: Vec<bool> = Vec::new();
        if pose.hidden.is_empty() {
            return hidden;
        }
        for (index, node) in self.nodes.iter().enumerate() {
            let is_under_hidden = node.parent.is_some_and(|parent| hidden[parent]);
            let inherits = is_under_hidden && !self.visibility.independent.contains(&index);
            hidden.push(inherits || pose.hidden.contains(&index));
        }
        hidden
    }
}

impl WorldPose {
    pub fn shows(&self, mesh: &Mesh) -> bool {
        self.hidden.get(mesh.node) != Some(&true)
    }

    /// The meshes that it shows, less those whose indices are in `left_out`.
    pub fn meshes<'a>(&'a self, asset: &'a Asset, left_out: &'a [usize]) -> impl Iterator<Item = &'a Mesh> {
        let numbered = asset.meshes.iter().enumerate();
        numbered.filter(|(index, mesh)| self.shows(mesh) && !left_out.contains(index)).map(|(_, mesh)| mesh)
    }

    /// From the mesh's space to the world's, for a vertex that follows only `joint`.
    pub fn joint_matrix(&self, asset: &Asset, mesh: &Mesh, joint: usize) -> Affine3A {
        mesh.skin.map_or(self.nodes[mesh.node], |skin| {
            let (node, mesh_to_joint) = asset.skins[skin].0[joint];
            self.nodes[node] * mesh_to_joint
        })
    }

    /// A box that holds the deformed mesh, found without deforming it.
    pub fn loose_bounds(&self, asset: &Asset, mesh: &Mesh) -> Bounds {
        let weights = mesh.targets.iter().map(|target| target.share(self.morphs[target.morph]).abs());
        // A blend of matrices stays inside the joints' boxes. Dual quaternions and weights past 1 bulge.
        let bulge = weights.fold(1.0, f32::max) - 1.0 + if mesh.dual_shares.is_empty() { 0.0 } else { 0.25 };
        let boxes = mesh.reach.iter().map(|&(joint, reach)| reach.transformed(&self.joint_matrix(asset, mesh, joint)));
        let bounds = boxes.fold(Bounds::EMPTY, Bounds::union);
        bounds.grown(Vec3::splat(bounds.size().max_element() * bulge))
    }

    /// The deformed positions of those `meshes`.
    pub fn vertices(&self, asset: &Asset, left_out: &[usize]) -> Vec<Vec3> {
        let asset = &*asset.shaped();
        self.meshes(asset, left_out)
            .flat_map(|mesh| deform(asset, mesh, self))
            .map(|vertex| vertex.position())
            .collect()
    }

    /// Each joint's name and position.
    pub fn joints(&self, asset: &Asset) -> Vec<(String, Vec3)> {
        asset
            .joints
            .iter()
            .map(|&joint| (asset.nodes[joint].name.clone(), self.nodes[joint].translation.into()))
            .collect()
    }
}
