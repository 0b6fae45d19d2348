//! One thread's way to run programs: its executors, from the quickest to the one that starts new processes.

use std::sync::{Arc, RwLock};
use std::time::Duration;

use anyhow::{Context, Result};

use super::dialogue::{self, Conversation};
use super::executable::Executable;
use super::job::{Executor, Job, Run};
use super::limits::Limits;
use super::workspace::Workspace;
use crate::support::interrupt;

/// A sample is no verdict, and must not fail for a slow start.
const START_ALLOWANCE: Duration = Duration::from_secs(3);
const NO_EXECUTOR: &str = "no executor can run the program";

/// How far a run is kept apart from others, and so how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isolation {
    /// On the quickest executor that takes it, which may be a resident or a fork.
    Shared,
    NewProcess,
    /// In a new process, while every other worker waits.
    Alone,
}

/// The time since some fixed moment.
pub type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;

pub struct Runner {
    /// The last one starts new processes.
    executors: Vec<Box<dyn Executor>>,
    dialogue: Option<[Workspace; 2]>,
    /// Shared by all workers: read during a run, written during a run alone.
    machine: Arc<RwLock<()>>,
    clock: Clock,
    isolation: Isolation,
    least_used: Isolation,
    is_replaying: bool,
}

impl Runner {
    pub fn new(executors: Vec<Box<dyn Executor>>, machine: Arc<RwLock<()>>, clock: Clock) -> Runner {
        Runner {
            executors,
            dialogue: None,
            machine,
            clock,
            isolation: Isolation::NewProcess,
            least_used: Isolation::NewProcess,
            is_replaying: false,
        }
    }

    /// Does `work` with its runs so isolated, and tells the least isolation that one of them had.
    /// Only what a new process does is a fault, so after an error the work is done again in new processes.
    pub fn isolated<T>(
        &mut self,
        isolation: Isolation,
        mut work: impl FnMut(&mut Runner) -> Result<T>,
    ) -> Result<(T, Isolation)> {
        self.isolation = isolation;
        self.least_used = isolation.max(Isolation::NewProcess);
        let result = work(self);
        let used = self.least_used;
        self.isolation = Isolation::NewProcess;
        match result {
            Err(_) if used == Isolation::Shared && !interrupt::requested() => {
                self.isolated(Isolation::NewProcess, work)
            }
            result => Ok((result?, used)),
        }
    }

    /// For work whose result is believed unless it is an error.
    pub fn quickly<T>(&mut self, work: impl FnMut(&mut Runner) -> Result<T>) -> Result<T> {
        self.isolated(Isolation::Shared, work).map(|(result, _)| result)
    }

    /// For `work` that repeats the last shared run of `program`. That run gets a process that was started anew
    /// and has had the same inputs before it, so whatever the executor did to it then, it does again.
    pub fn replaying<T>(&mut self, program: &Executable, work: impl FnOnce(&mut Runner) -> T) -> T {
        self.executors.iter_mut().for_each(|executor| executor.rewind(program));
        self.is_replaying = true;
        let result = work(self);
        self.is_replaying = false;
        result
    }

    /// Outside [`Runner::isolated`], it is a new process.
    pub fn run(&mut self, job: Job) -> Result<Run> {
        let run = self.run_on_the_quickest(job)?;
        Ok(if job.program.is_traced { run } else { run.with_plain_line_ends()? })
    }

    fn run_on_the_quickest(&mut self, job: Job) -> Result<Run> {
        let _turn = take_turn(&self.machine, self.isolation);
        let (spawner, quick) = self.executors.split_last_mut().expect("a runner has executors");
        for executor in quick.iter_mut().filter(|_| self.isolation == Isolation::Shared) {
            let Some(run) = executor.run(job)? else { continue };
            let began = (self.clock)();
            let may_be_sampled =
                executor.shares_a_process() && run.exit_code().is_some() && !self.is_replaying;
            if may_be_sampled && job.program.is_sample_due(began) {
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
            self.least_used = Isolation::Shared;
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
