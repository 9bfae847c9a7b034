//! glTF meshes and their morph targets.

use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{self, Accessor, Index};
use glam::{Vec2, Vec3, Vec4};
use serde_json::Value;

use super::buffers::Buffers;
use super::counts::{declared_size, has_faces, morph_count};
use super::draco::Draco;
use super::item;
use crate::import::model::source::{Flaw, Source};
use crate::model3d::model::{Morph, MorphTarget};
use crate::model3d::{Asset, Mesh};

/// Adds the meshes of `node`, which is `place` among the asset's nodes, and their morphs.
pub fn add(asset: &mut Asset, node: &json::Node, place: usize, buffers: &Buffers, source: &Source) -> Result<(), Flaw> {
    let Some(index) = node.mesh else { return Ok(()) };
    let own = item(&buffers.root.meshes, index, "mesh")?;
    let name = own.name.clone().unwrap_or_else(|| asset.nodes[place].name.clone());
    let first_morph = asset.morphs.len();
    let extras: Value = own.extras.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
    let weights = node.weights.as_ref().or(own.weights.as_ref());
    for number in 0..morph_count(own) {
        let name = extras["targetNames"][number].as_str().map_or_else(|| format!("{name}.{number}"), str::to_owned);
        asset
            .morphs
            .push(Morph { name, rest: weights.and_then(|weights| weights.get(number)).copied().unwrap_or(0.0) });
    }
    for primitive in &own.primitives {
        if !has_faces(primitive) {
            source.warn_of_points_and_lines(&name);
            continue;
        }
        let packed = primitive.extensions.as_ref().and_then(|all| all.others.get("KHR_draco_mesh_compression"));
        let decode = |packed| Draco::decode(packed, declared_size(buffers.root, primitive), buffers, &source.tally);
        let reader = Reader { primitive, buffers, draco: packed.map(decode).transpose()? };
        let mut mesh = reader.geometry(first_morph)?;
        mesh.name = name.clone();
        mesh.node = place;
        mesh.material = match primitive.material {
            Some(index) => {
                item(&buffers.root.materials, index, "material")?;
                index.value()
            }
            // The last material is the default one.
            None => asset.materials.len() - 1,
        };
        if let Some(skin) = node.skin
            && primitive.attributes.contains_key(&Valid(Semantic::Joints(0)))
        {
            item(&asset.skins, skin, "skin")?;
            mesh.skin = Some(skin.value());
            reader.influences(&mut mesh)?;
        }
        asset.meshes.push(mesh);
    }
    Ok(())
}

struct Reader<'a> {
    primitive: &'a Primitive,
    buffers: &'a Buffers<'a>,
    draco: Option<Draco<'a>>,
}

impl Reader<'_> {
    /// Empty when the primitive lacks it.
    fn attribute<const N: usize, T: From<[f32; N]>>(&self, semantic: Semantic) -> Result<Vec<T>, String> {
        let name = semantic.to_string();
        let Some(&index) = self.primitive.attributes.get(&Valid(semantic)) else { return Ok(Vec::new()) };
        let accessor = item(&self.buffers.root.accessors, index, "accessor")?;
        let values = match self.draco.as_ref().and_then(|draco| draco.floats(&name, accessor)) {
            Some(values) => values,
            None => self.buffers.floats(index)?,
        };
        Ok(values.into_iter().map(T::from).collect())
    }

    fn geometry(&self, first_morph: usize) -> Result<Mesh, String> {
        let mut mesh = Mesh { positions: self.attribute::<3, Vec3>(Semantic::Positions)?, ..Mesh::default() };
        mesh.normals = self.attribute::<3, Vec3>(Semantic::Normals)?;
        mesh.uvs =
            [self.attribute::<2, Vec2>(Semantic::TexCoords(0))?, self.attribute::<2, Vec2>(Semantic::TexCoords(1))?];
        mesh.colors = self.attribute::<4, Vec4>(Semantic::Colors(0))?;
        mesh.triangles = match &self.draco {
            Some(draco) => draco.triangles(),
            None => self.triangles(mesh.positions.len())?,
        };
        for (target, morph) in self.primitive.targets.iter().flatten().zip(first_morph..) {
            let read = |accessor: Option<Index<Accessor>>| {
                accessor.map(|index| self.buffers.floats::<3>(index)).transpose().map(Option::unwrap_or_default)
            };
            let positions = read(target.positions)?;
            let normals = read(target.normals)?;
            let at = |list: &[[f32; 3]], vertex: usize| list.get(vertex).copied().map_or(Vec3::ZERO, Vec3::from);
            let offsets =
                (0..mesh.positions.len()).map(|vertex| (vertex as u32, at(&positions, vertex), at(&normals, vertex)));
            let offsets =
                offsets.filter(|&(_, position, normal)| position != Vec3::ZERO || normal != Vec3::ZERO).collect();
            mesh.targets.push(MorphTarget { morph, stops: vec![[0.0, 0.0], [1.0, 1.0]], offsets });
        }
        Ok(mesh)
    }

    fn triangles(&self, vertex_count: usize) -> Result<Vec<[u32; 3]>, String> {
        let indices = match self.primitive.indices {
            Some(index) => self.buffers.indices(index)?,
            None => (0..vertex_count as u32).collect(),
        };
        let threes = indices.windows(3);
        Ok(match self.primitive.mode {
            // Every other triangle of a strip is wound backwards, and is turned round here.
            Valid(Mode::TriangleStrip) => {
                threes.enumerate().map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]]).collect()
            }
            Valid(Mode::TriangleFan) => threes.map(|three| [indices[0], three[1], three[2]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        })
    }

    fn influences(&self, mesh: &mut Mesh) -> Result<(), String> {
        let mut sets: Vec<[Vec<[f32; 4]>; 2]> = Vec::new();
        for set in (0..).take_while(|&set| self.primitive.attributes.contains_key(&Valid(Semantic::Joints(set)))) {
            sets.push([self.attribute(Semantic::Joints(set))?, self.attribute(Semantic::Weights(set))?]);
        }
        if sets.as_flattened().iter().any(|list| list.len() != mesh.positions.len()) {
            return Err(format!("the mesh `{}` lacks the joints or weights of some vertices", mesh.name));
        }
        let mut weights = Vec::new();
        for vertex in 0..mesh.positions.len() {
            weights.extend(sets.iter().flat_map(|[joints, weights]| {
                joints[vertex].map(|joint| joint as u16).into_iter().zip(weights[vertex])
            }));
            mesh.push_influences(&mut weights, 0);
        }
        Ok(())
    }
}
