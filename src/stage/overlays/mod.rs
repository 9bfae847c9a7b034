//! Onion skins and guides, for the tools that review a film.

mod ghosts;
mod guides;

pub use guides::Guide;
