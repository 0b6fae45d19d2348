//! How many cases a hunt may start, and for how long.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[derive(Default)]
pub struct Budget {
    pub quota: Option<u64>,
    deadline: Option<Duration>,
    /// Nothing else will end a hunt whose cases never count.
    gives_up: bool,
    /// Cases that count toward the quota or are under way, and cases that did not count.
    claimed: AtomicU64,
    missed: AtomicU64,
}

impl Budget {
    pub fn new(quota: Option<u64>, deadline: Option<Duration>, inputs_end: bool) -> Budget {
        Budget { quota, deadline, gives_up: deadline.is_none() && !inputs_end, ..Budget::default() }
    }

    /// Whether one more case may start. The first always may, however late it is.
    pub fn claim(&self, now: Duration) -> bool {
        let (claimed, missed) = (self.claimed.load(Relaxed), self.missed.load(Relaxed));
        let hopeless = self.gives_up && missed > 300 + 100 * claimed;
        let late = claimed + missed > 0 && self.deadline.is_some_and(|deadline| now >= deadline);
        let within_quota = |claimed| self.quota.is_none_or(|quota| claimed < quota).then_some(claimed + 1);
        !hopeless && !late && self.claimed.fetch_update(Relaxed, Relaxed, within_quota).is_ok()
    }

    /// Takes back the claim of a case that did not count.
    pub fn release(&self) {
        self.claimed.fetch_sub(1, Relaxed);
        self.missed.fetch_add(1, Relaxed);
    }
}
