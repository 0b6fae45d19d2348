//! What every step of a campaign works with.

use super::events::{Event, Stage};
use crate::exec::WorkerPool;
use crate::problem::Problem;

#[derive(Clone, Copy)]
pub struct Harness<'a> {
    pub problem: &'a Problem,
    pub pool: &'a WorkerPool,
    pub emit: &'a (dyn Fn(Event) + Sync),
}

impl Harness<'_> {
    pub fn begin(&self, stage: Stage, total: Option<u64>) {
        (self.emit)(Event::Stage { stage, total });
    }

    pub fn step(&self) {
        (self.emit)(Event::Step);
    }
}
