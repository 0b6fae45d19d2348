//! Where the compiler looks for headers, and so which files would change a build by appearing.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::exec::os::files::path_from_bytes;
use crate::support::paths::folder_of;
use crate::toolchain::languages::prelude::*;

/// An `#include "name"`, or a `__has_include` with its name unless a macro supplies that.
static LOOK_UP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?-u)include[ \t]*"(?<beside>[^"\n]+)"|__has_include\w*\s*\(\s*(?:[<"](?<tested>[^>"\n]+)|\w)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Debug, Default)]
pub struct IncludePath {
    /// In the order of the search.
    pub folders: Vec<PathBuf>,
    missing: Vec<PathBuf>,
}

impl IncludePath {
    /// `command` is the compiler with its flags, ending in `-x` and the language.
    pub fn ask(dir: &mut BuildDir, command: &[OsString]) -> Result<IncludePath> {
        dir.write(&dir.aside("empty"), "")?;
        let question = ["empty", "-E", "-v", "-o", "empty.i"].map(OsString::from);
        let answer = dir.compile([command, &question].concat())?.unwrap_or_default();
        let listed = answer.lines().skip_while(|line| !line.ends_with("search starts here:"));
        let folders = listed
            .take_while(|&line| line != "End of search list.")
            .filter_map(|line| line.strip_prefix(' '));
        let missing = answer.lines().filter_map(|line| line.strip_prefix("ignoring nonexistent directory "));
        Ok(IncludePath {
            folders: folders.map(|folder| dir.aside(folder)).collect(),
            missing: missing.map(|folder| dir.aside(folder.trim_matches('"'))).collect(),
        })
    }

    /// Makes the build depend on the files in a rule, and on each place where it found no header.
    pub fn note_headers(&self, dir: &mut BuildDir, rule: &str) {
        self.missing.iter().for_each(|folder| dir.consult(folder));
        for file in dir.read_rule(rule) {
            for (rank, folder) in self.folders.iter().enumerate() {
                if let Ok(name) = file.strip_prefix(folder) {
                    self.folders[..rank].iter().for_each(|earlier| dir.consult(&earlier.join(name)));
                }
            }
            // A rule lists neither the headers that were only tested for, nor who included which.
            for found in LOOK_UP.captures_iter(&fs::read(&file).unwrap_or_default()) {
                let name = |group| found.name(group).map(|name| path_from_bytes(name.as_bytes().to_vec()));
                let everywhere = self.folders.iter().map(PathBuf::as_path).chain([folder_of(&file)]);
                match (name("beside"), name("tested")) {
                    (Some(name), _) => dir.consult(&folder_of(&file).join(name)),
                    (_, Some(name)) => everywhere.for_each(|folder| dir.consult(&folder.join(&name))),
                    // A folder's own stamp changes when anything appears in it.
                    (None, None) => everywhere.for_each(|folder| dir.consult(folder)),
                }
            }
        }
    }
}
