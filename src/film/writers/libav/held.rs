//! Held frames in H.264, written without the encoder. Clause numbers are those of ITU-T H.264.
//!
//! A held frame is a P slice whose macroblocks are all skipped, which decodes to exactly the picture before it. It is
//! a reference picture, so any number may follow one another. The encoder never sees it, and predicts its next frame
//! from its own last one. With a single reference that comes to the same, and only `frame_num` must be put right.

use super::bits::{Reader, Writer, append_unit, units};
use super::edge::PacketSink;
use crate::base::error::Error;
use crate::film::cache::Packet;

/// Types of unit (table 7-1).
const SLICE: u8 = 1;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;

/// The quantiser that a held frame states. It codes no residual, so this only sets where CABAC starts.
const QUANTISER: i32 = 51;

/// Puts held frames between an encoder's packets.
pub struct HeldFrames {
    sequence: Sequence,
    picture: Picture,
    /// The data of a slice under CABAC, which is the same for every held frame.
    skipped: Vec<u8>,
    /// The next frame to be handed over, and the last key frame.
    next: i64,
    last_key: i64,
}

struct Sequence {
    frame_num_bits: u32,
    macroblocks: u32,
}

struct Picture {
    id: u32,
    has_cabac: bool,
    quantiser: i32,
}

impl HeldFrames {
    /// For the stream that has these `headers`, unless it is of a kind that they cannot be put in.
    pub fn new(headers: &[u8]) -> Option<Self> {
        let units = units(headers);
        let body_of = |kind: u8| Some(&units.iter().find(|unit| type_of(unit) == kind)?[1..]);
        let sequence = Sequence::read(Reader::new(body_of(SEQUENCE_PARAMETERS)?))?;
        let picture = Picture::read(Reader::new(body_of(PICTURE_PARAMETERS)?))?;
        Some(Self { skipped: skipped_with_cabac(sequence.macroblocks), sequence, picture, next: 0, last_key: 0 })
    }

    /// Hands over one of the encoder's packets, after a held frame for each that the encoder was not given.
    pub fn pass_on(&mut self, packet: &Packet, take: PacketSink) -> Result<(), Error> {
        self.hold_until(packet.shown_at, take)?;
        if packet.is_key {
            self.last_key = packet.shown_at;
        }
        let mut bytes = Vec::with_capacity(packet.bytes.len() + 8);
        for unit in units(&packet.bytes) {
            append_unit(&mut bytes, &self.renumbered(unit));
        }
        self.next += 1;
        take(&Packet { bytes, extras: packet.extras.clone(), ..*packet })
    }

    /// Hands over held frames up to the frame `end`, which is left out.
    pub fn hold_until(&mut self, end: i64, take: PacketSink) -> Result<(), Error> {
        while self.next < end {
            let mut bytes = Vec::new();
            append_unit(&mut bytes, &self.held_slice());
            take(&Packet { shown_at: self.next, ..Packet::plain(bytes) })?;
            self.next += 1;
        }
        Ok(())
    }

    /// Every frame is a reference, so they are simply counted from the key frame. Only the low bits are written.
    fn frame_num(&self) -> u32 {
        (self.next - self.last_key) as u32
    }

    fn renumbered(&self, unit: Vec<u8>) -> Vec<u8> {
        if type_of(&unit) != SLICE {
            return unit;
        }
        // Before `frame_num` come the unit's type, the first macroblock, the slice's type and its parameters' id.
        let mut reader = Reader::new(&unit);
        reader.bits(8);
        for _ in 0..3 {
            reader.unsigned();
        }
        let position = reader.position;
        let mut writer = Writer { bytes: unit, position };
        writer.bits(self.sequence.frame_num_bits, self.frame_num());
        writer.bytes
    }

    /// The fields are in the order of 7.3.3.
    fn held_slice(&self) -> Vec<u8> {
        const REFERENCE: u8 = 2 << 5;
        const ALL_P_SLICES: u32 = 5;
        let mut writer = Writer::default();
        writer.bits(8, (REFERENCE | SLICE).into());
        writer.unsigned(0);
        writer.unsigned(ALL_P_SLICES);
        writer.unsigned(self.picture.id);
        writer.bits(self.sequence.frame_num_bits, self.frame_num());
        // It overrides no count of references, reorders none, and marks none.
        writer.bits(3, 0);
        if self.picture.has_cabac {
            writer.unsigned(CABAC_TABLE);
        }
        writer.signed(QUANTISER - self.picture.quantiser);
        // This turns deblocking off.
        writer.unsigned(1);
        if self.picture.has_cabac {
            writer.pad_with(true);
            writer.bytes.extend(&self.skipped);
        } else {
            writer.unsigned(self.sequence.macroblocks);
            writer.flag(true);
        }
        writer.bytes
    }
}

