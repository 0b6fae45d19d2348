//! A folder in which compilers make one cache entry. It is gone afterwards, whatever happens.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::cache::{Cache, Dependencies};
use crate::exec::os::files::{Stamp, path_from_bytes};
use crate::exec::{Launch, Limits, MB, Termination, Workspace};

const COMPILE_TIME: Duration = Duration::from_secs(120);
const COMPILE_MEMORY: u64 = 4096 * MB;

/// Signs that the machine failed the compiler, so that the source is not to blame.
const MACHINE_FAULTS: [&str; 7] = [
    "No space left on device",
    "Disk quota exceeded",
    "File size limit exceeded",
    "File too large",
    "Read-only file system",
    "Killed signal terminated program",
    "linker `cc` not found",
];

/// Where a compiler lists the files that it read, as a Makefile rule.
pub const RULE: &str = "rule.d";
pub const OVERWORKED: &str = "took too much time or memory";

/// The error is the compiler's own complaint.
pub type Compiled = Result<(), String>;

pub struct BuildDir {
    workspace: Workspace,
    /// Becomes the cache entry.
    pub product: PathBuf,
    opened: Option<Stamp>,
}

impl BuildDir {
    pub fn open(cache: &Cache) -> Result<BuildDir> {
        let workspace = Workspace::inside(&cache.staging)?;
        let product = workspace.folder().join("product");
        fs::create_dir(&product).with_context(|| format!("cannot make {}", product.display()))?;
        Ok(BuildDir { opened: Stamp::of(&product), workspace, product })
    }

    /// A place for a file that the entry does not keep.
    pub fn aside(&self, name: &str) -> PathBuf {
        self.workspace.folder().join(name)
    }

    pub fn write(&self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
        let write =
            || fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn compile(&mut self, argv: Vec<OsString>) -> Result<Compiled> {
        let limits = Limits { stack: 64 * MB, ..Limits::new(COMPILE_TIME, COMPILE_MEMORY, COMPILE_MEMORY) };
        let launch = Launch { argv, env: vec![("LC_MESSAGES".into(), "C".into())] };
        let run = self.workspace.launch(&launch, limits)?;
        if run.succeeded() {
            return Ok(Ok(()));
        }
        let log = String::from_utf8_lossy(&[run.stderr, run.stdout.slice(0, 1 << 16)?].concat()).into_owned();
        let compiler = launch.argv[0].display();
        if let Some(fault) = MACHINE_FAULTS.iter().find(|fault| log.contains(*fault)) {
            bail!("{compiler} could not work in {}: {fault}", self.workspace.folder().display());
        }
        match run.termination {
            Termination::Exceeded(_) => Ok(Err(format!("{compiler} {OVERWORKED}\n{log}"))),
            Termination::Killed(signal) => bail!("{compiler} was stopped by {signal}"),
            // A shell's codes for a command that it could not start, as from a broken wrapper.
            Termination::Exited(126 | 127) => bail!("{compiler} does not work: {}", log.trim()),
            Termination::Exited(_) => Ok(Err(log)),
        }
    }

    /// The files that a compiler listed in [`RULE`], but for those in `known`.
    pub fn dependencies(&self, known: &[PathBuf]) -> Dependencies {
        let known: Vec<Stamp> = known.iter().filter_map(|path| Stamp::of(path)).collect();
        // A precompiled header also lists the source that it had in its own build folder.
        let staging = crate::support::paths::folder_of(self.workspace.folder());
        let listed = prerequisites(&fs::read(self.aside(RULE)).unwrap_or_default());
        let stamped = listed
            .into_iter()
            .map(|path| self.workspace.folder().join(path))
            .map(|path| (Stamp::of(&path), path));
        stamped
            .filter(|(stamp, path)| !path.starts_with(staging) && !stamp.is_some_and(|s| known.contains(&s)))
            // A file that changed during the build may have been read in either state.
            .map(|(stamp, path)| (path, stamp.filter(|s| self.opened.is_some_and(|at| s.is_older_than(&at)))))
            .collect()
    }
}

/// The words after the colon of the first rule.
fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
    let start = rule.windows(2).position(|pair| pair == b": ").map_or(rule.len(), |colon| colon + 2);
    let mut bytes = rule[start..].iter().copied().peekable();
    let mut words = vec![Vec::new()];
    while let Some(byte) = bytes.next() {
        let literal = match (byte, bytes.peek()) {
            (b'\n', _) => break,
            (b'\\', Some(b'\n')) => bytes.next().and(None),
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => bytes.next(),
            (b' ', _) => None,
            _ => Some(byte),
        };
        match (literal, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).map(path_from_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_escapes_and_continuations() {
        let found = prerequisites(b"my\\ out: /a\\ b/c.h \\\n /d\\#$$.h\nother: /e.h\n");
        assert_eq!(found, [Path::new("/a b/c.h"), Path::new("/d#$.h")]);
    }
}
