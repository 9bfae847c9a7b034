//! Serves a film to a browser on this machine. No address leads to a file: all are answered from memory.

mod reply;
mod server;
mod sound;

use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::SystemTime;

use hyper::body::{Body, Bytes};
use hyper::header::{HOST, HeaderName};
use hyper::{Method, StatusCode};
use pegbar::review::{Player, Wav};
use pegbar::{Error, ErrorKind};
use serde_json::{Value, json};

use super::source::{POLL, Source};
use crate::cli::{print, say};
use reply::{Reply, found, refusal};
use server::{Exchange, Request};

/// Frames are no larger, so that they can be drawn, sent and decoded in real time.
const LARGEST: u32 = 1280;

pub fn serve(mut source: Source, port: u16) -> Result<ExitCode, Error> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Environment, format!("cannot serve on 127.0.0.1:{port}: {cause}; choose another --port"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| failed(&cause))?;
    let address = listener.local_addr().map_err(|cause| failed(&cause))?;
    let exchanges = server::start(listener).map_err(|cause| failed(&cause))?;
    print(|out| writeln!(out, "http://{address}/"))?;
    say("Open that in a browser. Ctrl-C stops the preview.");
    loop {
        source.say_problems();
        let size = source.full_size.map(|side| side.min(LARGEST));
        if let Some(film) = &mut source.film {
            film.fit_within(size);
        }
        let sound = source.film.as_ref().and_then(Wav::of).map(Arc::new);
        let mut site =
            Site { facts: facts(&source, sound.is_some()), player: source.film.as_ref().map(Player::new), sound };
        while !source.files.have_changed() {
            match exchanges.recv_timeout(POLL) {
                // The client may have gone, and then needs no reply.
                Ok(Exchange { request, reply }) => drop(reply.send(site.answer(&request))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(failed(&"the server has stopped")),
            }
        }
        source.reload();
    }
}

/// What the page knows of the film.
fn facts(source: &Source, has_sound: bool) -> Bytes {
    let film = source.film.as_ref();
    let shots = film.iter().flat_map(|film| film.shots());
    let shots = shots.map(|shot| json!({"id": shot.id, "start": shot.frames.start, "end": shot.frames.end}));
    let facts = json!({
        // The version is a time, so that a page that outlives the server also notices the next one.
        "version": SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros().to_string(),
        "name": source.name(),
        "fps": film.map_or(1.0, |film| film.frame_rate().fps()),
        "frames": film.map_or(0, |film| film.frame_count()),
        "first": source.first_frame,
        "shots": Value::from_iter(shots),
        "sound": has_sound,
        "problems": source.problems(),
        "failed": source.error.is_some(),
    });
    facts.to_string().into()
}

struct Site<'a> {
    facts: Bytes,
    player: Option<Player<'a>>,
    sound: Option<Arc<Wav>>,
}

fn header_of(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

/// Another site can point its own name at 127.0.0.1, and its pages would then be let read the film.
fn is_addressed_here(request: &Request) -> bool {
    let is_ours = |name| matches!(name, "127.0.0.1" | "localhost");
    let name = header_of(request, HOST).and_then(|host| host.split(':').next());
    // A request that was meant for a proxy names a host in its address too.
    name.is_some_and(is_ours) && request.uri().host().is_none_or(is_ours)
}

impl Site<'_> {
    fn answer(&mut self, request: &Request) -> Reply {
        // hyper bounds only its buffer, and one read can carry that well past the limit.
        let header_bytes: usize = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len()).sum();
        if header_bytes > server::LONGEST_HEADERS {
            return refusal(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "clear the cookies for this address");
        }
        if !is_addressed_here(request) {
            return refusal(StatusCode::FORBIDDEN, "use the address that pegbar printed");
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return refusal(StatusCode::METHOD_NOT_ALLOWED, "a preview can only be read");
        }
        // No body is ever read, so its stated length costs nothing.
        if !request.body().is_end_stream() {
            return refusal(StatusCode::PAYLOAD_TOO_LARGE, "a request to a preview has no body");
        }
        match (request.uri().path(), &self.sound) {
            ("/", _) => found("text/html; charset=utf-8", include_str!("page.html")),
            ("/page.css", _) => found("text/css", include_str!("page.css")),
            ("/page.js", _) => found("text/javascript", include_str!("page.js")),
            ("/film.json", _) => found("application/json", self.facts.clone()),
            ("/sound.wav", Some(wav)) => sound::answer(request, wav.clone()),
            (path, _) => match self.frame(path) {
                Some(png) => found("image/png", png),
                None => refusal(StatusCode::NOT_FOUND, "this preview has no such thing"),
            },
        }
    }

    fn frame(&mut self, path: &str) -> Option<Vec<u8>> {
        let index = path.strip_prefix("/frames/")?.strip_suffix(".png")?.parse().ok()?;
        Some(self.player.as_mut()?.frame(index).ok()?.to_png())
    }
}
