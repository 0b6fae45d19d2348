//! Changes to Rust text.

use std::ops::Range;

use super::syntax::tokens;

pub const INDENT: &str = "    ";

/// A span of a file, and the text that takes its place.
pub type Replacement = (Range<usize>, String);

/// The result ends in a line break, so that a last comment swallows nothing.
pub fn apply(text: &str, mut replacements: Vec<Replacement>) -> String {
    replacements.sort_by_key(|(span, _)| span.start);
    let (mut out, mut copied) = (String::new(), 0);
    for (span, replacement) in replacements {
        out += &text[copied..span.start.max(copied)];
        out += &replacement;
        copied = span.end.max(copied);
    }
    out += &text[copied..];
    if !out.ends_with('\n') {
        out.push('\n');
    }
    out
}

/// With the white space after it.
pub fn with_spaces(text: &str, span: Range<usize>) -> Range<usize> {
    span.start..text.len() - text[span.end..].trim_start().len()
}

/// Indents every line but those that start inside a string.
pub fn indent(code: &str, margin: &str) -> String {
    let mut literals = tokens(code).into_iter().filter(|token| token.text.contains('\n')).peekable();
    let (mut out, mut start) = (String::new(), 0);
    for line in code.split_inclusive('\n') {
        while literals.next_if(|literal| literal.span.end <= start).is_some() {}
        if line != "\n" && literals.peek().is_none_or(|literal| literal.span.start >= start) {
            out += margin;
        }
        out += line;
        start += line.len();
    }
    out
}
