//! The threads that run cases, each with a [`Worker`] that lasts from one stage to the next.

use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::trial::Worker;

pub struct Crew {
    pool: ThreadPool,
    workers: Vec<Mutex<Worker>>,
}

impl Crew {
    pub fn new(size: usize) -> Result<Crew> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(size)
            .build()
            .context("cannot start the workers; lower -j")?;
        let first = Worker::default();
        Ok(Crew { pool, workers: (0..size).map(|_| Mutex::new(first.colleague())).collect() })
    }

    /// Gives the same task to every worker at once.
    pub fn all<T: Send>(&self, task: impl Fn(&mut Worker) -> T + Sync) -> Vec<T> {
        self.pool.broadcast(|thread| task(&mut self.worker(thread.index())))
    }

    /// Hands out the items in order, each to the next free worker. Results keep that order.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], task: impl Fn(&mut Worker, &I) -> T + Sync) -> Vec<T> {
        let work = |(position, item)| {
            (position, task(&mut self.worker(rayon::current_thread_index().unwrap_or(0)), item))
        };
        let mut results: Vec<(usize, T)> =
            self.pool.install(|| items.iter().enumerate().par_bridge().map(work).collect());
        results.sort_by_key(|(position, _)| *position);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// A worker for the calling thread, for work that goes one step at a time.
    pub fn one(&self) -> MutexGuard<'_, Worker> {
        self.worker(0)
    }

    fn worker(&self, index: usize) -> MutexGuard<'_, Worker> {
        self.workers[index].lock().unwrap()
    }
}
