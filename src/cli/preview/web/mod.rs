//! Serves a film to a browser on this machine. No address leads to a file: all are answered from memory.

mod sound;

use std::io::Cursor;
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::SystemTime;

use pegbar::review::{Player, Wav};
use pegbar::{Error, ErrorKind};
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

use super::source::{POLL, Source};
use crate::cli::{print, say};

/// Frames are no larger, so that they can be drawn, sent and decoded in real time.
const LARGEST: u32 = 1280;

type Reply = Response<Cursor<Vec<u8>>>;

pub fn serve(mut source: Source, port: u16) -> Result<ExitCode, Error> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Environment, format!("cannot serve on 127.0.0.1:{port}: {cause}; choose another --port"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| failed(&cause))?;
    let address = listener.local_addr().map_err(|cause| failed(&cause))?;
    let server = Server::from_listener(listener, None).map_err(|cause| failed(&cause))?;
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
            if let Some(request) = server.recv_timeout(POLL).map_err(|cause| failed(&cause))? {
                site.answer(request);
            }
        }
        source.reload();
    }
}

/// What the page knows of the film.
fn facts(source: &Source, has_sound: bool) -> String {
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
    facts.to_string()
}

struct Site<'a> {
    facts: String,
    player: Option<Player<'a>>,
    sound: Option<Arc<Wav>>,
}

fn header_of<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("these headers are ASCII")
}

fn headers(content_type: &str) -> Vec<Header> {
    vec![
        header("Content-Type", content_type),
        header("Cache-Control", "no-store"),
        header("X-Content-Type-Options", "nosniff"),
        header("Cross-Origin-Resource-Policy", "same-origin"),
        header("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"),
    ]
}

fn reply(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Reply {
    let body = body.into();
    let length = body.len();
    Response::new(status.into(), headers(content_type), Cursor::new(body), Some(length), None)
        .with_chunked_threshold(usize::MAX)
}

fn refusal(status: u16, reason: &str) -> Reply {
    reply(status, "text/plain; charset=utf-8", reason)
}

/// Another site can point its own name at 127.0.0.1, and its pages would then be let read the film.
fn is_addressed_here(request: &Request) -> bool {
    let name = header_of(request, "Host").and_then(|host| host.split(':').next());
    matches!(name, Some("127.0.0.1" | "localhost"))
}

impl Site<'_> {
    fn answer(&mut self, request: Request) {
        let reply = match (request.url().split('?').next().unwrap_or_default(), &self.sound) {
            _ if !is_addressed_here(&request) => refusal(403, "use the address that pegbar printed"),
            _ if !matches!(request.method(), Method::Get | Method::Head) => refusal(405, "a preview can only be read"),
            ("/", _) => reply(200, "text/html; charset=utf-8", include_str!("page.html")),
            ("/page.css", _) => reply(200, "text/css", include_str!("page.css")),
            ("/page.js", _) => reply(200, "text/javascript", include_str!("page.js")),
            ("/film.json", _) => reply(200, "application/json", &*self.facts),
            ("/sound.wav", Some(wav)) => {
                let wav = wav.clone();
                return in_background(move || sound::answer(request, &wav));
            }
            (path, _) => self.frame(path).unwrap_or_else(|| refusal(404, "this preview has no such thing")),
        };
        in_background(move || drop(request.respond(reply)));
    }

    fn frame(&mut self, path: &str) -> Option<Reply> {
        let index = path.strip_prefix("/frames/")?.strip_suffix(".png")?.parse().ok()?;
        Some(reply(200, "image/png", self.player.as_mut()?.frame(index).ok()?.to_png()))
    }
}

/// A browser may stop reading for as long as it likes, which must hold up nothing else.
fn in_background(answer: impl FnOnce() + Send + 'static) {
    // Without a thread the request is dropped, which answers it with an error.
    let _ = std::thread::Builder::new().spawn(answer);
}
