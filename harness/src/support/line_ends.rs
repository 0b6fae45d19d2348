//! Turns CRLF into LF as a stream is read. A CR on its own stays, since a test's data may hold one.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use memchr::memchr;

const BUFFER_SIZE: usize = 16 << 10;

pub struct UnixLines<R> {
    source: R,
    buffer: Vec<u8>,
    ready: Range<usize>,
    /// The last read ended in CR, whose fate the next byte decides.
    held_return: bool,
}

impl<R> UnixLines<R> {
    pub fn new(source: R) -> UnixLines<R> {
        UnixLines { source, buffer: vec![0; BUFFER_SIZE], ready: 0..0, held_return: false }
    }
}

impl<R: Read> BufRead for UnixLines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.ready.is_empty() {
            let held = usize::from(self.held_return);
            self.buffer[..held].fill(b'\r');
            let count = self.source.read(&mut self.buffer[held..])?;
            let end = held + count;
            self.held_return = count > 0 && self.buffer[end - 1] == b'\r';
            self.ready = 0..drop_returns(&mut self.buffer[..end]) - usize::from(self.held_return);
            if count == 0 {
                break;
            }
        }
        Ok(&self.buffer[self.ready.clone()])
    }

    fn consume(&mut self, count: usize) {
        self.ready.start += count;
    }
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

/// Closes up every CR that comes before an LF, and returns the new length.
fn drop_returns(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr(b'\r', bytes) else { return bytes.len() };
    let mut kept = first;
    for at in first..bytes.len() {
        bytes[kept] = bytes[at];
        kept += usize::from(!bytes[at..].starts_with(b"\r\n"));
    }
    kept
}
