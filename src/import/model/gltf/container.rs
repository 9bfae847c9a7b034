//! Opens a `.gltf` or a GLB, as far as its JSON and its binary chunk.

use std::borrow::Cow;
use std::collections::HashMap;

use ::gltf::Glb;
use ::gltf::json::Root;
use ::gltf::json::extras::RawValue;

use super::unsupported;
use crate::base::limits;
use crate::import::model::source::Flaw;
use crate::import::model::tally::Count;

pub type BinaryChunk<'a> = Option<Cow<'a, [u8]>>;

pub fn open(bytes: &[u8]) -> Result<(Root, BinaryChunk<'_>), Flaw> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(bytes)?, None));
    }
    // The GLB reader subtracts its header from the declared length without looking.
    if bytes.get(8..12).is_none_or(|length| length[0] < 12 && length[1..] == [0; 3]) {
        return Err("its header is damaged".into());
    }
    let Glb { json, bin, .. } = Glb::from_slice(bytes).map_err(|error| error.to_string())?;
    // Some exporters pad the JSON with zeros, where there should be spaces.
    let end = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&json[..end]);
    Ok((parse(text.as_bytes())?, bin))
}

fn parse(text: &[u8]) -> Result<Root, Flaw> {
    // A node can be written in three bytes, and takes a hundred times that once it is parsed.
    if text.len() > 3 * limits::MODEL_NODES {
        Count::Nodes.check(count_nodes(text).unwrap_or(0) as u64)?;
    }
    Root::from_slice(text).map_err(|error| {
        // This extension changes the shape of the JSON itself, so it is met before the list of extensions is.
        const POINTER: &str = "KHR_animation_pointer";
        let has_pointers = text.windows(POINTER.len()).any(|window| window == POINTER.as_bytes());
        if has_pointers { unsupported(POINTER) } else { error.to_string() }.into()
    })
}

fn count_nodes(text: &[u8]) -> Option<usize> {
    let lists: HashMap<String, &RawValue> = serde_json::from_slice(text).ok()?;
    serde_json::from_str::<Vec<&RawValue>>(lists.get("nodes")?.get()).ok().map(|nodes| nodes.len())
}
