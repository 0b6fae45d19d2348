//! How many cases a hunt may start, and for how long.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[derive(Default)]
pub struct Budget {
    pub quota: Option<u64>,
    time: Option<Range<Duration>>,
    /// What [`Budget::prolong`] adds to the time.
    pub overtime: Duration,
    is_prolonged: AtomicBool,
    pub inputs_end: bool,
    /// Cases that count toward the quota or are under way, and cases that did not count.
    claimed: AtomicU64,
    missed: AtomicU64,
    has_finished_one: AtomicBool,
    was_cut_short: AtomicBool,
}

impl Budget {
    pub fn new(quota: Option<u64>, time: Option<Duration>, now: Duration, inputs_end: bool) -> Budget {
        Budget { quota, time: time.map(|time| now..now + time), inputs_end, ..Budget::default() }
    }

    /// Whether one more case may start. The first always may, however late it is.
    pub fn claim(&self, now: Duration) -> bool {
        let (claimed, missed) = (self.claimed.load(Relaxed), self.missed.load(Relaxed));
        // Nothing else would end a hunt whose cases never count.
        let hopeless = self.time.is_none() && !self.inputs_end && missed > 300 + 100 * claimed;
        let late = claimed + missed > 0 && self.time_left(now).is_zero();
        let within_quota = |claimed| self.quota.is_none_or(|quota| claimed < quota).then_some(claimed + 1);
        !hopeless && !late && self.claimed.fetch_update(Relaxed, Relaxed, within_quota).is_ok()
    }

    /// A case that does not count gives its claim back.
    pub fn finish(&self, counts: bool) {
        self.has_finished_one.store(true, Relaxed);
        if !counts {
            self.claimed.fetch_sub(1, Relaxed);
            self.missed.fetch_add(1, Relaxed);
        }
    }

    /// When a case that starts now must be given up between two of its runs.
    pub fn deadline_of_runs(&self) -> Duration {
        self.end().filter(|_| self.has_finished_one.load(Relaxed)).unwrap_or(Duration::MAX)
    }

    fn end(&self) -> Option<Duration> {
        let overtime = if self.is_prolonged.load(Relaxed) { self.overtime } else { Duration::ZERO };
        self.time.as_ref().map(|time| time.end + overtime)
    }

    pub fn prolong(&self) {
        self.is_prolonged.store(true, Relaxed);
    }

    pub fn cut_short(&self) {
        self.was_cut_short.store(true, Relaxed);
    }

    pub fn was_cut_short(&self) -> bool {
        self.was_cut_short.load(Relaxed)
    }

    pub fn time_left(&self, now: Duration) -> Duration {
        self.end().map_or(Duration::MAX, |end| end.saturating_sub(now))
    }

    /// `None` unless the time is all that ends the hunt.
    pub fn time_used(&self, now: Duration) -> Option<Duration> {
        self.time
            .as_ref()
            .filter(|_| self.quota.is_none() && !self.inputs_end)
            .map(|time| now.saturating_sub(time.start))
    }

    /// Whether half of the time is gone, or the quota has room only for `reserved` more cases.
    pub fn is_running_out(&self, now: Duration, reserved: u64) -> bool {
        self.time.as_ref().is_some_and(|time| now >= (time.start + time.end) / 2)
            || self.quota.is_some_and(|quota| self.claimed.load(Relaxed) + reserved > quota)
    }
}
