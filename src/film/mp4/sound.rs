//! The film's sound as AAC, encoded in one piece.

use ffmpeg_next::codec::{self, Parameters};
use ffmpeg_next::format::{Sample, sample};
use ffmpeg_next::{ChannelLayout, Packet, encoder, frame};

use crate::audio::SAMPLE_RATE;
use crate::error::{Error, ErrorKind};
use crate::film::mix::Mix;
use crate::film::render::Job;

const FORMAT: Sample = Sample::F32(sample::Type::Planar);

pub struct SoundEncoder(encoder::Audio);

fn failed(cause: ffmpeg_next::Error) -> Error {
    Error::new(ErrorKind::Environment, format!("the AAC encoder failed: {cause}; check the FFmpeg libraries"))
}

impl SoundEncoder {
    pub fn open() -> Result<Self, Error> {
        let aac = encoder::find_by_name("aac").ok_or_else(|| failed(ffmpeg_next::Error::EncoderNotFound))?;
        let mut settings = codec::Context::new_with_codec(aac).encoder().audio().map_err(failed)?;
        settings.set_rate(SAMPLE_RATE as i32);
        settings.set_time_base((1, SAMPLE_RATE as i32));
        settings.set_channel_layout(ChannelLayout::STEREO);
        settings.set_format(FORMAT);
        settings.set_bit_rate(192_000);
        settings.set_flags(codec::Flags::GLOBAL_HEADER | codec::Flags::BITEXACT);
        settings.open().map(Self).map_err(failed)
    }

    /// What a container must say about the stream, and its packets, timed in samples.
    pub fn encode(mut self, job: &Job, mix: &Mix) -> Result<(Parameters, Vec<Packet>), Error> {
        let (description, mut packets, mut sent) = (Parameters::from(&self.0), Vec::new(), 0);
        mix.play(self.0.frame_size() as usize, |block| {
            job.check_not_stopped()?;
            let mut frame = frame::Audio::new(FORMAT, block.len(), ChannelLayout::STEREO);
            for side in 0..2 {
                frame.plane_mut::<f32>(side).iter_mut().zip(block).for_each(|(target, both)| *target = both[side]);
            }
            frame.set_rate(SAMPLE_RATE);
            frame.set_pts(Some(sent));
            sent += block.len() as i64;
            self.0.send_frame(&frame).map_err(failed)?;
            self.drain(&mut packets)
        })?;
        self.0.send_eof().map_err(failed)?;
        self.drain(&mut packets)?;
        Ok((description, packets))
    }

    fn drain(&mut self, packets: &mut Vec<Packet>) -> Result<(), Error> {
        loop {
            let mut packet = Packet::empty();
            match self.0.receive_packet(&mut packet) {
                Ok(()) => packets.push(packet),
                Err(ffmpeg_next::Error::Eof | ffmpeg_next::Error::Other { errno: ffmpeg_next::error::EAGAIN }) => {
                    return Ok(());
                }
                Err(cause) => return Err(failed(cause)),
            }
        }
    }
}
