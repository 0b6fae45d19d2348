//! Where the user's own libraries are found on this machine, and how to build as if they were not there.

use std::path::{Path, PathBuf};

use super::environment::{self, Environment};
use super::language::Language;

/// In the order in which GCC searches their folders.
const FOLDER_OPTIONS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];
const SEARCH_PATHS: [&str; 5] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CLASSPATH", "PYTHONPATH"];

/// What the system's packages installed is taken to be on the judge too.
fn is_own(folder: &Path) -> bool {
    ["/usr/include", "/usr/lib", "/usr/share"].iter().all(|system| !folder.starts_with(system))
        && folder.iter().all(|part| part != "site-packages" && part != "dist-packages")
}

/// Every folder in which a compiler would find the user's headers.
pub fn header_folders(language: &Language, include: &[PathBuf]) -> Vec<PathBuf> {
    let words = [&language.command[..], &language.flags, &language.build].concat();
    let named = |wanted: &str| -> Vec<PathBuf> {
        let options = options(&words).into_iter();
        options.filter_map(|option| Some(option.concat().strip_prefix(wanted)?.into())).collect()
    };
    let [quoted, plain, system, last] = FOLDER_OPTIONS.map(named);
    let own_path = if language.name == "c" { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" };
    let [any_path, own_path] = ["CPATH", own_path].map(environment::search_path);
    let mut folders = [quoted, plain, include.to_vec(), any_path, system, own_path, last].concat();
    folders.retain(|folder| is_own(folder) || include.contains(folder));
    folders
}

/// Takes away the options that bring in the user's headers, or define `LOCAL`.
pub fn strip_options(language: &mut Language) {
    let is_local = |option: &&[String]| {
        let option = option.concat();
        let folder = FOLDER_OPTIONS.iter().find_map(|name| option.strip_prefix(name));
        folder.is_some_and(|folder| is_own(Path::new(folder)))
            || option.starts_with("-include")
            || matches!(option.split('=').next(), Some("-DLOCAL" | "--cfgLOCAL"))
    };
    if language.syntax.is_some() {
        for words in [&mut language.command, &mut language.flags, &mut language.build] {
            *words = options(words).into_iter().filter(|own| !is_local(own)).flatten().cloned().collect();
        }
    }
}

pub fn strip_search_paths(environment: &mut Environment) {
    for name in SEARCH_PATHS {
        environment.keep_on_path(name, |folder| !is_own(folder));
    }
}

/// The words, with each of those options that we know joined to its value.
fn options(words: &[String]) -> Vec<&[String]> {
    let takes_a_value =
        |word: &str| FOLDER_OPTIONS.contains(&word) || ["-include", "-D", "--cfg"].contains(&word);
    words.chunk_by(|word, _| takes_a_value(word)).collect()
}
