//! Which of an MP4 track's samples are heard. symphonia gives them all, which makes a line 20 to 50 ms late.

use super::{Demuxer, Part, check_part_count};
use crate::base::diagnostic::Diagnostic;
use crate::input::PinnedFile;

/// The most of a `moov` box that is read, in bytes.
const LARGEST_INDEX: u64 = 64 << 20;
/// An edit that ends within this many samples of its track is taken to run to the end. Its length is rounded to the
/// movie's coarser clock, and the encoder fills out the last packet.
const LARGEST_PADDING: u64 = 4096;

/// One entry of an edit list, in samples.
struct Edit {
    /// Where in the track it starts. `None` is silence.
    start: Option<u64>,
    /// 0 runs to the end, in a file that is written in fragments.
    length: u64,
}

/// `whole` is the track as symphonia describes it.
pub fn parts(file: &PinnedFile, demuxer: &mut Demuxer, whole: Part) -> Result<Vec<Part>, Diagnostic> {
    let edits = edits(&read_index(file)?, demuxer.track.id, whole.rate).unwrap_or_default();
    check_part_count(file, edits.len())?;
    // Apple's encoders state their priming in a tag, beside no edit list or one that skips nothing.
    if matches!(edits[..], [] | [Edit { start: Some(0), .. }])
        && let Some([priming, samples]) = demuxer.tag("ITUNSMPB").as_deref().and_then(gapless_counts)
    {
        let samples = if samples == 0 { None } else { Some(samples) };
        return Ok(vec![Part { priming, samples, is_exact: true, ..whole }]);
    }
    let track_length = whole.samples.map(|samples| samples + whole.priming);
    let mut parts = Vec::new();
    let mut lead = 0u64;
    for edit in edits {
        let Some(priming) = edit.start else {
            lead = lead.saturating_add(edit.length);
            continue;
        };
        let rest = track_length.map(|length| length.saturating_sub(priming));
        let is_cut = edit.length > 0 && rest.is_some_and(|rest| rest.saturating_sub(edit.length) > LARGEST_PADDING);
        let samples = if is_cut { Some(edit.length) } else { rest };
        parts.push(Part { lead, priming, samples, is_exact: is_cut || whole.is_exact, ..whole.clone() });
        lead = 0;
    }
    Ok(if parts.is_empty() { vec![whole] } else { parts })
}

/// The priming and the length in an `iTunSMPB` tag, whose hexadecimal words are 0, the priming, the padding and the length.
fn gapless_counts(tag: &str) -> Option<[u64; 2]> {
    let words: Vec<&str> = tag.split_whitespace().collect();
    Some([u64::from_str_radix(words.get(1)?, 16).ok()?, u64::from_str_radix(words.get(3)?, 16).ok()?])
}

/// The body of the `moov` box, which may lie anywhere in the file.
fn read_index(file: &PinnedFile) -> Result<Vec<u8>, Diagnostic> {
    let mut reader = file.reader()?;
    let mut position = 0;
    while position < file.length {
        let header: [u8; 16] = reader.bytes_at(position)?;
        let Some([header_size, size]) = box_sizes(&header, file.length - position) else { break };
        if &header[4..8] == b"moov" {
            let mut body = vec![0; (size - header_size).min(LARGEST_INDEX) as usize];
            reader.read_at(position + header_size, &mut body)?;
            return Ok(body);
        }
        position += size;
    }
    Ok(Vec::new())
}

/// The sizes of a box's header and of the whole box, which starts with `bytes` and has `room` at most.
fn box_sizes(bytes: &[u8], room: u64) -> Option<[u64; 2]> {
    let [header_size, size] = match number(bytes, 0, 4)? {
        0 => [8, room],
        1 => [16, number(bytes, 8, 8)?],
        size => [8, size],
    };
    let size = size.min(room);
    if size < header_size { None } else { Some([header_size, size]) }
}

/// The bodies of the boxes called `name` in `parent`'s body.
fn children<'a>(mut parent: &'a [u8], name: &[u8; 4]) -> Vec<&'a [u8]> {
    let mut bodies = Vec::new();
    while let Some([header_size, size]) = box_sizes(parent, parent.len() as u64) {
        if &parent[4..8] == name {
            bodies.push(&parent[header_size as usize..size as usize]);
        }
        parent = &parent[size as usize..];
    }
    bodies
}

fn child<'a>(parent: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    children(parent, name).first().copied()
}

/// A big-endian number that is `width` bytes wide.
fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    let mut number = 0;
    for &byte in bytes.get(at..at + width)? {
        number = number << 8 | u64::from(byte);
    }
    Some(number)
}

/// Times are 4 bytes wide in version 0 of a box, and 8 in version 1.
fn time_width(body: &[u8]) -> usize {
    if body.first() == Some(&1) { 8 } else { 4 }
}

/// What follows a header box's version and its two dates: a track's id, or the ticks in a second.
fn after_dates(body: &[u8]) -> Option<u64> {
    number(body, 4 + 2 * time_width(body), 4)
}

fn edits(moov: &[u8], track_id: u32, rate: u32) -> Option<Vec<Edit>> {
    let is_heard = |track: &&[u8]| child(track, b"tkhd").and_then(after_dates) == Some(track_id.into());
    let track = children(moov, b"trak").into_iter().find(is_heard)?;
    let list = child(child(track, b"edts")?, b"elst")?;
    // An edit's length is on the movie's clock, and its start on the track's.
    let movie_ticks = after_dates(child(moov, b"mvhd")?)?;
    let track_ticks = after_dates(child(child(track, b"mdia")?, b"mdhd")?)?;
    let to_samples = |time: u64, ticks_a_second: u64| {
        let scaled = u128::from(time) * u128::from(rate) + u128::from(ticks_a_second / 2);
        u64::try_from(scaled.checked_div(ticks_a_second.into())?).ok()
    };
    let width = time_width(list);
    let mut edits = Vec::new();
    for entry in list.get(8..)?.chunks_exact(2 * width + 4) {
        let length = to_samples(number(entry, 0, width)?, movie_ticks)?;
        let is_negative = entry[width] >= 0x80;
        let start = if is_negative { None } else { Some(to_samples(number(entry, width, width)?, track_ticks)?) };
        edits.push(Edit { start, length });
    }
    Some(edits)
}
