//! Files that look like tests and are not run, which the user must hear of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::name::role_of;
use super::words::{self, is_among};
use crate::exec::os::files::is_machine_code;
use crate::problem::StoredTest;
use crate::problem::formats::files;
use crate::support::paths;

/// Sources, what is built from them, documents and settings.
const NO_DATA: &str = "c cc cpp cxx h hh hpp rs py py3 java kt go js ts cs pas rb hs ml d sh bat ps1 \
                       exe class jar o obj pdb gch log \
                       md tex pdf html png jpg svg desc hint interaction toml yaml xml conf ini";
const MOST_NAMED: usize = 6;

/// By its name. In a folder of tests, a number in it is enough.
pub fn looks_like_a_test(file: &Path, is_among_tests: bool) -> bool {
    let is_telling = |word: &String| {
        role_of(word).is_some() || words::is_about_tests(word) || is_among_tests && words::is_number(word)
    };
    let is_data = !is_among(NO_DATA, &file.extension().unwrap_or_default().to_string_lossy());
    is_data && words::of(&files::name_of(file)).iter().any(is_telling)
}

/// Those of the `suspects` that are no program and no part of the `tests`.
pub fn among(suspects: impl IntoIterator<Item = PathBuf>, tests: &[StoredTest]) -> Vec<PathBuf> {
    let used: HashSet<&PathBuf> =
        tests.iter().flat_map(|test| test.answer.iter().chain([&test.input])).collect();
    let is_program = |path: &PathBuf| is_machine_code(path) || files::opening(path, 2) == "#!";
    suspects.into_iter().filter(|path| !used.contains(path) && !is_program(path)).collect()
}

/// Such as `1.out` or `output.txt`.
pub fn is_an_output(file: &Path) -> bool {
    words::of(&files::name_of(file)).iter().any(|word| is_among("out output", word))
}

/// Such as `input.txt`, which an editor or a `freopen` uses for whatever is being tried.
pub fn is_bare(file: &Path) -> bool {
    words::of(&file.to_string_lossy()).iter().all(|word| role_of(word).is_some() || word == "txt")
}

pub fn warning(unused: &[PathBuf]) -> Option<String> {
    let cure = "a test is NAME.in with NAME.ans, in the folder of the other tests";
    match unused {
        [] => None,
        [_] => Some(format!("{} looks like a test, and is not used; {cure}", listed(unused))),
        _ => Some(format!("{} look like tests, and are not used; {cure}", listed(unused))),
    }
}

/// The first few, and how many more there are.
pub fn listed(all: &[PathBuf]) -> String {
    let named = all.iter().take(MOST_NAMED).map(|path| paths::tidy(path).display().to_string());
    let named = named.collect::<Vec<_>>().join(", ");
    match all.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
