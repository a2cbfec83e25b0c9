//! A minimal HTTP server for the marking page, which answers one request on each connection. It
//! limits the size of each request and the number of connections before it knows who is asking.
//!
//! The small HTTP server crates read headers of any length, and allocate memory for any body size
//! that a client announces. So this file uses a library only to parse the headers.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

/// The size limit for the request line and headers. It is large because a browser also sends the
/// cookies that pages on any other port of this machine have set.
const LONGEST_HEAD: usize = 256 << 10;
/// The size limit for the body, which is enough for a gradebook with thousands of students.
const LONGEST_BODY: u64 = 8 << 20;
const MOST_CONNECTIONS: usize = 64;
const SOCKET_TIMEOUT: Duration = Duration::from_secs(10);

pub struct RequestHead {
    pub method: String,
    /// The URL's path and query string.
    pub target: String,
    headers: Vec<(String, String)>,
}

pub struct HttpResponse {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

pub trait Handler: Sync {
    /// Returns the response for a request that is not allowed in, or `None` to go on and read its
    /// body.
    fn rejection(&self, head: &RequestHead) -> Option<HttpResponse>;

    fn answer(&self, head: &RequestHead, body: &[u8]) -> HttpResponse;
}

impl RequestHead {
    /// Returns the value of each header called `name`, which must be in lower case.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let named = self.headers.iter().filter(move |(key, _)| key == name);
        named.map(|(_, value)| value.as_str())
    }
}

impl HttpResponse {
    pub fn new(status: u16, kind: &str, body: impl Into<String>) -> Self {
        Self {
            status,
            headers: vec![("Content-Type", format!("{kind}; charset=utf-8"))],
            body: body.into(),
        }
    }

    pub fn text(status: u16, body: impl Into<String>) -> Self {
        Self::new(status, "text/plain", body).with("Content-Security-Policy", "default-src 'none'")
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

pub fn serve(listener: &TcpListener, handler: &dyn Handler) {
    let open = AtomicUsize::new(0);
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            let connection = OpenConnection::count_in(&open);
            if open.load(Ordering::Relaxed) <= MOST_CONNECTIONS {
                // Ignore I/O errors, because a browser that has disconnected needs no answer.
                scope.spawn(move || (handle_connection(stream, handler).ok(), drop(connection)));
            }
        }
    });
}

/// A guard that counts one open connection until it is dropped, even if the connection's thread
/// panics.
struct OpenConnection<'a>(&'a AtomicUsize);

impl<'a> OpenConnection<'a> {
    fn count_in(open: &'a AtomicUsize) -> Self {
        open.fetch_add(1, Ordering::Relaxed);
        Self(open)
    }
}

impl Drop for OpenConnection<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

fn handle_connection(mut stream: TcpStream, handler: &dyn Handler) -> io::Result<()> {
    stream.set_read_timeout(Some(SOCKET_TIMEOUT))?;
    stream.set_write_timeout(Some(SOCKET_TIMEOUT))?;
    let HttpResponse {
        status,
        headers,
        body,
    } = respond(&mut stream, handler)?;
    let mut head = format!(
        "HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\n\
         X-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\n",
        body.len()
    );
    for (name, value) in headers {
        head += &format!("{name}: {value}\r\n");
    }
    stream.write_all((head + "\r\n" + &body).as_bytes())?;
    // Read any remaining input before closing. Closing with unread data would reset the connection,
    // and the browser could lose the response.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(4 * LONGEST_BODY), &mut io::sink()).map(drop)
}

fn respond(stream: &mut TcpStream, handler: &dyn Handler) -> io::Result<HttpResponse> {
    let Some((head, mut body)) = read_head(stream)? else {
        return Ok(HttpResponse::text(
            400,
            "The browser's request could not be read, or its headers are too long. Clear the \
             browser's cookies for this address, or type localhost instead of 127.0.0.1 in the \
             link.",
        ));
    };
    if let Some(refusal) = handler.rejection(&head) {
        return Ok(refusal);
    }
    let length = head
        .values("content-length")
        .next()
        .map_or(Ok(0), str::parse::<u64>);
    let Some(length) = length.ok().filter(|length| *length <= LONGEST_BODY) else {
        return Ok(HttpResponse::text(
            413,
            format!(
                "The form or file that you sent is over the limit of {} MB.",
                LONGEST_BODY >> 20
            ),
        ));
    };
    stream
        .take(length.saturating_sub(body.len() as u64))
        .read_to_end(&mut body)?;
    body.truncate(length as usize);
    Ok(handler.answer(&head, &body))
}

/// Reads the request line and headers, and returns them with any bytes of the body that arrived
/// with them. Returns `None` if they are malformed, incomplete or too long.
fn read_head(stream: &mut TcpStream) -> io::Result<Option<(RequestHead, Vec<u8>)>> {
    let (mut bytes, mut filled) = (vec![0; LONGEST_HEAD], 0);
    loop {
        let count = stream.read(&mut bytes[filled..])?;
        filled += count;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..filled]) {
            Ok(httparse::Status::Complete(length)) => {
                let headers = request.headers.iter().map(|header| {
                    (
                        header.name.to_lowercase(),
                        String::from_utf8_lossy(header.value).into(),
                    )
                });
                let head = RequestHead {
                    method: request.method.unwrap_or_default().into(),
                    target: request.path.unwrap_or_default().into(),
                    headers: headers.collect(),
                };
                return Ok(Some((head, bytes[length..filled].into())));
            }
            Ok(httparse::Status::Partial) if count > 0 && filled < LONGEST_HEAD => {}
            _ => return Ok(None),
        }
    }
}
