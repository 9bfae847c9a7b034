//! Sound: decoding it, and mixing it in stereo at 48 kHz as it is wanted, so that none is held whole.
//!
//! Decoding is done outside FFmpeg, so that mouths and mixes do not change with its version.

mod decode;
mod mixer;
mod resample;
pub mod wav;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use mixer::{Cue, Duck, Mixer, Soundtrack};

use crate::base::diagnostic::{Diagnostic, Place};
use crate::input::Files;
use decode::Decoder;

/// Samples a second in a mix.
pub const SAMPLE_RATE: u32 = 48_000;

/// Left and right, from -1 to 1.
pub type Stereo = [f32; 2];

/// A sound file. Only its header has been read.
pub struct Sound {
    path: PathBuf,
    named_at: Place,
    files: Files,
    rate: u32,
    samples: u64,
    loudness: OnceLock<Result<Vec<f32>, Diagnostic>>,
}

impl Sound {
    /// Seconds in each step of [`Sound::loudness`].
    pub const LOUDNESS_STEP: f64 = 0.01;

    /// A WAV, FLAC, MP3, Ogg Vorbis or M4A file.
    pub fn open(path: &Path, named_at: &Place, files: &Files) -> Result<Self, Diagnostic> {
        let mut decoder = Decoder::open(path, named_at, files)?;
        Ok(Self {
            path: path.into(),
            named_at: named_at.clone(),
            files: files.unlogged(),
            rate: decoder.rate,
            samples: decoder.length()?,
            loudness: OnceLock::new(),
        })
    }

    pub fn duration(&self) -> f64 {
        self.samples as f64 / f64::from(self.rate)
    }

    fn decoder(&self) -> Result<Decoder<'_>, Diagnostic> {
        Decoder::open(&self.path, &self.named_at, &self.files)
    }

    /// The root mean square of each step. It decodes the whole file once, and so finds any damage in it.
    pub fn loudness(&self) -> Result<&[f32], Diagnostic> {
        let measure = || {
            let mut decoder = self.decoder()?;
            let mut block = Vec::new();
            let step = f64::from(self.rate) * Self::LOUDNESS_STEP;
            let mut sums = Vec::new();
            let mut count = 0u64;
            while decoder.read(&mut block)? {
                for [left, right] in block.drain(..) {
                    let index = (count as f64 / step) as usize;
                    sums.resize(sums.len().max(index + 1), 0.0);
                    sums[index] += (left * left + right * right) / 2.0;
                    count += 1;
                }
            }
            // Encoders disagree about their last few packets, so only a real loss counts.
            if (count as f64) < self.samples as f64 - 0.25 * f64::from(self.rate) {
                return Err(decoder.damaged("it is shorter than its header says"));
            }
            Ok(sums.into_iter().map(|sum: f32| (sum / step as f32).sqrt()).collect())
        };
        self.loudness.get_or_init(measure).as_deref().map_err(Diagnostic::clone)
    }
}
