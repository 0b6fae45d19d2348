//! What every step of a campaign works with.

use std::time::Duration;

use crate::exec::WorkerPool;
use crate::problem::Problem;

#[derive(Clone, Copy)]
pub struct Harness<'a> {
    pub problem: &'a Problem,
    pub pool: &'a WorkerPool,
    pub emit: &'a (dyn Fn(Event) + Sync),
}

pub enum Event {
    Stage { doing: &'static str, total: Option<u64> },
    Step,
    Smaller { values: u64 },
    Slower { cpu: Duration, values: u64 },
}
