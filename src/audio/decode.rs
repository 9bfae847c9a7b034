//! Reads a sound file a packet at a time, as stereo at its own rate.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::Stereo;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::input::Files;

const RATES: std::ops::RangeInclusive<u32> = 1_000..=768_000;
/// Floating-point samples may go far past 1, but squares and sums of them must stay finite.
const LOUDEST: f32 = 1e12;

pub struct Decoder<'a> {
    path: &'a Path,
    named_at: &'a Place,
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub rate: u32,
    /// In samples, if its header says.
    declared: Option<u64>,
    /// Samples still to be passed over, which the encoder put before the sound.
    priming: u64,
    interleaved: Vec<f32>,
}

fn unreadable(path: &Path, named_at: &Place, cause: impl Display) -> Diagnostic {
    named_at.error(
        format!("cannot read the sound `{}`: {cause}", path.display()),
        "save it again as WAV, FLAC, MP3, Ogg Vorbis or M4A",
    )
}

/// symphonia panics on some damaged files.
fn guarded<T>(path: &Path, named_at: &Place, decode: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(unreadable(path, named_at, "it is damaged")))
}

impl<'a> Decoder<'a> {
    pub fn open(path: &'a Path, named_at: &'a Place, files: &Files) -> Result<Self, Diagnostic> {
        guarded(path, named_at, || Self::read_header(path, named_at, files))
    }

    fn read_header(path: &'a Path, named_at: &'a Place, files: &Files) -> Result<Self, Diagnostic> {
        let failed = |cause: &dyn Display| unreadable(path, named_at, cause);
        let mut file = files.open(path, named_at)?;
        let priming = mp4_priming(&mut file).unwrap_or(0);
        file.rewind().map_err(|cause| failed(&cause))?;
        let source = MediaSourceStream::new(Box::new(file), Default::default());
        let probed =
            symphonia::default::get_probe().probe(&Hint::new(), source, Default::default(), Default::default());
        let format = probed.map_err(|_| failed(&"it is in no format that pegbar knows"))?;
        let track =
            format.default_track(TrackType::Audio).ok_or_else(|| failed(&"it has no sound that pegbar can decode"))?;
        let parameters = track
            .codec_params
            .as_ref()
            .and_then(|parameters| parameters.audio())
            .ok_or_else(|| failed(&"its codec is unknown"))?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default())
            .map_err(|cause| failed(&cause))?;
        let rate = parameters.sample_rate.ok_or_else(|| failed(&"it has no sample rate"))?;
        if !RATES.contains(&rate) {
            let file = path.display();
            let least = RATES.start();
            let most = RATES.end();
            let message = format!("the sample rate of `{file}`, {rate} Hz, is past the limit of {least} to {most} Hz");
            return Err(named_at.error(message, "save it again at 48000 Hz"));
        }
        // A WAV that was written to a pipe declares the largest length that it can.
        let most = std::fs::metadata(path).map_or(u64::MAX, |file| file.len());
        let is_plausible =
            |&samples: &u64| samples > 0 && (samples <= most || format.format_info().short_name != "wave");
        let declared = track.num_frames.filter(is_plausible).map(|samples| samples.saturating_sub(priming));
        let track = track.id;
        Ok(Self { path, named_at, format, codec, track, rate, declared, priming, interleaved: Vec::new() })
    }

    pub fn damaged(&self, cause: impl Display) -> Diagnostic {
        unreadable(self.path, self.named_at, cause)
    }

    /// In samples. It reads to the end if the header does not say.
    pub fn length(&mut self) -> Result<u64, Diagnostic> {
        let mut counted = 0;
        let mut block = Vec::new();
        while self.declared.is_none() && self.read(&mut block)? {
            counted += block.drain(..).count() as u64;
        }
        match self.declared.unwrap_or(counted) {
            0 => Err(self.damaged("it is empty")),
            samples => Ok(samples),
        }
    }

    /// Appends some samples, or says that there are no more.
    pub fn read(&mut self, samples: &mut Vec<Stereo>) -> Result<bool, Diagnostic> {
        guarded(self.path, self.named_at, || self.read_packet(samples))
    }

    fn read_packet(&mut self, samples: &mut Vec<Stereo>) -> Result<bool, Diagnostic> {
        let packet = match self.format.next_packet() {
            Ok(Some(packet)) if packet.track_id != self.track => return Ok(true),
            Ok(Some(packet)) => packet,
            Ok(None) => return Ok(false),
            Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => return Ok(false),
            Err(cause) => return Err(self.damaged(cause)),
        };
        let decoded = self.codec.decode(&packet).map_err(|cause| unreadable(self.path, self.named_at, cause))?;
        let channels = decoded.spec().channels().count().max(1);
        self.interleaved.resize(decoded.samples_interleaved(), 0.0);
        decoded.copy_to_slice_interleaved(&mut self.interleaved);
        let skipped = self.priming.min((self.interleaved.len() / channels) as u64);
        self.priming -= skipped;
        samples.extend(self.interleaved.chunks_exact(channels).skip(skipped as usize).map(stereo));
        Ok(true)
    }
}

/// Surround sound comes as front left and right, the centre, the bass, and then pairs. Of the usual layouts,
/// 4.0 has neither centre nor bass, 5.0 has no bass, and 6.1 has a second centre behind.
fn stereo(channels: &[f32]) -> Stereo {
    let mixed = match *channels {
        [both] => [both; 2],
        [left, right] => [left, right],
        [left, right, back_left, back_right] => [left + 0.707 * back_left, right + 0.707 * back_right],
        [left, right, centre, back_left, back_right] => {
            [left + 0.707 * (centre + back_left), right + 0.707 * (centre + back_right)]
        }
        [left, right, centre, _, behind, side_left, side_right] => {
            [(left, side_left), (right, side_right)].map(|(front, side)| front + 0.707 * (centre + side) + 0.5 * behind)
        }
        _ => [0, 1].map(|side| {
            channels[side] + 0.707 * (channels[2] + channels.iter().skip(4 + side).step_by(2).sum::<f32>())
        }),
    };
    let tamed = |sample: f32| if sample.is_finite() { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 };
    [tamed(mixed[0]), tamed(mixed[1])]
}

/// The samples that an MP4's edit list skips. symphonia does not read that list, and without it a
/// line would be about 23 ms late.
fn mp4_priming(file: &mut File) -> Option<u64> {
    const LARGEST_INDEX: u64 = 16 << 20;
    let mut header = [0; 8];
    for index in 0..16 {
        file.read_exact(&mut header).ok()?;
        // Each box starts with its length and its name, and an MP4's first box is `ftyp`.
        if index == 0 && !header.ends_with(b"ftyp") {
            return None;
        }
        let length = u32::from_be_bytes(*header.first_chunk()?).checked_sub(8)?;
        if header.ends_with(b"moov") {
            let mut moov = Vec::new();
            file.take(u64::from(length).min(LARGEST_INDEX)).read_to_end(&mut moov).ok()?;
            // Past its name come a version, a count, and the first edit's length and start.
            let edit = &moov[moov.windows(4).position(|name| name == b"elst")? + 4..];
            let start = if *edit.first()? == 0 { edit.get(12..16)? } else { edit.get(20..24)? };
            return u64::try_from(i32::from_be_bytes(start.try_into().ok()?)).ok();
        }
        file.seek(SeekFrom::Current(length.into())).ok()?;
    }
    None
}
