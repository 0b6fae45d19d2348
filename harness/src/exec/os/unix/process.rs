//! Starts, reaps and kills processes.

#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::kernel;
use crate::exec::limits::{Limits, Usage};
use crate::exec::os::launch::{Launch, RESIDENT_VARIABLE, Service};

/// Holds the number of a fork server's socket. Also spelled in `fork_server.c` and `fork_server.py`.
const SERVER_SOCKET_VARIABLE: &str = "JUDGE_FORK_SERVER";

/// A resident's descriptors start here, out of the way of the program's own.
const FIRST_RESIDENT_DESCRIPTOR: i32 = 100;

/// Makes this binary a warden.
pub const WARDEN_ARGUMENT: &str = "--internal-warden";

/// What the harness says to a warden.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with the program's descriptors, and is answered by one `Exit`.
    Start(Launch, Limits, Service),
    /// Ignored if the program has already ended.
    Kill,
}

/// Starts this binary again, out of reach of the terminal's signals.
pub fn start_self(arguments: &[&OsStr], stdin: File) -> io::Result<Child> {
    let mut command = Command::new(kernel::own_binary()?);
    command.arg0("judge").args(arguments).process_group(0);
    command.stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

/// `descriptors` are its stdin, stdout and stderr, and then those that its service needs. Gives its id.
pub(super) fn start(
    launch: &Launch,
    limits: Limits,
    service: Service,
    folder: &Path,
    descriptors: Vec<OwnedFd>,
) -> io::Result<i32> {
    let ([stdin, stdout, stderr], more) =
        descriptors.split_first_chunk().ok_or(io::ErrorKind::InvalidInput)?;
    let (program, arguments) = launch.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    command.current_dir(folder).env("TMPDIR", folder).env("PWD", folder);
    for (name, value) in &launch.env {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    confine(&mut command, limits, service);
    match (service, more) {
        (Service::ForkServer, [socket]) => {
            fcntl_setfd(socket, FdFlags::empty())?;
            command.env(SERVER_SOCKET_VARIABLE, socket.as_raw_fd().to_string());
        }
        (Service::Resident, _) => {
            let kept: Vec<i32> = more.iter().chain([stdin, stdout, stderr]).map(AsRawFd::as_raw_fd).collect();
            let is_guarded = kernel::can_forbid_lasting_effects();
            command.env(RESIDENT_VARIABLE, if is_guarded { "guarded" } else { "unguarded" });
            let hook = move || {
                // SAFETY: each is open, and nothing of ours has so high a number.
                (FIRST_RESIDENT_DESCRIPTOR..)
                    .zip(&kept)
                    .for_each(|(number, &descriptor)| _ = unsafe { libc::dup2(descriptor, number) });
                if is_guarded { kernel::forbid_lasting_effects() } else { Ok(()) }
            };
            // SAFETY: the warden that calls this has one thread, so the hook may allocate.
            unsafe { command.pre_exec(hook) };
        }
        _ => {}
    }
    Ok(command.spawn()?.id() as i32)
}

pub fn error_number(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}

pub struct Reaped {
    pub pid: i32,
    pub status: i32,
    pub usage: Usage,
}

pub enum Children {
    Reaped(Reaped),
    Running,
    None,
}

/// Reaps any one child. `wait4` alone gives that child's own usage.
pub fn reap(block: bool) -> Children {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    loop {
        // SAFETY: both pointers are to live locals.
        match unsafe { libc::wait4(-1, &mut status, if block { 0 } else { libc::WNOHANG }, &mut usage) } {
            0 => return Children::Running,
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            -1 => return Children::None,
            pid => return Children::Reaped(Reaped { pid, status, usage: measured(&usage) }),
        }
    }
}

fn measured(usage: &libc::rusage) -> Usage {
    let span = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Usage {
        cpu: span(usage.ru_utime) + span(usage.ru_stime),
        memory: usage.ru_maxrss as u64 * kernel::BYTES_PER_RESIDENT_UNIT,
    }
}

/// Makes `command` start in a session of its own, under the limits that the kernel enforces.
///
/// A hook also makes `spawn` use `fork`. With `vfork`, the child would inherit our peak memory.
fn confine(command: &mut Command, limits: Limits, service: Service) {
    let hook = move || {
        rustix::process::setsid()?;
        set_soft_limit(Resource::Core, 0);
        set_soft_limit(Resource::Stack, limits.stack);
        // One byte more than is allowed, so that the file's size shows the excess.
        set_soft_limit(Resource::Fsize, limits.output.saturating_add(1));
        if service == Service::OneRun {
            // Matters only while nobody watches, as when the harness is suspended.
            set_soft_limit(Resource::Cpu, limits.cpu.as_secs().saturating_add(2));
        }
        kernel::die_with_parent()?;
        if service == Service::ForkServer {
            kernel::adopt_orphans();
        }
        Ok(())
    };
    // SAFETY: the hook makes system calls only, and the warden that calls this has one thread.
    unsafe { command.pre_exec(hook) };
}

/// The most that the system lets a program write to one file.
pub fn file_size_cap() -> Option<u64> {
    getrlimit(Resource::Fsize).maximum
}

/// Goes as far as the hard limit allows.
fn set_soft_limit(resource: Resource, value: u64) {
    let maximum = getrlimit(resource).maximum;
    let _ =
        setrlimit(resource, Rlimit { current: Some(maximum.map_or(value, |max| max.min(value))), maximum });
}

pub fn kill(pid: i32) {
    if let Some(pid) = Pid::from_raw(pid) {
        let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
    }
}

pub fn kill_group(leader: i32) {
    if let Some(leader) = Pid::from_raw(leader) {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}

/// Where orphans are not adopted, one that has left the group can be found only while its parent lives.
pub fn kill_with_offspring(leader: i32) {
    let mut family = Vec::from_iter((!kernel::adopts_orphans()).then_some(leader));
    let mut visited = 0;
    while let Some(&pid) = family.get(visited) {
        family.extend(kernel::children(pid));
        visited += 1;
    }
    kill_group(leader);
    family.into_iter().for_each(kill);
}
