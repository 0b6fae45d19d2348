//! The largest inputs that a hunt skipped. Waiting long for the reference at once would delay the bugs
//! that small inputs find, so these get their turn later.

use crate::campaign::candidate::Candidate;
use crate::campaign::evaluation::Attempt;
use crate::campaign::policy::{LONG_WAITS, STRIKES};

#[derive(Default)]
pub struct Backlog {
    /// The largest last.
    waiting: Vec<Skipped>,
    taken: usize,
    waits_in_vain: usize,
    /// One long wait at a time leaves the other workers to the quick cases.
    is_waiting: bool,
    /// Waits of about the solution's own time that were in vain, less those that were not.
    peer_doubts: isize,
}

pub struct Skipped {
    pub index: u64,
    pub input: Candidate,
    /// The solution's run, which may have been long, and need not be repeated.
    pub attempt: Attempt,
}

impl Backlog {
    pub fn offer(&mut self, index: u64, input: &Candidate, attempt: &Attempt) {
        let room = if self.waits_in_vain < STRIKES { LONG_WAITS - self.taken } else { 0 };
        let place = self.waiting.partition_point(|other| other.input.size < input.size);
        if self.waiting.len() - place < room {
            self.waiting.insert(place, Skipped { index, input: input.clone(), attempt: attempt.clone() });
            self.waiting.drain(..self.waiting.len().saturating_sub(room));
        }
    }

    /// The largest, and how many are waiting.
    pub fn next(&self, may_wait_beside_another: bool) -> Option<(&Candidate, u64)> {
        let largest = self.waiting.last().filter(|_| may_wait_beside_another || !self.is_waiting)?;
        Some((&largest.input, self.waiting.len() as u64))
    }

    pub fn take(&mut self) -> Option<Skipped> {
        let largest = self.waiting.pop()?;
        self.taken += 1;
        self.is_waiting = true;
        Some(largest)
    }

    pub fn may_have_a_peer(&self) -> bool {
        self.peer_doubts < STRIKES as isize
    }

    pub fn note_peer_wait(&mut self, was_in_vain: bool) {
        self.peer_doubts += if was_in_vain { 1 } else { -1 };
    }

    pub fn finish_wait(&mut self, was_in_vain: bool) {
        self.is_waiting = false;
        self.waits_in_vain += usize::from(was_in_vain);
        if self.waits_in_vain >= STRIKES {
            self.waiting.clear();
        }
    }
}
