//! An input's tokens, and how to show one in a message.

use crate::description::input::tokens;
use crate::description::model::interruptible;
use crate::support::text::line_at;

/// Why a text is not a valid input; or, once an interrupt is requested, that it was not read to its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Invalid {
    /// From 1.
    pub line: usize,
    pub message: String,
}

/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a [u8],
    /// The end of the last token.
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    /// The spacing before the next token, and that token, which is empty at the end.
    pub fn step(&mut self) -> (&'a [u8], &'a [u8]) {
        let rest = &self.text[self.at..];
        let (gap, rest) = rest.split_at(rest.len() - rest.trim_ascii_start().len());
        let token = &rest[..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())];
        if !token.is_empty() {
            self.at += gap.len() + token.len();
        }
        (gap, token)
    }

    pub fn token(&mut self) -> Option<&'a [u8]> {
        Some(self.step().1).filter(|token| !token.is_empty())
    }

    pub fn is_at_end(mut self) -> bool {
        self.token().is_none()
    }

    /// Moves past the tokens of `text` if they come next.
    pub fn eat(&mut self, text: &str) -> bool {
        let mut ahead = *self;
        let found = tokens(text.as_bytes()).all(|token| ahead.token() == Some(token));
        if found {
            *self = ahead;
        }
        found
    }

    /// Blames the line of the last token.
    pub fn invalid(self, message: String) -> Invalid {
        Invalid { line: line_at(self.text, self.at), message }
    }

    pub fn unexpected(mut self, expected: &str) -> Invalid {
        let found = self.token().map_or("the end of the input".to_owned(), quote);
        self.invalid(format!("expected {expected}, found {found}"))
    }
}

/// Safe to print, and short.
pub fn quote(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    format!(
        "`{}{}`",
        bytes[..bytes.len().min(SHOWN)].escape_ascii(),
        if bytes.len() > SHOWN { "…" } else { "" }
    )
}

/// Compares a valid text's spacing with that of its canonical spelling.
pub fn check_spacing(text: &[u8], canonical: &[u8]) -> Result<(), Invalid> {
    let (mut actual, mut wanted) = (Cursor::new(text), Cursor::new(canonical));
    loop {
        check_interrupt()?;
        let before = actual;
        let ((gap, token), (wanted_gap, wanted_token)) = (actual.step(), wanted.step());
        if gap != wanted_gap {
            let same = gap.iter().zip(wanted_gap).take_while(|(a, b)| a == b).count();
            let (expected, found) =
                (spacing(wanted_gap.get(same), wanted_token), spacing(gap.get(same), token));
            let place = Cursor { at: before.at + same, ..before };
            return Err(place.invalid(format!("wrong spacing: expected {expected}, found {found}")));
        }
        match (token, wanted_token) {
            ([], []) => return Ok(()),
            ([], _) => return Err(before.unexpected(&format!("the closing {}", quote(wanted_token)))),
            _ => {}
        }
    }
}

fn spacing(byte: Option<&u8>, token: &[u8]) -> String {
    match byte {
        Some(b' ') => "a space".to_owned(),
        Some(b'\n') => "a line break".to_owned(),
        Some(b'\r') => "a carriage return".to_owned(),
        Some(b'\t') => "a tab".to_owned(),
        Some(other) => quote(&[*other]),
        None if token.is_empty() => "the end of the input".to_owned(),
        None => quote(token),
    }
}

#[inline]
pub fn check_interrupt() -> Result<(), Invalid> {
    interruptible::check().map_err(|stop| Invalid { line: 1, message: stop.cause.title().to_owned() })
}
