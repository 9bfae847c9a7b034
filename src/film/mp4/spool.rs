//! Holds encoded segments on disk until they are joined, so that memory does not grow with the film.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// One encoded frame.
pub struct Picture {
    /// Its place in its segment's order of showing.
    pub shown_at: u32,
    pub is_key: bool,
    pub bytes: Vec<u8>,
}

/// Where a segment lies in the spool.
pub struct Stored {
    offset: u64,
    pictures: usize,
    /// The most frames by which one of its pictures is shown before its place in decoding order.
    pub reordering: u32,
}

/// A file with no name, which the system removes however the process ends.
pub struct Spool(Mutex<File>);

impl Spool {
    /// In the film's own folder, which must have room for it anyway; the system's may be in memory.
    pub fn new(folder: &Path) -> io::Result<Self> {
        tempfile::tempfile_in(folder).map(|file| Self(Mutex::new(file)))
    }

    pub fn store(&self, pictures: &[Picture]) -> io::Result<Stored> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0))?;
        let mut writer = BufWriter::new(&mut *file);
        for picture in pictures {
            let header = [picture.shown_at, picture.is_key.into(), picture.bytes.len() as u32];
            writer.write_all(header.map(u32::to_le_bytes).as_flattened())?;
            writer.write_all(&picture.bytes)?;
        }
        writer.flush()?;
        let early =
            pictures.iter().zip(0u32..).map(|(picture, decoded_at)| decoded_at.saturating_sub(picture.shown_at));
        Ok(Stored { offset, pictures: pictures.len(), reordering: early.max().unwrap_or(0) })
    }

    pub fn load(&self, stored: &Stored) -> io::Result<Vec<Picture>> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(stored.offset))?;
        let mut reader = BufReader::new(&mut *file);
        let mut read = || {
            let mut header = [[0; 4]; 3];
            reader.read_exact(header.as_flattened_mut())?;
            let [shown_at, is_key, length] = header.map(u32::from_le_bytes);
            let mut bytes = vec![0; length as usize];
            reader.read_exact(&mut bytes)?;
            Ok(Picture { shown_at, is_key: is_key != 0, bytes })
        };
        (0..stored.pictures).map(|_| read()).collect()
    }
}
