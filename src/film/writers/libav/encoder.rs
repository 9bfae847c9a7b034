//! One video encoder, for one segment.

use ffmpeg_next::codec::{self, Parameters};
use ffmpeg_next::{Dictionary, Rational, color, encoder, frame};

use super::edge::{self, PacketSink};
use super::recipe::Recipe;
use super::{encoder_failed, find_encoder, pixels};
use crate::base::error::{Error, ErrorKind};
use crate::base::rate::FrameRate;
use crate::film::cache::Packet;
use crate::raster::Canvas;

pub struct Encoder<'a> {
    recipe: &'a Recipe,
    codec: encoder::Video,
    frame: frame::Video,
    sent: i64,
    /// The latest packet, if the codec lets it stand for a held frame.
    repeatable: Option<Packet>,
}

/// The length of one frame.
pub fn time_base(rate: FrameRate) -> Rational {
    Rational(rate.denominator() as i32, rate.numerator() as i32)
}

impl<'a> Encoder<'a> {
    pub fn open(recipe: &'a Recipe, [width, height]: [u32; 2], rate: FrameRate) -> Result<Self, Error> {
        let name = recipe.encoder;
        let is_rgb = pixels::is_rgb(recipe.pixels);
        let context = codec::Context::new_with_codec(find_encoder(name)?);
        let mut settings = context.encoder().video().map_err(|cause| encoder_failed(name, cause))?;
        settings.set_width(width);
        settings.set_height(height);
        settings.set_aspect_ratio((1, 1));
        settings.set_time_base(time_base(rate));
        settings.set_frame_rate(Some(time_base(rate).invert()));
        settings.set_format(recipe.pixels);
        settings.set_flags(codec::Flags::GLOBAL_HEADER | codec::Flags::CLOSED_GOP);
        // ProRes takes its colour tags from each frame, and the others from the encoder.
        let mut frame = frame::Video::new(recipe.pixels, width, height);
        let (space, range) =
            if is_rgb { (color::Space::RGB, color::Range::JPEG) } else { (color::Space::BT709, color::Range::MPEG) };
        settings.set_colorspace(space);
        frame.set_color_space(space);
        settings.set_color_range(range);
        frame.set_color_range(range);
        settings.set_color_primaries(color::Primaries::BT709);
        frame.set_color_primaries(color::Primaries::BT709);
        settings.set_color_transfer_characteristic(color::TransferCharacteristic::BT709);
        frame.set_color_transfer_characteristic(color::TransferCharacteristic::BT709);
        let mut private = Dictionary::new();
        for (option, value) in &recipe.options {
            private.set(option, value);
        }
        let codec = edge::with_simd(|| settings.open_with(private)).map_err(|cause| match cause {
            ffmpeg_next::Error::InvalidData | ffmpeg_next::Error::Other { errno: ffmpeg_next::error::EINVAL } => {
                let help = "use another size or format";
                Error::new(ErrorKind::Scene, format!("{width} x {height} is past the {name} encoder's limit; {help}"))
            }
            cause => encoder_failed(name, cause),
        })?;
        Ok(Self { recipe, codec, frame, sent: 0, repeatable: None })
    }

    /// What a container must say about the stream, which is the same for every segment.
    pub fn into_parameters(self) -> Parameters {
        Parameters::from(&self.codec)
    }

    /// Encodes the next frame. Unless it has `changed`, it is the last one again. Packets come in the
    /// order that they are decoded.
    pub fn push(&mut self, canvas: &Canvas, changed: bool, take: PacketSink) -> Result<(), Error> {
        let shown_at = self.sent;
        let name = self.recipe.encoder;
        self.sent += 1;
        if changed {
            // Each encoder is done with a frame's buffer once it has been drained.
            pixels::fill(&mut self.frame, canvas);
        } else if let Some(packet) = &mut self.repeatable {
            packet.shown_at = shown_at;
            return take(packet);
        }
        self.frame.set_pts(Some(shown_at));
        self.codec.send_frame(&self.frame).map_err(|cause| encoder_failed(name, cause))?;
        edge::drain(&mut self.codec, name, &mut |packet| {
            if self.recipe.is_intra {
                self.repeatable = Some(packet.clone());
            }
            take(packet)
        })
    }

    pub fn finish(mut self, take: PacketSink) -> Result<(), Error> {
        self.codec.send_eof().map_err(|cause| encoder_failed(self.recipe.encoder, cause))?;
        edge::drain(&mut self.codec, self.recipe.encoder, take)
    }
}
