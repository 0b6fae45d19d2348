//! Looks at running processes through `/proc`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use crate::exec::os::launch::Sample;

/// Adds up the descendants of `root` that are at least `generations` below it.
pub fn sample(root: i32, generations: u32, memory_limit: u64) -> Sample {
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
        let stat = Stat::read(Path::new(&format!("/proc/{pid}")));
        sample.is_ending |= visited == 1 && stat.as_ref().is_none_or(|stat| stat.is_zombie);
        let Some(stat) = stat else { continue };
        sample.usage.cpu += stat.cpu;
        sample.usage.memory += stat.resident;
        sample.busy |=
            stat.busy || threads(pid).any(|thread| Stat::read(&thread).is_some_and(|stat| stat.busy));
    }
    if !sample.busy {
        let threads = pids.iter().flat_map(|&pid| threads(pid));
        let waits: String = threads.flat_map(|thread| fs::read_to_string(thread.join("wchan"))).collect();
        sample.is_reading = ["pipe", "poll", "select"].iter().any(|call| waits.contains(call))
            && !waits.contains("nanosleep");
    }
    if pids.len() > 1 && sample.usage.memory > memory_limit {
        // The sum counted shared pages many times. This slower measure splits them fairly.
        sample.usage.memory = pids.into_iter().filter_map(|pid| memory(pid, "smaps_rollup", "\nPss:")).sum();
    }
    sample
}

pub fn children(pid: i32) -> Vec<i32> {
    static KERNEL_LISTS_THEM: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *KERNEL_LISTS_THEM {
        let lists: String =
            threads(pid).filter_map(|task| fs::read_to_string(task.join("children")).ok()).collect();
        return lists.split_whitespace().filter_map(|child| child.parse().ok()).collect();
    }
    entries("/proc")
        .filter(|process| Stat::read(process).is_some_and(|stat| stat.parent == pid))
        .filter_map(|process| process.file_name()?.to_str()?.parse().ok())
        .collect()
}

fn threads(pid: i32) -> impl Iterator<Item = PathBuf> {
    entries(format!("/proc/{pid}/task"))
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The most resident memory that a child of `parent` has had.
pub fn peak_memory_below(parent: i32) -> u64 {
    children(parent).into_iter().filter_map(|pid| memory(pid, "status", "\nVmHWM:")).sum()
}

fn memory(pid: i32, file: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}")).ok()?;
    let kib: u64 = text.split_once(label)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib * 1024)
}

struct Stat {
    busy: bool,
    is_zombie: bool,
    parent: i32,
    /// Includes the children that it has waited for.
    cpu: Duration,
    resident: u64,
}

impl Stat {
    /// Field numbers are those of proc_pid_stat(5). The name before them may hold any character.
    fn read(process: &Path) -> Option<Stat> {
        let bytes = fs::read(process.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let ticks: u64 = (14..=17).map(number).sum::<Option<u64>>()?;
        Some(Stat {
            busy: matches!(*fields.first()?, "R" | "D"),
            is_zombie: fields[0] == "Z",
            parent: number(4)? as i32,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            resident: number(24)? * rustix::param::page_size() as u64,
        })
    }
}
