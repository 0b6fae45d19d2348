//! Turns `mod x;` into `mod x { … }`, and the `include!` macros into what they include.

mod imports;
mod lexer;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Reached, SourceFile, check_growth, identity};
use crate::support::text;
use imports::{Import, Pulled, Scope, imports};
use lexer::{RustLexeme, tokens};

const INDENT: &str = "    ";

pub fn bundle(source: &Path) -> Result<String> {
    ModuleSplicer::default().expand(source, &Scope::beside(source, false))
}

pub fn reach(source: &Path, reached: &mut Reached) {
    let mut pending = vec![(source.to_owned(), Scope::beside(source, false))];
    while let Some((path, scope)) = pending.pop() {
        let Some(Ok(file)) = reached.add(&path).then(|| read(&path)) else { continue };
        for Import { pulled, mut candidates, .. } in imports(&file.text, &path, &scope).into_iter().rev() {
            candidates.retain(|(path, _)| path.is_file());
            match pulled {
                Pulled::Text | Pulled::Bytes => candidates.iter().for_each(|(path, _)| _ = reached.add(path)),
                _ => pending.extend(candidates),
            }
        }
    }
}

/// Bytes that are not UTF-8 are let through in comments alone, where losing them is harmless.
fn read(path: &Path) -> Result<SourceFile> {
    let bytes = text::read_bytes(path)?;
    let file = SourceFile { path: path.into(), text: String::from_utf8_lossy(&bytes).into_owned() };
    if file.text.as_bytes() != bytes
        && let Some(token) = tokens(&file.text).find(|token| {
            token.kind != RustLexeme::Comment && token.text.contains(char::REPLACEMENT_CHARACTER)
        })
    {
        return Err(file.error(token.span, "this is not valid UTF-8", "save the file as UTF-8"));
    }
    Ok(file)
}

#[derive(Default)]
struct ModuleSplicer {
    open: Vec<PathBuf>,
    bytes_read: usize,
}

impl ModuleSplicer {
    fn expand(&mut self, path: &Path, scope: &Scope) -> Result<String> {
        let file = read(path)?;
        self.bytes_read += file.text.len();
        check_growth(path, self.bytes_read, self.open.len())?;
        if let Some(token) = tokens(&file.text).find(|token| token.kind == RustLexeme::Unclosed) {
            let opening = token.span.start..token.span.start + 1;
            return Err(file.error(opening, "this is never closed", "it runs to the end of the file"));
        }
        let mut replacements = Vec::new();
        if !self.open.is_empty() {
            replacements.extend(shebang(&file.text).map(|line| (line, String::new())));
        }
        self.open.push(identity(path));
        for import in imports(&file.text, path, scope) {
            replacements.extend(self.replacements(&file, import)?);
        }
        self.open.pop();
        Ok(apply(&file.text, replacements))
    }

    fn replacements(&mut self, file: &SourceFile, import: Import) -> Result<Vec<Replacement>> {
        let Some((path, scope)) = self.choose(file, &import)? else { return Ok(Vec::new()) };
        let span = import.span.clone();
        let unreadable = || format!("cannot read {}", path.display());
        Ok(match &import.pulled {
            Pulled::Module { path_attribute } => {
                let margin = margin(&file.text, span.start);
                let body = indent(&self.expand(path, scope)?, &format!("{margin}{INDENT}"));
                let mut replacements = vec![(span.end - 1..span.end, format!(" {{\n{body}{margin}}}"))];
                replacements.extend(
                    path_attribute.clone().map(|span| (with_spaces(&file.text, span), String::new())),
                );
                replacements
            }
            Pulled::ConfiguredModule => {
                let cure = "declare the module once for each `#[cfg]`, with a plain `#[path]`";
                return Err(file.error(
                    span,
                    "a module's path cannot come from `cfg_attr` in a bundle",
                    cure,
                ));
            }
            Pulled::Code { statement_end } => {
                let code = self.expand(path, scope)?;
                let last = tokens(&code).filter(|token| token.kind != RustLexeme::Comment).last();
                match statement_end.filter(|_| last.is_none_or(|token| matches!(token.text, ";" | "}"))) {
                    Some(end) => vec![(span.start..end, code)],
                    None => vec![(span, format!("({code})"))],
                }
            }
            Pulled::Text => vec![(span, format!("{:?}", fs::read_to_string(path).with_context(unreadable)?))],
            Pulled::Bytes => {
                vec![(span, format!("b\"{}\"", fs::read(path).with_context(unreadable)?.escape_ascii()))]
            }
        })
    }

    /// The one file that an import means, or `None` for an import that stays as it is.
    fn choose<'a>(&self, file: &SourceFile, import: &'a Import) -> Result<Option<&'a (PathBuf, Scope)>> {
        let shown = import.candidates.iter().map(|(path, _)| path.display().to_string());
        let names = shown.collect::<Vec<_>>().join(" or ");
        let error = |title, label| Err(file.error(import.span.clone(), title, label));
        let is_code = matches!(import.pulled, Pulled::Module { .. } | Pulled::Code { .. });
        match import.candidates.iter().filter(|(path, _)| path.is_file()).collect::<Vec<_>>()[..] {
            [] if import.candidates[0].1.optional => Ok(None),
            [] => error("cannot find this file", format!("there is no {names}")),
            [(path, _)] if is_code && self.open.contains(&identity(path)) => {
                error("this file would contain itself", format!("{} leads back here", path.display()))
            }
            [_, _] if is_code => error("this module has two files", format!("remove {names}")),
            [found, ..] => Ok(Some(found)),
        }
    }
}

/// A span of a file, and the text that takes its place.
type Replacement = (Range<usize>, String);

/// The result ends in a line break, so that a last comment swallows nothing.
fn apply(text: &str, mut replacements: Vec<Replacement>) -> String {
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

fn shebang(text: &str) -> Option<Range<usize>> {
    text.starts_with("#!/").then(|| 0..text.find('\n').unwrap_or(text.len()))
}

fn with_spaces(text: &str, span: Range<usize>) -> Range<usize> {
    span.start..text.len() - text[span.end..].trim_start().len()
}

/// The indentation of the line that holds `offset`.
fn margin(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
    &line[..line.len() - line.trim_start().len()]
}

/// Indents every line but those that start inside a string.
fn indent(code: &str, margin: &str) -> String {
    let mut literals = tokens(code).filter(|token| token.kind == RustLexeme::Literal).peekable();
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
