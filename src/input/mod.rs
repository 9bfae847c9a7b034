//! Files in: bytes, text, and documents whose every value knows its place.

mod document;
mod fields;
mod files;
mod yaml;

pub use document::{Named, Node};
pub use fields::{Dialect, Fields, Keys, Reader};
pub use files::{decode_text, files_read_by, open_file, read_bytes, read_text, resolve};
pub use yaml::{parse_document, read_document};
