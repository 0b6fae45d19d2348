//! A C or C++ file, as the directives that bear on bundling.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};

use super::lexer::{CLexeme, CToken, tokens};
use crate::support::text;
use crate::toolchain::bundle::SourceFile;

pub struct File {
    pub source: SourceFile,
    pub directives: Vec<Directive>,
    /// The macro of an include guard around the whole file. The guard is not among `directives`.
    pub guard: Option<String>,
    /// It says `#pragma once`, under no condition but its guard.
    pub once: bool,
    pub unclosed: Option<Range<usize>>,
}

pub struct Directive {
    /// From `#` to the last token that is no comment.
    pub span: Range<usize>,
    pub action: Action,
    /// Headers that it mentions without including them: in `__has_include`, or as a macro's value.
    pub mentions: Vec<Header>,
    /// Those after the `#`, each with the offset at which it starts.
    pub words: Vec<(usize, String)>,
}

#[derive(PartialEq)]
pub enum Action {
    Include(Header),
    If,
    Else,
    EndIf,
    Define(String),
    Undefine(String),
    PragmaOnce,
    Other,
}

#[derive(PartialEq)]
pub struct Header {
    pub name: String,
    pub angled: bool,
    /// For a mention in `__has_include`, the whole call.
    pub span: Range<usize>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let text = with_literals_escaped(path, &text::read_bytes(path)?)?;
        let bytes = text.as_bytes();
        let mut tokens = tokens(bytes);
        tokens.retain(|token| token.kind != CLexeme::Comment);
        let unclosed = tokens.pop_if(|token| token.kind == CLexeme::Unclosed);
        let unclosed = unclosed.map(|token| token.span.start..token.span.start + 2);
        let lines: Vec<_> =
            tokens.split(|token| token.kind == CLexeme::Newline).filter(|line| !line.is_empty()).collect();
        let mut directives: Vec<_> = lines.iter().filter_map(|line| directive(bytes, line)).collect();
        let guard = guard(bytes, &lines, &directives);
        if guard.is_some() {
            directives.pop();
            directives.remove(0);
        }
        let once = depths(&directives).any(|(action, depth)| *action == Action::PragmaOnce && depth == 0);
        Ok(Self { source: SourceFile { path: path.into(), text }, directives, guard, once, unclosed })
    }

    /// Whether the conditional that the directive at `position` belongs to has more than one branch.
    pub fn has_alternative(&self, position: usize) -> bool {
        let mut rest = depths(&self.directives[position..]).skip(1);
        self.directives[position].action == Action::Else
            || rest.find(|&(_, depth)| depth == 0).is_some_and(|(action, _)| *action == Action::Else)
    }
}

/// A bundle is UTF-8, yet a source in GBK must print the bytes that it did. So bytes that are not UTF-8
/// become octal escapes in literals. In comments they are lost.
fn with_literals_escaped(path: &Path, bytes: &[u8]) -> Result<String> {
    let mut text = String::new();
    let mut copied = 0;
    for CToken { kind, span } in tokens(bytes) {
        if kind == CLexeme::RawString && str::from_utf8(&bytes[span.clone()]).is_err() {
            let line = text::line_at(bytes, span.start);
            bail!("{}:{line}: this raw string is not valid UTF-8; save the file as UTF-8", path.display());
        }
        if kind == CLexeme::Quoted {
            text += &String::from_utf8_lossy(&bytes[copied..span.start]);
            copied = span.end;
            for chunk in bytes[span].utf8_chunks() {
                text += chunk.valid();
                text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
            }
        }
    }
    Ok(text + &String::from_utf8_lossy(&bytes[copied..]))
}

fn spellings(text: &[u8], line: &[CToken]) -> Vec<String> {
    line.iter().map(|token| token.spelling(text)).collect()
}

fn directive(text: &[u8], line: &[CToken]) -> Option<Directive> {
    if text[line[0].span.start] != b'#' {
        return None;
    }
    let words = spellings(text, line);
    let header = |at: usize, span: Range<usize>| {
        let name = words[at].strip_prefix(['<', '"'])?.strip_suffix(['>', '"'])?;
        Some(Header { name: name.replace('\\', "/"), angled: words[at].starts_with('<'), span })
    };
    let after_hash: Vec<&str> = words[1..].iter().map(String::as_str).collect();
    let action = match after_hash[..] {
        ["include", _, ..] => header(2, line[2].span.clone()).map_or(Action::Other, Action::Include),
        ["if" | "ifdef" | "ifndef", ..] => Action::If,
        ["else" | "elif" | "elifdef" | "elifndef", ..] => Action::Else,
        ["endif", ..] => Action::EndIf,
        ["define", name, ..] => Action::Define(name.into()),
        ["undef", name, ..] => Action::Undefine(name.into()),
        ["pragma", "once"] => Action::PragmaOnce,
        _ => Action::Other,
    };
    let mentions = match action {
        Action::Define(_) if line.len() == 4 => header(3, line[3].span.clone()).into_iter().collect(),
        Action::If | Action::Else => (0..line.len().saturating_sub(3))
            .filter(|&at| words[at] == "__has_include")
            .filter_map(|at| header(at + 2, line[at].span.start..line[at + 3].span.end))
            .collect(),
        _ => Vec::new(),
    };
    let span = line[0].span.start..line.last()?.span.end;
    let words = line.iter().map(|token| token.span.start).zip(words).skip(1).collect();
    Some(Directive { span, action, mentions, words })
}

/// Each directive's action, and how many conditionals enclose it.
fn depths(directives: &[Directive]) -> impl Iterator<Item = (&Action, isize)> {
    directives.iter().scan(0, |depth, Directive { action, .. }| {
        let outside = *depth - isize::from(matches!(action, Action::Else | Action::EndIf));
        *depth = outside + isize::from(matches!(action, Action::If | Action::Else));
        Some((action, outside))
    })
}

fn guard(text: &[u8], lines: &[&[CToken]], directives: &[Directive]) -> Option<String> {
    let [opening, definition, .., closing] = lines else { return None };
    let Action::Define(name) = directive(text, definition)?.action else { return None };
    let opening = spellings(text, opening).concat().replace(['(', ')'], "");
    let tests_name = opening == format!("#ifndef{name}") || opening == format!("#if!defined{name}");
    let spans_file = directive(text, closing)?.action == Action::EndIf
        && depths(directives).filter(|&(_, depth)| depth <= 0).count() == 2;
    (tests_name && spans_file).then_some(name)
}
