//! A program's files as a compiler must be shown them.

use std::fs;
use std::io::{BufRead, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::language::{Family, Language};
use super::{java, syntax_of};
use crate::support::text;
use crate::toolchain::bundle;

pub struct Source {
    pub path: PathBuf,
    /// The source itself, and then all else that it may read.
    pub files: Vec<PathBuf>,
}

/// A copy to compile in place of the user's file, under a name or in an encoding that the tool takes.
pub struct StandIn {
    pub name: String,
    pub text: Vec<u8>,
}

impl Source {
    pub fn new(path: &Path, language: &Language, include: &[PathBuf]) -> Result<Source> {
        let path = std::path::absolute(path)?;
        let mut files = match syntax_of(language) {
            Some(syntax) => bundle::sources(&path, syntax, include),
            // We cannot follow this language's imports, so any neighbour might be one.
            None if language.family == Family::Plain && !language.build.is_empty() => neighbours(&path),
            None => Vec::new(),
        };
        files.retain(|file| *file != path);
        files.insert(0, path.clone());
        Ok(Source { path, files })
    }

    pub fn stand_in(&self, language: &Language, include: &[PathBuf]) -> Result<Option<StandIn>> {
        let raw = read(&self.path)?;
        let mut text = Vec::new();
        text::decoded(&raw[..]).read_to_end(&mut text)?;
        let mut name = format!("main.{}", language.extensions.first().map_or("run", String::as_str));
        let needed = match (language.family, syntax_of(language)) {
            (_, Some(syntax)) => {
                let unreadable = self.files.iter().any(|file| read(file).is_ok_and(|bytes| is_utf16(&bytes)));
                if unreadable {
                    text = bundle::bundle(&self.path, syntax, include)?.into_bytes();
                }
                unreadable
            }
            (Family::Java, _) => {
                // javac refuses bytes that are not UTF-8, even in a comment.
                let source = String::from_utf8_lossy(&text).into_owned();
                name = format!("{}.java", java::public_class(&source).unwrap_or("Main"));
                text = source.into_bytes();
                true
            }
            (Family::Go, _) => {
                text.splice(
                    ..0,
                    format!("//line {}:1\n", text::escape(self.path.as_os_str().as_encoded_bytes())).bytes(),
                );
                true
            }
            (Family::Kotlin, _) => true,
            _ if is_machine_code(&self.path) => {
                text = raw;
                !is_executable(&self.path)
            }
            _ if language.extensions.is_empty() => text != raw || !is_executable(&self.path),
            _ => is_utf16(&raw),
        };
        Ok(needed.then_some(StandIn { name, text }))
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The program that a script's `#!` line names, looking through `env`.
pub fn interpreter_of(path: &Path) -> Option<String> {
    let mut line = String::new();
    text::decoded(fs::File::open(path).ok()?).take(256).read_line(&mut line).ok()?;
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    words
        .find(|word| !word.ends_with("/env") && !word.starts_with('-') && !word.contains('='))
        .map(str::to_owned)
}

/// Whether the file starts as a program for this system does. Its mode says little: on a Windows
/// drive every file is executable.
pub fn is_machine_code(path: &Path) -> bool {
    let mut start = [0; 4];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe")
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

pub fn neighbours(source: &Path) -> Vec<PathBuf> {
    let entries =
        source.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let mut found: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension() == source.extension() && path.is_file())
        .collect();
    found.sort();
    found
}
