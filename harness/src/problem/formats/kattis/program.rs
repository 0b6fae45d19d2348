//! A package's program is a file or a folder; the harness builds from one source.

use std::path::{Path, PathBuf};

use serde_norway::{Mapping, Value};

use crate::exec::os::files::is_machine_code;
use crate::problem::Placed;
use crate::problem::formats::files;
use crate::support::paths;
use crate::toolchain::BUILD_SCRIPT;

/// Those of the format's table of languages, and of its two languages for validators.
const SOURCES: &str = "a68 adb apl c c++ cc cjs cl cob cpp cr cs ctd cxx d dart erl ex f90 forth fs go hs java jl js \
    kt lisp lua m mjs ml mod nim odin pas php pl py py2 py3 rb rkt rs scala sh sim sno ss st swift ts vb viva zig";
const HEADERS: &str = "h hh hpp hxx inc";

/// Files that reach the rest of their folder by themselves.
const MAIN_FILES: [&str; 6] = [BUILD_SCRIPT, "run", "__main__.py", "main.py", "main.rs", "Main.java"];

fn has_extension(file: &Path, among: &str) -> bool {
    file.extension().is_some_and(|own| among.split_whitespace().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn is_header(file: &Path) -> bool {
    has_extension(file, HEADERS)
}

fn first_line(file: &Path) -> String {
    files::opening(file, 256).lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default().into()
}

/// Whether it is worth trying to run. The rest is notes and the like.
pub fn is_program(path: &Path) -> bool {
    match path.is_dir() {
        true => files::walk(path).unwrap_or_default().iter().any(|file| is_program(&path.join(file))),
        false => has_extension(path, SOURCES) || !first_line(path).is_empty() || is_machine_code(path),
    }
}

/// The programs in a folder, without those that were compiled from others there.
pub fn all_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    Ok(without_binaries(files::children(folder)?.into_iter().filter(|path| is_program(path)).collect()))
}

fn without_binaries(programs: Vec<PathBuf>) -> Vec<PathBuf> {
    let (binaries, sources): (Vec<_>, Vec<_>) = programs.into_iter().partition(|path| is_machine_code(path));
    if sources.is_empty() { binaries } else { sources }
}

/// The file to build or run, or why there is no such file.
pub fn source(program: &Path) -> Result<PathBuf, String> {
    let source = if program.is_dir() { main_file(program)? } else { program.into() };
    match source.extension().and_then(|extension| extension.to_str()) {
        Some("ctd") => Err("Checktestdata is not supported".into()),
        Some("viva") => Err("VIVA is not supported".into()),
        Some(end @ ("py" | "py2")) if end == "py2" || first_line(&source).contains("python2") => {
            Err("Python 2 is not supported".into())
        }
        _ => Ok(source),
    }
}

pub fn asks_for_pypy(source: &Path) -> bool {
    first_line(source).contains("pypy")
}

/// BAPCtools keeps a table of languages in a package's folder, or in the contest's.
pub fn all_ask_for_pypy(root: &Path) -> bool {
    let tables = paths::upwards(root)
        .take(2)
        .flat_map(|folder| files::yaml::<Mapping>(&folder.join("languages.yaml")));
    let words = |language: &Value, key: &str| language[key].as_str().unwrap_or_default().to_owned();
    let for_python = |language: &Value| words(language, "files").split(' ').any(|glob| glob == "*.py");
    let first =
        tables.flat_map(Mapping::into_values).filter(for_python).max_by_key(|own| own["priority"].as_i64());
    first.is_some_and(|language| words(&language, "run").contains("pypy"))
}

/// What else its folder holds, for it to read as it runs.
pub fn own_files(program: &Path) -> Vec<Placed> {
    let (mut found, main) = (files::placed(program).unwrap_or_default(), source(program));
    found.retain(|(_, path)| !is_header(path) && main.as_ref() != Ok(path));
    found
}

fn main_file(folder: &Path) -> Result<PathBuf, String> {
    let namesake = format!("{}.py", files::name_of(folder));
    let mains = MAIN_FILES.into_iter().chain([&*namesake]).map(|name| folder.join(name));
    let mains: Vec<_> = mains.filter(|main| main.is_file()).collect();
    let found = files::walk(folder).map_err(|error| format!("{error:#}"))?;
    let sources =
        without_binaries(found.iter().map(|file| folder.join(file)).filter(|own| is_program(own)).collect());
    // A script beside a source is there to compile or to try it.
    let written: Vec<_> =
        sources.iter().filter(|own| has_extension(own, SOURCES) && !has_extension(own, "sh")).collect();
    match (&mains[..], &written[..], &sources[..]) {
        ([main, ..], ..) | (_, &[main], _) | (_, _, [main]) => Ok(main.clone()),
        (_, _, []) => Err("the folder has no source file".into()),
        (_, _, [first, second, ..]) => Err(format!(
            "a program of several source files ({}, {}) is not supported",
            files::name_of(first),
            files::name_of(second)
        )),
    }
}
