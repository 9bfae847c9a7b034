//! Packets on their way out of libav and back in, and the calls that its bindings do not wrap.

use std::sync::{PoisonError, RwLock};

use ffmpeg_next::codec::Parameters;
use ffmpeg_next::packet::{self, Mut, side_data::Type};
use ffmpeg_next::{Error as AvError, encoder, ffi};

use crate::base::error::Error;
use crate::film::cache::Packet;

/// What a container needs from beside a packet: AV1's headers, VP9's alpha, and the silence that ends Opus.
const EXTRAS: [Type; 3] = [Type::NewExtraData, Type::MatroskaBlockAdditional, Type::SkipSamples];

pub type PacketSink<'a> = &'a mut dyn FnMut(&Packet) -> Result<(), Error>;

/// Hands over each packet that the encoder called `name` has ready.
pub fn drain(encoder: &mut encoder::Encoder, name: &str, take: PacketSink) -> Result<(), Error> {
    loop {
        let mut packet = ffmpeg_next::Packet::empty();
        match encoder.receive_packet(&mut packet) {
            Ok(()) => {}
            Err(AvError::Eof | AvError::Other { errno: ffmpeg_next::error::EAGAIN }) => return Ok(()),
            Err(cause) => return Err(super::encoder_failed(name, cause)),
        }
        let extras = packet.side_data().filter_map(|extra| {
            Some((EXTRAS.iter().position(|&kind| kind == extra.kind())? as i64, extra.data().to_vec()))
        });
        take(&Packet {
            shown_at: packet.pts().unwrap_or_default(),
            duration: packet.duration(),
            is_key: packet.is_key(),
            bytes: packet.data().unwrap_or_default().to_vec(),
            extras: extras.collect(),
        })?;
    }
}

pub fn restore(stored: &Packet, stream: usize, decoded_at: i64) -> Result<ffmpeg_next::Packet, AvError> {
    let mut packet = ffmpeg_next::Packet::copy(&stored.bytes);
    packet.set_stream(stream);
    packet.set_pts(Some(stored.shown_at));
    packet.set_dts(Some(decoded_at));
    packet.set_duration(stored.duration);
    packet.set_flags(if stored.is_key { packet::Flags::KEY } else { packet::Flags::empty() });
    for (kind, bytes) in &stored.extras {
        let kind = *EXTRAS.get(*kind as usize).ok_or(AvError::InvalidData)?;
        #[expect(unsafe_code, reason = "the bindings can read side data, but not add it")]
        // SAFETY: the packet is live, and libav returns either null or a new buffer of the length asked for.
        unsafe {
            let target = ffi::av_packet_new_side_data(packet.as_mut_ptr(), kind.into(), bytes.len() as _);
            if target.is_null() {
                return Err(AvError::Other { errno: ffmpeg_next::error::ENOMEM });
            }
            target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
    }
    Ok(packet)
}

/// The same parameters, with H.264 headers that site the chroma in the middle of its block. It is `None` if this
/// FFmpeg lacks the filter that rewrites them.
#[expect(unsafe_code, reason = "the bindings do not wrap bitstream filters")]
pub fn with_h264_chroma_centred(parameters: &Parameters) -> Option<Parameters> {
    let description = c"h264_metadata=chroma_sample_loc_type=1";
    let mut centred = Parameters::new();
    let mut filter = std::ptr::null_mut();
    // SAFETY: the filter is used only once libav has made it, with both sets of its parameters, and is then freed.
    // Parameters are copied in and out, so it shares no memory with ours.
    unsafe {
        if ffi::av_bsf_list_parse_str(description.as_ptr(), &mut filter) < 0 {
            return None;
        }
        let is_done = ffi::avcodec_parameters_copy((*filter).par_in, parameters.as_ptr()) >= 0
            && ffi::av_bsf_init(filter) >= 0
            && ffi::avcodec_parameters_copy(centred.as_mut_ptr(), (*filter).par_out) >= 0;
        ffi::av_bsf_free(&mut filter);
        is_done.then_some(centred)
    }
}

/// An encoder picks its routines as it opens, by a setting that the whole process shares.
static INSTRUCTIONS: RwLock<()> = RwLock::new(());

/// Opens an encoder that may use any of this processor's instructions.
pub fn with_simd<T>(open: impl FnOnce() -> T) -> T {
    let _unchanged = INSTRUCTIONS.read().unwrap_or_else(PoisonError::into_inner);
    open()
}

/// Opens an encoder with libav's plain routines. Its floating-point SIMD rounds differently in each instruction set.
#[expect(unsafe_code, reason = "the bindings do not wrap av_force_cpu_flags")]
pub fn without_simd<T>(open: impl FnOnce() -> T) -> T {
    let _alone = INSTRUCTIONS.write().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: it only stores an atomic integer, and 0 claims no instruction that the processor lacks.
    unsafe { ffi::av_force_cpu_flags(0) };
    let opened = open();
    // SAFETY: likewise; -1 has libav ask the processor again.
    unsafe { ffi::av_force_cpu_flags(-1) };
    opened
}

/// The headers that an open encoder has made for its stream.
#[expect(unsafe_code, reason = "the bindings do not wrap extradata")]
pub fn headers_of(encoder: &encoder::Video) -> &[u8] {
    // SAFETY: the context is live for as long as the borrow, and owns a buffer of the stated size, if it has one.
    unsafe {
        let context = &*encoder.as_ptr();
        if context.extradata.is_null() {
            return &[];
        }
        std::slice::from_raw_parts(context.extradata, context.extradata_size as usize)
    }
}
