//! What only Linux has.

#![allow(unsafe_code)]

mod seccomp;
mod tree;

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use rustix::process::{Resource, Signal, getrlimit};

pub use seccomp::{can_forbid_lasting_effects, forbid_lasting_effects};
pub use tree::{children, peak_memory_below, sample};

/// The unit of `ru_maxrss`.
pub const BYTES_PER_RESIDENT_UNIT: u64 = 1024;

/// The link stays good even if the binary is replaced while we run.
pub fn own_binary() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Makes this process the parent of any descendant that loses its own. Survives `exec`.
pub fn adopt_orphans() {
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// An emulator may refuse it.
pub fn adopts_orphans() -> bool {
    rustix::process::child_subreaper().is_ok_and(|reaper| reaper.is_some())
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// The most that the system lets a program's stack be.
pub fn stack_cap() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
}

/// Before glibc 2.34, a statically linked program that starts a thread may crash.
pub fn threads_link_statically() -> bool {
    #[cfg(target_env = "gnu")]
    {
        // SAFETY: the function returns a static C string.
        let version = unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }.to_string_lossy();
        version.split('.').map_while(|part| part.parse::<u32>().ok()).ge([2, 34])
    }
    #[cfg(not(target_env = "gnu"))]
    false
}

/// A file that needs no disk, and vanishes with its last descriptor.
pub fn file_in_memory() -> io::Result<File> {
    let in_memory = rustix::fs::memfd_create("judge", rustix::fs::MemfdFlags::CLOEXEC);
    in_memory.map(File::from).or_else(|_| tempfile::tempfile())
}

/// The same file, read-only.
pub fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd())).or_else(|_| file.try_clone())
}
