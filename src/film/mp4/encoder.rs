//! One x264 encoder, for one segment.

use ffmpeg_next::codec::{self, Parameters};
use ffmpeg_next::format::Pixel;
use ffmpeg_next::{Dictionary, Packet, Rational, color, encoder, frame, log};

use super::spool::Picture;
use crate::error::{Error, ErrorKind};
use crate::film::RenderOptions;
use crate::raster::Canvas;
use crate::rate::FrameRate;

/// One thread and `cpu-independent` make the output the same on every machine. `stitchable` gives
/// every segment the same headers. Chroma is sited in the middle of its 2 × 2 block.
const X264_PARAMS: &str = "threads=1:cpu-independent=1:stitchable=1:open-gop=0:chromaloc=1";

pub struct Encoder {
    codec: encoder::Video,
    frame: frame::Video,
    sent: i64,
    pictures: Vec<Picture>,
}

fn failed(cause: ffmpeg_next::Error) -> Error {
    Error::new(
        ErrorKind::Environment,
        format!("the H.264 encoder failed: {cause}; check the free memory and the FFmpeg libraries"),
    )
}

/// The length of one frame.
pub fn time_base(rate: FrameRate) -> Rational {
    Rational(rate.denominator() as i32, rate.numerator() as i32)
}

impl Encoder {
    pub fn open([width, height]: [u32; 2], rate: FrameRate, options: &RenderOptions) -> Result<Self, Error> {
        // x264 prints its statistics for every segment otherwise.
        log::set_level(log::Level::Error);
        let x264 = encoder::find_by_name("libx264").ok_or_else(|| {
            let message =
                "the FFmpeg libraries have no libx264 encoder; install a build that has it, or render Y4M or PNG";
            Error::new(ErrorKind::Environment, message)
        })?;
        let mut settings = codec::Context::new_with_codec(x264).encoder().video().map_err(failed)?;
        settings.set_width(width);
        settings.set_height(height);
        settings.set_aspect_ratio((1, 1));
        settings.set_time_base(time_base(rate));
        settings.set_frame_rate(Some(time_base(rate).invert()));
        settings.set_format(Pixel::YUV420P);
        settings.set_colorspace(color::Space::BT709);
        settings.set_color_primaries(color::Primaries::BT709);
        settings.set_color_transfer_characteristic(color::TransferCharacteristic::BT709);
        settings.set_color_range(color::Range::MPEG);
        settings.set_flags(codec::Flags::GLOBAL_HEADER | codec::Flags::CLOSED_GOP);
        let mut private = Dictionary::new();
        private.set("preset", &options.encoder_preset);
        private.set("crf", &options.crf.to_string());
        private.set("x264-params", X264_PARAMS);
        let codec = settings.open_with(private).map_err(|cause| match cause {
            ffmpeg_next::Error::Other { errno: ffmpeg_next::error::EINVAL } => Error::new(
                ErrorKind::Scene,
                format!("a size of {width} x {height} is past the H.264 encoder's limit; use a smaller one"),
            ),
            cause => failed(cause),
        })?;
        Ok(Self { codec, frame: frame::Video::new(Pixel::YUV420P, width, height), sent: 0, pictures: Vec::new() })
    }

    /// What a container must say about the stream, which is the same for every segment.
    pub fn into_parameters(self) -> Parameters {
        Parameters::from(&self.codec)
    }

    /// Encodes the next frame. Unless it has `changed`, the last one's pixels are sent again.
    pub fn push(&mut self, canvas: &Canvas, changed: bool) -> Result<(), Error> {
        if changed {
            // x264 copies a frame as it takes it, and `drain` has seen to that, so the buffer is free.
            let mut source = &canvas.bytes[..];
            for plane in 0..3 {
                let (width, height) = (self.frame.plane_width(plane) as usize, self.frame.plane_height(plane) as usize);
                let (stride, (rows, rest)) = (self.frame.stride(plane), source.split_at(width * height));
                for (row, target) in rows.chunks_exact(width).zip(self.frame.data_mut(plane).chunks_mut(stride)) {
                    target[..width].copy_from_slice(row);
                }
                source = rest;
            }
        }
        self.frame.set_pts(Some(self.sent));
        self.sent += 1;
        self.codec.send_frame(&self.frame).map_err(failed)?;
        self.drain()
    }

    /// The segment's pictures, in the order that they are decoded.
    pub fn finish(mut self) -> Result<Vec<Picture>, Error> {
        self.codec.send_eof().map_err(failed)?;
        self.drain()?;
        Ok(self.pictures)
    }

    fn drain(&mut self) -> Result<(), Error> {
        loop {
            let mut packet = Packet::empty();
            match self.codec.receive_packet(&mut packet) {
                Ok(()) => self.pictures.push(Picture {
                    shown_at: packet.pts().unwrap_or_default() as u32,
                    is_key: packet.is_key(),
                    bytes: packet.data().unwrap_or_default().to_vec(),
                }),
                Err(ffmpeg_next::Error::Eof | ffmpeg_next::Error::Other { errno: ffmpeg_next::error::EAGAIN }) => {
                    return Ok(());
                }
                Err(cause) => return Err(failed(cause)),
            }
        }
    }
}
