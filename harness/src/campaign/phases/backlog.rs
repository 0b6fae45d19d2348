//! The largest inputs that a hunt skipped. Waiting long for the reference at once would delay the bugs
//! that small inputs find, so these get their turn later.

use crate::campaign::candidate::Candidate;
use crate::campaign::policy::{LONG_WAITS, STRIKES};

#[derive(Default)]
pub struct Backlog {
    /// With their indices, the largest last.
    waiting: Vec<(u64, Candidate)>,
    taken: usize,
    waits_in_vain: usize,
    /// One long wait at a time leaves the other workers to the quick cases.
    is_waiting: bool,
}

impl Backlog {
    pub fn offer(&mut self, index: u64, input: &Candidate) {
        let room = if self.waits_in_vain < STRIKES { LONG_WAITS - self.taken } else { 0 };
        let place = self.waiting.partition_point(|(_, other)| other.size < input.size);
        if self.waiting.len() - place < room {
            self.waiting.insert(place, (index, input.clone()));
            self.waiting.drain(..self.waiting.len().saturating_sub(room));
        }
    }

    /// The largest, and how many are waiting.
    pub fn next(&self, may_wait_beside_another: bool) -> Option<(&Candidate, u64)> {
        let (_, largest) = self.waiting.last().filter(|_| may_wait_beside_another || !self.is_waiting)?;
        Some((largest, self.waiting.len() as u64))
    }

    pub fn take(&mut self) -> Option<(u64, Candidate)> {
        let largest = self.waiting.pop()?;
        self.taken += 1;
        self.is_waiting = true;
        Some(largest)
    }

    pub fn finish_wait(&mut self, was_in_vain: bool) {
        self.is_waiting = false;
        self.waits_in_vain += usize::from(was_in_vain);
        if self.waits_in_vain >= STRIKES {
            self.waiting.clear();
        }
    }
}
