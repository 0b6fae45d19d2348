//! One stream, read as spaces and tokens, that knows its own position.

use std::io::{self, BufRead};

use memchr::{memchr_iter, memrchr};

use super::Spot;

/// How much of a token is held at once. Any finite `f64`, written out in full, fits.
pub const PIECE_BYTES: usize = 4096;

/// C's `isspace`, which counts the vertical tab where Rust does not.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn finite_number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

pub struct Tokens<R> {
    reader: R,
    offset: u64,
    line: u64,
    pub tokens_on_line: u64,
    token_start: u64,
    pub piece: Vec<u8>,
    /// The first piece of a token that has several.
    head: Vec<u8>,
    /// Every piece after the head is all digits.
    digits_follow_head: bool,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            offset: 0,
            line: 1,
            tokens_on_line: 0,
            token_start: 0,
            piece: Vec::new(),
            head: Vec::new(),
            digits_follow_head: true,
        }
    }

    pub fn buffer(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.buffer()?.first().copied())
    }

    /// Passes `count` buffered bytes, which must end in a space if there are any.
    pub fn skip(&mut self, count: usize) -> io::Result<()> {
        let mut passed = &self.reader.fill_buf()?[..count];
        if let Some(last_break) = memrchr(b'\n', passed) {
            self.line += 1 + memchr_iter(b'\n', &passed[..last_break]).count() as u64;
            self.tokens_on_line = 0;
            passed = &passed[last_break..];
        }
        let token_ends =
            passed.iter().zip(passed.iter().skip(1)).filter(|&(&a, &b)| !is_space(a) & is_space(b));
        self.tokens_on_line += token_ends.count() as u64;
        self.advance(count);
        Ok(())
    }

    /// Passes spaces for as long as `skippable` takes them.
    pub fn skip_while(&mut self, skippable: impl Fn(u8) -> bool) -> io::Result<()> {
        loop {
            match self.buffer()?.iter().take_while(|&&byte| skippable(byte)).count() {
                0 => return Ok(()),
                count => self.skip(count)?,
            }
        }
    }

    fn advance(&mut self, count: usize) {
        self.reader.consume(count);
        self.offset += count as u64;
    }

    /// Reads the first piece of the token here, which is empty at the end of the stream.
    pub fn start_token(&mut self) -> io::Result<()> {
        self.token_start = self.offset;
        self.tokens_on_line += 1;
        self.head.clear();
        self.digits_follow_head = true;
        self.read_piece()
    }

    pub fn next_piece(&mut self) -> io::Result<()> {
        if self.head.is_empty() {
            self.head.extend(&self.piece);
        }
        self.read_piece()?;
        self.digits_follow_head = self.digits_follow_head && self.piece.iter().all(u8::is_ascii_digit);
        Ok(())
    }

    fn read_piece(&mut self) -> io::Result<()> {
        self.piece.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            let room = buffer.len().min(PIECE_BYTES - self.piece.len());
            let count = buffer[..room].iter().position(|&byte| is_space(byte)).unwrap_or(room);
            let ended = count < buffer.len() || count == 0;
            self.piece.extend_from_slice(&buffer[..count]);
            self.advance(count);
            if ended {
                return Ok(());
            }
        }
    }

    /// Passes the rest of the token. If that replaces the current piece, returns it.
    pub fn finish_token(&mut self) -> io::Result<Option<Vec<u8>>> {
        let replaced = self.piece_is_full().then(|| self.piece.clone());
        while self.piece_is_full() {
            self.next_piece()?;
        }
        Ok(replaced)
    }

    pub fn piece_is_full(&self) -> bool {
        self.piece.len() == PIECE_BYTES
    }

    /// The value of a finished token, if it is a finite number.
    pub fn number(&self) -> Option<f64> {
        let text = if self.head.is_empty() { &self.piece } else { &self.head };
        // Digits so far past the point cannot change the value.
        let is_long_fraction =
            || self.digits_follow_head && text.iter().rfind(|byte| !byte.is_ascii_digit()) == Some(&b'.');
        if !self.head.is_empty() && !is_long_fraction() {
            return None;
        }
        finite_number(text)
    }

    /// Where the finished token lies.
    pub fn token(&self) -> Spot {
        Spot { offset: self.token_start, len: self.offset - self.token_start, line: self.line }
    }

    /// Where `next`, the byte just peeked, lies.
    pub fn spot(&self, next: Option<u8>) -> Spot {
        Spot { offset: self.offset, len: next.is_some().into(), line: self.line }
    }
}
