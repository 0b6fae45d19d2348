//! The harness's end of a warden. Dropping it ends the warden, its programs and its folder.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, anyhow};

use super::wire::{self, Exit, Order};
use super::{Launch, Limits, warden};

const LOST: &str = "lost the helper process that runs programs; was it killed?";

pub struct Leash {
    warden: Child,
    pub socket: UnixStream,
    /// The programs' working directory.
    pub folder: PathBuf,
}

impl Leash {
    pub fn new(scratch_parent: &Path) -> Result<Leash> {
        let (socket, theirs) = UnixStream::pair()?;
        // The link stays good even if the binary is replaced while we run.
        let binary = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let warden = Command::new(binary)
            .arg0("judge")
            .arg(warden::ARGUMENT)
            .arg(std::path::absolute(scratch_parent)?)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start a helper process")?;
        let mut leash = Leash { warden, socket, folder: PathBuf::new() };
        let (folder, _) = wire::receive::<Result<OsString, String>>(&leash.socket).context(LOST)?;
        let refusal = |cause| anyhow!("cannot make a folder in {}: {cause}", scratch_parent.display());
        leash.folder = folder.map_err(refusal)?.into();
        Ok(leash)
    }

    pub fn pid(&self) -> i32 {
        self.warden.id() as i32
    }

    pub fn start(&self, launch: Launch, limits: Limits, descriptors: &[BorrowedFd]) -> Result<()> {
        wire::send(&self.socket, &Order::Start(launch, limits), descriptors).context(LOST)
    }

    pub fn kill(&self) -> Result<Exit> {
        wire::send(&self.socket, &Order::Kill, &[]).context(LOST)?;
        Exit::read(&self.socket).context(LOST)
    }

    /// Blocks until the program has ended.
    pub fn exit(&self, launch: &Launch) -> Result<Exit> {
        match Exit::read(&self.socket).context(LOST)? {
            exit @ Exit { trouble: 0, .. } => Ok(exit),
            Exit { trouble, .. } => Err(io::Error::from_raw_os_error(trouble))
                .with_context(|| format!("cannot start {}", launch.argv[0].display())),
        }
    }

    /// Removes what the last run left in the folder.
    pub fn tidy(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                remove_tree(&entry.path());
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        if self.warden.wait().is_ok_and(|status| status.code().is_none()) {
            remove_tree(&self.folder);
        }
    }
}

/// Removes a folder, even if a program has locked itself out of parts of it.
pub fn remove_tree(folder: &Path) {
    fn unlock(folder: &Path) {
        let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .for_each(|e| unlock(&e.path()));
    }
    if fs::remove_dir_all(folder).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
        unlock(folder);
        let _ = fs::remove_dir_all(folder);
    }
}
