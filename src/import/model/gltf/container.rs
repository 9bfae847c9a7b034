//! Opens a `.gltf` or a GLB, as far as its JSON and its binary chunk.

use std::collections::HashMap;

use ::gltf::json::Root;
use ::gltf::json::extras::RawValue;
use serde_json::Value;

use super::{tidy, version};
use crate::base::limits;
use crate::import::model::source::Flaw;
use crate::import::model::tally::Count;

pub type BinaryChunk<'a> = Option<&'a [u8]>;

const CUT_OFF: &str = "it is shorter than its header says, so it may be cut off";

/// The gltf crate's own reader of GLB is not used, since it refuses chunks that a reader must pass over.
pub fn open(bytes: &[u8]) -> Result<(Root, BinaryChunk<'_>), Flaw> {
    let Some(rest) = bytes.strip_prefix(b"glTF") else { return Ok((parse(bytes)?, None)) };
    let (container_version, rest) = split_number(rest).ok_or(CUT_OFF)?;
    version::check(&container_version.to_string(), None)?;
    let (length, rest) = split_number(rest).ok_or(CUT_OFF)?;
    if length > bytes.len() {
        return Err(CUT_OFF.into());
    }
    let (json, rest) = split_chunk(rest, b"JSON")?.ok_or("its header is damaged")?;
    let binary = split_chunk(rest, b"BIN\0")?.map(|(data, _)| data);
    // Some exporters pad the JSON with zeros, where there should be spaces.
    let end = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&json[..end]);
    Ok((parse(text.as_bytes())?, binary))
}

/// The 32-bit number that `bytes` begin with, and what follows it.
fn split_number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (number, rest) = bytes.split_first_chunk()?;
    Some((u32::from_le_bytes(*number) as usize, rest))
}

/// A chunk's data, and what follows it.
type Split<'a> = (&'a [u8], &'a [u8]);

/// Splits off the chunk that `bytes` begin with, if it is of this `kind`.
fn split_chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Result<Option<Split<'a>>, Flaw> {
    let Some((length, rest)) = split_number(bytes) else { return Ok(None) };
    let Some(rest) = rest.strip_prefix(kind) else { return Ok(None) };
    Ok(Some(rest.split_at_checked(length).ok_or(CUT_OFF)?))
}

fn parse(text: &[u8]) -> Result<Root, Flaw> {
    // A node can be written in three bytes, and takes a hundred times that once it is parsed.
    if text.len() > 3 * limits::MODEL_NODES {
        Count::Nodes.check(count_nodes(text).unwrap_or(0) as u64)?;
    }
    // Most files fit the gltf crate's types as they are, and are spared a tree of plain JSON.
    let root = match Root::from_slice(text) {
        Ok(root) => root,
        Err(error) => parse_tidied(text, error.to_string())?,
    };
    version::check(&root.asset.version, root.asset.min_version.as_deref())?;
    Ok(root)
}

/// `first_fault` is why the text could not be parsed as it was.
fn parse_tidied(text: &[u8], first_fault: String) -> Result<Root, Flaw> {
    let mut json: Value = serde_json::from_slice(text).map_err(|error| error.to_string())?;
    version::check_json(&json)?;
    tidy::tidy(&mut json);
    serde_json::from_value(json).map_err(|error| {
        // Only a fault that was found in the text has a line and a column.
        let fault = error.to_string();
        if first_fault.starts_with(&fault) { first_fault.into() } else { fault.into() }
    })
}

fn count_nodes(text: &[u8]) -> Option<usize> {
    let lists: HashMap<String, &RawValue> = serde_json::from_slice(text).ok()?;
    serde_json::from_str::<Vec<&RawValue>>(lists.get("nodes")?.get()).ok().map(|nodes| nodes.len())
}
