//! Learns which inputs a slow reference can do, so that little time goes on those that it cannot.

use std::time::Duration;

use crate::campaign::candidate::Candidate;
use crate::description::Bulk;

/// Nothing is known of a reference before its first answer, not even how long it takes to start.
const FIRST_WAIT: Duration = Duration::from_secs(3);
const BASE_WAIT: Duration = Duration::from_millis(100);

/// Enough for a linear solution in a slow language.
const PER_VALUE: Duration = Duration::from_micros(5);

#[derive(Default)]
pub struct Reach {
    /// The largest inputs that it answered, and the smallest that it was too slow for.
    answered: Vec<Bulk>,
    too_slow: Vec<Bulk>,
    /// From this many values on, its answers are not believed.
    cap: Option<u64>,
    quickest: Option<Duration>,
    wasted: Duration,
}

fn covers(big: &Bulk, small: &Bulk) -> bool {
    big.values >= small.values && big.bits >= small.bits
}

impl Reach {
    pub fn cap_at(&mut self, values: u64) {
        self.cap = self.cap.into_iter().chain([values]).min();
    }

    pub fn is_trusted_with(&self, bulk: &Bulk) -> bool {
        self.cap.is_none_or(|cap| bulk.values < cap)
    }

    pub fn is_worth_trying(&self, bulk: &Bulk, elapsed: Duration) -> bool {
        let may_explore = self.wasted < BASE_WAIT * 3 + elapsed / 5;
        match (self.was_too_slow_for_less(bulk), self.has_answered_more(bulk)) {
            (false, true) => true,
            (false, false) | (true, true) => may_explore,
            // One slow input may have been a fluke, so now and then the limit is tried again.
            (true, false) => {
                let largest = self.answered.iter().map(|answered| answered.values).max().unwrap_or(0);
                self.wasted < elapsed / 10 && bulk.values <= largest + 4
            }
        }
    }

    pub fn usual_wait(&self, input: &Candidate, elapsed: Duration) -> Duration {
        match self.quickest {
            Some(quickest) if !(input.is_full_size && self.too_slow.is_empty()) => {
                let reading = PER_VALUE * input.values.min(400_000) as u32;
                BASE_WAIT + quickest * 3 + reading + (elapsed / 50).min(FIRST_WAIT)
            }
            _ => FIRST_WAIT,
        }
    }

    pub fn was_too_slow_for_less(&self, bulk: &Bulk) -> bool {
        self.too_slow.iter().any(|slow| covers(bulk, slow))
    }

    fn has_answered_more(&self, bulk: &Bulk) -> bool {
        self.answered.iter().any(|answered| covers(answered, bulk))
    }

    pub fn note_answer(&mut self, bulk: Bulk, cpu: Duration) {
        self.quickest = Some(self.quickest.map_or(cpu, |quickest| quickest.min(cpu)));
        self.too_slow.retain(|slow| !covers(&bulk, slow));
        if !self.has_answered_more(&bulk) {
            self.answered.retain(|answered| !covers(&bulk, answered));
            self.answered.push(bulk);
        }
    }

    pub fn note_too_slow(&mut self, bulk: Bulk, wasted: Duration) {
        self.wasted += wasted;
        if !self.was_too_slow_for_less(&bulk) {
            self.too_slow.retain(|slow| !covers(slow, &bulk));
            self.too_slow.push(bulk);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_and_magnitude_are_learnt_apart() {
        let bulk = |values, bits| Bulk { values, bits };
        let mut reach = Reach::default();
        reach.note_answer(bulk(8, 3), Duration::from_millis(1));
        reach.note_too_slow(bulk(3, 12), BASE_WAIT);
        reach.note_too_slow(bulk(30, 2), BASE_WAIT);
        assert!(reach.is_worth_trying(&bulk(8, 2), Duration::ZERO));
        assert!(reach.is_worth_trying(&bulk(12, 4), Duration::ZERO));
        assert!(!reach.is_worth_trying(&bulk(13, 12), Duration::ZERO));
        assert!(!reach.is_worth_trying(&bulk(31, 2), Duration::ZERO));
    }
}
