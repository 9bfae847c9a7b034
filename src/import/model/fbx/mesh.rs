//! FBX meshes, with their skins and blend shapes.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{affine, as_authored, index_of, vector};
use crate::import::model::source::{Flaw, Source};
use crate::import::model::tally::Count;
use crate::model3d::model::{MorphTarget, Skin};
use crate::model3d::{Asset, Mesh};

/// Adds a mesh for each material of the node's geometry.
pub fn add(asset: &mut Asset, node: &ufbx::Node, source: &Source) -> Result<(), Flaw> {
    let Some(own) = node.mesh.as_deref() else { return Ok(()) };

    let name = asset.nodes[index_of(as_authored(node))].name.clone();
    asset.nodes[index_of(node)].name = name.clone();
    if own.num_point_faces + own.num_line_faces > 0 {
        source.warn_of_points_and_lines(&name);
    }
    let skin = own.skin_deformers.first().map(|skin| &**skin);
    if let Some(skin) = skin {
        let joints = skin
            .clusters
            .iter()
            .map(|cluster| (cluster.bone_node.as_deref().map_or(0, index_of), affine(&cluster.geometry_to_bone)));
        // The last joint is the mesh's own node, for vertices that no bone holds.
        asset.skins.push(Skin(joints.chain([(index_of(node), Affine3A::IDENTITY)]).collect()));
    }
    let mut counted = own.num_vertices;
    for part in own.material_parts.iter() {
        let (mut mesh, corners) = geometry(own, part);
        // The file's own vertices are counted already, but not those that seams split from them.
        source.tally.add(Count::Vertices, corners.len().saturating_sub(counted))?;
        counted = counted.saturating_sub(corners.len());
        // The last material is the default one.
        let material = node.materials.get(part.index as usize).or(own.materials.get(part.index as usize));
        mesh.material = material.map_or(asset.materials.len() - 1, |material| material.element.typed_id as usize);
        mesh.name = name.clone();
        mesh.node = index_of(node);
        let points: Vec<usize> = corners.iter().map(|&corner| own.vertex_indices[corner] as usize).collect();
        if let Some(skin) = skin {
            mesh.skin = Some(asset.skins.len() - 1);
            add_influences(&mut mesh, skin, &points);
            if has_spikes(&mesh, skin.clusters.len() as u16) {
                source.warn_of_zero_weights(&name);
            }
        }
        for channel in own.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()) {
            add_targets(&mut mesh, channel, &points);
        }
        asset.meshes.push(mesh);
    }
    Ok(())
}

/// FBX gives every corner of every face its own data. This merges the corners that agree, and
/// returns for each vertex one corner that it came from.
fn geometry(own: &ufbx::Mesh, part: &ufbx::MeshPart) -> (Mesh, Vec<usize>) {
    let mut mesh = Mesh::default();
    let mut corners = Vec::new();
    let mut known = HashMap::new();
    let mut triangulated = Vec::new();
    for &face in part.face_indices.iter() {
        let count = ufbx::triangulate_face_vec(&mut triangulated, own, own.faces[face as usize]) as usize;
        for triangle in &triangulated.as_chunks::<3>().0[..count] {
            let vertices = triangle.map(|corner| {
                let corner = corner as usize;
                let normal = if own.vertex_normal.exists { Some(vector(own.vertex_normal[corner])) } else { None };
                let uv = if own.vertex_uv.exists {
                    // FBX measures v up from the bottom of an image.
                    Some(Vec2::new(own.vertex_uv[corner].x as f32, 1.0 - own.vertex_uv[corner].y as f32))
                } else {
                    None
                };
                let color = if own.vertex_color.exists {
                    let ufbx::Vec4 { x, y, z, w } = own.vertex_color[corner];
                    Some(Vec4::new(x as f32, y as f32, z as f32, w as f32))
                } else {
                    None
                };
                // Floats cannot be hashed, so corners are compared by their bits.
                let bits = (
                    normal.map(|normal| normal.to_array().map(f32::to_bits)),
                    uv.map(|uv| uv.to_array().map(f32::to_bits)),
                    color.map(|color| color.to_array().map(f32::to_bits)),
                );
                *known.entry((own.vertex_indices[corner], bits)).or_insert_with(|| {
                    mesh.positions.push(vector(own.vertex_position[corner]));
                    mesh.normals.extend(normal);
                    mesh.uvs[0].extend(uv);
                    mesh.colors.extend(color);
                    corners.push(corner);
                    corners.len() as u32 - 1
                })
            });
            mesh.triangles.push(vertices);
        }
    }
    // A layer of pure black is an exporter's unused one.
    if mesh.colors.iter().all(|color| color.truncate() == Vec3::ZERO) {
        mesh.colors.clear();
    }
    (mesh, corners)
}

/// `points` gives the file's vertex for each of the mesh's.
fn add_influences(mesh: &mut Mesh, skin: &ufbx::SkinDeformer, points: &[usize]) {
    let mut weights = Vec::new();
    for &point in points {
        let vertex = skin.vertices.get(point);
        let own = vertex.map_or(&[][..], |vertex| {
            &skin.weights.as_ref()[vertex.weight_begin as usize..][..vertex.num_weights as usize]
        });
        weights.extend(own.iter().map(|weight| (weight.cluster_index as u16, weight.weight as f32)));
        mesh.push_influences(&mut weights, skin.clusters.len() as u16);
        mesh.dual_shares.push(vertex.map_or(0.0, |vertex| vertex.dq_weight as f32));
    }
    if mesh.dual_shares.iter().all(|&share| share == 0.0) {
        mesh.dual_shares.clear();
    }
}

/// Whether a triangle joins a vertex that bones hold to one that follows only the joint `unheld`. FBX allows
/// a whole piece to have no weights, and it then stays with its node.
fn has_spikes(mesh: &Mesh, unheld: u16) -> bool {
    mesh.triangles.iter().any(|triangle| {
        let is_loose = triangle.map(|vertex| mesh.influences[vertex as usize].joints[0] == unheld);
        is_loose.contains(&true) && is_loose.contains(&false)
    })
}

/// A channel's shapes follow one another as its weight grows, each at its own point on the way.
fn add_targets(mesh: &mut Mesh, channel: &ufbx::BlendChannel, points: &[usize]) {
    let mut stops: Vec<f32> = channel.keyframes.iter().map(|key| key.target_weight as f32).chain([0.0]).collect();
    stops.sort_by(f32::total_cmp);
    for key in channel.keyframes.iter() {
        let shape = &key.shape;
        let peak = key.target_weight as f32;
        let offsets = points.iter().zip(0..).filter_map(|(&point, vertex)| {
            let entry = ufbx::get_blend_shape_offset_index(shape, point) as usize;
            let position = vector(*shape.position_offsets.get(entry)?)
                * shape.offset_weights.get(entry).map_or(1.0, |&weight| weight as f32);
            Some((vertex, position, shape.normal_offsets.get(entry).map_or(Vec3::ZERO, |&normal| vector(normal))))
        });
        mesh.targets.push(MorphTarget {
            morph: channel.element.typed_id as usize,
            stops: stops.iter().map(|&stop| [stop, f32::from(stop == peak)]).collect(),
            offsets: offsets.collect(),
        });
    }
}
