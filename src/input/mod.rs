//! Files in: bytes, text, and documents whose every value knows its place.

mod document;
mod door;
mod fields;
mod files;
mod paths;
mod text;
pub mod typography;
mod yaml;
mod yaml_slips;

pub use document::{Named, Node, at_most};
pub use door::{Files, files_read_by};
pub use fields::{Dialect, Fields, Keys, Reader};
pub use files::{open_file, read_bytes, read_text};
pub use paths::{is_present, names_in, resolve};
pub use text::decode_text;
pub use yaml::{parse_document, read_document};
