//! Keeps a slow solution's runs on inputs that no reference can do from crowding out those that are compared.

use std::sync::Mutex;
use std::time::Duration;

use super::candidate::{Candidate, Load};

const FREE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Ration(Mutex<Uncompared>);

#[derive(Default)]
struct Uncompared {
    spent: Duration,
    /// The largest that have been run.
    largest: Vec<Load>,
}

impl Ration {
    /// They may have a quarter of the time that all workers have `worked`.
    pub fn is_spent(&self, worked: Duration) -> bool {
        self.0.lock().unwrap().spent > FREE + worked / 4
    }

    /// An input larger than any that has been run is always run.
    pub fn has_run_as_much(&self, input: &Candidate) -> bool {
        self.0.lock().unwrap().largest.iter().any(|own| own.covers(&whole_load(input)))
    }

    pub fn note(&self, input: &Candidate, cpu: Duration) {
        let (Uncompared { spent, largest }, load) = (&mut *self.0.lock().unwrap(), whole_load(input));
        *spent += cpu;
        if !largest.iter().any(|own| own.covers(&load)) {
            largest.retain(|own| !load.covers(own));
            largest.push(load);
        }
    }
}

fn whole_load(input: &Candidate) -> Load {
    Load { values: input.values, ..input.load }
}
