//! Keeps a slow solution's runs on inputs that no reference can do from crowding out those that are compared.

use std::sync::Mutex;
use std::time::Duration;

use super::candidate::{Candidate, Load};

const FREE: Duration = Duration::from_millis(500);
/// Once a run has taken this long, two at a time might hold up every worker.
const LONG_RUN: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Ration(Mutex<Uncompared>);

#[derive(Default)]
struct Uncompared {
    spent: Duration,
    longest: Duration,
    under_way: usize,
    /// The largest that have been started.
    largest: Vec<Load>,
}

/// Work that may take long is under way for as long as this lives.
pub struct LongRun<'a>(&'a Ration);

impl Ration {
    /// They may have a quarter of the time that all workers have `worked`, and more for a new largest input.
    pub fn admits(&self, input: &Candidate, worked: Duration) -> bool {
        let own = self.0.lock().unwrap();
        if own.under_way > 0 && own.longest > LONG_RUN {
            return input.is_full_size && own.largest.iter().all(|load| load.values < input.values);
        }
        own.spent <= FREE + worked / 4 || !own.largest.iter().any(|load| load.covers(&whole_load(input)))
    }

    pub fn is_idle(&self) -> bool {
        self.0.lock().unwrap().under_way == 0
    }

    pub fn start(&self, input: &Candidate) -> LongRun<'_> {
        let (Uncompared { under_way, largest, .. }, load) = (&mut *self.0.lock().unwrap(), whole_load(input));
        *under_way += 1;
        if !largest.iter().any(|own| own.covers(&load)) {
            largest.retain(|own| !load.covers(own));
            largest.push(load);
        }
        LongRun(self)
    }

    pub fn charge(&self, cpu: Duration) {
        let mut own = self.0.lock().unwrap();
        (own.spent, own.longest) = (own.spent + cpu, own.longest.max(cpu));
    }
}

impl Drop for LongRun<'_> {
    fn drop(&mut self) {
        self.0.0.lock().unwrap().under_way -= 1;
    }
}

fn whole_load(input: &Candidate) -> Load {
    Load { values: input.values, ..input.load }
}
