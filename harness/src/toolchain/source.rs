//! A program's files as a compiler must be shown them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};

use super::bundle::{self, LocalOnly};
use super::language::Language;
use crate::exec::os::files::Stamp;
use crate::support::text;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    /// The source itself, and then all else that its build may read.
    pub files: Vec<PathBuf>,
    pub grader: Option<PathBuf>,
}

/// A copy to compile in place of the user's file, under a name or in an encoding that the tool takes.
#[derive(Clone)]
pub struct StandIn {
    pub name: String,
    pub text: Vec<u8>,
}

impl Source {
    pub fn text(&self) -> Result<Vec<u8>> {
        Ok(text::decode(&read(&self.path)?))
    }

    pub fn stamps(&self) -> Vec<Option<Stamp>> {
        self.files.iter().map(|file| Stamp::of(file)).collect()
    }

    pub fn is_named_in(&self, log: &str) -> bool {
        self.files
            .iter()
            .filter_map(|file| file.file_name())
            .any(|name| log.contains(&*name.to_string_lossy()))
    }

    /// A copy in UTF-8, if the source or a file that can be bundled with it is in UTF-16.
    pub fn transcoded(&self, language: &Language, include: &[PathBuf]) -> Result<Option<StandIn>> {
        let matters = if language.syntax.is_some() { &self.files[..] } else { &self.files[..1] };
        matters.iter().any(|file| is_utf16(file)).then(|| self.in_one_file(language, include)).transpose()
    }

    /// A copy that needs none of the user's files, as far as they can be bundled.
    pub fn in_one_file(&self, language: &Language, include: &[PathBuf]) -> Result<StandIn> {
        let text = match language.syntax {
            Some(syntax) if self.files.len() > 1 => {
                bundle::splice(&self.path, syntax, include, LocalOnly::Spliced)?.into()
            }
            _ => self.text()?,
        };
        let extension = language.extensions.first().map_or("run", String::as_str);
        Ok(StandIn { name: format!("main.{extension}"), text })
    }
}

/// Compilers take every other file as it is, and their messages then name the user's own file.
fn is_utf16(file: &Path) -> bool {
    let bytes = fs::read(file).unwrap_or_default();
    Encoding::for_bom(&bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn neighbours(source: &Path) -> Vec<PathBuf> {
    let entries = source.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
    let mut found: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    found.retain(|path| path.extension() == source.extension() && path.is_file());
    found.sort();
    found
}
