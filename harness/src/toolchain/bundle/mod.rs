//! One file to submit, from a source and the local files that it pulls in.

mod c;
#[cfg(test)]
mod properties;
mod rust;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::support::diagnostic::Diagnostic;
use crate::support::paths::{self, folder_of};
pub(super) use c::lexer::{CLexeme, CToken, tokens};
pub(super) use rust::unused::cut as without_unused_modules;
pub(super) use rust::{Crate, splice_crates};

/// Far past any judge's limit on a submission. Files that each pull in the next twice get there fast.
const MAX_BUNDLE_BYTES: usize = 16 << 20;
/// GCC's own limit on nested headers.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Rust,
    /// C and C++.
    C,
}

/// What becomes of a file that is pulled in only where `LOCAL` is defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LocalOnly {
    #[default]
    Spliced,
    LeftOut,
}

/// One file to submit, and what its user should know.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Bundle {
    pub text: String,
    /// Files that went into it, besides those that [`sources`] finds.
    pub parts: Vec<PathBuf>,
    /// Crates or packages that it uses and does not hold.
    pub needs: Vec<String>,
    /// Headers in it that the source can do without, for all that its text shows.
    pub optional: Vec<PathBuf>,
    /// Files that the source uses only where they exist, and that it does not hold.
    pub left_out: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Bundle {
    pub fn of(text: String) -> Bundle {
        Bundle { text, ..Bundle::default() }
    }

    /// For a language that cannot be minified.
    pub(super) fn with_comments(mut self, minify: bool) -> Bundle {
        self.warnings
            .extend(minify.then(|| "--minify cannot tell this file's comments, so they stay".into()));
        self
    }

    /// A sentence for each file that is [left out](Bundle::left_out).
    pub fn omissions(&self) -> impl Iterator<Item = String> {
        self.left_out.iter().map(|file| {
            let file = paths::tidy(file);
            format!(
                "{} is left out, as the source uses it only if it exists; if it is needed, use it with no condition",
                file.display()
            )
        })
    }
}

/// The text of `source` with its modules or local headers spliced in.
pub fn splice(source: &Path, syntax: Syntax, include: &[PathBuf], local: LocalOnly) -> Result<String> {
    Ok(splice_sparing(source, syntax, include, local, &[])?.text)
}

/// `spared` are some of the [`Bundle::optional`] headers.
pub(super) fn splice_sparing(
    source: &Path,
    syntax: Syntax,
    include: &[PathBuf],
    local: LocalOnly,
    spared: &[PathBuf],
) -> Result<Bundle> {
    match syntax {
        Syntax::Rust => rust::splice(source, local).map(Bundle::of),
        Syntax::C => c::splice(source, include, local, spared),
    }
}

/// Drops comments, indentation and blank lines.
pub fn minify(text: &str, syntax: Syntax) -> String {
    let code = match syntax {
        Syntax::Rust => rust::code_spans(text),
        Syntax::C => c::code_spans(text),
    };
    let (mut out, mut end) = (String::new(), 0);
    for span in code {
        // In C a line break is a token, and one inside a comment or after a backslash does not count.
        let (gap, token) = (text[end..span.start].replace("\\\n", ""), &text[span.clone()]);
        let starts_line = out.is_empty() || out.ends_with('\n');
        if !starts_line && !gap.is_empty() && token != "\n" {
            out.push(if syntax == Syntax::Rust && gap.contains('\n') { '\n' } else { ' ' });
        }
        if !starts_line || token != "\n" {
            out += token;
        }
        end = span.end;
    }
    if out.ends_with('\n') { out } else { out + "\n" }
}

/// `source`, then every local file that it reaches under any configuration, each once.
/// What cannot be read or found is left for the compiler to report.
pub fn sources(source: &Path, syntax: Syntax, include: &[PathBuf]) -> Vec<PathBuf> {
    let mut reached = Reached::default();
    match syntax {
        Syntax::Rust => rust::reach(source, &mut reached),
        Syntax::C => c::reach(source, include, &mut reached),
    }
    reached.paths
}

#[derive(Default)]
struct Reached {
    paths: Vec<PathBuf>,
    identities: HashSet<PathBuf>,
}

impl Reached {
    /// Returns whether the file is new.
    fn add(&mut self, path: &Path) -> bool {
        let is_new = self.identities.insert(identity(path));
        self.paths.extend(is_new.then(|| path.to_owned()));
        is_new
    }
}

/// The same for every path that leads to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn check_growth(path: &Path, bytes: usize, depth: usize) -> Result<()> {
    let path = path.display();
    ensure!(depth <= MAX_DEPTH, "{path} is nested more than {MAX_DEPTH} files deep");
    ensure!(bytes <= MAX_BUNDLE_BYTES, "the bundle grows past {} MB at {path}", MAX_BUNDLE_BYTES >> 20);
    Ok(())
}

struct SourceFile {
    path: PathBuf,
    text: String,
}

impl SourceFile {
    fn error(&self, span: Range<usize>, title: impl Into<String>, label: impl Into<String>) -> anyhow::Error {
        let (origin, source) = (self.path.display().to_string(), self.text.clone());
        Diagnostic { title: title.into(), origin, source, span, label: label.into() }.into()
    }
}
