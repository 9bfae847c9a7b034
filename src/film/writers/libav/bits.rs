//! The bits of H.264's headers, and the escaping of its units. Clause numbers are those of ITU-T H.264.

/// What stands before each unit in the stream that an encoder gives (Annex B).
const START_CODE: [u8; 3] = [0, 0, 1];

/// Each unit of `stream`, with its emulation prevention bytes removed (7.4.1).
pub fn units(stream: &[u8]) -> Vec<Vec<u8>> {
    let mut units: Vec<Vec<u8>> = Vec::new();
    let mut zeros = 0;
    for &byte in stream {
        if byte == 1 && zeros >= 2 {
            units.push(Vec::new());
        } else if !(byte == 3 && zeros >= 2)
            && let Some(unit) = units.last_mut()
        {
            unit.push(byte);
        }
        zeros = if byte == 0 { zeros + 1 } else { 0 };
    }
    // A unit never ends in a zero, so any there belong to the next start code.
    for unit in &mut units {
        while unit.pop_if(|byte| *byte == 0).is_some() {}
    }
    units
}

/// Adds `unit` to `stream`, so that nothing in it can pass for a start code.
pub fn append_unit(stream: &mut Vec<u8>, unit: &[u8]) {
    stream.push(0);
    stream.extend(START_CODE);
    let mut zeros = 0;
    for &byte in unit {
        if zeros == 2 && byte <= 3 {
            stream.push(3);
            zeros = 0;
        }
        stream.push(byte);
        zeros = if byte == 0 { zeros + 1 } else { 0 };
    }
}

/// Each method gives `None` at the end of the bytes.
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    pub position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn flag(&mut self) -> Option<bool> {
        let bit = self.bytes.get(self.position / 8)? >> (7 - self.position % 8) & 1;
        self.position += 1;
        Some(bit == 1)
    }

    pub fn bits(&mut self, count: u32) -> Option<u32> {
        let mut value = 0;
        for _ in 0..count {
            value = value << 1 | u32::from(self.flag()?);
        }
        Some(value)
    }

    /// An Exp-Golomb code (9.1).
    pub fn unsigned(&mut self) -> Option<u32> {
        let mut zeros = 0;
        while !self.flag()? {
            zeros += 1;
        }
        Some(1u32.checked_shl(zeros)? - 1 + self.bits(zeros)?)
    }

    pub fn signed(&mut self) -> Option<i32> {
        let code = self.unsigned()?;
        let size = code.div_ceil(2) as i32;
        Some(if code % 2 == 1 { size } else { -size })
    }
}

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    /// In bits.
    pub position: usize,
}

impl Writer {
    /// Writes over what is there, and grows as it must.
    pub fn flag(&mut self, is_set: bool) {
        if self.position / 8 == self.bytes.len() {
            self.bytes.push(0);
        }
        let bit = 0x80 >> (self.position % 8);
        let byte = &mut self.bytes[self.position / 8];
        *byte = if is_set { *byte | bit } else { *byte & !bit };
        self.position += 1;
    }

    /// The lowest `count` bits of `value`.
    pub fn bits(&mut self, count: u32, value: u32) {
        for place in (0..count).rev() {
            self.flag(value >> place & 1 == 1);
        }
    }

    pub fn unsigned(&mut self, value: u32) {
        let zeros = (value + 1).ilog2();
        self.bits(zeros, 0);
        self.bits(zeros + 1, value + 1);
    }

    pub fn signed(&mut self, value: i32) {
        self.unsigned(2 * value.unsigned_abs() - u32::from(value > 0));
    }

    pub fn pad_with(&mut self, bit: bool) {
        while !self.position.is_multiple_of(8) {
            self.flag(bit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back_through_its_escaping() {
        let mut writer = Writer::default();
        writer.bits(8, 0x41);
        writer.bits(24, 1);
        writer.unsigned(8160);
        writer.signed(-25);
        writer.flag(true);
        let mut stream = Vec::new();
        append_unit(&mut stream, &writer.bytes);
        append_unit(&mut stream, &[0x41, 0, 0, 3, 0, 0, 0, 9]);
        assert_eq!(stream[..9], [0, 0, 0, 1, 0x41, 0, 0, 3, 1]);
        let units = units(&stream);
        assert_eq!(units[1], [0x41, 0, 0, 3, 0, 0, 0, 9]);
        let mut reader = Reader::new(&units[0]);
        assert_eq!((reader.bits(32), reader.unsigned(), reader.signed()), (Some(0x4100_0001), Some(8160), Some(-25)));
    }
}
