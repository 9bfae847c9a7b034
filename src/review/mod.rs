//! Looking at a film while it is made: [golden] frames, contact sheets, onion skins and guides,
//! exposure sheets, and what a previewer needs.

mod exposure;
mod file_kind;
pub mod golden;
mod labels;
mod markup;
mod overlay;
mod player;
mod schema;
mod sheet;
mod watch;
mod wav;

pub use exposure::{Exposure, exposure_sheet};
pub use file_kind::FileKind;
pub use labels::{clock, scene_name};
pub use overlay::{OverlayOptions, overlaid_frame};
pub use player::Player;
pub use schema::scene_schema;
pub use sheet::{SheetOptions, contact_sheet};
pub use watch::Watch;
pub use wav::Wav;
