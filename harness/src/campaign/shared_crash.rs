//! Inputs on which the solution and the reference both crash. They say less than a wrong answer does, so
//! the hunt goes on, and comes back to the first of them only if it finds nothing else.

use std::sync::Mutex;

use super::candidate::Candidate;

#[derive(Default)]
pub struct SharedCrashes(Mutex<Aside>);

#[derive(Default)]
struct Aside {
    first: Option<(u64, Candidate)>,
    count: u64,
    is_closed: bool,
}

impl SharedCrashes {
    /// Where nearly every input crashes, there is nothing else to find.
    pub fn has_room(&self, passed: u64) -> bool {
        let aside = self.0.lock().unwrap();
        !aside.is_closed && aside.count < 4 + 4 * passed
    }

    pub fn set_aside(&self, index: u64, input: Candidate) {
        let Aside { first, count, .. } = &mut *self.0.lock().unwrap();
        *first = first.take().into_iter().chain([(index, input)]).min_by_key(|(index, _)| *index);
        *count += 1;
    }

    /// From now on none is set aside.
    pub fn release(&self) -> Option<(u64, Candidate)> {
        let mut aside = self.0.lock().unwrap();
        aside.is_closed = true;
        aside.first.take()
    }
}
