//! Bounds on input, set far above real use so that a slip is refused instead of exhausting the
//! machine. `docs/scene.md` lists them.

/// Pixels along either side of a stage, a frame or an image.
pub const SIDE: u32 = 16_384;
/// Frames a second.
pub const FPS: f64 = 1_000.0;
/// Seconds in a shot, and in any other time.
pub const SECONDS: f64 = 86_400.0;
/// Frames in a film.
pub const FRAMES: u32 = 20_000_000;
/// The magnitude of any number in a document.
pub const NUMBER: f64 = 1e9;
/// Levels of nesting in a document, and in a rig.
pub const NESTING: usize = 100;
/// Values in a document, counting an alias as what it stands for.
pub const DOCUMENT_VALUES: usize = 20_000_000;
/// Actions in a shot, once loops and presets are expanded.
pub const ACTIONS: usize = 2_000_000;
/// Steps, cycles or beats in one preset.
pub const REPEATS: u32 = 100_000;
/// Bytes in an input file.
pub const FILE_BYTES: u64 = 2 << 30;
/// Numbers in one glTF accessor.
pub const ACCESSOR_NUMBERS: usize = 100_000_000;
/// Vertices in a glTF model.
pub const VERTICES: usize = 20_000_000;
/// Seconds for which one ragdoll is simulated, if it has not come to rest sooner.
pub const FALL_SECONDS: f64 = 120.0;
/// Ragdolls of one figure in one shot.
pub const FALLS: usize = 100;
/// Bytes in one text.
pub const TEXT_BYTES: usize = 100_000;
/// Files that a scene includes.
pub const INCLUDES: usize = 10_000;
/// Times that a shot is rehearsed to settle its anchors, which is the longest chain of them.
pub const ROUNDS: usize = 500;
