//! Links the fork server into a program that is compiled to machine code.

use std::ffi::OsString;
use std::path::Path;

use super::prelude::*;
use crate::exec;

/// Empty where there are no fork servers.
pub const FORK_SERVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fork_server.o"));

/// Present in an entry whose binary has the fork server in it.
const SERVES: &str = ".serves";

/// A compiler's flags for linking `fork_server.o`, statically and otherwise.
pub type LinkFlags = [&'static [&'static str]; 2];

/// Falls back from the fastest to fork to the most certain to link.
pub fn compile(build: &Build, dir: &mut BuildDir, flags: &[OsString], ways: LinkFlags) -> Result<Compiled> {
    let sanitized = flags.iter().any(|flag| flag.to_string_lossy().contains("sanitize"));
    let skipped = usize::from(sanitized || !exec::os::process::threads_link_statically());
    dir.write(&dir.aside("fork_server.o"), FORK_SERVER)?;
    for way in ways.iter().skip(skipped).filter(|_| !FORK_SERVER.is_empty()) {
        let flags: Vec<_> = flags.iter().cloned().chain(way.iter().map(OsString::from)).collect();
        match build.compile(dir, &flags)? {
            Ok(()) => return dir.write(&dir.product.join(SERVES), "").map(Ok),
            Err(log)
                if ["collect2", "linker command", "linking with"].iter().any(|sign| log.contains(sign)) => {}
            failure => return Ok(failure),
        }
    }
    build.compile(dir, flags)
}

/// A linker need not name the source that it refuses.
pub fn blames_source(build: &Build, log: &str) -> bool {
    let signs = ["undefined reference", "Undefined symbols", "multiple definition", "relocation"];
    build.source.is_named_in(log) || signs.iter().any(|sign| log.contains(sign))
}

pub fn program(build: &Build, folder: &Path) -> Result<Program> {
    let mut program = build.program(&build.blanks(folder))?;
    program.executable.fork_server = folder.join(SERVES).exists().then(|| program.executable.launch.clone());
    Ok(program)
}
