//! A headless batch renderer for cut-out and skinned 3D animation: a text scene goes in and a video
//! comes out.
//!
//! ```
//! use pegbar::{Film, Output, RenderOptions};
//!
//! let film = Film::open("scenes/hello.yaml")?;
//! let frame = film.frame(12)?;
//! assert_eq!(frame.size(), film.size());
//!
//! let mut video = Vec::new();
//! let first_two = RenderOptions::default().frames("0-1".parse()?);
//! film.render(Output::Y4m(&mut video), &first_two, &())?;
//! assert!(video.starts_with(b"YUV4MPEG2"));
//! # Ok::<(), pegbar::Error>(())
//! ```
//!
//! A frame is a pure function of its shot and index, so frames may be drawn alone, in any order and
//! on any number of threads. Work runs on the current [rayon] pool. [`motion`] has the presets as
//! plain functions.

#![warn(missing_docs)]

mod art;
mod audio;
mod color;
mod cutout;
mod diagnostic;
mod error;
mod film;
mod geometry;
mod input;
mod limits;
mod lines;
pub mod motion;
mod raster;
mod rate;
pub mod review;
mod scene;
mod settings;
mod skeletal;
mod stage;
mod text;
mod typefaces;

pub use diagnostic::{Diagnostic, Place, Severity};
pub use error::{Error, ErrorKind};
pub use film::*;
pub use lines::{LineInfo, SubtitleFormat, Voice};
pub use rate::FrameRate;
pub use skeletal::public::{Animator, ClipInfo, MeshInfo, Model, ModelPose, PosedMesh, Ragdoll, RagdollOptions, Role};
pub use stage::{NodePose, PoseValue};

pub use scene::rig_file::{PuppetFiles, RigInfo, RigPart, RigSwapSet};
