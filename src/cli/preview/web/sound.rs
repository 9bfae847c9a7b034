//! Serves any part of a film's sound, so that a browser can seek in it.

use std::ops::Range;

use pegbar::Error;
use pegbar::review::Wav;
use tiny_http::{Request, Response};

use super::{header, header_of, headers, refusal};
use crate::cli::say;

/// The bytes that a `Range` header asks for, unless it is one that may be ignored.
fn wanted(range: &str, size: u64) -> Option<Range<u64>> {
    Some(match range.strip_prefix("bytes=")?.split_once('-')? {
        ("", count) => size.saturating_sub(count.parse().ok()?)..size,
        (first, "") => first.parse().ok()?..size,
        (first, last) => first.parse().ok()?..last.parse::<u64>().ok()?.saturating_add(1).min(size),
    })
}

pub fn answer(request: Request, wav: &Wav) {
    let size = wav.size();
    let mut headers = headers("audio/wav");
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
    let response = Response::new(status.into(), headers, wav.reader(bytes), length, None);
    // A browser hangs up whenever it seeks, so only a fault in the sound is worth telling.
    if let Err(failure) = request.respond(response.with_chunked_threshold(usize::MAX))
        && let Some(cause) = failure.get_ref()
        && let Some(error) = cause.downcast_ref::<Error>()
    {
        say(error);
    }
}
