//! The one form that every model file becomes.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::clip::Clip;
use super::posture::{Posture, Trs};
use super::{Bounds, Material, travel};
use crate::diagnostic::choice_help;

pub struct Asset {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub materials: Vec<Material>,
    pub morphs: Vec<Morph>,
    pub clips: Vec<Clip>,
    /// The skins' joints, or the animated nodes of a model with no skin.
    pub joints: Vec<usize>,
    /// Of the deformed meshes with no clip playing.
    pub rest_bounds: Bounds,
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Trs,
}

/// Each joint's node, and the transform from the mesh's space into that joint's.
pub struct Skin(pub Vec<(usize, Affine3A)>);

/// A weight that shapes one or more meshes.
pub struct Morph {
    pub name: String,
    pub rest: f32,
}

/// Triangles of one material. The lists of vertex data are as long as `positions`, or empty.
#[derive(Default)]
pub struct Mesh {
    pub name: String,
    pub node: usize,
    pub material: usize,
    pub skin: Option<usize>,
    /// Anticlockwise seen from outside.
    pub triangles: Vec<[u32; 3]>,
    pub positions: Vec<Vec3>,
    /// A mesh with none is shaded flat.
    pub normals: Vec<Vec3>,
    pub uvs: [Vec<Vec2>; 2],
    pub colors: Vec<Vec4>,
    /// Each vertex's four strongest joints.
    pub influences: Vec<Influences>,
    /// The rest, as a vertex, a joint and a weight, in order of vertex.
    pub extra_influences: Vec<(u32, u16, f32)>,
    /// How much each vertex is skinned by dual quaternions instead of matrices.
    pub dual_shares: Vec<f32>,
    pub targets: Vec<MorphTarget>,
    /// For each joint that moves any vertex, the box around those vertices however they are morphed.
    pub reach: Vec<(usize, Bounds)>,
    /// For each vertex, the first one at the same position.
    pub welded: OnceLock<Vec<u32>>,
}

#[derive(Clone, Copy, Default)]
pub struct Influences {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

pub struct MorphTarget {
    pub morph: usize,
    /// The morph's weight at which this shape is fully on.
    pub peak: f32,
    /// The weights of the neighbouring shapes, at which it is off. It goes on growing past its peak
    /// when there is no shape beyond.
    pub off_below: Option<f32>,
    pub off_above: Option<f32>,
    /// A vertex, and what is added to its position and its normal.
    pub offsets: Vec<(u32, Vec3, Vec3)>,
}

impl MorphTarget {
    /// How much of this shape shows when its morph has `weight`.
    pub fn share(&self, weight: f32) -> f32 {
        let ramp = |off: f32| (weight - off) / (self.peak - off);
        match (self.off_below, self.off_above) {
            (Some(below), Some(above)) => ramp(if weight < self.peak { below } else { above }).max(0.0),
            (Some(off), None) | (None, Some(off)) if off == 0.0 => ramp(off),
            (Some(off), None) | (None, Some(off)) => ramp(off).max(0.0),
            (None, None) => 0.0,
        }
    }
}

impl Mesh {
    /// Adds the next vertex's joints and weights, scaled to sum to one. A vertex that nothing
    /// holds follows the joint `fallback`.
    pub fn push_influences(&mut self, weights: &mut Vec<(u16, f32)>, fallback: u16) {
        weights.retain(|&(_, weight)| weight > 0.0);
        if weights.is_empty() {
            weights.push((fallback, 1.0));
        }
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (vertex, total) = (self.influences.len() as u32, weights.iter().map(|(_, weight)| weight).sum::<f32>());
        let mut strongest = Influences::default();
        for (rank, (joint, weight)) in weights.drain(..).enumerate() {
            if rank < 4 {
                (strongest.joints[rank], strongest.weights[rank]) = (joint, weight / total);
            } else {
                self.extra_influences.push((vertex, joint, weight / total));
            }
        }
        self.influences.push(strongest);
    }

    /// For each vertex, the first one at the same position, across seams in normals and textures.
    pub fn welded(&self) -> &[u32] {
        self.welded.get_or_init(|| {
            let mut first = BTreeMap::new();
            self.positions
                .iter()
                .zip(0..)
                .map(|(position, index)| *first.entry((*position + 0.0).to_array().map(f32::to_bits)).or_insert(index))
                .collect()
        })
    }

