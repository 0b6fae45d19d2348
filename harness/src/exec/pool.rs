//! The threads that run cases, each with a [`Runner`] that lasts from one stage to the next.

use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::fork::Forker;
use super::job::{Executor, Job};
use super::os::time_suspended;
use super::resident::Residents;
use super::runner::{Clock, Runner};
use super::spawn::Spawner;
use crate::support::interrupt::Cancellation;

pub struct WorkerPool {
    pub threads: ThreadPool,
    runners: Vec<Mutex<Runner>>,
    clock: Clock,
}

impl WorkerPool {
    /// With no `size`, one worker for each core.
    pub fn new(size: Option<u16>, only_new_processes: bool) -> Result<WorkerPool> {
        let size = size.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from);
        let began = Instant::now();
        let suspended = time_suspended();
        let clock = move || began.elapsed().saturating_sub(time_suspended() - suspended);
        WorkerPool::of(size, Arc::new(clock), || match only_new_processes {
            true => vec![Box::<Spawner>::default()],
            false => vec![Box::<Residents>::default(), Box::<Forker>::default(), Box::<Spawner>::default()],
        })
    }

    /// The workers are cancelled together with the calling thread.
    pub fn of(
        size: usize,
        clock: Clock,
        executors: impl Fn() -> Vec<Box<dyn Executor>>,
    ) -> Result<WorkerPool> {
        let start = |worker: ThreadBuilder| {
            let cancellation = Cancellation::current();
            thread::Builder::new().spawn(move || cancellation.enter(|| worker.run())).map(drop)
        };
        let threads = ThreadPoolBuilder::new().num_threads(size).spawn_handler(start).build();
        let machine = Arc::default();
        let runner = |_| Mutex::new(Runner::new(executors(), Arc::clone(&machine), Arc::clone(&clock)));
        let runners = (0..size).map(runner).collect();
        Ok(WorkerPool { threads: threads.context("cannot start the workers; lower -j")?, runners, clock })
    }

    pub fn now(&self) -> Duration {
        (self.clock)()
    }

    pub fn size(&self) -> usize {
        self.runners.len()
    }

    /// Gives the same task to every worker at once.
    pub fn all<T: Send>(&self, task: impl Fn(&mut Runner) -> T + Sync) -> Vec<T> {
        self.threads.broadcast(|_| task(&mut self.one()))
    }

    /// Hands out the items in order, each to the next free worker. Results keep that order.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], task: impl Fn(&mut Runner, &I) -> T + Sync) -> Vec<T> {
        let work = |(position, item)| (position, task(&mut self.one(), item));
        let mut results: Vec<(usize, T)> =
            self.threads.install(|| items.iter().enumerate().par_bridge().map(work).collect());
        results.sort_by_key(|(position, _)| *position);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// The calling worker's runner. Any other thread borrows the first, for work that goes one step at a time.
    pub fn one(&self) -> MutexGuard<'_, Runner> {
        self.runners[self.threads.current_thread_index().unwrap_or(0)].lock().unwrap()
    }
}

/// The executors that spare a program its start, and whether each takes it.
pub struct QuickWays {
    pub resides: bool,
    pub forks: bool,
}

impl QuickWays {
    pub fn for_job(job: Job) -> Result<QuickWays> {
        let takes =
            |executor: &mut dyn Executor| anyhow::Ok(executor.run(job)?.is_some_and(|run| run.succeeded()));
        Ok(QuickWays { resides: takes(&mut Residents::default())?, forks: takes(&mut Forker::default())? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::interrupt;

    #[test]
    fn workers_are_cancelled_with_the_run_that_made_them() {
        let run = Cancellation::default();
        let ours = run.enter(|| WorkerPool::new(Some(2), true)).unwrap();
        let another = WorkerPool::new(Some(2), true).unwrap();
        run.cancel();
        assert_eq!(ours.all(|_| interrupt::requested()), [true, true]);
        assert_eq!(another.all(|_| interrupt::requested()), [false, false]);
    }
}
