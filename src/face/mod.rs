//! Mouth shapes, lip sync and expressions, in terms that suit both cut-outs and models.

pub mod expression;
pub mod fitting;
pub mod lipsync;
pub mod speech;
pub mod stress;
