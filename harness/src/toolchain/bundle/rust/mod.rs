//! Turns `mod x;` into `mod x { … }`, and the `include!` macros into what they include.

mod crates;
mod edit;
mod imports;
mod outline;
mod syntax;
pub mod unused;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{LocalOnly, Reached, SourceFile, check_growth, identity};
use crate::support::text;
pub use crates::Crate;
use crates::Merged;
use edit::{INDENT, Replacement, apply, indent, with_spaces};
use imports::{Import, Pulled, Scope, imports};
use outline::Kind;
use syntax::{SyntaxError, shebang, tokens};

pub fn code_spans(text: &str) -> Vec<Range<usize>> {
    match syntax::lex(text) {
        Ok(_) => tokens(text).into_iter().map(|token| token.span).collect(),
        Err(_) => std::iter::once(0..text.len()).collect(),
    }
}

/// The modules follow the file's own code, but for those whose macros it needs to see first.
pub fn splice(source: &Path, local: LocalOnly) -> Result<String> {
    let own = read(source)?.text;
    let declared = syntax::declared_modules(&tokens(&own));
    let text = expand_crate(source, local)?;
    let mut modules = outline::items(&text);
    modules.retain(|item| {
        matches!(item.kind, Kind::Module(_))
            && !item.has("macro_use")
            && declared.contains(&item.name.as_str())
    });
    let moved: String = modules.iter().map(|module| format!("\n{}\n", &text[module.span.clone()])).collect();
    let cuts = modules.into_iter().map(|module| (with_spaces(&text, module.span), String::new()));
    Ok(format!("{}\n{moved}", apply(&text, cuts.collect()).trim_end()))
}

/// A program with the libraries that it uses. `all` begins with the program's own crate.
pub fn splice_crates(all: &[Crate]) -> Result<Merged> {
    let program = splice(&all[0].root, LocalOnly::LeftOut)?;
    crates::merge(all, program, |library| expand_crate(&library.root, LocalOnly::LeftOut))
}

fn expand_crate(root: &Path, local: LocalOnly) -> Result<String> {
    ModuleSplicer { local, ..ModuleSplicer::default() }.expand(root, &Scope::beside(root, false))
}

pub fn reach(source: &Path, reached: &mut Reached) {
    let mut pending = vec![(source.to_owned(), Scope::beside(source, false))];
    while let Some((path, scope)) = pending.pop() {
        let Some(Ok(file)) = reached.add(&path).then(|| read(&path)) else { continue };
        for Import { pulled, mut candidates, .. } in
            imports(&file.text, &path, &scope).into_iter().flatten().rev()
        {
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
        && let Some(token) =
            tokens(&file.text).into_iter().find(|token| token.text.contains(char::REPLACEMENT_CHARACTER))
    {
        return Err(file.error(token.span, "this is not valid UTF-8", "save the file as UTF-8"));
    }
    Ok(file)
}

#[derive(Default)]
struct ModuleSplicer {
    local: LocalOnly,
    open: Vec<PathBuf>,
    bytes_read: usize,
}

impl ModuleSplicer {
    fn expand(&mut self, path: &Path, scope: &Scope) -> Result<String> {
        let file = read(path)?;
        self.bytes_read += file.text.len();
        check_growth(path, self.bytes_read, self.open.len())?;
        let imports = imports(&file.text, path, scope)
            .map_err(|SyntaxError { span, message }| file.error(span, "this is not valid Rust", message))?;
        let mut replacements = Vec::new();
        if !self.open.is_empty() {
            replacements.extend(shebang(&file.text).map(|line| (line, String::new())));
        }
        self.open.push(identity(path));
        for import in imports {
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
            Pulled::Module { needs_local: true, .. } if self.local == LocalOnly::LeftOut => Vec::new(),
            Pulled::Module { path_attribute, .. } => {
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
                let last = tokens(&code).pop();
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

/// The indentation of the line that holds `offset`.
fn margin(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
    &line[..line.len() - line.trim_start().len()]
}
