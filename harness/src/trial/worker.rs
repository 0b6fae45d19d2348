//! One thread's runners, and its choice between a fork and a new process.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, RwLock};

use anyhow::Result;

use crate::exec::{Conversation, Job, Launch, Limits, Party, Run, Runner, converse};
use crate::support::blob::Blob;
use crate::toolchain::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// From a fork server, where the program has one.
    Forked,
    Fresh,
    /// A new process, while every other worker waits.
    Alone,
}

/// A run to make, however it is started.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub program: &'a Program,
    /// Given the working directory.
    pub arguments: &'a dyn Fn(&Path) -> Vec<OsString>,
    pub limits: Limits,
    pub stdin: &'a Blob,
    pub files: &'a [(&'a str, &'a Blob)],
}

impl<'a> Call<'a> {
    pub fn new(program: &'a Program, limits: Limits, stdin: &'a Blob) -> Call<'a> {
        Call { program, arguments: &|_| Vec::new(), limits, stdin, files: &[] }
    }

    fn job<'b>(&'b self, launch: &'b Launch, arguments: &'b [OsString]) -> Job<'b> {
        Job { launch, arguments, limits: self.limits, stdin: self.stdin, files: self.files }
    }
}

#[derive(Default)]
pub struct Worker {
    /// Shared by all workers: read during a run, written during a run alone.
    machine: Arc<RwLock<()>>,
    fresh: Option<Runner>,
    interactor: Option<Runner>,
    servers: HashMap<u64, Runner>,
}

impl Worker {
    pub fn colleague(&self) -> Worker {
        Worker { machine: Arc::clone(&self.machine), ..Worker::default() }
    }

    /// Also gives the runner, whose folder holds what the program wrote.
    pub fn run(&mut self, call: Call, start: Start) -> Result<(Run, &Runner)> {
        let _turn = take_turn(&self.machine, start);
        if let (Start::Forked, Some(server)) = (start, call.program.server()) {
            let runner = match self.servers.entry(call.program.id) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Runner::new()?),
            };
            match runner.run_forked(call.job(server, &(call.arguments)(runner.folder())))? {
                Some(run) => return Ok((run, runner)),
                None => call.program.distrust_server(),
            }
        }
        let runner = started(&mut self.fresh)?;
        Ok((runner.run(call.job(&call.program.launch, &(call.arguments)(runner.folder())))?, runner))
    }

    /// Also gives the interactor's runner.
    pub fn converse(
        &mut self,
        solution: Call,
        interactor: Call,
        accepted: i32,
        start: Start,
    ) -> Result<(Conversation, &Runner)> {
        let _turn = take_turn(&self.machine, start);
        let (ours, theirs) = (started(&mut self.fresh)?, started(&mut self.interactor)?);
        let arguments = (interactor.arguments)(theirs.folder());
        let solution = Party { runner: ours, job: solution.job(&solution.program.launch, &[]) };
        Ok((
            converse(
                solution,
                Party { runner: theirs, job: interactor.job(&interactor.program.launch, &arguments) },
                accepted,
            )?,
            theirs,
        ))
    }

    pub fn dismiss_server_of(&mut self, program: &Program) {
        self.servers.remove(&program.id);
    }
}

fn started(slot: &mut Option<Runner>) -> Result<&mut Runner> {
    Ok(match slot {
        Some(runner) => runner,
        None => slot.insert(Runner::new()?),
    })
}

fn take_turn(machine: &RwLock<()>, start: Start) -> impl Sized {
    if start == Start::Alone { (None, Some(machine.write())) } else { (Some(machine.read()), None) }
}
