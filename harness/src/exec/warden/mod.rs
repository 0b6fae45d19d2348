//! The helper process that starts programs: this binary, run again with [`ARGUMENT`].
//!
//! It is small, so that its children neither inherit a large peak memory nor pay for a slow fork.
//! It outlives the harness: once its socket closes, for whatever reason, it kills all that it started
//! and removes its scratch folder.

mod serve;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;

use anyhow::{Context, Result, anyhow};

use super::limits::Limits;
use super::os::channel::{self, Socket, Stream};
use super::os::files::remove_tree;
use super::os::process::{self, Launch, Service};
use super::wire::{Exit, Order};
pub use serve::serve;

pub const ARGUMENT: &str = "--internal-warden";

const LOST: &str = "lost the helper process that runs programs; was it killed?";

/// The harness's end. Dropping it ends the process, its programs and its folder.
pub struct Warden {
    process: Child,
    pub socket: Socket,
    /// The programs' working directory.
    pub folder: PathBuf,
}

impl Warden {
    pub fn new(scratch_parent: &Path) -> Result<Warden> {
        let (socket, theirs) = Socket::pair()?;
        let parent = std::path::absolute(scratch_parent)?;
        let process = process::start_self(&[ARGUMENT.as_ref(), parent.as_ref()], theirs)
            .context("cannot start a helper process")?;
        let mut warden = Warden { process, socket, folder: PathBuf::new() };
        let (folder, _) = channel::receive::<Result<OsString, String>>(&warden.socket).context(LOST)?;
        let refusal = |cause| anyhow!("cannot make a folder in {}: {cause}", scratch_parent.display());
        warden.folder = folder.map_err(refusal)?.into();
        Ok(warden)
    }

    pub fn pid(&self) -> i32 {
        self.process.id() as i32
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
