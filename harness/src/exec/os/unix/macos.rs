//! What macOS does in place of Linux. Running processes are seen through `libproc`.

#![allow(unsafe_code)]

use std::fs::File;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{io, mem, ptr};

use crate::exec::os::launch::Sample;

/// The unit of `ru_maxrss`.
pub const BYTES_PER_RESIDENT_UNIT: u64 = 1;

const MOST_CHILDREN: usize = 4096;

pub fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn adopt_orphans() {}

/// Orphans go to `launchd`, so they are found by their process group.
pub fn adopts_orphans() -> bool {
    false
}

/// There is no such thing. A program outlives only a warden that is itself killed.
pub fn die_with_parent() -> io::Result<()> {
    Ok(())
}

/// A compiled program gets its stack when it is linked, whatever `ulimit` says.
pub fn stack_cap() -> Option<u64> {
    None
}

pub fn threads_link_statically() -> bool {
    false
}

pub fn can_forbid_lasting_effects() -> bool {
    false
}

pub fn forbid_lasting_effects() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn file_in_memory() -> io::Result<File> {
    tempfile::tempfile()
}

/// It shares its position with the original, and can be written too.
pub fn reopen(file: &File) -> io::Result<File> {
    file.try_clone()
}

pub fn children(pid: i32) -> Vec<i32> {
    let mut pids = vec![0; MOST_CHILDREN];
    // SAFETY: the size is the buffer's own, in bytes.
    unsafe { libc::proc_listchildpids(pid, pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as i32) };
    pids.retain(|&child| child > 0);
    pids
}

/// Adds up the descendants of `root` that are at least `generations` below it.
pub fn sample(root: i32, generations: u32, _memory_limit: u64) -> Sample {
    let mut pids = vec![root];
    for _ in 0..generations {
        pids = pids.into_iter().flat_map(children).collect();
    }
    // With nobody to see, the program is starting or has just ended: it is not stalled.
    let mut sample = Sample { busy: pids.is_empty(), ..Sample::default() };
    let mut visited = 0;
    while let Some(&pid) = pids.get(visited) {
        visited += 1;
        pids.extend(children(pid));
        let task = task_of(pid);
        sample.is_ending |= visited == 1 && task.is_none();
        let Some(task) = task else { continue };
        sample.usage.cpu += duration_of(task.pti_total_user + task.pti_total_system);
        sample.usage.memory += task.pti_resident_size;
        sample.busy |= task.pti_numrunning > 0;
    }
    sample
}

/// Only the present size of a running process is to be had.
pub fn peak_memory_below(parent: i32) -> u64 {
    children(parent).into_iter().filter_map(task_of).map(|task| task.pti_resident_size).sum()
}

/// `None` for a process that has exited.
fn task_of(pid: i32) -> Option<libc::proc_taskinfo> {
    // SAFETY: it is plain integers, for which zero is valid.
    let mut task: libc::proc_taskinfo = unsafe { mem::zeroed() };
    let size = size_of_val(&task) as i32;
    // SAFETY: the size is that of the structure which this flavour fills.
    let filled = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) };
    (filled == size).then_some(task)
}

/// A tick is a nanosecond on Intel, and about 42 on Apple's own chips. Under Rosetta only this source says so.
fn duration_of(ticks: u64) -> Duration {
    static TICKS_IN_A_SECOND: LazyLock<u64> = LazyLock::new(|| {
        let mut frequency: u64 = 1_000_000_000;
        let mut size = size_of_val(&frequency);
        let name = c"hw.tbfrequency".as_ptr();
        // SAFETY: the size is that of the variable, and nothing is set.
        unsafe { libc::sysctlbyname(name, (&raw mut frequency).cast(), &mut size, ptr::null_mut(), 0) };
        frequency.max(1)
    });
    Duration::from_secs_f64(ticks as f64 / *TICKS_IN_A_SECOND as f64)
}
