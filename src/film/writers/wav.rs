//! The film's sound alone, as 16-bit stereo.

use std::io::Write;
use std::path::Path;

use crate::audio::SAMPLE_RATE;
use crate::error::{Error, ErrorKind};
use crate::film::job::Job;
use crate::film::mix::{Mix, pcm};
use crate::film::pending::PendingFile;

/// For both sides.
const SAMPLE_BYTES: u32 = 4;
/// What the file's stated length counts besides the samples.
const HEADER_BYTES: u32 = 36;

pub struct Wav {
    mix: Mix,
    data_bytes: u32,
}

impl Wav {
    pub fn new(job: &Job) -> Result<Self, Error> {
        let refused = |message| Error::new(ErrorKind::Scene, message);
        let mix = Mix::under(job.film, &job.frames)
            .ok_or_else(|| refused("the film has no sound to write as WAV; give it `sounds`, or lines with `audio`"))?;
        let whole = u32::try_from(mix.length() * u64::from(SAMPLE_BYTES) + u64::from(HEADER_BYTES))
            .map_err(|_| refused("the sound is past WAV's limit of about six hours; render it in parts"))?;
        Ok(Self { mix, data_bytes: whole - HEADER_BYTES })
    }

    pub fn write(&self, job: &Job, destination: &Path) -> Result<(), Error> {
        let mut pending = PendingFile::beside(destination)?;
        let mut write =
            |bytes: &[u8]| pending.file().write_all(bytes).map_err(|cause| Error::writing(destination, cause));
        let (plain_pcm, channels, bits) = (1, 2, 16);
        let format =
            [16, plain_pcm | channels << 16, SAMPLE_RATE, SAMPLE_RATE * SAMPLE_BYTES, SAMPLE_BYTES | bits << 16];
        let [whole, data] = [self.data_bytes + HEADER_BYTES, self.data_bytes].map(u32::to_le_bytes);
        write(
            &[b"RIFF", &whole[..], b"WAVEfmt ", format.map(u32::to_le_bytes).as_flattened(), b"data", &data].concat(),
        )?;
        job.progress.start(job.frames.len() as u32);
        let (mut samples, mut frames) = (0, 0);
        self.mix.play(SAMPLE_RATE as usize, |block| {
            job.check_not_stopped()?;
            samples += block.len() as u64;
            while job.film.sample_of(frames + 1) <= samples {
                job.progress.frame_done();
                frames += 1;
            }
            write(&block.iter().flat_map(pcm).flat_map(i16::to_le_bytes).collect::<Vec<u8>>())
        })?;
        pending.publish()
    }
}
