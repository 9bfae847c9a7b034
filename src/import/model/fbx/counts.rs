//! Counts what an FBX scene holds, before its instances are copied out and its clips are baked.

use crate::import::model::source::Flaw;
use crate::import::model::tally::{Count, Tally, check_joints};

/// `loaded` are the nodes whose meshes are loaded.
pub fn add_up(scene: &ufbx::Scene, loaded: &[&ufbx::Node], tally: &Tally) -> Result<(), Flaw> {
    tally.add(Count::Nodes, scene.nodes.len())?;
    for node in loaded {
        let Some(mesh) = &node.mesh else { continue };
        let parts = mesh.material_parts.len();
        tally.add(Count::Meshes, parts)?;
        tally.add(Count::Vertices, mesh.num_vertices)?;
        tally.add(Count::Triangles, mesh.num_triangles)?;
        tally.add(Count::Values, mesh.num_indices)?;
        tally.add(Count::Bytes, super::as_authored(node).element.name.len().saturating_mul(parts))?;
        if let Some(skin) = mesh.skin_deformers.first() {
            check_joints(skin.clusters.len())?;
            tally.add(Count::MeshJoints, skin.clusters.len().saturating_mul(parts.max(1)))?;
            tally.add(Count::Values, skin.weights.len())?;
        }
        for channel in mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()) {
            let shapes = channel.keyframes.len();
            tally.add(Count::MorphTargets, shapes.max(1).saturating_mul(parts.max(1)))?;
            // Each shape is looked up for every vertex, and has a stop for every other shape.
            tally.add(Count::Values, shapes.saturating_mul(mesh.num_vertices + shapes.saturating_mul(parts)))?;
            for key in channel.keyframes.iter() {
                tally.add(Count::MorphOffsets, key.shape.num_offsets)?;
            }
        }
    }
    tally.add(Count::ClipNodes, scene.anim_stacks.len().saturating_mul(scene.nodes.len()))?;
    for property in
        scene.anim_stacks.iter().flat_map(|stack| stack.layers.iter()).flat_map(|layer| layer.anim_props.iter())
    {
        tally.add(Count::Curves, 1)?;
        for curve in property.anim_value.curves.iter().flatten() {
            tally.add(Count::Values, curve.keyframes.len())?;
        }
    }
    Ok(())
}
