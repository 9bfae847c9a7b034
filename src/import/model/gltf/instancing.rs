//! `EXT_mesh_gpu_instancing`: one node that shows its mesh in many places.

use ::gltf::json::{self, Accessor, Index, Root};
use glam::{Vec3, Vec4};
use serde_json::Value;

use super::buffers::Buffers;
use super::count_in;
use crate::model3d::clip::rotation;
use crate::model3d::model::Node;
use crate::model3d::pose::Trs;
use crate::model3d::{Asset, Mesh};

/// A skin takes no account of its node's transform, so a skinned mesh has no instances.
fn attributes(node: &json::Node) -> Option<&Value> {
    if node.skin.is_some() {
        return None;
    }
    node.extensions.as_ref()?.others.get("EXT_mesh_gpu_instancing")?.get("attributes")
}

fn accessor(attributes: &Value, name: &str) -> Option<Index<Accessor>> {
    Some(Index::new(count_in(attributes, name)?.try_into().unwrap_or(u32::MAX)))
}

/// How many instances the node has, if it has any.
pub fn count(root: &Root, node: &json::Node) -> Option<u64> {
    let attributes = attributes(node)?;
    let accessors = attributes.as_object()?.keys().filter_map(|name| root.get(accessor(attributes, name)?));
    accessors.map(|accessor| accessor.count.0).max()
}

/// Replaces the node's meshes, which are those from `first_mesh` on, with a copy for each instance. Each
/// instance becomes a child of the node, which is `place` among the asset's, and shares its name.
pub fn expand(
    asset: &mut Asset,
    node: &json::Node,
    place: usize,
    first_mesh: usize,
    buffers: &Buffers,
) -> Result<(), String> {
    let (Some(attributes), Some(count)) = (attributes(node), count(buffers.root, node)) else { return Ok(()) };
    if node.mesh.is_none() {
        return Ok(());
    }
    let read = |name| match accessor(attributes, name) {
        Some(index) => buffers.floats::<4>(index),
        None => Ok(Vec::new()),
    };
    let translations = read("TRANSLATION")?;
    let rotations = read("ROTATION")?;
    let scales = read("SCALE")?;
    let meshes = asset.meshes.split_off(first_mesh);
    for instance in 0..count as usize {
        let rest = Trs {
            translation: translations.get(instance).map_or(Vec3::ZERO, |four| Vec3::from_slice(four)),
            rotation: rotation(rotations.get(instance).map_or(Vec4::W, |&four| four.into())),
            scale: scales.get(instance).map_or(Vec3::ONE, |four| Vec3::from_slice(four)),
        };
        let child = asset.nodes.len();
        asset.nodes.push(Node { name: asset.nodes[place].name.clone(), parent: Some(place), rest });
        asset.meshes.extend(meshes.iter().map(|mesh| Mesh { node: child, ..mesh.clone() }));
    }
    Ok(())
}
