//! The ways in which one program can be started, and which of them it is still trusted with.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::os::Launch;

/// Resident runs number 20, 600, 18,000 and so on are samples, and so are any more that cost a hundredth of the time.
const FIRST_SAMPLE: u64 = 20;
const SAMPLE_SPACING: u64 = 30;
const SAMPLE_SHARE: u32 = 100;

#[derive(Debug)]
pub struct Executable {
    pub id: u64,
    pub launch: Launch,
    pub fork_server: Option<Launch>,
    pub resident: Option<Launch>,
    /// Its output ends in bytes that are no text, and gives no verdict.
    pub is_traced: bool,
    may_fork: AtomicBool,
    may_reside: AtomicBool,
    sampling: Mutex<Sampling>,
}

#[derive(Debug)]
struct Sampling {
    runs: u64,
    due_run: u64,
    due_time: Duration,
}

impl Executable {
    pub fn new(launch: Launch) -> Executable {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Executable {
            id: NEXT_ID.fetch_add(1, Relaxed),
            launch,
            fork_server: None,
            resident: None,
            is_traced: false,
            may_fork: true.into(),
            may_reside: true.into(),
            sampling: Sampling { runs: 0, due_run: FIRST_SAMPLE, due_time: Duration::MAX }.into(),
        }
    }

    pub fn fork_server(&self) -> Option<&Launch> {
        self.fork_server.as_ref().filter(|_| self.may_fork.load(Relaxed))
    }

    pub fn resident(&self) -> Option<&Launch> {
        self.resident.as_ref().filter(|_| self.may_reside.load(Relaxed))
    }

    pub fn end_residence(&self) {
        self.may_reside.store(false, Relaxed);
    }

    /// From now on, every run of it is a new process.
    pub fn step_down(&self) {
        self.end_residence();
        self.may_fork.store(false, Relaxed);
    }

    pub fn has_stepped_down(&self) -> bool {
        !self.may_fork.load(Relaxed)
    }

    /// Counts a resident run, and tells whether to repeat it in a new process.
    pub(super) fn is_sample_due(&self, now: Duration) -> bool {
        let Sampling { runs, due_run, due_time } = &mut *self.sampling.lock().unwrap();
        *runs += 1;
        // One that gives no verdict need not prove that residence changes nothing.
        let is_due = !self.is_traced && (runs == due_run || now >= *due_time);
        if runs == due_run {
            *due_run *= SAMPLE_SPACING;
        }
        if is_due {
            *due_time = Duration::MAX;
        }
        is_due
    }

    pub(super) fn note_sample(&self, began: Duration, now: Duration) {
        self.sampling.lock().unwrap().due_time = now + now.saturating_sub(began) * SAMPLE_SHARE;
    }
}
