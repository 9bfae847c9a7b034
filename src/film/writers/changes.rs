//! The part of a frame that differs from the one before, which is all that GIF and APNG store.

use crate::raster::Canvas;

/// Left, top, width and height, in pixels. No frame is too large for these.
#[derive(Clone, Copy)]
pub struct Patch(pub [u16; 4]);

impl Patch {
    pub fn whole(canvas: &Canvas) -> Self {
        Self([0, 0, canvas.size[0] as u16, canvas.size[1] as u16])
    }

    /// The box around the pixels that differ from `before`, which is empty for a segment's first frame.
    /// Neither format allows an empty frame, so a held one has a single pixel.
    pub fn between(before: &[u8], canvas: &Canvas) -> Self {
        if before.is_empty() {
            return Self::whole(canvas);
        }
        let stride = canvas.size[0] as usize * 4;
        let rows = before.chunks(stride).zip(canvas.bytes.chunks(stride)).enumerate();
        let boxes = rows.filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
            let differs = || old.iter().zip(new).map(|(old, new)| old != new);
            Some([differs().position(|differs| differs)? / 4, y, differs().rposition(|differs| differs)? / 4, y])
        });
        let [left, top, right, bottom] =
            boxes.reduce(|all, row| [all[0].min(row[0]), all[1], all[2].max(row[2]), row[3]]).unwrap_or_default();
        Self([left, top, right - left + 1, bottom - top + 1].map(|length| length as u16))
    }

    /// Its pixels in a frame of `width`, row by row.
    pub fn pixels(self, rgba: &[u8], width: u32) -> impl Iterator<Item = [u8; 4]> {
        let [left, top, columns, rows] = self.0.map(usize::from);
        let rows = rgba.as_chunks().0.chunks(width as usize).skip(top).take(rows);
        rows.flat_map(move |row| &row[left..][..columns]).copied()
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.0.map(u16::to_le_bytes).concat()
    }

    /// The patch that `bytes` start with, and the rest of them.
    pub fn split_from(bytes: &[u8]) -> std::io::Result<(Self, &[u8])> {
        let (own, rest) = bytes.split_first_chunk::<8>().ok_or(std::io::ErrorKind::InvalidData)?;
        Ok((Self([0, 2, 4, 6].map(|at| u16::from_le_bytes([own[at], own[at + 1]]))), rest))
    }
}
