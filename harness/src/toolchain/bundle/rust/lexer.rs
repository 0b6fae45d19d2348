//! Just enough of Rust to tell items from comments and literals.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RustLexeme {
    /// A keyword, identifier, lifetime or number.
    Word,
    Literal,
    Comment,
    /// A block comment or string that runs to the end of the file.
    Unclosed,
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct RustToken<'a> {
    pub kind: RustLexeme,
    pub text: &'a str,
    pub span: Range<usize>,
}

impl RustToken<'_> {
    /// The value of a string literal that names a file.
    pub fn path(&self) -> Option<String> {
        let quoted = self.text.trim_start_matches('r').trim_matches('#');
        let inner = quoted.strip_prefix('"')?.strip_suffix('"')?;
        Some(if self.text.starts_with('r') { inner.into() } else { inner.replace(r"\\", r"\") })
    }
}

/// The tokens that are not comments.
pub fn code(text: &str) -> Vec<RustToken<'_>> {
    tokens(text).filter(|token| token.kind != RustLexeme::Comment).collect()
}

pub fn tokens(text: &str) -> impl Iterator<Item = RustToken<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        let (kind, len) = measure(rest, rest.chars().next()?);
        let (kind, len) = len.map_or((RustLexeme::Unclosed, rest.len()), |len| (kind, len));
        rest = &rest[len..];
        Some(RustToken { kind, text: &text[start..start + len], span: start..start + len })
    })
}

/// The kind and length of the token that opens `text`; no length if it is never closed.
fn measure(text: &str, first: char) -> (RustLexeme, Option<usize>) {
    match first {
        '/' if text.starts_with("//") => (RustLexeme::Comment, text.find('\n').or(Some(text.len()))),
        '/' if text.starts_with("/*") => (RustLexeme::Comment, block_comment(text.as_bytes())),
        '"' => (RustLexeme::Literal, quoted(text.as_bytes())),
        '\'' if text[1..].starts_with('\\') || text.chars().nth(2) == Some('\'') => {
            (RustLexeme::Literal, quoted(text.as_bytes()))
        }
        '\'' => (RustLexeme::Word, Some(1 + word(&text[1..]))),
        _ if word(text) > 0 => word_or_raw_string(text),
        _ => (RustLexeme::Punctuation, Some(first.len_utf8())),
    }
}

fn word(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn word_or_raw_string(text: &str) -> (RustLexeme, Option<usize>) {
    let (prefix, rest) = text.split_at(word(text));
    let body = rest.trim_start_matches('#');
    let (hashes, start) = (&rest[..rest.len() - body.len()], text.len() - body.len());
    match (prefix, body.strip_prefix('"')) {
        ("r" | "br" | "cr", Some(body)) => {
            let close = format!("\"{hashes}");
            (RustLexeme::Literal, body.find(&close).map(|at| start + 1 + at + close.len()))
        }
        ("r", None) if hashes == "#" => (RustLexeme::Word, Some(start + word(body))),
        _ => (RustLexeme::Word, Some(prefix.len())),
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
