//! A glTF file's bytes, and the accessors that give them meaning.

use std::borrow::Cow;
use std::path::PathBuf;

use ::gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{Accessor, Index, Root, buffer};

use super::container::BinaryChunk;
use super::{item, meshopt, uri};
use crate::base::limits;
use crate::import::model::images::Stored;
use crate::import::model::source::{Flaw, Source, is_remote};
use crate::import::model::tally::Count;

pub struct Buffers<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each view, its bytes if they had to be decompressed.
    unpacked: Vec<Option<Vec<u8>>>,
}

/// The file of a linked buffer, by the first of its `names` that opens. Its size is counted.
fn find(names: &[String], source: &Source) -> Result<PathBuf, Flaw> {
    if let Some(address) = names.iter().find(|name| is_remote(name)) {
        let cause = format!("its data is at `{address}`, and pegbar never reaches a network");
        return Err(Flaw::new(cause, "download that file and make the `uri` its path, or export the model as a GLB"));
    }
    let mut paths = names.iter().map(|name| source.files.resolve(source.path, name));
    let likeliest = paths.clone().next().unwrap_or_default();
    let path = paths.find(|path| source.files.open(path, source.named_at).is_ok()).unwrap_or(likeliest);
    let size = source.files.open(&path, source.named_at)?.metadata().map_or(0, |about| about.len());
    source.tally.add(Count::Bytes, size)?;
    Ok(path)
}

/// `length` bytes from `offset`, unless that runs off the end.
pub fn slice(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8], String> {
    bytes
        .get(offset..)
        .and_then(|rest| rest.get(..length))
        .ok_or_else(|| "its data is shorter than it says, so it may be cut off".into())
}

impl<'a> Buffers<'a> {
    pub fn load(root: &'a Root, mut blob: BinaryChunk<'a>, source: &Source) -> Result<Self, Flaw> {
        let mut buffers = vec![Cow::default(); root.buffers.len()];
        let mut linked = Vec::new();
        for (index, buffer) in root.buffers.iter().enumerate() {
            // Such a buffer stands in for compressed data, for readers that cannot decompress.
            if buffer.extensions.as_ref().and_then(|all| meshopt::extension(&all.others)).is_some() {
                continue;
            }
            match buffer.uri.as_deref().map(uri::follow).transpose()? {
                None => buffers[index] = blob.take().unwrap_or_default().into(),
                Some(Stored::Inside(bytes)) => buffers[index] = bytes,
                Some(Stored::Linked(names)) => linked.push((index, find(&names, source)?)),
            }
        }
        // No linked file is read until the sizes of all have been counted.
        for (index, path) in linked {
            buffers[index] = source.files.read(&path, source.named_at)?.into();
        }
        let unpacked = root.buffer_views.iter().map(|view| {
            view.extensions
                .as_ref()
                .and_then(|all| meshopt::extension(&all.others))
                .map(|packed| meshopt::unpack(packed, &buffers))
                .transpose()
        });
        Ok(Self { root, unpacked: unpacked.collect::<Result<_, _>>()?, buffers })
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8], String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        if let Some(bytes) = &self.unpacked[index.value()] {
            return Ok(bytes);
        }
        let offset = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        slice(item(&self.buffers, view.buffer, "buffer")?, offset, view.byte_length.0 as usize)
    }

    /// Each element's first `N` components, with 1 for those that it lacks, such as a colour's alpha.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        self.floats_at(index, None)
    }

    /// As `floats`, for only the `chosen` elements if any are given. They are in rising order, and those
    /// past the accessor's end are left out.
    pub fn floats_at<const N: usize>(
        &self,
        index: Index<Accessor>,
        chosen: Option<&[u32]>,
    ) -> Result<Vec<[f32; N]>, String> {
        let values = self.read(index, chosen, 1.0, |value| value as f32)?;
        if !values.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(format!("accessor {} holds a value that is not a number", index.value()));
        }
        Ok(values)
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
        self.read::<1, u32>(index, None, 0, |value| value as u32).map(Vec::into_flattened)
    }

    fn read<const N: usize, T: Copy>(
        &self,
        index: Index<Accessor>,
        chosen: Option<&[u32]>,
        absent: T,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let (Valid(GenericComponentType(kind)), Valid(shape)) = (&accessor.component_type, &accessor.type_) else {
            return Err(format!("accessor {} is of an unknown type", index.value()));
        };
        let count = accessor.count.0 as usize;
        let width = shape.multiplicity();
        let size = kind.size();
        if count.saturating_mul(N) > limits::ACCESSOR_NUMBERS {
            return Err(format!(
                "accessor {} is past the limit of {} numbers",
                index.value(),
                limits::ACCESSOR_NUMBERS
            ));
        }
        let chosen = chosen.map(|all| &all[..all.partition_point(|&place| (place as usize) < count)]);
        let scale = if accessor.normalized { largest(*kind) } else { 1.0 };
        let number = |bytes: &[u8]| {
            convert(if scale == 1.0 { component(*kind, bytes) } else { (component(*kind, bytes) / scale).max(-1.0) })
        };
        let element =
            |bytes: &[u8]| std::array::from_fn(|at| if at < width { number(&bytes[at * size..]) } else { absent });
        let mut elements = match accessor.buffer_view {
            Some(view) if count > 0 => {
                let stride = item(&self.root.buffer_views, view, "buffer view")?
                    .byte_stride
                    .map_or(0, |stride| stride.0)
                    .clamp(width * size, 256);
                let bytes = slice(
                    self.view(view)?,
                    accessor.byte_offset.map_or(0, |offset| offset.0 as usize),
                    (count - 1) * stride + width * size,
                )?;
                match chosen {
                    Some(chosen) => chosen.iter().map(|&place| element(&bytes[place as usize * stride..])).collect(),
                    None => bytes.chunks(stride).map(element).collect(),
                }
            }
            // An accessor with no view is all zeros, apart from its sparse values.
            _ => vec![element(&[0; 64]); chosen.map_or(count, <[u32]>::len)],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(index_kind)) = sparse.indices.component_type else {
                return Err("a sparse accessor is of an unknown type".into());
            };
            let changed = (sparse.count.0 as usize).min(count);
            let places = slice(
                self.view(sparse.indices.buffer_view)?,
                sparse.indices.byte_offset.0 as usize,
                changed * index_kind.size(),
            )?;
            let values = slice(
                self.view(sparse.values.buffer_view)?,
                sparse.values.byte_offset.0 as usize,
                changed * width * size,
            )?;
            for (place, value) in places.chunks(index_kind.size()).zip(values.chunks(width * size)) {
                let place = component(index_kind, place) as u32;
                if place as usize >= count {
                    return Err("a sparse accessor has an index past its end".into());
                }
                if let Ok(slot) = chosen.map_or(Ok(place as usize), |chosen| chosen.binary_search(&place)) {
                    elements[slot] = element(value);
                }
            }
        }
        Ok(elements)
    }
}

/// The stored value that stands for 1 in a normalised accessor.
pub fn largest(kind: ComponentType) -> f64 {
    match kind {
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32_767.0,
        ComponentType::U16 => 65_535.0,
        ComponentType::U32 | ComponentType::F32 => 1.0,
    }
}

fn component(kind: ComponentType, bytes: &[u8]) -> f64 {
    match kind {
        ComponentType::I8 => (bytes[0] as i8).into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}
