//! Buffer views compressed with meshoptimizer.

use std::borrow::Cow;

use ::meshopt::ffi;
use serde_json::{Map, Value};

use super::buffers::slice;
use super::count_in;
use crate::base::limits;

pub fn extension(all: &Map<String, Value>) -> Option<&Value> {
    all.get("EXT_meshopt_compression").or(all.get("KHR_meshopt_compression"))
}

type Decode = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize, *const u8, usize) -> i32;
type Filter = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize);

// The crate's safe functions need the stride at compile time, and have no filters.
#[allow(unsafe_code)]
pub fn unpack(view: &Value, buffers: &[Cow<[u8]>]) -> Result<Vec<u8>, String> {
    let damaged = || "its meshopt data is damaged".to_owned();
    let field = |key| count_in(view, key).ok_or_else(damaged);
    let count = field("count")?;
    let stride = field("byteStride")?;
    let packed = slice(
        buffers.get(field("buffer")?).ok_or_else(damaged)?,
        field("byteOffset").unwrap_or(0),
        field("byteLength")?,
    )?;
    if count.saturating_mul(stride) / 4 > limits::ACCESSOR_NUMBERS {
        return Err(format!("a meshopt view is past the limit of {} numbers", limits::ACCESSOR_NUMBERS));
    }
    let decode: Decode = match (view["mode"].as_str(), stride) {
        (Some("ATTRIBUTES"), 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        (Some("TRIANGLES"), 2 | 4) if count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
        (Some("INDICES"), 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => return Err(damaged()),
    };
    let filter: Option<Filter> = match (view["filter"].as_str().unwrap_or("NONE"), stride) {
        ("NONE", _) => None,
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        ("EXPONENTIAL", 4..) => Some(ffi::meshopt_decodeFilterExp),
        _ => return Err(damaged()),
    };
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` holds `count * stride` bytes, aligned for the widest value that is written.
    // The strides and counts that each function requires are matched above, and the decoders check
    // every read against the length of `packed`.
    unsafe {
        if decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) != 0 {
            return Err(damaged());
        }
        if let Some(filter) = filter {
            filter(words.as_mut_ptr().cast(), count, stride);
        }
    }
    Ok(words.into_iter().flat_map(u32::to_ne_bytes).collect())
}
