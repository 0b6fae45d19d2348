//! How many cases a phase may start, and for how long.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::campaign::policy::CASES_SURVEYED;

pub struct Budget {
    pub quota: Option<u64>,
    pub time: Option<Duration>,
    /// The source ends by itself, and none of its inputs may be passed over.
    pub is_exhaustive: bool,
    /// Moves on by the time that is given back.
    began: Mutex<Duration>,
    /// Cases that count toward the quota or are under way, and cases that did not count.
    claimed: AtomicU64,
    missed: AtomicU64,
}

impl Budget {
    pub fn new(quota: Option<u64>, time: Option<Duration>, now: Duration, is_exhaustive: bool) -> Budget {
        Budget { quota, time, is_exhaustive, began: now.into(), claimed: 0.into(), missed: 0.into() }
    }

    /// Whether one more case may start. The first always may, however late it is.
    pub fn claim(&self, now: Duration) -> bool {
        let claimed = self.claimed();
        let missed = self.missed.load(Relaxed);
        // Nothing else would end a hunt whose cases never count.
        let is_hopeless =
            self.time.is_none() && !self.is_exhaustive && missed > CASES_SURVEYED * (1 + claimed / 3);
        let is_late = claimed + missed > 0 && self.time_left(now).is_zero();
        let within_quota = |claimed| self.quota.is_none_or(|quota| claimed < quota).then_some(claimed + 1);
        !is_hopeless && !is_late && self.claimed.fetch_update(Relaxed, Relaxed, within_quota).is_ok()
    }

    /// Claims a case that must run whatever the budget.
    pub fn overdraw(&self) {
        self.claimed.fetch_add(1, Relaxed);
    }

    /// A case that does not count gives its claim back.
    pub fn finish(&self, counts: bool) {
        if !counts {
            self.claimed.fetch_sub(1, Relaxed);
            self.missed.fetch_add(1, Relaxed);
        }
    }

    pub fn claimed(&self) -> u64 {
        self.claimed.load(Relaxed)
    }

    pub fn elapsed(&self, now: Duration) -> Duration {
        now.saturating_sub(*self.began.lock().unwrap())
    }

    pub fn give_back(&self, time: Duration) {
        *self.began.lock().unwrap() += time;
    }

    pub fn time_left(&self, now: Duration) -> Duration {
        self.time.map_or(Duration::MAX, |time| time.saturating_sub(self.elapsed(now)))
    }

    /// Whether half of the time is gone, or the quota has room only for `reserved` more cases.
    pub fn is_running_out(&self, now: Duration, reserved: u64) -> bool {
        self.time.is_some_and(|time| self.elapsed(now) >= time / 2)
            || self.quota.is_some_and(|quota| self.claimed() + reserved > quota)
    }
}
