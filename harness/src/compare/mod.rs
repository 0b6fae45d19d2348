//! The built-in checkers: one walk over two streams, in bounded memory.
//!
//! A stream is gaps and tokens in turn. Each checker is a rule for gaps and a rule for tokens.

mod cursor;
mod parse;
mod shortcut;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead};

use crate::support::text::escape;
use cursor::{Tokens, is_space};

/// How much of a token a message shows.
const SHOWN_BYTES: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    spacing: Whitespace,
    ignore_case: bool,
    tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Whitespace {
    #[default]
    Ignored,
    /// Only line breaks count, and not those at the end of the stream. CMS calls it `white-diff`.
    Breaks,
    /// Equal, but for spaces at the end of a line and blank lines at the end of the stream.
    Lines,
    Exact,
}

/// Meeting either bound is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tolerance {
    absolute: f64,
    relative: f64,
    /// A relative allowance on top, for the rounding of decimal text to binary.
    rounding: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// One short line, safe to print.
    pub message: String,
    pub expected: Spot,
    pub actual: Spot,
}

/// The first differing token or space, in bytes of the stream as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub offset: u64,
    /// Zero at the end of the stream.
    pub len: u64,
    /// Counted from 1.
    pub line: u64,
}

impl Comparison {
    /// The first place where `actual` departs from `expected`. CRLF counts as LF in both.
    pub fn difference(&self, expected: impl BufRead, actual: impl BufRead) -> io::Result<Option<Difference>> {
        let mut walk = Lockstep { rules: self, expected: Tokens::new(expected), actual: Tokens::new(actual) };
        loop {
            walk.skip_plain_matches()?;
            if let Some(difference) = walk.gap()? {
                return Ok(Some(difference));
            }
            if walk.both_ended()? {
                return Ok(None);
            }
            if let Some(difference) = walk.token()? {
                return Ok(Some(difference));
            }
        }
    }

    /// The index of the first differing byte.
    fn mismatch(&self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let same = |a: &u8, b: &u8| a == b || self.ignore_case && a.eq_ignore_ascii_case(b);
        if expected == actual {
            return None;
        }
        let shared = expected.iter().zip(actual).take_while(|(a, b)| same(a, b)).count();
        (shared < expected.len().max(actual.len())).then_some(shared)
    }
}

impl Tolerance {
    fn allows(self, expected: f64, actual: f64) -> bool {
        let size = expected.abs();
        (expected - actual).abs() <= self.absolute.max(self.relative * size) + self.rounding * size
    }
}

struct Lockstep<'a, E, A> {
    rules: &'a Comparison,
    expected: Tokens<E>,
    actual: Tokens<A>,
}

