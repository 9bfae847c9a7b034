//! Replies, and the headers that all of them carry.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use hyper::body::{Bytes, Frame};
use hyper::header::{self, HeaderValue};
use hyper::{Response, StatusCode};
use tokio::sync::mpsc::{self, Receiver, Sender};

const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";

pub type Reply = Response<Body>;

/// The pieces of a reply, as they are made. If they end short of the stated length, the connection is closed.
pub struct Body(Receiver<Bytes>);

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|piece| Some(Ok(Frame::data(piece?))))
    }
}

/// A reply of `length` bytes, and where to send them. The sender is kept only one piece ahead of the connection.
pub fn streamed(status: StatusCode, content_type: &'static str, length: u64) -> (Reply, Sender<Bytes>) {
    let (sender, pieces) = mpsc::channel(1);
    let mut reply = Response::new(Body(pieces));
    *reply.status_mut() = status;
    let headers = reply.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    headers.insert(header::CONTENT_LENGTH, length.into());
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    (reply, sender)
}

fn whole(status: StatusCode, content_type: &'static str, bytes: Bytes) -> Reply {
    let (reply, sender) = streamed(status, content_type, bytes.len() as u64);
    sender.try_send(bytes).expect("a new body has room for one piece");
    reply
}

pub fn found(content_type: &'static str, bytes: impl Into<Bytes>) -> Reply {
    whole(StatusCode::OK, content_type, bytes.into())
}

pub fn refusal(status: StatusCode, reason: &'static str) -> Reply {
    whole(status, "text/plain; charset=utf-8", reason.into())
}
