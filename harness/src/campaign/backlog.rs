//! The largest inputs that a hunt skipped. Waiting long for the reference at once would delay the bugs
//! that small inputs find, so these get their turn later.

use std::sync::Mutex;

use super::candidate::Candidate;

const MOST_TAKEN: usize = 4;
const MOST_FAILURES: usize = 2;

#[derive(Default)]
pub struct Backlog(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    /// With their cases, the largest last.
    waiting: Vec<(u64, Candidate)>,
    taken: usize,
    failures: usize,
}

impl Backlog {
    pub fn offer(&self, index: u64, input: &Candidate) {
        let Queue { waiting, taken, failures } = &mut *self.0.lock().unwrap();
        let room = if *failures < MOST_FAILURES { MOST_TAKEN - *taken } else { 0 };
        let place = waiting.partition_point(|(_, other)| other.load < input.load);
        if waiting.len() - place < room {
            waiting.insert(place, (index, input.clone()));
            waiting.drain(..waiting.len().saturating_sub(room));
        }
    }

    /// `is_time` is given the largest, and told how many are waiting.
    pub fn take_if(&self, is_time: impl FnOnce(&Candidate, u64) -> bool) -> Option<(u64, Candidate)> {
        let mut queue = self.0.lock().unwrap();
        let waiting = queue.waiting.len() as u64;
        let taken = queue.waiting.pop_if(|(_, input)| is_time(input, waiting))?;
        queue.taken += 1;
        Some(taken)
    }

    /// Whether it wants the next case that could be claimed.
    pub fn is_due(&self, is_time: impl FnOnce(&Candidate, u64) -> bool) -> bool {
        let waiting = &self.0.lock().unwrap().waiting;
        waiting.last().is_some_and(|(_, input)| is_time(input, waiting.len() as u64 + 1))
    }

    /// Notes a long wait that came to nothing.
    pub fn note_failure(&self) {
        let mut queue = self.0.lock().unwrap();
        queue.failures += 1;
        if queue.failures >= MOST_FAILURES {
            queue.waiting.clear();
        }
    }
}
