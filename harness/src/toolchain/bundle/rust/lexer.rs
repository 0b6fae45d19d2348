//! Just enough of Rust to tell items from comments and literals.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, identifier, lifetime or number.
    Word,
    Literal,
    Comment,
    /// A block comment or string that runs to the end of the file.
    Unclosed,
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
}

impl Token<'_> {
    /// The value of a string literal that names a file.
    pub fn path(&self) -> Option<String> {
        let quoted = self.text.trim_start_matches('r').trim_matches('#');
        let inner = quoted.strip_prefix('"')?.strip_suffix('"')?;
        Some(if self.text.starts_with('r') { inner.into() } else { inner.replace(r"\\", r"\") })
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        let (kind, len) = measure(rest, rest.chars().next()?);
        let (kind, len) = len.map_or((Kind::Unclosed, rest.len()), |len| (kind, len));
        rest = &rest[len..];
        Some(Token { kind, text: &text[start..start + len], span: start..start + len })
    })
}

/// The kind and length of the token that opens `text`; no length if it is never closed.
fn measure(text: &str, first: char) -> (Kind, Option<usize>) {
    match first {
        '/' if text.starts_with("//") => (Kind::Comment, text.find('\n').or(Some(text.len()))),
        '/' if text.starts_with("/*") => (Kind::Comment, block_comment(text.as_bytes())),
        '"' => (Kind::Literal, quoted(text.as_bytes())),
        '\'' if text[1..].starts_with('\\') || text.chars().nth(2) == Some('\'') => {
            (Kind::Literal, quoted(text.as_bytes()))
        }
        '\'' => (Kind::Word, Some(1 + word(&text[1..]))),
        _ if word(text) > 0 => word_or_raw_string(text),
        _ => (Kind::Punctuation, Some(first.len_utf8())),
    }
}

fn word(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn word_or_raw_string(text: &str) -> (Kind, Option<usize>) {
    let (prefix, rest) = text.split_at(word(text));
    let body = rest.trim_start_matches('#');
    let (hashes, start) = (&rest[..rest.len() - body.len()], text.len() - body.len());
    match (prefix, body.strip_prefix('"')) {
        ("r" | "br" | "cr", Some(body)) => {
            let close = format!("\"{hashes}");
            (Kind::Literal, body.find(&close).map(|at| start + 1 + at + close.len()))
        }
        ("r", None) if hashes == "#" => (Kind::Word, Some(start + word(body))),
        _ => (Kind::Word, Some(prefix.len())),
    }
}

fn quoted(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *text.get(at)? != text[0] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn block_comment(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match text.get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}