    fn check(&self, joint_count: usize) -> Result<(), String> {
        let count = self.positions.len();
        let lengths =
            [self.normals.len(), self.uvs[0].len(), self.uvs[1].len(), self.colors.len(), self.influences.len()];
        let joints = self
            .influences
            .iter()
            .flat_map(|four| four.joints)
            .chain(self.extra_influences.iter().map(|extra| extra.1));
        let moved = self.targets.iter().flat_map(|target| &target.offsets).map(|offset| offset.0);
        let problem = if lengths.iter().any(|&length| length != 0 && length != count)
            || self.skin.is_some() == self.influences.is_empty()
        {
            "lists of different lengths"
        } else if self.triangles.iter().flatten().copied().chain(moved).any(|vertex| vertex as usize >= count) {
            "an index past its last vertex"
        } else if joints.max().is_some_and(|joint| usize::from(joint) >= joint_count) {
            "a joint that its skin lacks"
        } else if !self.positions.iter().all(|position| position.is_finite()) {
            "a position that is not a number"
        } else {
            return Ok(());
        };
        Err(format!("the mesh `{}` has {problem}", self.name))
    }

    fn measure_reach(&mut self, joint_count: usize) {
        let mut margins = vec![Vec3::ZERO; self.positions.len()];
        for &(vertex, offset, _) in self.targets.iter().flat_map(|target| &target.offsets) {
            margins[vertex as usize] += offset.abs();
        }
        let mut reach = vec![Bounds::EMPTY; joint_count];
        let mut add = |vertex: usize, joint: u16| {
            let around = Bounds::around([self.positions[vertex]]).grown(margins[vertex]);
            reach[usize::from(joint)] = reach[usize::from(joint)].union(around);
        };
        for vertex in 0..self.positions.len() {
            let Influences { joints, weights } =
                self.influences.get(vertex).copied().unwrap_or(Influences { joints: [0; 4], weights: [1.0; 4] });
            joints
                .into_iter()
                .zip(weights)
                .filter(|&(_, weight)| weight > 0.0)
                .for_each(|(joint, _)| add(vertex, joint));
        }
        self.extra_influences.iter().for_each(|&(vertex, joint, _)| add(vertex as usize, joint));
        self.reach = reach.into_iter().enumerate().filter(|(_, bounds)| !bounds.is_empty()).collect();
    }
}

impl Asset {
    pub(super) fn new(nodes: Vec<Node>) -> Self {
        let (meshes, skins, materials, morphs, clips, joints) = Default::default();
        Self { nodes, meshes, skins, materials, morphs, clips, joints, rest_bounds: Bounds::EMPTY }
    }

    /// Checks what a loader built, and works out everything that follows from it.
    pub(super) fn finish(mut self) -> Result<Self, String> {
        self.meshes.retain(|mesh| !mesh.triangles.is_empty());
        if self.meshes.is_empty() && self.clips.is_empty() {
            return Err("it has no triangles and no animation".into());
        }
        for mesh in &mut self.meshes {
            let joint_count = mesh.skin.map_or(1, |skin| self.skins[skin].0.len());
            mesh.check(joint_count)?;
            mesh.measure_reach(joint_count);
        }
        if self.joints.is_empty() {
            self.joints = self.clips.iter().flat_map(|clip| clip.moved_nodes()).collect();
        }
        self.joints.sort_unstable();
        self.joints.dedup();
        self.rest_bounds = Bounds::around(self.place(&Posture::rest(&self), Affine3A::IDENTITY).vertices(&self, &[]));
        if !self.rest_bounds.size().is_finite() || (self.rest_bounds.is_empty() && !self.meshes.is_empty()) {
            return Err("a transform in it is not a number".into());
        }
        for index in 0..self.clips.len() {
            self.clips[index].travel = travel::measure(&self, index);
        }
        Ok(self)
    }

    /// The clip with this name in the file, else this short name, else either one ignoring case
    /// and punctuation. The error lists the choices.
    pub fn find_clip(&self, name: &str) -> Result<usize, String> {
        let loose =
            |name: &str| name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
        let find = |matches: &dyn Fn(&Clip) -> bool| self.clips.iter().position(matches);
        find(&|clip| clip.source_name == name)
            .or_else(|| find(&|clip| clip.name == name))
            .or_else(|| find(&|clip| loose(&clip.name) == loose(name) || loose(&clip.source_name) == loose(name)))
            .ok_or_else(|| choice_help(name, self.clips.iter().map(|clip| &clip.name)))
    }

    /// What plays when nothing is asked for: an idle if there is one, and never an empty take.
    pub fn default_clip(&self) -> Option<usize> {
        let rank = |clip: &Clip| {
            let name = clip.name.to_lowercase();
            name.contains("idle").then_some(name.len()).unwrap_or(usize::MAX)
        };
        (0..self.clips.len()).filter(|&index| self.clips[index].moves()).min_by_key(|&index| rank(&self.clips[index]))
    }

    /// Whether `name` is that of the mesh, or of the node that holds it.
    pub fn mesh_is_called(&self, mesh: &Mesh, name: &str) -> bool {
        mesh.name == name || self.nodes[mesh.node].name == name
    }
}
