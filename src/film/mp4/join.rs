//! Writes encoded segments into one MP4 file.

use std::path::Path;

use ffmpeg_next::codec::{Id, Parameters};
use ffmpeg_next::{Dictionary, Packet, format, packet};

use super::encoder::time_base;
use super::spool::{Spool, Stored};
use crate::audio::SAMPLE_RATE;
use crate::error::Error;
use crate::film::render::Job;

/// libav reads `name:` at the start of a path as a protocol, so the protocol is spelled out.
pub fn url_of(path: &Path) -> Result<String, Error> {
    let not_unicode =
        || Error::usage(format!("libav cannot write in {}; choose a folder whose name is UTF-8", path.display()));
    path.to_str().map(|path| format!("file:{path}")).ok_or_else(not_unicode)
}

/// Writes to `path`, which messages call `destination`, and returns how many frames it holds.
pub fn write(
    job: &Job,
    spool: &Spool,
    segments: &[Stored],
    description: Parameters,
    sound: Option<(Parameters, Vec<Packet>)>,
    path: &Path,
    destination: &Path,
) -> Result<usize, Error> {
    let failed = |cause: ffmpeg_next::Error| Error::writing(destination, cause);
    let frame_length = time_base(job.film.frame_rate());
    let mut output = format::output_as(&url_of(path)?, "mp4").map_err(failed)?;
    let mut stream = output.add_stream(Id::None).map_err(failed)?;
    stream.set_parameters(description);
    stream.set_time_base(frame_length);
    stream.set_avg_frame_rate(frame_length.invert());
    let (sound_description, sound) = sound.unzip();
    if let Some(description) = sound_description {
        let mut stream = output.add_stream(Id::None).map_err(failed)?;
        stream.set_parameters(description);
        stream.set_time_base((1, SAMPLE_RATE as i32));
    }
    let mut sound = sound.into_iter().flatten().peekable();
    let mut settings = Dictionary::new();
    settings.set("movflags", "+faststart+write_colr");
    // The default of 1000 cannot hold the length of an NTSC film exactly, and players then drop its last frame.
    settings.set("movie_timescale", &frame_length.denominator().to_string());
    // Leaves the library's version out of the file.
    settings.set("fflags", "+bitexact");
    output.write_header_with(settings).map_err(failed)?;
    let tick = output.stream(0).map_or(frame_length, |stream| stream.time_base());

    // Decoding times are made afresh. An encoder's own depend on its segment's length, and would
    // collide at the joins.
    let reordering = i64::from(segments.iter().map(|segment| segment.reordering).max().unwrap_or(0));
    let mut written = 0;
    for segment in segments {
        job.check_not_stopped()?;
        let first = written;
        for picture in spool.load(segment).map_err(|cause| Error::writing(destination, cause))? {
            let mut packet = Packet::copy(&picture.bytes);
            packet.set_pts(Some(first + i64::from(picture.shown_at)));
            packet.set_dts(Some(written - reordering));
            packet.set_duration(1);
            packet.set_flags(if picture.is_key { packet::Flags::KEY } else { packet::Flags::empty() });
            packet.rescale_ts(frame_length, tick);
            packet.write(&mut output).map_err(failed)?;
            written += 1;
            let (is_last, reached) = (written == job.frames.len() as i64, job.film.sample_of(written as u32) as i64);
            while let Some(mut packet) = sound.next_if(|packet| is_last || packet.pts() < Some(reached)) {
                packet.set_stream(1);
                packet.write(&mut output).map_err(failed)?;
            }
        }
    }
    output.write_trailer().map_err(failed)?;
    Ok(written as usize)
}