fn type_of(unit: &[u8]) -> u8 {
    unit.first().map_or(0, |header| header & 31)
}

fn require(holds: bool) -> Option<()> {
    if holds { Some(()) } else { None }
}

impl Sequence {
    /// The fields are in the order of 7.3.2.1.1.
    fn read(mut reader: Reader) -> Option<Self> {
        const BASELINE_AND_MAIN: [u32; 2] = [66, 77];
        const HIGH: u32 = 100;
        let profile = reader.bits(8)?;
        let _constraints_and_level = reader.bits(16)?;
        let _id = reader.unsigned()?;
        if !BASELINE_AND_MAIN.contains(&profile) {
            let is_420 = reader.unsigned()? == 1;
            let _bit_depths = [reader.unsigned()?, reader.unsigned()?];
            let _is_lossless = reader.flag()?;
            let has_scaling_lists = reader.flag()?;
            require(profile == HIGH && is_420 && !has_scaling_lists)?;
        }
        let frame_num_bits = reader.unsigned()? + 4;
        let is_ordered_by_frame_num = reader.unsigned()? == 2;
        require(is_ordered_by_frame_num)?;
        let references = reader.unsigned()?;
        let _allows_gaps = reader.flag()?;
        let across = reader.unsigned()? + 1;
        let down = reader.unsigned()? + 1;
        let is_progressive = reader.flag()?;
        require(references == 1 && is_progressive)?;
        Some(Self { frame_num_bits, macroblocks: across * down })
    }
}

impl Picture {
    /// The fields are in the order of 7.3.2.2.
    fn read(mut reader: Reader) -> Option<Self> {
        let id = reader.unsigned()?;
        let _sequence_id = reader.unsigned()?;
        let has_cabac = reader.flag()?;
        let _has_field_order = reader.flag()?;
        let has_one_slice_group = reader.unsigned()? == 0;
        require(has_one_slice_group)?;
        let has_one_reference = reader.unsigned()? == 0;
        let _backward_references = reader.unsigned()?;
        let is_weighted = reader.flag()?;
        let _two_way_weighting = reader.bits(2)?;
        let quantiser = 26 + reader.signed()?;
        let _other_quantisers = [reader.signed()?, reader.signed()?];
        let controls_deblocking = reader.flag()?;
        let _constrains_intra = reader.flag()?;
        let has_redundant_pictures = reader.flag()?;
        require(has_one_reference && !is_weighted && controls_deblocking && !has_redundant_pictures)?;
        Some(Self { id, has_cabac, quantiser })
    }
}

/// The `cabac_init_idc` under which, at [`QUANTISER`], a skip is likeliest: its context starts in state 44.
const CABAC_TABLE: u32 = 2;

/// The range of the less probable symbol in states 44 to 62, for each quarter of the whole range (table 9-44).
const UNLIKELY_RANGES: [[u32; 4]; 19] = [
    [14, 18, 21, 24],
    [14, 17, 20, 23],
    [13, 16, 19, 22],
    [12, 15, 18, 21],
    [12, 14, 17, 20],
    [11, 14, 16, 19],
    [11, 13, 15, 18],
    [10, 12, 15, 17],
    [10, 12, 14, 16],
    [9, 11, 13, 15],
    [9, 11, 12, 14],
    [8, 10, 12, 14],
    [8, 9, 11, 13],
    [7, 9, 11, 12],
    [7, 9, 10, 12],
    [7, 8, 10, 11],
    [6, 8, 9, 11],
    [6, 7, 9, 10],
    [6, 7, 8, 9],
];

/// A slice's data in which every macroblock is skipped (9.3.4).
///
/// Each has two bins: that it is skipped, and whether the slice ends. All but the very last take the lower part of the
/// range, so the code stays 0 and grows by a zero at each doubling.
fn skipped_with_cabac(macroblocks: u32) -> Vec<u8> {
    let mut writer = Writer::default();
    let mut range = 510;
    for index in 0..macroblocks as usize {
        let state = index.min(UNLIKELY_RANGES.len() - 1);
        range -= UNLIKELY_RANGES[state][(range as usize >> 6) & 3];
        if range < 256 {
            range *= 2;
            writer.flag(false);
        }
        range -= 2;
        if range < 256 && index + 1 < macroblocks as usize {
            range *= 2;
            writer.flag(false);
        }
    }
    // The decoder holds nine bits, which must lie in the two values above the range. The last is also the stop bit.
    writer.bits(9, range | 1);
    writer.bytes
}
