//! An SVG's styles as a browser reads them.
//!
//! usvg knows a small part of CSS, and stops reading a rule at the first thing in it that it does not know.
//! [`flattened`] rewrites a file that needs more, so that usvg finds only what it understands.

mod cascade;
mod flatten;
mod syntax;
mod transform;
mod values;

pub use cascade::{Styled, Styles};
pub use flatten::flattened;
pub use syntax::Declaration;
