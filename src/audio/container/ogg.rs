//! Ogg files, which may be a chain of whole streams, one after another.

use super::{Demuxer, Part, Splice, check_part_count};
use crate::base::diagnostic::Diagnostic;
use crate::input::PinnedFile;

/// The bytes of a page before its table of segment lengths. The last of them counts the segments.
const PAGE_HEADER: usize = 27;
/// A flag of the page that begins a stream.
const BEGINS_STREAM: u8 = 2;

pub fn parts(file: &PinnedFile) -> Result<Vec<Part>, Diagnostic> {
    let mut bounds = link_starts(file)?;
    bounds.push(file.length);
    let mut parts = Vec::new();
    for link in bounds.windows(2) {
        let splice = Splice::of(link[0]..link[1]);
        let mut demuxer = Demuxer::open(file, &splice)?;
        let mut part = demuxer.part(splice)?;
        // The declared length is the last page's time, and a recording of a broadcast does not start at 0.
        let start = u64::try_from(demuxer.track.start_ts.get()).unwrap_or(0);
        part.samples = part.samples.map(|samples| samples.saturating_sub(start));
        parts.push(part);
    }
    Ok(parts)
}

/// The byte at which each link of the chain starts.
fn link_starts(file: &PinnedFile) -> Result<Vec<u64>, Diagnostic> {
    let mut reader = file.reader()?;
    let mut starts = vec![0];
    let mut position = 0;
    // A link that holds several streams, such as a picture and a sound, begins them all before any other page.
    let mut is_at_start = true;
    while position < file.length {
        let header: [u8; PAGE_HEADER] = reader.bytes_at(position)?;
        if !header.starts_with(b"OggS\0") {
            position += 1;
            continue;
        }
        let begins_stream = header[5] & BEGINS_STREAM != 0;
        if begins_stream && !is_at_start {
            starts.push(position);
            check_part_count(file, starts.len())?;
        }
        is_at_start = begins_stream;
        let mut table = [0; 255];
        let segments = usize::from(header[PAGE_HEADER - 1]);
        let lengths = reader.read_at(position + PAGE_HEADER as u64, &mut table[..segments])?;
        position += (PAGE_HEADER + segments) as u64 + lengths.iter().map(|&length| u64::from(length)).sum::<u64>();
    }
    Ok(starts)
}
