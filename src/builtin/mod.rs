//! The figures and places that pegbar draws or models by code.

pub mod backdrop;
pub mod mannequin;
pub mod placeholder;
pub mod puppet;
pub mod scenery;
