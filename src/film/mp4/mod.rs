//! H.264 in MP4, through libav.
//!
//! Each segment is a closed group of pictures from its own single-threaded encoder, and the
//! segments are joined without encoding again. That keeps every core busy, and makes the file the
//! same on any number of them.

mod encoder;
mod join;
mod sound;
mod spool;

use std::path::Path;

use super::mix::Mix;
use super::pending::{PendingFile, folder_for};
use super::render::{Job, RenderOptions};
use super::segments;
use crate::error::{Error, ErrorKind};
use crate::raster::PixelFormat;
use encoder::Encoder;
use sound::SoundEncoder;
use spool::Spool;

pub fn render(job: &Job, destination: &Path, options: &RenderOptions) -> Result<(), Error> {
    let open = || Encoder::open(job.film.size, job.film.frame_rate(), options);
    // A missing encoder, an unwritable folder and a name that libav cannot take are all found now,
    // and not after a night's drawing.
    let description = open()?.into_parameters();
    join::url_of(PendingFile::beside(destination)?.path())?;
    let unwritable = |cause| Error::writing(destination, cause);
    let spool = Spool::new(folder_for(destination)?).map_err(unwritable)?;
    let mix = Mix::under(job.film, job.frames);
    let sound = mix.as_ref().map(|mix| SoundEncoder::open().map(|encoder| (encoder, mix))).transpose()?;
    let (stored, sound) = std::thread::scope(|scope| {
        let sound = sound.map(|(encoder, mix)| scope.spawn(move || encoder.encode(job, mix)));
        let stored = segments::run(job, PixelFormat::Yuv420, |worker, frames| {
            let mut encoder = open()?;
            worker.draw(frames, |_, canvas, changed| encoder.push(canvas, changed))?;
            spool.store(&encoder.finish()?).map_err(unwritable)
        });
        (stored, sound.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    });
    let (stored, sound) = (stored?, sound.transpose()?);
    let file = PendingFile::beside(destination)?;
    let written = join::write(job, &spool, &stored, description, sound, file.path(), destination)?;
    if written != job.frames.len() {
        let message = format!(
            "the encoder gave {written} frames for {}, so nothing was written; check the FFmpeg libraries",
            job.frames.len()
        );
        return Err(Error::new(ErrorKind::Environment, message));
    }
    file.publish()
}
