//! A package's program is a file or a folder; the harness builds from one source.

use std::path::{Path, PathBuf};

use crate::problem::formats::files;

/// Files that may lie beside a program's one source.
const COMPANIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "md", "txt", "yaml"];

/// Files that reach the rest of their folder by themselves.
const MAIN_FILES: [&str; 4] = ["run", "__main__.py", "main.py", "main.rs"];

/// The file to build or run, or why there is no such file.
pub fn source(program: &Path) -> Result<PathBuf, String> {
    let source = if program.is_dir() { main_file(program)? } else { program.into() };
    match source.extension().and_then(|extension| extension.to_str()) {
        Some("ctd") => Err("Checktestdata is not supported".into()),
        Some("viva") => Err("VIVA is not supported".into()),
        Some("py" | "py2") if is_python2(&source) => Err("Python 2 is not supported".into()),
        _ => Ok(source),
    }
}

fn main_file(folder: &Path) -> Result<PathBuf, String> {
    if folder.join("build").is_file() {
        return Err("a program with its own `build` script is not supported".into());
    }
    if let Some(main) = MAIN_FILES.iter().map(|name| folder.join(name)).find(|main| main.is_file()) {
        return Ok(main);
    }
    let mut sources = files::walk(folder).map_err(|error| format!("{error:#}"))?;
    sources
        .retain(|file| file.extension().is_some_and(|extension| !COMPANIONS.iter().any(|c| extension == *c)));
    match &sources[..] {
        [] => Err("the folder has no source file".into()),
        [only] => Ok(folder.join(only)),
        [first, second, ..] => Err(format!(
            "a program of several source files ({}, {}) is not supported",
            first.display(),
            second.display()
        )),
    }
}

fn is_python2(source: &Path) -> bool {
    let text = std::fs::read_to_string(source).unwrap_or_default();
    let shebang = text.lines().next().filter(|line| line.starts_with("#!"));
    source.extension().is_some_and(|extension| extension == "py2")
        || shebang.is_some_and(|line| line.contains("python2"))
}
