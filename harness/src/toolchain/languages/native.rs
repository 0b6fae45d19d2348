//! Links our runtimes into a program that is compiled to machine code.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::prelude::*;
use super::{line_table, statics};
use crate::exec::MB;
use crate::exec::os;
use crate::support::system::{IS_X86, System};
use crate::toolchain::checks::OwnCode;

/// Empty where there are no fork servers.
pub const FORK_SERVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fork_server.o"));
pub const FORK_SERVER_FILE: &str = "fork_server.o";
pub const TRACER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/trace.o"));
pub const TRACER_FILE: &str = "trace.o";

/// The most that macOS allows on Arm, and about the most that a 32-bit program has room for.
const LARGEST_LINKED_STACK: u64 = 512 * MB;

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
    let ways = match (FORK_SERVER.is_empty(), sanitized || !os::threads_link_statically()) {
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

/// The linker's option for the main thread's stack, where a limit at run time cannot give it.
pub fn stack_option(build: &Build) -> Option<String> {
    let recipe = build.recipe;
    let bytes =
        if recipe.is_instrumented() { LARGEST_LINKED_STACK } else { recipe.site.stack(recipe.memory) };
    let bytes = bytes.next_multiple_of(MB).min(LARGEST_LINKED_STACK);
    match System::HERE {
        System::Linux => None,
        System::MacOs => Some(format!("-stack_size,{bytes:#x}")),
        System::Windows if links_as_microsoft_does(build) => Some(format!("/STACK:{bytes}")),
        System::Windows => Some(format!("--stack,{bytes}")),
    }
}

pub fn links_as_microsoft_does(build: &Build) -> bool {
    build.tool.identity.contains("windows-msvc")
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
    spellings.extend(
        build.stand_in.iter().map(|copy| (format!("product{MAIN_SEPARATOR}{}", copy.name), source.clone())),
    );
    OwnCode { binary: binary_in(folder), source: source.clone(), spellings }
}

pub fn program(build: &Build, folder: &Path) -> Result<Program> {
    let mut program = build.program(&build.blanks(folder))?;
    program.executable.fork_server = folder.join(SERVES).exists().then(|| program.executable.launch.clone());
    // A sanitizer keeps far too much state to copy, and `resident.c` knows only one processor.
    program.executable.resident =
        program.executable.fork_server.clone().filter(|_| IS_X86 && !build.recipe.is_instrumented());
    program.warning = statics::warning(&binary_in(folder), build.recipe.memory);
    if build.recipe.traced {
        program.source_map = line_table::map(&read(&binary_in(folder))?, &build.source.path);
    }
    Ok(program)
}
