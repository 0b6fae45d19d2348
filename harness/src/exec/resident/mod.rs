//! The executor that runs many cases in one process, whose runtime gives each a fresh state.
//!
//! It answers only for a case that ends in the ordinary way, well within its limits, or that it has to
//! stop. Any other is left to the next executor.

mod batch;
mod process;

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::executable::Executable;
use super::job::{Executor, Job, LARGEST_QUICK_INPUT, Run, Termination};
use super::limits::{Limit, Limits};
use super::workspace::Workspace;
use crate::support::blob::EMPTY;
use batch::Request;
use process::{Fate, Residence};

/// A case that takes this long gains nothing here, and a new process times it more truly.
const LONGEST_CASE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Residents(HashMap<u64, Resident>);

struct Resident {
    workspace: Workspace,
    process: Option<Residence>,
    /// The jobs that are said to come next, in order.
    expected: VecDeque<Expected>,
}

struct Expected {
    request: Request,
    limits: Limits,
    attempt: Attempt,
}

enum Attempt {
    Pending,
    Ran(Run),
    /// It would only crash the next process too.
    Crashed,
}

impl Executor for Residents {
    fn expect(&mut self, jobs: &[Job]) {
        let Some(resident) = jobs.first().and_then(|job| self.0.get_mut(&job.program.id)) else { return };
        let folder = resident.workspace.folder();
        resident.expected = jobs
            .iter()
            .filter(|job| job.files.is_empty())
            .filter_map(|job| Expected::new(job, folder))
            .collect();
    }

    fn run(&mut self, job: Job) -> Result<Option<Run>> {
        if job.program.resident().is_none() {
            self.dismiss(job.program);
            return Ok(None);
        }
        let mut resident = match self.0.remove(&job.program.id) {
            Some(resident) => resident,
            None => Resident { workspace: Workspace::new()?, process: None, expected: VecDeque::new() },
        };
        let run = resident.run(job)?;
        self.0.insert(job.program.id, resident);
        Ok(run)
    }

    fn dismiss(&mut self, program: &Executable) {
        self.0.remove(&program.id);
    }

    fn shares_a_process(&self) -> bool {
        true
    }
}

impl Expected {
    fn new(job: &Job, folder: &Path) -> Option<Expected> {
        let input = job.stdin.in_memory().filter(|_| job.input_bytes() <= LARGEST_QUICK_INPUT)?;
        let request = Request::new(&job.packed_arguments(folder), input);
        Some(Expected {
            request,
            limits: Limits { cpu: job.limits.cpu.min(LONGEST_CASE), ..job.limits },
            attempt: Attempt::Pending,
        })
    }
}

impl Resident {
    fn run(&mut self, job: Job) -> Result<Option<Run>> {
        let Some(wanted) = Expected::new(&job, self.workspace.folder()) else { return Ok(None) };
        match self.expected.iter().position(|own| own.request == wanted.request) {
            Some(place) => drop(self.expected.drain(..place)),
            None => self.expected.push_front(wanted),
        }
        if matches!(self.expected[0].attempt, Attempt::Pending) {
            self.run_ahead(job)?;
        }
        let Some(Expected { attempt: Attempt::Ran(run), limits, .. }) = self.expected.pop_front() else {
            return Ok(None);
        };
        let stands = match run.termination {
            // A reference's wait can have grown a little since the job was announced.
            Termination::Exceeded(Limit::Cpu) => job.limits.cpu <= limits.cpu + limits.cpu / 8,
            Termination::Exceeded(limit) => limit == Limit::Wall,
            _ => !job.limits.nearly_broken_by(run.usage) && run.stdout.len() < job.limits.output,
        };
        Ok(stands.then_some(run))
    }

    /// Runs the first of the expected jobs, which is `job`, and some of those that follow.
    fn run_ahead(&mut self, job: Job) -> Result<()> {
        let (Resident { workspace, process, expected }, Some(launch)) = (self, job.program.resident()) else {
            return Ok(());
        };
        if process.is_none() {
            *process = Residence::start(workspace, job, launch)?;
        } else if !job.files.is_empty() {
            workspace.prepare(Job { stdin: &EMPTY, ..job })?;
        }
        let untried = expected.iter().take_while(|own| matches!(own.attempt, Attempt::Pending));
        let cases: Vec<_> = untried.map(|own| (&own.request, own.limits)).collect();
        let (runs, fate) = match process {
            Some(process) => process.run(workspace, &cases)?,
            None => (Vec::new(), Fate::Unfit),
        };

        if !matches!(fate, Fate::Ready) {
            *process = None;
        }
        let mut attempts: Vec<_> = runs.into_iter().map(Attempt::Ran).collect();
        match fate {
            // The jobs after a slow one may no longer be wanted.
            Fate::Stopped(run) => {
                attempts.push(Attempt::Ran(run));
                expected.truncate(attempts.len());
            }
            Fate::Crashed => attempts.push(Attempt::Crashed),
            Fate::Unfit => job.program.end_residence(),
            Fate::Ready | Fate::Gone => {}
        }
        expected.iter_mut().zip(attempts).for_each(|(own, attempt)| own.attempt = attempt);
        Ok(())
    }
}
