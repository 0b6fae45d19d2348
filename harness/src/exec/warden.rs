//! The helper process that starts programs for one runner: this binary, run again with [`ARGUMENT`].
//!
//! It is small, so that its children neither inherit a large peak memory nor pay for a slow fork.
//! It outlives the harness: once its socket closes, for whatever reason, it kills all that it started
//! and removes its scratch folder.

use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::sys::{self, Children, Reaped};
use super::wire::{self, Exit, Order};
use super::{Launch, Limits, Usage, leash, tree};

pub const ARGUMENT: &str = "--internal-warden";

/// Serves the socket on stdin, with a scratch folder made inside `parent`.
pub fn serve(parent: &Path) -> io::Result<()> {
    let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (signals, alarm) = UnixStream::pair()?;
    // Catching the others keeps a solution's `kill(getppid(), …)`, or a `pkill`, from ending our watch.
    for signal in [SIGCHLD, SIGINT, SIGTERM, SIGHUP] {
        signal_hook::low_level::pipe::register(signal, alarm.try_clone()?)?;
    }
    sys::adopt_orphans()?;

    let folder = match tempfile::Builder::new().prefix("judge-").tempdir_in(parent) {
        Ok(folder) => folder.keep(),
        Err(error) => return wire::send(&harness, &Err::<(), _>(error.to_string()), &[]),
    };
    let warden = Warden { harness, signals, folder };
    wire::send(&warden.harness, &Ok::<_, ()>(warden.folder.as_os_str()), &[])?;
    loop {
        if let (Order::Start(launch, limits), descriptors) = wire::receive(&warden.harness)? {
            warden.run(&launch, limits, descriptors)?.write(&warden.harness)?;
        }
    }
}

struct Warden {
    harness: UnixStream,
    signals: UnixStream,
    folder: PathBuf,
}

impl Warden {
    fn run(&self, launch: &Launch, limits: Limits, descriptors: Vec<OwnedFd>) -> io::Result<Exit> {
        let pid = match self.spawn(launch, limits, descriptors) {
            Ok(pid) => pid,
            Err(error) => {
                let trouble = error.raw_os_error().unwrap_or(libc::EINVAL);
                return Ok(Exit { status: 0, usage: Usage::default(), trouble });
            }
        };
        let reaped = self.wait_for(pid);
        if !cfg!(target_os = "linux") {
            sys::kill_group(pid);
        }
        sweep();
        reaped.map(|Reaped { status, usage, .. }| Exit { status, usage, trouble: 0 })
    }

    fn spawn(&self, launch: &Launch, limits: Limits, descriptors: Vec<OwnedFd>) -> io::Result<i32> {
        let mut descriptors = descriptors.into_iter();
        let mut next = || descriptors.next().ok_or(io::ErrorKind::InvalidInput);
        let (program, arguments) = launch.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(next()?).stdout(next()?).stderr(next()?);
        command.current_dir(&self.folder).env("TMPDIR", &self.folder).env("PWD", &self.folder);
        command.envs(launch.env.iter().cloned());
        let server_socket = next().ok();
        if let Some(socket) = &server_socket {
            fcntl_setfd(socket, FdFlags::empty())?;
            command.env(wire::SERVER_SOCKET_VARIABLE, socket.as_raw_fd().to_string());
        }
        sys::confine(&mut command, limits, server_socket.is_some());
        Ok(command.spawn()?.id() as i32)
    }

    fn wait_for(&self, pid: i32) -> io::Result<Reaped> {
        loop {
            let mut events =
                [PollFd::new(&self.signals, PollFlags::IN), PollFd::new(&self.harness, PollFlags::IN)];
            retry_on_intr(|| poll(&mut events, None))?;
            let [signalled, ordered] = events.map(|event| !event.revents().is_empty());
            if ordered {
                // Not yet reaped, so the id is still the program's own.
                sys::kill_group(pid);
                wire::receive::<Order>(&self.harness)?;
            }
            if signalled {
                let _ = (&self.signals).read(&mut [0; 64])?;
            }
            while let Children::Reaped(reaped) = sys::reap(false) {
                if reaped.pid == pid {
                    return Ok(reaped);
                }
            }
        }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        leash::remove_tree(&self.folder);
    }
}

/// Kills every descendant, a generation at a time: each death hands us the next one as orphans.
/// Only our own unreaped children are signalled, so no id can have been reused.
fn sweep() {
    loop {
        match sys::reap(false) {
            Children::None => return,
            Children::Reaped(_) => {}
            Children::Running => {
                let children = tree::children(std::process::id() as i32);
                children.iter().copied().for_each(sys::kill);
                sys::reap(!children.is_empty());
            }
        }
    }
}
