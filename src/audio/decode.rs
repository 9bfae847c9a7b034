//! Decodes a sound file a packet at a time, as stereo.

use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_ALAC, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;

use super::container::{Demuxer, Part, SLACK, unreadable};
use super::downmix::Downmix;
use super::resample::Converter;
use super::{Sound, Stereo, opus};
use crate::base::diagnostic::Diagnostic;
use crate::input::PinnedFile;

/// The most silence that is given at once, in samples.
const SILENT_BLOCK: u64 = 4096;

/// The decoders panic on some damaged files.
pub fn guarded<T>(file: &PinnedFile, decode: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(unreadable(file, "it is damaged")))
}

/// Plays the parts of a sound one after another, at the sound's rate.
pub struct Decoder<'a> {
    sound: &'a Sound,
    /// The parts that have not begun.
    waiting: &'a [Part],
    playing: Option<PartDecoder<'a>>,
    /// For a part whose rate is not the sound's.
    converter: Option<Converter>,
}

impl<'a> Decoder<'a> {
    pub fn new(sound: &'a Sound) -> Self {
        Self { sound, waiting: &sound.parts, playing: None, converter: None }
    }

    /// Appends some samples, or says that there are no more.
    pub fn read(&mut self, samples: &mut Vec<Stereo>) -> Result<bool, Diagnostic> {
        guarded(&self.sound.file, || self.read_packet(samples))
    }

    fn read_packet(&mut self, samples: &mut Vec<Stereo>) -> Result<bool, Diagnostic> {
        let Some(playing) = &mut self.playing else {
            let Some(part) = self.waiting.split_off_first() else { return Ok(false) };
            self.playing = Some(PartDecoder::open(&self.sound.file, part)?);
            self.converter = if part.rate == self.sound.rate { None } else { Some(Converter::new(part.rate)) };
            return Ok(true);
        };
        let has_more = match &mut self.converter {
            Some(converter) => {
                let has_more = playing.read(converter.input())?;
                converter.drain(!has_more, samples);
                has_more
            }
            None => playing.read(samples)?,
        };
        if !has_more {
            self.playing = None;
        }
        Ok(true)
    }
}

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<opus::Decoder>),
}

/// Plays one part, at its own rate.
pub struct PartDecoder<'a> {
    file: &'a PinnedFile,
    part: &'a Part,
    demuxer: Demuxer<'a>,
    codec: Codec,
    downmix: Downmix,
    /// Samples of silence that are still to be given.
    silence: u64,
    /// Decoded samples that are still to be passed over.
    priming: u64,
    /// Decoded samples that have been given.
    given: u64,
    has_ended: bool,
    interleaved: Vec<f32>,
}

impl<'a> PartDecoder<'a> {
    pub fn open(file: &'a PinnedFile, part: &'a Part) -> Result<Self, Diagnostic> {
        let demuxer = Demuxer::open(file, &part.splice)?;
        let parameters = &demuxer.parameters;
        let codec = if let Some(head) = opus::Head::of(parameters) {
            let decoder = opus::Decoder::new(&head).ok_or_else(|| unreadable(file, "its Opus header is damaged"))?;
            Codec::Opus(Box::new(decoder))
        } else {
            match symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default()) {
                Ok(decoder) => Codec::Symphonia(decoder),
                Err(Error::Unsupported(_)) if parameters.codec == CODEC_ID_AAC => {
                    return Err(unreadable(
                        file,
                        "it is HE-AAC or surround AAC, and only mono or stereo AAC-LC is read",
                    ));
                }
                Err(Error::Unsupported(_)) => return Err(unreadable(file, "its codec is not one that pegbar reads")),
                Err(cause) => return Err(unreadable(file, cause)),
            }
        };
        Ok(Self {
            file,
            part,
            demuxer,
            codec,
            downmix: Downmix::new(2, None),
            silence: part.lead,
            priming: part.priming,
            given: 0,
            has_ended: false,
            interleaved: Vec::new(),
        })
    }

    /// Decodes the rest, and gives the count of samples after the priming.
    pub fn count(mut self) -> Result<u64, Diagnostic> {
        let mut samples = Vec::new();
        self.silence = 0;
        while self.read(&mut samples)? {
            samples.clear();
        }
        Ok(self.given)
    }

    /// Appends some samples, or says that there are no more.
    fn read(&mut self, samples: &mut Vec<Stereo>) -> Result<bool, Diagnostic> {
        if self.silence > 0 {
            let count = self.silence.min(SILENT_BLOCK);
            samples.resize(samples.len() + count as usize, [0.0; 2]);
            self.silence -= count;
            return Ok(true);
        }
        if self.has_ended {
            return Ok(false);
        }
        let room = match self.part.samples {
            Some(length) if self.part.is_exact => length - self.given,
            _ => u64::MAX,
        };
        if room == 0 || !self.decode_packet()? {
            self.end()?;
            return Ok(true);
        }
        let instants = self.interleaved.chunks_exact(self.downmix.channels());
        let skipped = self.priming.min(instants.len() as u64);
        let count = room.min(instants.len() as u64 - skipped);
        samples.extend(instants.skip(skipped as usize).take(count as usize).map(|levels| self.downmix.fold(levels)));
        self.priming -= skipped;
        self.given += count;
        Ok(true)
    }

    fn end(&mut self) -> Result<(), Diagnostic> {
        let missing = self.part.samples.unwrap_or(0).saturating_sub(self.given);
        if missing as f64 > SLACK * f64::from(self.part.rate) {
            return Err(unreadable(self.file, "it is shorter than its header says"));
        }
        // Whatever follows must start on time.
        if self.part.is_exact {
            self.silence = missing;
        }
        self.has_ended = true;
        Ok(())
    }

    /// Fills `interleaved`, or says that there are no more packets.
    fn decode_packet(&mut self) -> Result<bool, Diagnostic> {
        let Some(packet) = self.demuxer.next_packet()? else { return Ok(false) };
        let mut speakers: Option<Position> = self.part.speakers;
        let channels = match &mut self.codec {
            Codec::Opus(decoder) => {
                decoder.decode(&packet, &mut self.interleaved).ok_or_else(|| unreadable(self.file, "it is damaged"))?;
                decoder.channels
            }
            Codec::Symphonia(decoder) => {
                let decoded = decoder.decode(&packet).map_err(|cause| unreadable(self.file, cause))?;
                self.interleaved.resize(decoded.samples_interleaved(), 0.0);
                decoded.copy_to_slice_interleaved(&mut self.interleaved);
                // These codecs name their own speakers. For the rest, symphonia makes some up from the count.
                if let CODEC_ID_ALAC | CODEC_ID_VORBIS = self.demuxer.parameters.codec
                    && let Channels::Positioned(own) = decoded.spec().channels()
                {
                    speakers = Some(*own);
                }
                decoded.spec().channels().count().max(1)
            }
        };
        if self.given == 0 || channels != self.downmix.channels() {
            self.downmix = Downmix::new(channels, speakers);
        }
        Ok(true)
    }
}
