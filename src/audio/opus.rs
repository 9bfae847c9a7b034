//! Opus, which symphonia finds in Ogg, WebM and MP4 but does not decode.
//!
//! The decoder works in fixed point, so it gives the same samples on every processor.

use ropus::OpusMSDecoder;
use ropus::opus::decoder::opus_packet_get_nb_samples;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::packet::Packet;

pub const RATE: u32 = 48_000;
/// The most samples in a packet, which is 120 ms.
const LONGEST_PACKET: usize = 5760;

/// The identification header of RFC 7845, section 5.1.
pub struct Head {
    /// Decoded samples that come before the sound.
    pub pre_skip: u16,
    channels: u8,
    /// In 256ths of a decibel.
    gain: i16,
    streams: u8,
    coupled_streams: u8,
    /// For each channel in the order of a WAV file, the decoded channel that it is.
    mapping: Vec<u8>,
}

impl Head {
    /// `None` for another codec, or a header that is cut short.
    pub fn of(parameters: &AudioCodecParameters) -> Option<Self> {
        if parameters.codec != CODEC_ID_OPUS {
            return None;
        }
        let bytes = parameters.extra_data.as_deref()?;
        let fixed: &[u8; 19] = bytes.first_chunk()?;
        // MP4's form of the header is version 0, and is big-endian.
        let read = if fixed[8] == 0 { u16::from_be_bytes } else { u16::from_le_bytes };
        let channels = fixed[9];
        let mut head = Self {
            pre_skip: read([fixed[10], fixed[11]]),
            channels,
            gain: read([fixed[16], fixed[17]]).cast_signed(),
            streams: 1,
            coupled_streams: (channels > 1).into(),
            mapping: (0..channels).collect(),
        };
        let family = fixed[18];
        if family != 0 {
            let table = bytes.get(19..21 + usize::from(channels))?;
            head.streams = table[0];
            head.coupled_streams = table[1];
            head.mapping = table[2..].to_vec();
        }
        if family == 1 {
            head.mapping = from_vorbis_order(&head.mapping);
        }
        Some(head)
    }
}

/// Vorbis puts the centre second and the bass last, where WAV has them third and fourth.
fn from_vorbis_order(channels: &[u8]) -> Vec<u8> {
    let order: &[usize] = match channels.len() {
        3 => &[0, 2, 1],
        5 => &[0, 2, 1, 3, 4],
        6 => &[0, 2, 1, 5, 3, 4],
        7 => &[0, 2, 1, 6, 5, 3, 4],
        8 => &[0, 2, 1, 7, 5, 6, 3, 4],
        _ => return channels.to_vec(),
    };
    order.iter().map(|&index| channels[index]).collect()
}

/// How many samples a packet holds, without decoding it.
pub fn samples_in(packet: &[u8]) -> u64 {
    if packet.is_empty() {
        return 0;
    }
    opus_packet_get_nb_samples(packet, RATE as i32).map_or(0, |count| count as u64)
}

pub struct Decoder {
    decoder: OpusMSDecoder,
    pub channels: usize,
    levels: Vec<i16>,
}

impl Decoder {
    /// `None` if the header makes no sense.
    pub fn new(head: &Head) -> Option<Self> {
        let [channels, streams, coupled_streams] = [head.channels, head.streams, head.coupled_streams].map(i32::from);
        let mut decoder = OpusMSDecoder::new(RATE as i32, channels, streams, coupled_streams, &head.mapping).ok()?;
        decoder.set_gain(head.gain.into());
        let channels = usize::from(head.channels);
        Some(Self { decoder, channels, levels: vec![0; LONGEST_PACKET * channels] })
    }

    /// Replaces `interleaved` with the packet's samples. `None` if the packet is damaged.
    pub fn decode(&mut self, packet: &Packet, interleaved: &mut Vec<f32>) -> Option<()> {
        interleaved.clear();
        if packet.data.is_empty() {
            return Some(());
        }
        let length = packet.data.len().try_into().ok()?;
        let count = self.decoder.decode(Some(&packet.data), length, &mut self.levels, LONGEST_PACKET as i32, false);
        let kept = (count.ok()? as usize).saturating_sub(packet.trim_end.get() as usize);
        interleaved.extend(self.levels[..kept * self.channels].iter().map(|&level| f32::from(level) / 32768.0));
        Some(())
    }
}
