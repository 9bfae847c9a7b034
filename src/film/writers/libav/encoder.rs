//! One video encoder, for one segment.

use ffmpeg_next::codec::{self, Parameters};
use ffmpeg_next::{Dictionary, Error as AvError, Rational, color, encoder, frame};

use super::available::{self, OPENH264, SVT_AV1};
use super::edge::{self, PacketSink};
use super::held::HeldFrames;
use super::recipe::Recipe;
use super::{encoder_failed, pixels};
use crate::base::error::{Error, ErrorKind};
use crate::base::rate::FrameRate;
use crate::film::cache::Packet;
use crate::raster::Canvas;

/// SVT-AV1 takes `lp` as a count of processors before version 3, and from then as a level that ends here.
const MOST_SVT_PARALLELISM: usize = 6;

pub struct Encoder<'a> {
    recipe: &'a Recipe,
    codec: encoder::Video,
    frame: frame::Video,
    sent: i64,
    /// The latest packet, if the codec lets it stand for a held frame.
    repeatable: Option<Packet>,
    /// Present if the encoder is given only the frames that differ from the one before.
    held: Option<HeldFrames>,
}

/// The length of one frame.
pub fn time_base(rate: FrameRate) -> Rational {
    Rational(rate.denominator() as i32, rate.numerator() as i32)
}

/// OpenH264 gives the same error for a size as for any other fault, and for a small one only at the first frame.
fn openh264_holds([width, height]: [u32; 2]) -> bool {
    const MACROBLOCK: u32 = 16;
    /// Level 5.2 allows this many in a frame, which is 4096 x 2304.
    const MOST_MACROBLOCKS: u32 = 36_864;
    width.min(height) >= MACROBLOCK && width.div_ceil(MACROBLOCK) * height.div_ceil(MACROBLOCK) <= MOST_MACROBLOCKS
}

fn past_limit(name: &str, [width, height]: [u32; 2], rate: FrameRate) -> Error {
    let help = "use another size or format";
    Error::new(ErrorKind::Scene, format!("{width} x {height} is past the {name} encoder's limit at {rate} fps; {help}"))
}

fn failed_to_open(name: &str, size: [u32; 2], rate: FrameRate, cause: AvError) -> Error {
    match cause {
        AvError::InvalidData | AvError::Other { errno: ffmpeg_next::error::EINVAL } => past_limit(name, size, rate),
        // Fedora lists this encoder even when all that lies behind it is a stub.
        AvError::Unknown if name == OPENH264 => {
            let help = "install the openh264 package in place of noopenh264, or choose another codec";
            Error::new(ErrorKind::Environment, format!("the {name} encoder does not open: {cause}; {help}"))
        }
        _ => encoder_failed(name, cause),
    }
}

impl<'a> Encoder<'a> {
    pub fn open(recipe: &'a Recipe, size: [u32; 2], rate: FrameRate) -> Result<Self, Error> {
        let name = recipe.encoder;
        if name == OPENH264 && !openh264_holds(size) {
            return Err(past_limit(name, size, rate));
        }
        let [width, height] = size;
        let is_rgb = pixels::is_rgb(recipe.pixels);
        let context = codec::Context::new_with_codec(available::find(name)?);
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
        let mut options = Dictionary::new();
        options.set("field_order", "progressive");
        // A chroma sample is the mean of the pixels that share it, so it lies in their middle.
        if !is_rgb && frame.plane_width(1) < width {
            options.set("chroma_sample_location", "center");
        }
        for (option, value) in &recipe.options {
            options.set(option, value);
        }
        // This changes no byte, so it is no part of the recipe, which is in the cache's keys.
        if name == SVT_AV1 {
            let level = rayon::current_num_threads().min(MOST_SVT_PARALLELISM);
            options.set("svtav1-params", &format!("lp={level}"));
        }
        let opened = edge::with_simd(|| settings.open_with(options));
        let codec = opened.map_err(|cause| failed_to_open(name, size, rate, cause))?;
        let held = if recipe.skips_held_frames { HeldFrames::new(edge::headers_of(&codec)) } else { None };
        Ok(Self { recipe, codec, frame, sent: 0, repeatable: None, held })
    }

    /// What a container must say about the stream, which is the same for every segment.
    pub fn into_parameters(self) -> Parameters {
        let parameters = Parameters::from(&self.codec);
        // OpenH264 states no siting, and a decoder then takes the chroma to lie on the left.
        if self.recipe.encoder == OPENH264
            && let Some(centred) = edge::with_h264_chroma_centred(&parameters)
        {
            return centred;
        }
        parameters
    }

    /// Encodes the next frame. Unless it has `changed`, it is the last one again. Packets come in the
    /// order that they are decoded.
    pub fn push(&mut self, canvas: &Canvas, changed: bool, take: PacketSink) -> Result<(), Error> {
        let shown_at = self.sent;
        self.sent += 1;
        // The pixels decide, since no byte may depend on the hint.
        if self.held.is_some() && shown_at > 0 && (!changed || pixels::is_same(&self.frame, canvas)) {
            return Ok(());
        }
        if changed {
            // Each encoder is done with a frame's buffer once it has been drained.
            pixels::fill(&mut self.frame, canvas);
        } else if let Some(packet) = &mut self.repeatable {
            packet.shown_at = shown_at;
            return take(packet);
        }
        self.frame.set_pts(Some(shown_at));
        self.codec.send_frame(&self.frame).map_err(|cause| encoder_failed(self.recipe.encoder, cause))?;
        self.drain(take)
    }

    pub fn finish(mut self, take: PacketSink) -> Result<(), Error> {
        self.codec.send_eof().map_err(|cause| encoder_failed(self.recipe.encoder, cause))?;
        self.drain(take)?;
        self.held.as_mut().map_or(Ok(()), |held| held.hold_until(self.sent, take))
    }

    fn drain(&mut self, take: PacketSink) -> Result<(), Error> {
        edge::drain(&mut self.codec, self.recipe.encoder, &mut |packet| {
            if self.recipe.is_intra {
                self.repeatable = Some(packet.clone());
            }
            match &mut self.held {
                Some(held) => held.pass_on(packet, take),
                None => take(packet),
            }
        })
    }
}

impl Drop for Encoder<'_> {
    /// As it closes, SVT-AV1 waits for its last packet, and so waits for ever unless it has been given a frame.
    fn drop(&mut self) {
        if self.recipe.encoder != SVT_AV1 || self.sent > 0 {
            return;
        }
        for plane in 0..self.frame.planes() {
            self.frame.data_mut(plane).fill(0);
        }
        self.frame.set_pts(Some(0));
        if self.codec.send_frame(&self.frame).is_ok() && self.codec.send_eof().is_ok() {
            // Nothing is wanted of it, so nothing is lost if this fails.
            let _ = edge::drain(&mut self.codec, SVT_AV1, &mut |_| Ok(()));
        }
    }
}
