//! Counts what a glTF file declares, before any of its data is read. An index that names nothing
//! counts nothing here, and is refused where it is used.

use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{Accessor, Animation, Index, Mesh, Node, Root};
use serde_json::Value;

use super::channel::{Aspect, Subject, subject};
use super::{count_in, instancing, meshopt};
use crate::import::model::source::Flaw;
use crate::import::model::tally::{Count, Tally, check_joints};

/// `shown` are the indices of the nodes whose meshes are loaded.
pub fn add_up(root: &Root, shown: &[usize], tally: &Tally) -> Result<(), Flaw> {
    for packed in root.buffer_views.iter().filter_map(|view| meshopt::extension(&view.extensions.as_ref()?.others)) {
        let [count, stride] = ["count", "byteStride"].map(|key| count_in(packed, key).unwrap_or(0));
        tally.add(Count::Bytes, count.saturating_mul(stride))?;
    }
    for skin in &root.skins {
        check_joints(skin.joints.len())?;
        tally.add(Count::Values, length(root, skin.inverse_bind_matrices))?;
    }
    let mut morphs = vec![0; root.nodes.len()];
    let mut nodes = root.nodes.len() as u64;
    for &index in shown {
        let node = &root.nodes[index];
        if let Some(mesh) = node.mesh.and_then(|mesh| root.get(mesh)) {
            morphs[index] = morph_count(mesh);
            // Each instance becomes a node, with its own copy of the name.
            let instances = instancing::count(root, node).unwrap_or(0);
            nodes = nodes.saturating_add(instances);
            Count::Nodes.check(nodes)?;
            tally.add(Count::Bytes, instances.saturating_mul(node.name.as_ref().map_or(0, String::len) as u64))?;
            instance(root, node, mesh, instances.max(1), tally)?;
        }
    }
    tally.add(Count::ClipNodes, nodes.saturating_mul(root.animations.len() as u64))?;
    for own in &root.animations {
        animation(root, own, &morphs, tally)?;
    }
    Ok(())
}

/// The most morph targets that any of its primitives has.
pub fn morph_count(mesh: &Mesh) -> usize {
    mesh.primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0)
}

/// Its vertices and its triangles.
pub fn declared_size(root: &Root, primitive: &Primitive) -> [u64; 2] {
    let vertices = length(root, primitive.attributes.get(&Valid(Semantic::Positions)).copied());
    let corners = primitive.indices.map_or(vertices, |indices| length(root, Some(indices)));
    [vertices, if primitive.mode == Valid(Mode::Triangles) { corners / 3 } else { corners.saturating_sub(2) }]
}

pub fn has_faces(primitive: &Primitive) -> bool {
    matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))
}

pub fn draco_extension(primitive: &Primitive) -> Option<&Value> {
    primitive.extensions.as_ref()?.others.get("KHR_draco_mesh_compression")
}

fn length(root: &Root, accessor: Option<Index<Accessor>>) -> u64 {
    accessor.and_then(|index| root.get(index)).map_or(0, |accessor| accessor.count.0)
}

/// How many of its elements can be other than zero.
fn stored_length(root: &Root, accessor: Option<Index<Accessor>>) -> u64 {
    match accessor.and_then(|index| root.get(index)) {
        Some(Accessor { buffer_view: None, sparse, .. }) => sparse.as_ref().map_or(0, |sparse| sparse.count.0),
        _ => length(root, accessor),
    }
}

/// How many of its elements are given sparsely. All of those are looked at, however few are wanted.
fn sparse_length(root: &Root, accessor: Option<Index<Accessor>>) -> u64 {
    let sparse = accessor.and_then(|index| root.get(index)?.sparse.as_ref());
    sparse.map_or(0, |sparse| sparse.count.0)
}

/// The most elements of an attribute that the primitive can use. It may share a far longer list with others.
fn most_used(root: &Root, primitive: &Primitive) -> u64 {
    if primitive.indices.is_none() || draco_extension(primitive).is_some() {
        return u64::MAX;
    }
    length(root, primitive.indices)
}

/// Counts the mesh of `node`, which shows it `copies` times.
fn instance(root: &Root, node: &Node, mesh: &Mesh, copies: u64, tally: &Tally) -> Result<(), Flaw> {
    let add = |count: Count, each: u64| tally.add(count, each.saturating_mul(copies));
    add(Count::Meshes, mesh.primitives.len() as u64)?;
    // Every primitive and every morph has its own copy of the name.
    let name = mesh.name.as_ref().or(node.name.as_ref()).map_or(0, String::len);
    add(Count::Bytes, name.saturating_mul(1 + mesh.primitives.len() + morph_count(mesh)) as u64)?;
    tally.add(Count::Bytes, mesh.extras.as_ref().map_or(0, |extras| extras.get().len()))?;
    let joints = node.skin.and_then(|skin| root.get(skin)).map_or(0, |skin| skin.joints.len());
    for primitive in &mesh.primitives {
        let targets = primitive.targets.as_deref().unwrap_or_default();
        add(Count::MorphTargets, targets.len() as u64)?;
        if !has_faces(primitive) {
            continue;
        }
        let most = most_used(root, primitive);
        let read = |accessor| length(root, accessor).min(most).max(sparse_length(root, accessor));
        let [vertices, triangles] = declared_size(root, primitive);
        let vertices = vertices.min(most);
        add(Count::Vertices, vertices)?;
        add(Count::Triangles, triangles)?;
        add(Count::MeshJoints, joints as u64)?;
        for &accessor in primitive.attributes.values().chain(&primitive.indices) {
            add(Count::Values, read(Some(accessor)).max(1))?;
        }
        for target in targets {
            let stored = stored_length(root, target.positions).max(stored_length(root, target.normals));
            add(Count::MorphOffsets, stored.min(most))?;
            add(Count::Values, read(target.positions).max(read(target.normals)).max(vertices))?;
        }
    }
    Ok(())
}

/// `morphs` says how many each node has.
fn animation(root: &Root, own: &Animation, morphs: &[usize], tally: &Tally) -> Result<(), Flaw> {
    for channel in &own.channels {
        let Some(sampler) = own.samplers.get(channel.sampler.value()) else { continue };
        let curves = match subject(channel) {
            Subject::Node(node, Aspect::Weights) => morphs.get(node.value()).copied().unwrap_or(0),
            _ => 1,
        };
        let [times, values] = [sampler.input, sampler.output].map(|accessor| length(root, Some(accessor)));
        tally.add(Count::Curves, curves)?;
        tally.add(Count::Keys, times.saturating_mul(curves as u64))?;
        tally.add(Count::Values, times.saturating_add(values))?;
    }
    Ok(())
}
