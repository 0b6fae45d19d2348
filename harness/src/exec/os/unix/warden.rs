//! The helper process that starts programs: this binary, run again with [`WARDEN_ARGUMENT`].
//!
//! It is small, so that its children neither inherit a large peak memory nor pay for a slow fork.
//! It outlives the harness: once its socket closes, for whatever reason, it kills all that it started
//! and removes its scratch folder.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;

use anyhow::{Context, Result, anyhow};

use super::channel::{self, Channel, Handle, Stream};
use super::files::remove_tree;
use super::kernel;
use super::process::{self, Order, WARDEN_ARGUMENT};
use crate::exec::limits::Limits;
use crate::exec::os::launch::{Exit, Launch, Sample, Service};

const LOST: &str = "lost the helper process that runs programs; was it killed?";

/// The harness's end. Dropping it ends the process, its programs and its folder. As a [`Stream`], it is
/// ready when the program has ended.
pub struct Warden {
    process: Child,
    socket: Channel,
    /// The programs' working directory.
    pub folder: PathBuf,
}

/// Measures a warden's program.
pub struct Probe {
    warden: i32,
    /// How far below the warden the program is.
    generations: u32,
}

impl Probe {
    pub fn sample(&self, memory_limit: u64) -> Sample {
        kernel::sample(self.warden, self.generations, memory_limit)
    }

    pub fn peak_memory(&self) -> u64 {
        kernel::peak_memory_below(self.warden)
    }
}

impl Stream for Warden {
    fn handle(&self) -> Handle<'_> {
        self.socket.handle()
    }
}

impl Warden {
    pub fn new(scratch_parent: &Path) -> Result<Warden> {
        let (socket, theirs) = Channel::both_ways()?;
        let parent = std::path::absolute(scratch_parent)?;
        let process = process::start_self(&[WARDEN_ARGUMENT.as_ref(), parent.as_ref()], theirs)
            .context("cannot start a helper process")?;
        let mut warden = Warden { process, socket, folder: PathBuf::new() };
        let (folder, _) = channel::receive::<Result<OsString, String>>(&warden.socket).context(LOST)?;
        let refusal = |cause| anyhow!("cannot make a folder in {}: {cause}", scratch_parent.display());
        warden.folder = folder.map_err(refusal)?.into();
        Ok(warden)
    }

    pub fn probe(&self) -> Probe {
        Probe { warden: self.process.id() as i32, generations: 1 }
    }

    /// For the children of a fork server, without the server.
    pub fn probe_of_forks(&self) -> Probe {
        Probe { generations: 2, ..self.probe() }
    }

    pub fn start(
        &self,
        launch: Launch,
        limits: Limits,
        service: Service,
        streams: &[&dyn Stream],
    ) -> Result<()> {
        channel::send(&self.socket, &Order::Start(launch, limits, service), streams).context(LOST)
    }

    pub fn kill(&self) -> Result<Exit> {
        channel::send(&self.socket, &Order::Kill, &[]).and_then(|()| Exit::read(&self.socket)).context(LOST)
    }

    /// Blocks until the program has ended.
    pub fn exit(&self, launch: &Launch) -> Result<Exit> {
        match Exit::read(&self.socket).context(LOST)? {
            exit @ Exit { trouble: 0, .. } => Ok(exit),
            Exit { trouble, .. } => Err(io::Error::from_raw_os_error(trouble))
                .with_context(|| format!("cannot start {}", launch.argv[0].display())),
        }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        let _ = self.socket.hang_up();
        if self.process.wait().is_ok_and(|status| status.code().is_none()) {
            remove_tree(&self.folder);
        }
    }
}
