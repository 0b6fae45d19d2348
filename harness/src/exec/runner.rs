//! One thread's executors, from the quickest to the surest, and the one place where a result is confirmed.

use std::sync::{Arc, RwLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::dialogue::{self, Conversation};
use super::executable::Executable;
use super::job::{Executor, Job, Run};
use super::limits::Limits;
use super::workspace::Workspace;
use crate::support::interrupt::Interrupted;

/// A sample is no verdict, and must not fail for a slow start.
const START_ALLOWANCE: Duration = Duration::from_secs(3);
const NO_EXECUTOR: &str = "no executor can run the program";

/// How far a run can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isolation {
    /// On the quickest executor that takes it.
    Shared,
    /// In a new process.
    NewProcess,
    /// In a new process, while every other worker waits.
    Alone,
}

/// The time since some fixed moment.
pub type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("the time is up")]
pub struct OutOfTime;

/// A run has shown that the work is pointless, which is no fault and needs no repeat.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Moot(pub String);

pub struct Runner {
    /// The last one starts new processes.
    executors: Vec<Box<dyn Executor>>,
    dialogue: Option<[Workspace; 2]>,
    /// Shared by all workers: read during a run, written during a run alone.
    machine: Arc<RwLock<()>>,
    clock: Clock,
    deadline: Duration,
    isolation: Isolation,
    lowest_used: Isolation,
}

impl Runner {
    pub fn new(executors: Vec<Box<dyn Executor>>, machine: Arc<RwLock<()>>, clock: Clock) -> Runner {
        Runner {
            executors,
            dialogue: None,
            machine,
            clock,
            deadline: Duration::MAX,
            isolation: Isolation::NewProcess,
            lowest_used: Isolation::NewProcess,
        }
    }

    /// Does `work` with its runs on the isolation `first`, and then again higher up for as long as its
    /// result `needs` more than it got. An error always needs new processes.
    pub fn confirmed<T>(
        &mut self,
        first: Isolation,
        mut work: impl FnMut(&mut Runner) -> Result<T>,
        needs: impl Fn(&T) -> Isolation,
    ) -> Result<T> {
        let mut isolation = first;
        loop {
            (self.isolation, self.lowest_used) = (isolation, isolation.max(Isolation::NewProcess));
            let result = work(self);
            let used = self.lowest_used;
            (self.isolation, self.lowest_used) = (Isolation::NewProcess, Isolation::NewProcess);
            isolation = match &result {
                Ok(value) => needs(value),
                Err(error) if error.is::<Interrupted>() || error.is::<OutOfTime>() || error.is::<Moot>() => {
                    return result;
                }
                Err(_) => Isolation::NewProcess,
            };
            if isolation <= used {
                return result;
            }
        }
    }

    /// For work whose result is believed unless it is an error.
    pub fn quickly<T>(&mut self, work: impl FnMut(&mut Runner) -> Result<T>) -> Result<T> {
        self.confirmed(Isolation::Shared, work, |_| Isolation::Shared)
    }

    /// Does `work`, but fails with [`OutOfTime`] rather than start one of its runs after `deadline`.
    pub fn until<T>(&mut self, deadline: Duration, work: impl FnOnce(&mut Runner) -> T) -> T {
        self.deadline = deadline;
        let result = work(self);
        self.deadline = Duration::MAX;
        result
    }

    /// The least trusted isolation that the work in progress has used.
    pub fn lowest_used(&self) -> Isolation {
        self.lowest_used
    }

    /// Outside [`Runner::confirmed`], it is a new process.
    pub fn run(&mut self, job: Job) -> Result<Run> {
        ensure!(self.now() < self.deadline, OutOfTime);
        let _turn = take_turn(&self.machine, self.isolation);
        let (spawner, quick) = self.executors.split_last_mut().expect("a runner has executors");
        for executor in quick.iter_mut().filter(|_| self.isolation == Isolation::Shared) {
            let Some(run) = executor.run(job)? else { continue };
            let began = (self.clock)();
            if executor.shares_a_process() && run.exit_code().is_some() && job.program.is_sample_due(began) {
                let limits = Limits {
                    cpu: job.limits.cpu + START_ALLOWANCE,
                    wall: job.limits.wall + START_ALLOWANCE,
                    ..job.limits
                };
                let fresh = spawner.run(Job { limits, ..job })?.context(NO_EXECUTOR)?;
                job.program.note_sample(began, (self.clock)());
                if fresh.termination != run.termination || fresh.stdout.in_memory() != run.stdout.in_memory()
                {
                    job.program.end_residence();
                    match job.limits.nearly_broken_by(fresh.usage) {
                        true => break,
                        false => return Ok(fresh),
                    }
                }
            }
            self.lowest_used = Isolation::Shared;
            return Ok(run);
        }
        spawner.run(job)?.context(NO_EXECUTOR)
    }

    /// Says which jobs of one program will probably come next.
    pub fn expect(&mut self, jobs: &[Job]) {
        self.executors.iter_mut().for_each(|executor| executor.expect(jobs));
    }

    /// Runs a solution against an interactor, both as new processes.
    pub fn converse(&mut self, solution: Job, interactor: Job, accepted: i32) -> Result<Conversation> {
        ensure!(self.now() < self.deadline, OutOfTime);
        let _turn = take_turn(&self.machine, self.isolation);
        let open = || anyhow::Ok([Workspace::new()?, Workspace::new()?]);
        let workspaces = self.dialogue.take().map_or_else(open, Ok)?;
        dialogue::converse(self.dialogue.insert(workspaces), [solution, interactor], accepted)
    }

    pub fn dismiss(&mut self, program: &Executable) {
        self.executors.iter_mut().for_each(|executor| executor.dismiss(program));
    }

    pub fn now(&self) -> Duration {
        (self.clock)()
    }
}

fn take_turn(machine: &RwLock<()>, isolation: Isolation) -> impl Sized {
    if isolation == Isolation::Alone { (None, Some(machine.write())) } else { (Some(machine.read()), None) }
}
