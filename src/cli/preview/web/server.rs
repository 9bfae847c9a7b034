//! Takes HTTP requests from any number of clients, within limits, and queues them for one thread to answer.

use std::cell::Cell;
use std::io;
use std::net::TcpListener;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, LocalSet, spawn_local};

use super::reply::Reply;

/// A browser opens six. Every system lets a process have 256 files open, and the film needs some of them.
const MOST_CONNECTIONS: usize = 64;
/// The limit falls no lower than this when the process runs out of files.
const FEWEST_CONNECTIONS: usize = 6;
/// The most bytes in a request's headers. A browser sends the cookies of every other server on `localhost`.
pub const LONGEST_HEADERS: usize = 64 * 1024;
/// How long a client may take to send a request's headers, which is also how long a connection may lie idle. Reading
/// a reply has no such limit, since a browser leaves the sound unread for as long as it is paused.
const HEADER_TIME: Duration = Duration::from_secs(10);
/// How long a connection is safe from being closed for a newcomer, after it opens and after each answer.
const GRACE: Duration = Duration::from_millis(250);
/// How long to wait before looking again for room.
const PAUSE: Duration = Duration::from_millis(10);

pub type Request = hyper::Request<Incoming>;

/// A request, and where its reply goes. Each connection has at most one in the queue.
pub struct Exchange {
    pub request: Request,
    pub reply: oneshot::Sender<Reply>,
}

/// Serves on a thread of its own until the process ends.
pub fn start(listener: TcpListener) -> io::Result<Receiver<Exchange>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = {
        let _within = runtime.enter();
        tokio::net::TcpListener::from_std(listener)?
    };
    let (queue, exchanges) = mpsc::channel();
    std::thread::Builder::new().spawn(move || LocalSet::new().block_on(&runtime, accept(listener, queue)))?;
    Ok(exchanges)
}

async fn accept(listener: tokio::net::TcpListener, queue: Sender<Exchange>) {
    let mut connections = Vec::new();
    let mut limit = MOST_CONNECTIONS;
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                close_until(&mut connections, limit - 1).await;
                connections.push(Connection::serve(stream, queue.clone()));
            }
            // That client gave up while it waited.
            Err(cause) if matches!(cause.kind(), io::ErrorKind::ConnectionAborted | io::ErrorKind::ConnectionReset) => {
            }
            // There are no file descriptors left, and a reload will need some.
            Err(_) => {
                limit = FEWEST_CONNECTIONS.max(connections.len() / 2);
                close_until(&mut connections, limit).await;
                tokio::time::sleep(PAUSE).await;
            }
        }
    }
}

/// Closes the connections that have been quiet for longest, until no more than `most` are open. Turning newcomers
/// away instead would let idle clients shut the browser out.
async fn close_until(connections: &mut Vec<Connection>, most: usize) {
    loop {
        connections.retain(|connection| !connection.task.is_finished());
        if connections.len() <= most {
            return;
        }
        connections.sort_by_key(|connection| connection.quiet_since.get());
        match connections.iter().position(Connection::may_be_closed) {
            Some(index) => {
                let task = connections.remove(index).task;
                task.abort();
                // The socket is closed only once the task has ended.
                let _ = task.await;
            }
            None => tokio::time::sleep(PAUSE).await,
        }
    }
}

struct Connection {
    task: JoinHandle<()>,
    /// When it opened or was last answered, or `None` while it waits for an answer.
    quiet_since: Rc<Cell<Option<Instant>>>,
}

impl Connection {
    fn serve(stream: TcpStream, queue: Sender<Exchange>) -> Self {
        // The end of a reply would otherwise wait for the client to acknowledge its start.
        let _ = stream.set_nodelay(true);

        let quiet_since = Rc::new(Cell::new(Some(Instant::now())));
        let clock = quiet_since.clone();
        let service = service_fn(move |request| ask(request, queue.clone(), clock.clone()));
        let serving = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(LONGEST_HEADERS)
            // A script may close its own side as soon as it has asked.
            .half_close(true)
            .serve_connection(TokioIo::new(stream), service);
        // Whatever goes wrong with a connection ends only that connection.
        let task = spawn_local(async move { drop(serving.await) });
        Self { task, quiet_since }
    }

    fn may_be_closed(&self) -> bool {
        self.quiet_since.get().is_some_and(|since| since.elapsed() >= GRACE)
    }
}

/// Queues a request, and waits for its reply.
async fn ask(
    request: Request,
    queue: Sender<Exchange>,
    quiet_since: Rc<Cell<Option<Instant>>>,
) -> Result<Reply, oneshot::error::RecvError> {
    let (reply, answered) = oneshot::channel();
    quiet_since.set(None);
    // If nothing reads the queue, the exchange is dropped and the wait below fails.
    let _ = queue.send(Exchange { request, reply });
    let reply = answered.await;
    quiet_since.set(Some(Instant::now()));
    reply
}
