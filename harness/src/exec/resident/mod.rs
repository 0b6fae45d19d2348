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
/// So many cases are kept for a replay. What one leaves behind mostly shows in the next few.
const CASES_REMEMBERED: usize = 64;

#[derive(Default)]
pub struct Residents(HashMap<u64, Resident>);

struct Resident {
    workspace: Workspace,
    process: Option<Residence>,
    /// The jobs that are said to come next, in order.
    expected: VecDeque<Expected>,
    /// The last jobs that it answered, the oldest first.
    recent: VecDeque<(Request, Limits)>,
    /// The recent jobs are to be run again before the next one.
    is_rewound: bool,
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
        // Another worker may have ended the residence since the run that is to be replayed.
        let is_rewound = self.0.get(&job.program.id).is_some_and(|resident| resident.is_rewound);
        if job.program.resident().is_none() && !is_rewound {
            self.dismiss(job.program);
            return Ok(None);
        }
        let mut resident = match self.0.remove(&job.program.id) {
            Some(resident) => resident,
            None => Resident::new()?,
        };
        let run = resident.run(job)?;
        self.0.insert(job.program.id, resident);
        Ok(run)
    }

    fn dismiss(&mut self, program: &Executable) {
        self.0.remove(&program.id);
    }

    fn rewind(&mut self, program: &Executable) {
        let Some(resident) = self.0.get_mut(&program.id) else { return };
        if resident.process.take().is_some() {
            // If the warden is lost, the next run says so.
            let _ = resident.workspace.warden.kill();
        }
        resident.recent.pop_back();
        resident.is_rewound = true;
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
    fn new() -> Result<Resident> {
        Ok(Resident {
            workspace: Workspace::new()?,
            process: None,
            expected: VecDeque::new(),
            recent: VecDeque::new(),
            is_rewound: false,
        })
    }

    fn run(&mut self, job: Job) -> Result<Option<Run>> {
        if std::mem::take(&mut self.is_rewound) {
            self.replay_recent(job)?;
        }
        let Some(wanted) = Expected::new(&job, self.workspace.folder()) else { return Ok(None) };
        match self.expected.iter().position(|expected| expected.request == wanted.request) {
            Some(place) => drop(self.expected.drain(..place)),
            None => self.expected.push_front(wanted),
        }
        if matches!(self.expected[0].attempt, Attempt::Pending) {
            self.run_ahead(job)?;
        }
        let Some(Expected { attempt: Attempt::Ran(run), limits, request }) = self.expected.pop_front() else {
            return Ok(None);
        };
        if self.recent.len() == CASES_REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back((request, limits));
        let stands = match run.termination {
            // A reference's wait can have grown a little since the job was announced.
            Termination::Exceeded(Limit::Cpu) => job.limits.cpu <= limits.cpu + limits.cpu / 8,
            Termination::Exceeded(limit) => limit == Limit::Wall,
            _ => !job.limits.nearly_broken_by(run.usage) && run.stdout.len() < job.limits.output,
        };
        Ok(stands.then_some(run))
    }

    fn replay_recent(&mut self, job: Job) -> Result<()> {
        for (request, limits) in self.recent.clone() {
            self.expected = [Expected { request, limits, attempt: Attempt::Pending }].into();
            self.run_ahead(job)?;
        }
        self.expected.clear();
        Ok(())
    }

    /// Runs the first of the expected jobs, and some of those that follow. They are of `job`'s program.
    fn run_ahead(&mut self, job: Job) -> Result<()> {
        let Some(launch) = &job.program.resident else { return Ok(()) };
        let Resident { workspace, process, expected, .. } = self;
        if process.is_none() {
            *process = Residence::start(workspace, job, launch)?;
        } else if !job.files.is_empty() {
            workspace.prepare(Job { stdin: &EMPTY, ..job })?;
        }
        let untried = expected.iter().take_while(|case| matches!(case.attempt, Attempt::Pending));
        let cases: Vec<_> = untried.map(|case| (&case.request, case.limits)).collect();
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
        expected.iter_mut().zip(attempts).for_each(|(case, attempt)| case.attempt = attempt);
        Ok(())
    }
}
