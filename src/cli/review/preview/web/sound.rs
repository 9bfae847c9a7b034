//! Serves any part of a film's sound, so that a browser can seek in it.

use std::io::{self, Cursor, Read};
use std::ops::Range;

use pegbar::review::Wav;
use tiny_http::{Request, Response};

use super::{header, header_of, headers, refusal};
use crate::cli::say;

/// About five seconds.
const BYTES_AT_A_TIME: u64 = 1 << 20;

/// Mixes only as far ahead as the browser reads.
struct Body<'a> {
    wav: &'a Wav,
    unmixed: Range<u64>,
    mixed: Cursor<Vec<u8>>,
}

impl Read for Body<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.mixed.position() == self.mixed.get_ref().len() as u64 && !self.unmixed.is_empty() {
            let end = self.unmixed.end.min(self.unmixed.start + BYTES_AT_A_TIME);
            let bytes = self.wav.read(self.unmixed.start..end).inspect_err(|error| say(error));
            (self.mixed, self.unmixed.start) = (Cursor::new(bytes.map_err(io::Error::other)?), end);
        }
        self.mixed.read(into)
    }
}

/// The bytes that a `Range` header asks for, unless it is one that may be ignored.
fn wanted(range: &str, size: u64) -> Option<Range<u64>> {
    Some(match range.strip_prefix("bytes=")?.split_once('-')? {
        ("", count) => size.saturating_sub(count.parse().ok()?)..size,
        (first, "") => first.parse().ok()?..size,
        (first, last) => first.parse().ok()?..last.parse::<u64>().ok()?.saturating_add(1).min(size),
    })
}

pub fn answer(request: Request, wav: &Wav) {
    let (size, mut headers) = (wav.size(), headers("audio/wav"));
    headers.push(header("Accept-Ranges", "bytes"));
    let (status, bytes) = match header_of(&request, "Range").and_then(|range| wanted(range, size)) {
        Some(bytes) if bytes.is_empty() => return drop(request.respond(refusal(416, "the sound is not that long"))),
        Some(bytes) => {
            headers.push(header("Content-Range", &format!("bytes {}-{}/{size}", bytes.start, bytes.end - 1)));
            (206, bytes)
        }
        None => (200, 0..size),
    };
    let length = Some((bytes.end - bytes.start) as usize);
    let body = Body { wav, unmixed: bytes, mixed: Cursor::default() };
    // A browser hangs up whenever it seeks.
    let _ =
        request.respond(Response::new(status.into(), headers, body, length, None).with_chunked_threshold(usize::MAX));
}
