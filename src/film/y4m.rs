//! Uncompressed video as a YUV4MPEG2 stream.

use std::io::{self, Write};

use super::Playhead;
use super::render::Job;
use crate::error::Error;
use crate::raster::{Painter, PixelFormat};

/// A stream must be in order, so the threads share each frame instead of taking a segment each.
pub fn render(job: &Job, stream: &mut (dyn Write + Send), failed: impl Fn(io::Error) -> Error) -> Result<(), Error> {
    let ([width, height], rate) = (job.film.size, job.film.frame_rate());
    let (numerator, denominator) = (rate.numerator(), rate.denominator());
    job.start();
    writeln!(stream, "YUV4MPEG2 W{width} H{height} F{numerator}:{denominator} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED")
        .map_err(&failed)?;
    let (mut playhead, mut painter) = (Playhead::new(job.film), Painter::new(job.film.size, PixelFormat::Yuv420));
    let mut write = |frame: &[u8]| {
        stream.write_all(b"FRAME\n").and_then(|()| stream.write_all(frame)).inspect(|()| job.progress.frame_done())
    };
    // Each frame is written while the next is drawn.
    let mut unwritten: Option<Vec<u8>> = None;
    for &frame in job.frames {
        job.check_not_stopped()?;
        let (changed, written) = rayon::join(
            || painter.paint(playhead.draw_list(frame)),
            || unwritten.as_deref().map_or(Ok(()), &mut write),
        );
        written.map_err(&failed)?;
        if changed {
            unwritten.get_or_insert_default().clone_from(&painter.canvas().bytes);
        }
    }
    write(&painter.canvas().bytes).and_then(|()| stream.flush()).map_err(failed)
}
