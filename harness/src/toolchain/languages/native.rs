//! Links our runtimes into a program that is compiled to machine code.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::prelude::*;
use super::{line_table, statics};
use crate::exec;
use crate::toolchain::checks::OwnCode;

/// Empty where there are no fork servers.
pub const FORK_SERVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fork_server.o"));
pub const FORK_SERVER_FILE: &str = "fork_server.o";
pub const TRACER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/trace.o"));
pub const TRACER_FILE: &str = "trace.o";

/// Present in an entry whose binary has the fork server in it.
const SERVES: &str = ".serves";

/// From the fastest to fork to the most certain to work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linking {
    StaticWithServer,
    WithServer,
    Plain,
}

/// Tries each way in turn. An `attempt` gives `None` where the next way may do better.
pub fn link(
    dir: &mut BuildDir,
    flags: &[OsString],
    mut attempt: impl FnMut(&mut BuildDir, Linking) -> Result<Option<Compiled>>,
) -> Result<Compiled> {
    let sanitized = flags
        .iter()
        .any(|flag| ["sanitize=", "sanitizer="].iter().any(|part| flag.to_string_lossy().contains(part)));
    let ways = match (FORK_SERVER.is_empty(), sanitized || !exec::os::process::threads_link_statically()) {
        (true, _) => &[][..],
        (false, true) => &[Linking::WithServer],
        (false, false) => &[Linking::StaticWithServer, Linking::WithServer],
    };
    dir.write(&dir.aside(FORK_SERVER_FILE), FORK_SERVER)?;
    dir.write(&dir.aside(TRACER_FILE), TRACER)?;
    for &way in ways {
        if let Some(outcome) = attempt(dir, way)? {
            if outcome.is_ok() {
                dir.write(&dir.product.join(SERVES), "")?;
            }
            return Ok(outcome.map_err(statics::explain));
        }
    }
    Ok(attempt(dir, Linking::Plain)?.expect("there is no way after the plain one").map_err(statics::explain))
}

/// `None` where the tracer does not work.
pub fn trace_flags(flags: &str) -> Option<Vec<String>> {
    cfg!(all(target_os = "linux", target_arch = "x86_64")).then(|| words(flags))
}

/// A linker need not name the source that it refuses.
pub fn blames_source(build: &Build, log: &str) -> bool {
    let signs = ["undefined reference", "Undefined symbols", "multiple definition", "relocation"];
    build.source.is_named_in(log) || signs.iter().any(|sign| log.contains(sign))
}

/// A fault inside a library that is only included is put at the line that called the library.
pub fn own_code(build: &Build, folder: &Path, also: Vec<PathBuf>) -> OwnCode {
    let source = &build.source.path;
    let libraries: Vec<PathBuf> =
        build.recipe.include.iter().flat_map(|folder| folder.canonicalize()).collect();
    let is_own = |file: &PathBuf| {
        let is_in =
            |library: &PathBuf, file: &Path| file.canonicalize().is_ok_and(|file| file.starts_with(library));
        libraries.iter().all(|library| !is_in(library, file) || is_in(library, source))
    };
    let files = build.source.files.iter().cloned().chain(also).filter(is_own);
    let mut spellings: Vec<_> = files.map(|file| (file.display().to_string(), file)).collect();
    spellings.extend(build.stand_in.iter().map(|copy| (format!("product/{}", copy.name), source.clone())));
    OwnCode { binary: folder.join("main"), source: source.clone(), spellings }
}

pub fn program(build: &Build, folder: &Path) -> Result<Program> {
    let mut program = build.program(&build.blanks(folder))?;
    program.executable.fork_server = folder.join(SERVES).exists().then(|| program.executable.launch.clone());
    // A sanitizer keeps far too much state to copy.
    program.executable.resident =
        program.executable.fork_server.clone().filter(|_| !build.recipe.is_instrumented());
    program.warning = statics::warning(&folder.join("main"), build.recipe.memory);
    if build.recipe.traced {
        program.source_map = line_table::map(&read(&folder.join("main"))?, &build.source.path);
    }
    Ok(program)
}
