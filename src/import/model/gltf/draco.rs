//! Primitives compressed with Draco.

use ::gltf::json::accessor::GenericComponentType;
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{Accessor, Index};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use serde_json::Value;

use super::buffers::{Buffers, largest};
use super::count_in;
use crate::base::limits;
use crate::import::model::source::Flaw;
use crate::import::model::tally::{Count, Tally};

pub struct Draco<'a> {
    mesh: Mesh,
    /// From glTF's names for attributes to Draco's ids.
    ids: &'a Value,
}

impl<'a> Draco<'a> {
    /// `declared` are the vertices and triangles that its accessors give it, which `tally` has counted.
    pub fn decode(extension: &'a Value, declared: [u64; 2], buffers: &Buffers, tally: &Tally) -> Result<Self, Flaw> {
        /// Far more than all the attributes of a vertex take.
        const VERTEX_BYTES: u64 = 256;
        let view = count_in(extension, "bufferView").and_then(|view| u32::try_from(view).ok());
        let view = buffers.view(Index::new(view.ok_or("its Draco data names no buffer view")?))?;
        // Draco splits vertices along seams, and some exporters declare the count from before that.
        let [vertices, triangles] = [declared[0], declared[0].max(declared[1])].map(|count| 8 * count + 500_000);
        let allowed = DecodeLimits::default()
            .with_max_faces(triangles.min(limits::TRIANGLES as u64))
            .with_max_decoded_bytes((vertices * VERTEX_BYTES).min(limits::FILE_BYTES));
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(view).with_limits(allowed), &mut mesh).map_err(|error| {
            match error.kind() {
                ErrorKind::LimitExceeded => "its Draco data is past the limit that its accessors declare".into(),
                _ => format!("its Draco data is damaged: {error}"),
            }
        })?;
        tally.add(Count::Vertices, (mesh.num_points() as u64).saturating_sub(declared[0]))?;
        tally.add(Count::Triangles, (mesh.num_faces() as u64).saturating_sub(declared[1]))?;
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
        let values = attribute.read_f32s(self.mesh.num_points(), N);
        let width = usize::from(attribute.num_components());
        Some(
            values
                .chunks_exact(N)
                .map(|element| std::array::from_fn(|at| if at < width { element[at] / scale } else { 1.0 }))
                .collect(),
        )
    }
}
