//! The web preview's server, through plain sockets. `.ci/browser` tries its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Project, assert_holds, wav};

/// Only so that a server that has stalled fails its test.
const PATIENCE: Duration = Duration::from_secs(60);

/// A film whose sound is far more than a socket can hold unread.
const SCENE: &str = "{pegbar: 1, size: [64, 36], sounds: [{file: a.wav}], shots: [{id: opening, duration: 600}]}";

struct Server {
    project: Project,
    process: Child,
    address: String,
}

impl Server {
    fn start() -> Self {
        Self::start_by(|project| project.command("preview s.yaml --web --threads 1"))
    }

    fn start_by(command: impl FnOnce(&Project) -> Command) -> Self {
        let project = Project::new();
        project.write("s.yaml", SCENE);
        project.write("a.wav", wav::mono(48_000, (0..48_000).map(|at| (at % 9000) as i16)));
        let mut process = command(&project).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim_start_matches("http://").trim_end_matches("/\n").to_owned();
        Self { project, process, address }
    }

    fn connect(&self) -> Client {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Client(BufReader::new(stream))
    }

    #[track_caller]
    fn assert_serves(&self) {
        let reply = self.connect().ask("GET /frames/0.png", "").reply();
        assert_eq!((reply.status, &reply.body[1..4]), (200, &b"PNG"[..]));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

struct Client(BufReader<TcpStream>);

struct Reply {
    status: u16,
    /// In lower case.
    headers: String,
    body: Vec<u8>,
}

impl Client {
    fn send(&mut self, text: &str) -> &mut Self {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
        self
    }

    /// Each of `headers` ends in CR LF.
    fn ask(&mut self, method_and_path: &str, headers: &str) -> &mut Self {
        self.send(&format!("{method_and_path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n"))
    }

    /// The next reply, with its body left unread.
    #[track_caller]
    fn head(&mut self) -> Reply {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "the connection closed after: {head}");
        }
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        Reply { status, headers: head.to_lowercase(), body: Vec::new() }
    }

    #[track_caller]
    fn reply(&mut self) -> Reply {
        let mut reply = self.head();
        let length = reply.headers.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        reply.body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut reply.body).unwrap();
        reply
    }
}

#[test]
fn connections_that_open_together_are_all_answered_and_kept() {
    let server = Server::start();
    let mut clients: Vec<Client> = (0..24).map(|_| server.connect()).collect();
    for path in ["/page.js", "/frames/3.png"] {
        for client in &mut clients {
            client.ask(&format!("GET {path}"), "");
        }
        for client in clients.iter_mut().rev() {
            assert_eq!(client.reply().status, 200);
        }
    }
}

#[test]
fn an_odd_request_is_refused_and_the_preview_carries_on() {
    let server = Server::start();
    let many_headers = "A: b\r\n".repeat(101);
    let long_header = format!("Cookie: {}\r\n", "a".repeat(66_000));
    for (request, headers, status) in [
        ("POST /", "Content-Length: 99999999999999\r\n", 405),
        ("PUT /", "Content-Length: 9\r\nExpect: 100-continue\r\n", 405),
        ("GET /", "Content-Length: 99999999999999\r\n", 413),
        ("GET /", "Transfer-Encoding: chunked\r\n", 413),
        ("GET /", "Content-Length: -1\r\n", 400),
        ("GET /", "no colon\r\n", 400),
        ("GET / /", "", 400),
        ("GET /", &many_headers, 431),
        ("GET /", &long_header, 431),
        ("GET http://another.example/film.json", "", 403),
        ("GET /frames/99999999999999999999.png", "", 404),
        ("GET /frames/../s.yaml", "", 404),
    ] {
        assert_eq!(server.connect().ask(request, headers).head().status, status, "{request} {headers:.40}");
        server.assert_serves();
    }
    for request in ["GET / HTTP/1.0\r\n\r\n", "GET / HTTP/1.1\r\nHost: another.example\r\n\r\n"] {
        assert_eq!(server.connect().send(request).head().status, 403, "{request}");
    }
    let cookies = format!("Cookie: {}\r\n", "a".repeat(60_000));
    assert_eq!(server.connect().ask("GET /", &cookies).reply().status, 200);
}

/// Fills the server with clients that say nothing, stop halfway, or never read their reply.
fn assert_outlasts_idle_clients(server: &Server) {
    let mut idle = Vec::new();
    for index in 0..100 {
        let mut client = server.connect();
        if index % 25 == 1 {
            client.ask("GET /sound.wav", "");
        } else if index % 2 == 1 {
            client.send("GET / HTT");
        }
        idle.push(client);
    }
    server.assert_serves();
    assert_eq!(idle[0].0.read(&mut [0]).unwrap(), 0, "the oldest is closed");

    server.project.write("s.yaml", SCENE.replace("opening", "renamed_shot"));
    let mut page = server.connect();
    for _ in 0..PATIENCE.as_millis() / 20 {
        if String::from_utf8(page.ask("GET /film.json", "").reply().body).unwrap().contains("renamed_shot") {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("the film was not reloaded");
}

#[test]
fn idle_clients_give_way_to_new_ones() {
    assert_outlasts_idle_clients(&Server::start());
}

#[test]
#[cfg(unix)]
fn idle_clients_do_not_use_up_the_files_that_a_reload_needs() {
    assert_outlasts_idle_clients(&Server::start_by(|project| {
        let mut shell = Command::new("sh");
        let script = "ulimit -n 48; exec \"$0\" preview s.yaml --web --threads 1";
        shell.args(["-c", script, env!("CARGO_BIN_EXE_pegbar")]).current_dir(project.path(""));
        shell
    }));
}

#[test]
fn any_range_of_the_sound_is_that_part_of_the_mix() {
    const SIZE: usize = 44 + 600 * 48_000 * 4;
    let server = Server::start();
    server.project.run("render s.yaml --frames 0-23 -o mix.wav", 0);
    let mut client = server.connect();
    let whole = client.ask("HEAD /sound.wav", "").head();
    assert_holds(&whole.headers, &["200 ok", "accept-ranges: bytes", &format!("content-length: {SIZE}\r")]);

    let part = client.ask("GET /sound.wav", "Range: bytes=45-150000\r\n").reply();
    assert_holds(&part.headers, &["206 partial", &format!("content-range: bytes 45-150000/{SIZE}\r")]);
    assert!(part.body == server.project.read("mix.wav")[45..=150_000]);
    assert_eq!(client.ask("GET /sound.wav", "Range: bytes=-5\r\n").reply().body, [0; 5]);
    let past = client.ask("GET /sound.wav", &format!("Range: bytes={SIZE}-\r\n")).reply();
    assert_holds(&past.headers, &["416 range", &format!("content-range: bytes */{SIZE}\r")]);
}
