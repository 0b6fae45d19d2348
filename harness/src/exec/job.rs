//! What an executor is asked, and what it answers.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

use super::executable::Executable;
use super::limits::{Limit, Limits, Usage};
use super::os::{Crash, Launch};
use crate::support::blob::Blob;
use crate::support::line_ends::UnixLines;
use crate::support::system::System;

/// Above this size only a new process is used: nothing else saves much, and it measures more truly.
pub const LARGEST_QUICK_INPUT: u64 = 256 << 10;

/// One way to run programs.
pub trait Executor: Send {
    /// `None` if it cannot run this job.
    fn run(&mut self, job: Job) -> Result<Option<Run>>;

    /// Says which jobs of one program will probably come next, so that it may run them together.
    fn expect(&mut self, _jobs: &[Job]) {}

    /// Whether one run could leave something behind for the next.
    fn shares_a_process(&self) -> bool {
        false
    }

    /// Frees what it keeps for a program that will not be run again.
    fn dismiss(&mut self, _program: &Executable) {}

    /// Prepares to repeat the program's last run, in a process that is started anew.
    fn rewind(&mut self, program: &Executable) {
        self.dismiss(program);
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

    pub fn input_bytes(&self) -> u64 {
        self.stdin.len() + self.files.iter().map(|(_, file)| file.len()).sum::<u64>()
    }

    /// As C strings, one after another.
    pub fn packed_arguments(&self, folder: &Path) -> Vec<u8> {
        self.arguments_in(folder).flat_map(|word| word.into_encoded_bytes().into_iter().chain([0])).collect()
    }

    fn arguments_in(&self, folder: &Path) -> impl Iterator<Item = OsString> {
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
    Killed(Crash),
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
    /// The names of a few files that it left in its folder, if it was a new process.
    pub left: Vec<String>,
}

impl Run {
    /// One that did nothing else, and ended well.
    pub fn printing(stdout: Blob) -> Run {
        Run {
            termination: Termination::Exited(0),
            usage: Usage::default(),
            stdout,
            stderr: Vec::new(),
            files: Vec::new(),
            left: Vec::new(),
        }
    }

    /// Runtimes on Windows end each line with CRLF, which would get into answers, inputs and packages.
    pub fn with_plain_line_ends(mut self) -> io::Result<Run> {
        if System::HERE == System::Windows {
            for text in self.files.iter_mut().map(|(_, file)| file).chain([&mut self.stdout]) {
                let plain = Blob::collect(UnixLines::new(text.reader()))?;
                *text = plain;
            }
            let stderr = std::mem::take(&mut self.stderr);
            UnixLines::new(&stderr[..]).read_to_end(&mut self.stderr)?;
        }
        Ok(self)
    }

    pub fn succeeded(&self) -> bool {
        self.exit_code() == Some(0)
    }

    /// The code that the program chose, if it ended by itself within its limits.
    pub fn exit_code(&self) -> Option<i32> {
        if let Termination::Exited(code) = self.termination { Some(code) } else { None }
    }

    pub fn take_file(&mut self, name: &str) -> Option<Blob> {
        let position = self.files.iter().position(|(written, _)| written == name)?;
        Some(self.files.swap_remove(position).1)
    }
}