impl<E: BufRead, A: BufRead> Lockstep<'_, E, A> {
    fn skip_plain_matches(&mut self) -> io::Result<()> {
        let (expected, actual) = self.rules.plain_matches(self.expected.buffer()?, self.actual.buffer()?);
        self.expected.skip(expected)?;
        self.actual.skip(actual)
    }

    fn both_ended(&mut self) -> io::Result<bool> {
        Ok(self.expected.peek()?.is_none() && self.actual.peek()?.is_none())
    }

    fn skip_both(&mut self, skippable: impl Fn(u8) -> bool + Copy) -> io::Result<()> {
        self.expected.skip_while(skippable)?;
        self.actual.skip_while(skippable)
    }

    /// Moves both streams to their next token.
    fn gap(&mut self) -> io::Result<Option<Difference>> {
        let spacing = self.rules.spacing;
        if spacing == Whitespace::Ignored {
            return self.skip_both(is_space).map(|()| None);
        }
        let may_trail =
            |byte| byte == b'\r' || spacing != Whitespace::Exact && byte != b'\n' && is_space(byte);
        loop {
            if spacing == Whitespace::Breaks {
                self.skip_both(may_trail)?;
            }
            let (expected, actual) = (self.expected.peek()?, self.actual.peek()?);
            if !expected.is_some_and(is_space) && !actual.is_some_and(is_space) {
                return Ok(None);
            }
            if expected != actual {
                let spots = (self.expected.spot(expected), self.actual.spot(actual));
                self.skip_both(may_trail)?;
                if self.expected.peek()? != Some(b'\n') || self.actual.peek()? != Some(b'\n') {
                    return self.unequal_gap((expected, actual), spots);
                }
            }
            self.expected.skip(1)?;
            self.actual.skip(1)?;
        }
    }

    fn unequal_gap(
        &mut self,
        bytes: (Option<u8>, Option<u8>),
        (expected, actual): (Spot, Spot),
    ) -> io::Result<Option<Difference>> {
        if self.rules.spacing != Whitespace::Exact {
            self.skip_both(is_space)?;
            // Blank lines at the end are free, and a missing or extra token says more than its gap.
            if self.expected.peek()?.is_none() || self.actual.peek()?.is_none() {
                return Ok(None);
            }
        }
        let message = format!("line {}: expected {}, got {}", actual.line, name(bytes.0), name(bytes.1));
        Ok(Some(Difference { message, expected, actual }))
    }

    /// Compares one token, a piece at a time, since it may be as long as the stream.
    fn token(&mut self) -> io::Result<Option<Difference>> {
        self.expected.start_token()?;
        self.actual.start_token()?;
        let mut matched = 0;
        let at = loop {
            if let Some(at) = self.rules.mismatch(&self.expected.piece, &self.actual.piece) {
                break at;
            }
            if !self.expected.piece_is_full() {
                return Ok(None);
            }
            matched += self.expected.piece.len();
            self.expected.next_piece()?;
            self.actual.next_piece()?;
        };
        let pieces = (self.expected.finish_token()?, self.actual.finish_token()?);
        let error = match self.rules.tolerance.zip(self.expected.number()).zip(self.actual.number()) {
            Some(((tolerance, expected), actual)) if tolerance.allows(expected, actual) => return Ok(None),
            Some(((_, expected), actual)) => format!(" (off by {:.1e})", (expected - actual).abs()),
            None => String::new(),
        };
        let pieces = (
            pieces.0.as_deref().unwrap_or(&self.expected.piece),
            pieces.1.as_deref().unwrap_or(&self.actual.piece),
        );
        let (expected, actual) = (self.expected.token(), self.actual.token());
        let message = format!(
            "{}: expected {}, got {}{error}",
            self.place(matched + at),
            excerpt(pieces.0, at, matched > 0),
            if actual.offset + actual.len == 0 {
                "no output".into()
            } else {
                excerpt(pieces.1, at, matched > 0)
            },
        );
        Ok(Some(Difference { message, expected, actual }))
    }

    fn place(&self, byte_in_token: usize) -> String {
        let (token, number) = (self.actual.token(), self.actual.tokens_on_line);
        if token.len == 0 {
            format!("line {}", self.expected.token().line)
        } else if byte_in_token < SHOWN_BYTES {
            format!("line {}, token {number}", token.line)
        } else {
            format!("line {}, token {number}, byte {}", token.line, byte_in_token + 1)
        }
    }
}

fn name(byte: Option<u8>) -> &'static str {
    match byte {
        None => "the end of the output",
        Some(b'\n') => "a line break",
        Some(b' ') => "a space",
        Some(b'\t') => "a tab",
        Some(b'\r') => "a carriage return",
        Some(byte) if is_space(byte) => "a control character",
        Some(_) => "a token",
    }
}

/// The part of a token's piece around its first differing byte.
fn excerpt(piece: &[u8], at: usize, continued: bool) -> String {
    if piece.is_empty() && !continued {
        return name(None).into();
    }
    let inside_character = |at: usize| piece.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let boundary = |at: usize| (at.saturating_sub(3)..=at).rfind(|&at| !inside_character(at)).unwrap_or(at);
    let start = if at < SHOWN_BYTES { 0 } else { boundary(at - SHOWN_BYTES / 2) };
    let end = boundary(piece.len().min((start + SHOWN_BYTES).max(at + 4)));
    let dots = |cut: bool| if cut { "…" } else { "" };
    format!("`{}{}{}`", dots(continued || start > 0), escape(&piece[start..end]), dots(end < piece.len()))
}
