//! The film's sound, encoded in one piece so that it has one clock and no seams.

use ffmpeg_next::codec::{self, Parameters};
use ffmpeg_next::format::Sample;
use ffmpeg_next::format::sample::Type::{Packed, Planar};
use ffmpeg_next::{ChannelLayout, encoder, frame};

use super::edge::{self, PacketSink};
use super::{available, encoder_failed};
use crate::audio::wav::pcm;
use crate::audio::{SAMPLE_RATE, Stereo};
use crate::base::digest::{Digest, Digester};
use crate::base::error::Error;
use crate::film::Codec;
use crate::film::cache::EntryWriter;
use crate::film::job::Job;
use crate::film::mix::Mix;
use crate::film::pipeline::SoundSource;

const BITS_A_SECOND: usize = 192_000;
/// Samples in a packet, where the codec has no length of its own.
const PCM_BLOCK: usize = 1024;

pub struct Sound {
    mix: Mix,
    encoder: &'static str,
}

impl Sound {
    /// In the usual codec for the file that `video` goes in.
    pub fn new(mix: Mix, video: Codec) -> Result<Self, Error> {
        let encoder = match video.extension() {
            "mp4" => "aac",
            "webm" => "libopus",
            _ => "pcm_s16le",
        };
        Encoder::open(encoder).map(|_| Self { mix, encoder })
    }

    /// What a container must say about the stream.
    pub fn parameters(&self) -> Result<Parameters, Error> {
        Encoder::open(self.encoder).map(|encoder| Parameters::from(&encoder.codec))
    }
}

impl SoundSource for Sound {
    /// As with video, the library behind the encoder is known by what it makes of a test signal.
    fn settings(&self) -> Result<Digest, Error> {
        let mut digester = Digester::default();
        let mut encoder = Encoder::open(self.encoder)?;
        digester.add(&codec::version()).add(self.encoder).add(&self.mix.digest()?);
        let mut take = |packet: &crate::film::cache::Packet| {
            digester.add(&packet.bytes);
            Ok(())
        };
        let signal: Vec<Stereo> = (0..encoder.block()).map(|at| [(at % 97) as f32 / 200.0, 0.0]).collect();
        encoder.push(&signal, &mut take)?;
        encoder.finish(&mut take)?;
        Ok(digester.finish())
    }

    fn encode(&self, job: &Job, entry: &mut EntryWriter) -> Result<(), Error> {
        let mut encoder = Encoder::open(self.encoder)?;
        let mut take = |packet: &_| job.check_not_stopped().and_then(|()| entry.push(packet));
        self.mix.play(encoder.block(), |block| encoder.push(block, &mut take))?;
        encoder.finish(&mut take)
    }
}

struct Encoder {
    name: &'static str,
    codec: encoder::Audio,
    /// In samples.
    sent: i64,
}

impl Encoder {
    fn open(name: &'static str) -> Result<Self, Error> {
        let failed = |cause| encoder_failed(name, cause);
        let mut settings = codec::Context::new_with_codec(available::find(name)?).encoder().audio().map_err(failed)?;
        settings.set_rate(SAMPLE_RATE as i32);
        settings.set_time_base((1, SAMPLE_RATE as i32));
        settings.set_channel_layout(ChannelLayout::STEREO);
        settings.set_format(if name == "aac" { Sample::F32(Planar) } else { Sample::I16(Packed) });
        settings.set_bit_rate(BITS_A_SECOND);
        settings.set_flags(codec::Flags::GLOBAL_HEADER | codec::Flags::BITEXACT);
        Ok(Self { name, codec: edge::without_simd(|| settings.open()).map_err(failed)?, sent: 0 })
    }

    /// The samples that each push must have, but for the last.
    fn block(&self) -> usize {
        match self.codec.frame_size() {
            0 => PCM_BLOCK,
            samples => samples as usize,
        }
    }

    fn push(&mut self, block: &[Stereo], take: PacketSink) -> Result<(), Error> {
        let mut frame = frame::Audio::new(self.codec.format(), block.len(), ChannelLayout::STEREO);
        if frame.is_planar() {
            for side in 0..2 {
                for (target, both) in frame.plane_mut::<f32>(side).iter_mut().zip(block) {
                    *target = both[side];
                }
            }
        } else {
            let bytes = block.iter().flat_map(pcm).flat_map(i16::to_ne_bytes);
            for (target, byte) in frame.data_mut(0).iter_mut().zip(bytes) {
                *target = byte;
            }
        }
        frame.set_rate(SAMPLE_RATE);
        frame.set_pts(Some(self.sent));
        self.sent += block.len() as i64;
        self.codec.send_frame(&frame).map_err(|cause| encoder_failed(self.name, cause))?;
        edge::drain(&mut self.codec, self.name, take)
    }

    fn finish(mut self, take: PacketSink) -> Result<(), Error> {
        self.codec.send_eof().map_err(|cause| encoder_failed(self.name, cause))?;
        edge::drain(&mut self.codec, self.name, take)
    }
}
