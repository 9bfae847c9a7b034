//! Primitives compressed with Draco.

use ::gltf::json::accessor::GenericComponentType;
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{Accessor, Index};
use draco_core::{DataType, DecoderBuffer, Mesh, MeshDecoder};
use serde_json::Value;

use super::buffers::{Buffers, largest};
use super::count_in;

pub struct Draco<'a> {
    mesh: Mesh,
    /// From glTF's names for attributes to Draco's ids.
    ids: &'a Value,
}

impl<'a> Draco<'a> {
    pub fn decode(extension: &'a Value, buffers: &Buffers) -> Result<Self, String> {
        let view = count_in(extension, "bufferView").ok_or("its Draco data names no buffer view")?;
        let mut mesh = Mesh::new();
        let mut bytes = DecoderBuffer::new(buffers.view(Index::new(view as u32))?);
        MeshDecoder::new()
            .decode(&mut bytes, &mut mesh)
            .map_err(|error| format!("its Draco data is damaged: {error}"))?;
        Ok(Self { mesh, ids: &extension["attributes"] })
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// As `Buffers::floats`, if the attribute `name` is among those compressed.
    pub fn floats<const N: usize>(&self, name: &str, accessor: &Accessor) -> Option<Vec<[f32; N]>> {
        let attribute = self.mesh.attribute_by_unique_id(count_in(self.ids, name)? as u32)?;
        let scale = match accessor.component_type {
            Valid(GenericComponentType(kind)) if accessor.normalized && attribute.data_type() != DataType::Float32 => {
                largest(kind) as f32
            }
            _ => 1.0,
        };
        let (values, width) = (attribute.read_f32s(self.mesh.num_points(), N), usize::from(attribute.num_components()));
        Some(
            values
                .chunks_exact(N)
                .map(|element| std::array::from_fn(|at| if at < width { element[at] / scale } else { 1.0 }))
                .collect(),
        )
    }
}
