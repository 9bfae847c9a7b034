//! Other programs that pegbar meets: browsers, and FFmpeg as other systems build it.

// The stand-in for another build is loaded by `LD_PRELOAD`.
#[cfg(all(target_os = "linux", feature = "libav"))]
mod encoders;
mod web;
