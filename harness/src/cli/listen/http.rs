//! Enough HTTP to take one POST from a browser extension, and none from a web page.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::support::interrupt;

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 16 << 20;
/// For a whole request, however slowly it trickles in.
const REQUEST_TIME: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

#[derive(Debug)]
pub struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string() }
    }

    pub fn malformed(reason: impl ToString) -> Self {
        Self::new("400 Bad Request", reason)
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(super::TICK))?;
        stream.set_write_timeout(Some(REQUEST_TIME))?;
        Ok(Self { stream, deadline: Instant::now() + REQUEST_TIME })
    }

    /// The body of an acceptable request; `None` if the client sends nothing, as browsers' spare connections do.
    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        let mut bytes = Vec::new();
        let (body_start, length) = loop {
            match self.read_more(&mut bytes) {
                Err(_) if bytes.is_empty() => return Ok(None),
                outcome => outcome?,
            }
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(end) = request.parse(&bytes).map_err(Refusal::malformed)? {
                let length = admit(&request)?;
                if header(&request, "expect").is_some() {
                    self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(Refusal::malformed)?;
                }
                break (end, length);
            }
            if bytes.len() > MAX_HEAD_BYTES {
                return Err(Refusal::new("431 Request Header Fields Too Large", "its headers are too long"));
            }
        };
        bytes.drain(..body_start);
        while bytes.len() < length {
            self.read_more(&mut bytes)?;
        }
        bytes.truncate(length);
        Ok(Some(bytes))
    }

    fn read_more(&mut self, bytes: &mut Vec<u8>) -> Result<(), Refusal> {
        let mut buffer = [0; MAX_HEAD_BYTES];
        while Instant::now() < self.deadline && !interrupt::requested() {
            match self.stream.read(&mut buffer) {
                Ok(0) => return Err(Refusal::malformed("it ends early")),
                Ok(count) => {
                    bytes.extend_from_slice(&buffer[..count]);
                    return Ok(());
                }
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(error) => return Err(Refusal::malformed(error)),
            }
        }
        Err(Refusal::new("408 Request Timeout", "it stalled"))
    }

    /// A client that has gone away needs no answer, so errors are dropped.
    pub fn answer(mut self, status: &str, text: &str) {
        let head = "Content-Type: text/plain; charset=utf-8\r\nConnection: close";
        let response =
            format!("HTTP/1.1 {status}\r\n{head}\r\nContent-Length: {}\r\n\r\n{text}\n", text.len() + 1);
        _ = self.stream.write_all(response.as_bytes());
        _ = self.stream.shutdown(Shutdown::Write);
        // Closing with a refused body unread would reset the connection, and lose the answer.
        while self.read_more(&mut Vec::new()).is_ok() {}
    }
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).trim().to_ascii_lowercase())
}

/// The length of the body, if the request is one that no web page could have made.
///
/// A browser puts a page's own `Origin` on each POST, and lets it post JSON elsewhere only after a
/// preflight, which is refused here. `Host` gives away a page whose own name resolves to this machine.
fn admit(request: &httparse::Request) -> Result<usize, Refusal> {
    let header = |name| header(request, name);
    if let Some(origin) =
        header("origin").filter(|origin| !EXTENSION_SCHEMES.iter().any(|s| origin.starts_with(s)))
    {
        return Err(Refusal::new("403 Forbidden", format!("it comes from a web page ({origin})")));
    }
    if let Some(host) =
        header("host").filter(|host| !matches!(host.split(':').next(), Some("localhost" | "127.0.0.1")))
    {
        return Err(Refusal::new("403 Forbidden", format!("it is addressed to {host}, not to localhost")));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new("405 Method Not Allowed", "it is not a POST"));
    }
    if header("content-type")
        .is_none_or(|kind| kind.split(';').next().map(str::trim) != Some("application/json"))
    {
        return Err(Refusal::new("415 Unsupported Media Type", "its Content-Type is not application/json"));
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(length) if length <= MAX_BODY_BYTES => Ok(length),
        Some(_) => {
            Err(Refusal::new("413 Content Too Large", format!("it is over {} MB", MAX_BODY_BYTES >> 20)))
        }
        None => Err(Refusal::new("411 Length Required", "it has no Content-Length")),
    }
}
