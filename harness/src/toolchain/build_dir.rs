//! A folder in which compilers make one cache entry. It is gone afterwards, whatever happens.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::cache::{Cache, Entry, Key};
use super::dependency::{Dependency, prerequisites};
use super::environment::Environment;
#[cfg(test)]
use super::tests::Workspace;
#[cfg(not(test))]
use crate::exec::Workspace;
use crate::exec::os::files::Stamp;
use crate::exec::{Launch, Limits, MB, Run, Termination};
use crate::support::text;

const COMPILE_TIME: Duration = Duration::from_secs(120);
const COMPILE_MEMORY: u64 = 4096 * MB;
const TOOL_TIME: Duration = Duration::from_secs(1800);
const TOOL_MEMORY: u64 = 4 * COMPILE_MEMORY;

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

pub const OVERWORKED: &str = "took too much time or memory";

/// What the compiler said, as it succeeded or as it failed.
pub type Compiled = Result<String, String>;

pub struct BuildDir<'a> {
    cache: &'a Cache,
    environment: &'a Environment,
    workspace: Workspace,
    /// Becomes the cache entry.
    pub product: PathBuf,
    opened: Option<Stamp>,
    /// Files that were read, or looked for in vain.
    consulted: BTreeSet<PathBuf>,
    pub dependencies: Vec<Dependency>,
}

impl<'a> BuildDir<'a> {
    pub fn open(cache: &'a Cache, environment: &'a Environment) -> Result<BuildDir<'a>> {
        let workspace = Workspace::inside(&cache.staging)?;
        let product = workspace.folder().join("product");
        fs::create_dir(&product).with_context(|| format!("cannot make {}", product.display()))?;
        let opened = Stamp::of(&product);
        let consulted = BTreeSet::new();
        let dependencies = Vec::new();
        Ok(BuildDir { cache, environment, workspace, product, opened, consulted, dependencies })
    }

    /// A place for a file that the entry does not keep.
    pub fn aside(&self, name: impl AsRef<Path>) -> PathBuf {
        self.workspace.folder().join(name)
    }

    pub fn write(&self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
        let write =
            || fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// For a tool whose answer is wanted whole, or that may build many libraries.
    pub fn run_tool(&mut self, launch: &Launch) -> Result<Run> {
        self.run(launch, TOOL_TIME, TOOL_MEMORY)
    }

    fn run(&mut self, launch: &Launch, time: Duration, memory: u64) -> Result<Run> {
        let run =
            self.workspace.launch(launch, Limits { stack: 64 * MB, ..Limits::new(time, memory, memory) })?;
        self.check_room()?;
        Ok(run.with_plain_line_ends()?)
    }

    pub fn compile(&mut self, argv: Vec<OsString>) -> Result<Compiled> {
        let launch = self.environment.launch(argv);
        let run = self.run(&launch, COMPILE_TIME, COMPILE_MEMORY)?;
        let log =
            String::from_utf8_lossy(&[&run.stderr[..], &run.stdout.slice(0, 1 << 16)?].concat()).into_owned();
        if run.succeeded() {
            return Ok(Ok(log));
        }
        let compiler = launch.argv[0].display();
        let said = log.to_lowercase();
        if let Some(fault) = MACHINE_FAULTS.iter().find(|fault| said.contains(&fault.to_lowercase())) {
            bail!("{compiler} could not work in {}: {fault}", self.workspace.folder().display());
        }
        match run.termination {
            Termination::Exceeded(_) => Ok(Err(format!("{compiler} {OVERWORKED}\n{log}"))),
            Termination::Killed(crash) => bail!("{compiler} was stopped by {crash}"),
            // A shell's codes for a command that it could not start, as from a broken wrapper.
            Termination::Exited(126 | 127) => bail!("{compiler} does not work: {}", log.trim()),
            Termination::Exited(_) => Ok(Err(log)),
        }
    }

    /// A tool that ran out of room may give another reason, or claim success over a file cut short.
    fn check_room(&self) -> Result<()> {
        let probe = self.aside("room");
        let written = fs::write(&probe, vec![1; 256 << 10]).and_then(|()| fs::remove_file(&probe));
        written.with_context(|| format!("cannot build in {}", self.cache.staging.display()))
    }

    /// Takes note of the files that a compiler listed in a Makefile rule, and gives them.
    pub fn read_rule(&mut self, name: &str) -> Vec<PathBuf> {
        let listed = prerequisites(&text::decode(&fs::read(self.aside(name)).unwrap_or_default()));
        let listed: Vec<PathBuf> = listed.into_iter().map(|path| self.aside(path)).collect();
        if listed.iter().any(|path| !self.cache.owns(path) && !path.exists()) {
            self.dependencies.push(Dependency::Unsettled);
        }
        self.consulted.extend(listed.iter().cloned());
        listed
    }

    /// Makes the entry depend on a file, or on there being none.
    pub fn consult(&mut self, path: &Path) {
        // One missing folder stands for all that it might hold.
        let missing = path.ancestors().take_while(|path| !path.exists()).last();
        self.consulted.insert(missing.unwrap_or(path).to_owned());
    }

    /// The text of the files in `keyed` is part of the key, so their dates do not matter.
    pub fn publish(mut self, key: &Key, keyed: &[PathBuf]) -> Result<Entry> {
        let keyed: Vec<Stamp> = keyed.iter().filter_map(|path| Stamp::of(path)).collect();
        for path in self.consulted.into_iter().filter(|path| !self.cache.owns(path)) {
            self.dependencies.push(match Stamp::of(&path) {
                Some(stamp) if keyed.contains(&stamp) => continue,
                Some(stamp) if !self.opened.is_some_and(|at| stamp.is_older_than(&at)) => {
                    Dependency::Unsettled
                }
                stamp => Dependency::File(path, stamp),
            });
        }
        self.cache.publish(key, &self.product, self.dependencies)
    }
}
