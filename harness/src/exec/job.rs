//! What an executor is asked, and what it answers.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::limits::{Limit, Limits, Usage};
use super::os::process::Launch;
use super::os::signals::Signal;
use crate::support::blob::Blob;

/// One way to run programs.
pub trait Executor: Send {
    /// `None` if it cannot run this job.
    fn run(&mut self, job: Job) -> Result<Option<Run>>;

    /// Frees what it keeps for a program that will not be run again.
    fn dismiss(&mut self, _program: &Executable) {}
}

/// The ways in which one program can be started.
#[derive(Debug)]
pub struct Executable {
    pub id: u64,
    pub launch: Launch,
    pub fork_server: Option<Launch>,
    needs_new_processes: AtomicBool,
}

impl Executable {
    pub fn new(launch: Launch) -> Executable {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Executable { id, launch, fork_server: None, needs_new_processes: AtomicBool::new(false) }
    }

    pub fn fork_server(&self) -> Option<&Launch> {
        self.fork_server.as_ref().filter(|_| !self.needs_new_processes.load(Relaxed))
    }

    /// From now on, every run of it is a new process.
    pub fn step_down(&self) {
        self.needs_new_processes.store(true, Relaxed);
    }
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Executable,
    pub limits: Limits,
    pub stdin: &'a Blob,
    /// Names in the working directory, whose full paths are its first arguments.
    pub paths: &'a [&'a str],
    pub arguments: &'a [String],
    /// Put in the working directory first. A name that ends in `/` makes a folder.
    pub files: &'a [(&'a str, &'a Blob)],
    /// Read from the working directory afterwards.
    pub outputs: &'a [&'a str],
}

impl<'a> Job<'a> {
    pub fn new(program: &'a Executable, limits: Limits, stdin: &'a Blob) -> Job<'a> {
        Job { program, limits, stdin, paths: &[], arguments: &[], files: &[], outputs: &[] }
    }

    pub fn arguments_in(&self, folder: &Path) -> impl Iterator<Item = OsString> {
        self.paths.iter().map(|name| folder.join(name).into()).chain(self.arguments.iter().map(Into::into))
    }

    pub fn launch_in(&self, folder: &Path, launch: &Launch) -> Launch {
        let argv = launch.argv.iter().cloned().chain(self.arguments_in(folder)).collect();
        Launch { argv, env: launch.env.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Exited(i32),
    Killed(Signal),
    Exceeded(Limit),
}

#[derive(Clone, Debug)]
pub struct Run {
    pub termination: Termination,
    pub usage: Usage,
    pub stdout: Blob,
    /// The start and the end of stderr.
    pub stderr: Vec<u8>,
    /// Those of the job's `outputs` that it wrote.
    pub files: Vec<(String, Blob)>,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.exit_code() == Some(0)
    }

    /// The code that the program chose, if it ended by itself within its limits.
    pub fn exit_code(&self) -> Option<i32> {
        if let Termination::Exited(code) = self.termination { Some(code) } else { None }
    }

    pub fn take_file(&mut self, name: &str) -> Option<Blob> {
        let position = self.files.iter().position(|(own, _)| own == name)?;
        Some(self.files.swap_remove(position).1)
    }
}
