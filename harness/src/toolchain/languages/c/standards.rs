//! Tells a slip from the use of something that a newer standard of C++ has.
//!
//! Only the first error counts, since the others may follow from it. Any doubt means another try.

use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

use super::pattern;
use super::search::IncludePath;
use crate::toolchain::bundle::{CLexeme, tokens};
use crate::toolchain::languages::prelude::*;

const ERROR: &str = r"(?m)^.*:\d+: (fatal )?error: ";
const NEXT_MESSAGE: &str = r"(?m)^.*:\d+: (fatal error|error|warning): ";

/// The compiler names a newer standard, or quotes its syntax.
const NEWER: &str = r"[cC]\+\+2|-fconcepts|-fcoroutines|<=>|\b(requires|concept|consteval|constinit|co_[a-z]+)\b|\(this |\b(auto|explicit) *[({]";

/// As GCC puts it, and as Clang does.
const UNKNOWN_NAME: &str = r"(\w+)['’] (?:was not declared|has not been declared|is not a member|(?:in namespace \S+ )?does not name)|(?:member named|undeclared identifier|unknown type name|template named) ['‘](\w+)";

const WRONG_IN_EVERY_STANDARD: &str = "^(expected |stray |missing terminating |invalid (preprocessing|types|use of member)|\
    too (few|many) arguments to function|re(declaration|definition)|conflicting declaration|lvalue required|\
    request for member|.else. without|no match for .operator(<<.*istream|>>.*ostream))|No such file or directory$";

/// `include_path` is asked for only where the answer depends on the library.
pub fn retry(
    log: &str,
    own_files: &[PathBuf],
    include_path: impl FnOnce() -> Result<IncludePath>,
) -> Result<Retry> {
    // With no such line, it was the linker that failed.
    let Some(first) = pattern(ERROR).find(log) else { return Ok(Retry::Useless) };
    let with_notes = pattern(NEXT_MESSAGE).split(&log[first.end()..]).next().unwrap_or_default().to_owned();
    let message = with_notes.lines().next().unwrap_or_default();
    let is_needed = if pattern(NEWER).is_match(&with_notes) {
        true
    } else if let Some(found) = pattern(UNKNOWN_NAME).captures(message) {
        let (_, [name]) = found.extract();
        // No standard has added a name this short, and many slips are in one.
        name.len() > 2
            && library(&include_path()?).chain(own_files.iter().cloned()).any(|file| may_declare(&file, name))
    } else if pattern(WRONG_IN_EVERY_STANDARD).is_match(message) {
        false
    } else {
        return Ok(Retry::Unclear);
    };
    Ok(if is_needed { Retry::Worthwhile } else { Retry::Useless })
}

/// The standard library's headers, without its extensions.
fn library(path: &IncludePath) -> impl Iterator<Item = PathBuf> {
    let folders = path.folders.iter().filter(|folder| folder.iter().any(|part| part == "c++"));
    let files = folders.flat_map(|folder| WalkDir::new(folder).max_depth(2)).flatten();
    let is_internal = |folder: &Path| {
        folder.file_name().is_some_and(|name| name == "bits" || name.as_encoded_bytes().starts_with(b"__"))
    };
    files
        .filter(move |file| file.depth() == 1 || file.path().parent().is_some_and(is_internal))
        .map(|file| file.path().to_owned())
}

/// Whether a file asks which standard is in force, and has the name outside its comments.
fn may_declare(file: &Path, name: &str) -> bool {
    let text = fs::read(file).unwrap_or_default();
    let has = |word: &str| memmem::find(&text, word.as_bytes()).is_some();
    has(name)
        && (has("__cplusplus") || has("__cpp_") || has("_LIBCPP_STD_VER"))
        && tokens(&text)
            .iter()
            .any(|token| token.kind == CLexeme::Word && text[token.span.clone()] == *name.as_bytes())
}
