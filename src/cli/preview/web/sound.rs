//! Serves any part of a film's sound, so that a browser can seek in it.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{ACCEPT_RANGES, CONTENT_RANGE, HeaderValue, RANGE};
use pegbar::review::Wav;
use tokio::sync::mpsc::Sender;

use super::header_of;
use super::reply::{Reply, refusal, streamed};
use super::server::Request;
use crate::cli::say;

/// The bytes that are mixed at a time, which is a third of a second.
const PIECE: u64 = 64 * 1024;

/// The bytes that a `Range` header asks for, unless it is one that may be ignored.
fn wanted(range: &str, size: u64) -> Option<Range<u64>> {
    Some(match range.strip_prefix("bytes=")?.split_once('-')? {
        ("", count) => size.saturating_sub(count.parse().ok()?)..size,
        (first, "") => first.parse().ok()?..size,
        (first, last) => first.parse().ok()?..last.parse::<u64>().ok()?.saturating_add(1).min(size),
    })
}

pub fn answer(request: &Request, wav: Arc<Wav>) -> Reply {
    let size = wav.size();
    let part = header_of(request, RANGE).and_then(|range| wanted(range, size));
    let bytes = part.clone().unwrap_or(0..size);
    if bytes.is_empty() {
        let mut reply = refusal(StatusCode::RANGE_NOT_SATISFIABLE, "the sound is not that long");
        state_range(&mut reply, "*", size);
        return reply;
    }
    let (mut reply, body) = streamed(StatusCode::OK, "audio/wav", bytes.end - bytes.start);
    reply.headers_mut().insert(ACCEPT_RANGES, HeaderValue::from_static("bytes"));
    if part.is_some() {
        state_range(&mut reply, &format!("{}-{}", bytes.start, bytes.end - 1), size);
        *reply.status_mut() = StatusCode::PARTIAL_CONTENT;
    }
    // A browser reads sound as it plays it, which must hold up nothing else.
    match std::thread::Builder::new().spawn(move || mix(&wav, bytes, &body)) {
        Ok(_) => reply,
        Err(_) => refusal(StatusCode::SERVICE_UNAVAILABLE, "there is no thread to mix the sound; ask again"),
    }
}

fn state_range(reply: &mut Reply, range: &str, size: u64) {
    let value = format!("bytes {range}/{size}").try_into().expect("a range is ASCII");
    reply.headers_mut().insert(CONTENT_RANGE, value);
}

fn mix(wav: &Wav, bytes: Range<u64>, body: &Sender<Bytes>) {
    let mut reader = wav.reader(bytes);
    loop {
        let mut piece = Vec::new();
        if let Err(fault) = reader.by_ref().take(PIECE).read_to_end(&mut piece) {
            return say(fault);
        }
        // A browser hangs up whenever it seeks, which is not worth telling.
        if piece.is_empty() || body.blocking_send(piece.into()).is_err() {
            return;
        }
    }
}
