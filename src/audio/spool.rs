//! A sound's samples from any point of it.
//!
//! A packet of AAC or Opus depends on all before it, so the only way to the same samples is to decode from the
//! start. A film that does so for many slices of one track would cost their square. So once a sound has been passed
//! over for as long as it lasts, it is decoded into a temporary file, in which seeking is free.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::decode::Decoder;
use super::{Sound, Stereo};
use crate::base::diagnostic::Diagnostic;

/// Decoding this many seconds takes too little time to count.
pub const NEGLIGIBLE: u64 = 5;
/// Samples in one read of a spool.
const BLOCK: usize = 4096;

#[derive(Default)]
pub struct Spool {
    /// Samples that have been decoded only to be passed over.
    wasted: AtomicU64,
    /// `None` if there was no room for it, which costs only time.
    file: OnceLock<Option<Mutex<File>>>,
}

/// Gives a sound's samples in order.
pub enum Cursor<'a> {
    Decoding(Box<Decoder<'a>>),
    Spooled { sound: &'a Sound, file: &'a Mutex<File>, next: u64 },
}

impl<'a> Cursor<'a> {
    /// A cursor at the sample `wanted` or before it, and the sample that it is at.
    pub fn before(sound: &'a Sound, wanted: u64) -> (Self, u64) {
        let spool = &sound.spool;
        if wanted > NEGLIGIBLE * u64::from(sound.rate)
            && spool.wasted.fetch_add(wanted, Ordering::Relaxed) > sound.samples
            && let Some(file) = spool.file.get_or_init(|| write(sound).map(Mutex::new))
        {
            return (Self::Spooled { sound, file, next: wanted }, wanted);
        }
        (Self::Decoding(Box::new(Decoder::new(sound))), 0)
    }

    /// Appends some samples, or says that there are no more.
    pub fn read(&mut self, samples: &mut Vec<Stereo>) -> Result<bool, Diagnostic> {
        match self {
            Self::Decoding(decoder) => decoder.read(samples),
            Self::Spooled { sound, file, next } => {
                let count = sound.samples.saturating_sub(*next).min(BLOCK as u64);
                let held = samples.len();
                samples.resize(held + count as usize, [0.0; 2]);
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                read_at(&mut file, *next, &mut samples[held..]).map_err(|cause| {
                    let message = format!("cannot read a temporary copy of `{}`: {cause}", sound.file.path.display());
                    Diagnostic { transient: true, ..sound.file.named_at.error(message, "check the disk of `TMPDIR`") }
                })?;
                *next += count;
                Ok(count > 0)
            }
        }
    }
}

/// The file has no name, so it goes when pegbar does. A fault in the sound is left for the decoder to find again.
fn write(sound: &Sound) -> Option<File> {
    let mut writer = BufWriter::with_capacity(1 << 18, tempfile::tempfile().ok()?);
    let mut decoder = Decoder::new(sound);
    let mut block = Vec::new();
    while decoder.read(&mut block).ok()? {
        writer.write_all(bytemuck::cast_slice(&block)).ok()?;
        block.clear();
    }
    let file = writer.into_inner().ok()?;
    file.set_len(sound.samples * size_of::<Stereo>() as u64).ok()?;
    Some(file)
}

fn read_at(file: &mut File, first: u64, samples: &mut [Stereo]) -> io::Result<()> {
    file.seek(SeekFrom::Start(first * size_of::<Stereo>() as u64))?;
    file.read_exact(bytemuck::cast_slice_mut(samples))
}
