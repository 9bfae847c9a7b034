//! What a stage tells the tools that review a film.

mod ghosts;
mod guides;
mod performance;

pub use guides::Guide;
pub use performance::{TimelineEvent, timeline_events};
