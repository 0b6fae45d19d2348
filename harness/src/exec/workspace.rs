//! A scratch folder, a warden and three streams: all that one program at a time needs to run.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::capture::Capture;
use super::job::{Job, Run, Termination};
use super::limits::{Limit, Limits};
use super::os::{self, Channel, Exit, Launch, Service, Stream, Warden, files};
use super::watch::{TICK, Watch};
use crate::support::blob::Blob;
use crate::support::{interrupt, units};

const NAMES_KEPT: usize = 8;

pub struct Workspace {
    pub(super) warden: Warden,
    pub(super) stderr: Capture,
    /// Files rather than pipes, which can deadlock and which a stray child can hold open.
    pub(super) input: File,
    stdin: File,
    stdout: File,
}

impl Workspace {
    pub fn new() -> Result<Workspace> {
        Workspace::inside(&std::env::temp_dir())
    }

    pub fn inside(scratch_parent: &Path) -> Result<Workspace> {
        let (warden, input) = (Warden::new(scratch_parent)?, files::file_in_memory()?);
        let (stdin, stdout) = (files::reopen(&input)?, files::file_in_memory()?);
        Ok(Workspace { warden, stderr: Capture::new()?, input, stdin, stdout })
    }

    pub fn folder(&self) -> &Path {
        &self.warden.folder
    }

    pub fn run(&mut self, job: Job) -> Result<Run> {
        self.prepare(job)?;
        let run = self.launch(&job.launch_in(self.folder(), &job.program.launch), job.limits)?;
        self.unhindered(self.with_outputs(run, job)?, job)
    }

    /// Fails if this machine kept the program from writing, since the run then says nothing of the program.
    pub(super) fn unhindered(&self, mut run: Run, job: Job) -> Result<Run> {
        if let Some(cap) = os::file_size_cap().filter(|&cap| cap <= job.limits.output) {
            let mut outputs = run.files.iter().map(|(_, file)| file).chain([&run.stdout]);
            let is_cut = run.termination == Termination::Exceeded(Limit::Output)
                || outputs.any(|own| own.len() >= cap);
            ensure!(!is_cut, "`ulimit -f` cut a program's output short, at {}; raise it", units::size(cap));
        }
        let left = fs::read_dir(self.folder())?.flatten().take(NAMES_KEPT);
        run.left = left.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        if !job.outputs.is_empty() || !run.left.is_empty() {
            match tempfile::tempfile_in(self.folder()).and_then(|mut probe| probe.write_all(&[0; 1 << 13])) {
                Err(error) if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
                    bail!("a program could not write in {}: {error}", self.folder().display())
                }
                _ => {}
            }
        }
        Ok(run)
    }

    /// Runs a command on the files that are in the folder.
    pub fn launch(&mut self, launch: &Launch, limits: Limits) -> Result<Run> {
        self.clear_stdout()?;
        self.warden.start(launch.clone(), limits, Service::OneRun, &self.streams())?;
        self.await_run(launch, limits)
    }

    /// Runs with the harness's own stdout and stderr, and with its stdin if `keyboard`.
    pub fn run_live(&mut self, job: Job, keyboard: bool) -> Result<Run> {
        self.prepare(job)?;
        let input: &dyn Stream = if keyboard { &io::stdin() } else { &self.stdin };
        // Waiting for the person, or for a pager, is no fault; and our stdout may already be a long file.
        let limits = Limits { wall: Duration::MAX, output: i64::MAX as u64 / 2, ..job.limits };
        self.warden.start(
            job.program.launch.clone(),
            limits,
            Service::OneRun,
            &[input, &io::stdout(), &io::stderr()],
        )?;
        let run = self.await_run(&job.program.launch, limits)?;
        self.with_outputs(run, job)
    }

    fn await_run(&mut self, launch: &Launch, limits: Limits) -> Result<Run> {
        let mut watch = Watch::new(self.warden.probe(), limits);
        let ended = self.supervise(None, &mut watch)?;
        let exit = self.finish(ended, launch)?;
        interrupt::check()?;
        self.collect(&watch, Some(exit))
    }

    pub(super) fn streams(&self) -> [&dyn Stream; 3] {
        [&self.stdin, &self.stdout, &self.stderr.writer]
    }

    /// Removes what the last run left, and lays out the job's files and input.
    pub(super) fn prepare(&mut self, job: Job) -> Result<()> {
        interrupt::check()?;
        self.empty_folder().with_context(|| format!("cannot empty {}", self.folder().display()))?;
        for (name, content) in job.files {
            let path = self.folder().join(name);
            if name.ends_with('/') { fs::create_dir(path)? } else { content.save(&path)? }
        }
        self.input.rewind()?;
        job.stdin.write_to(&self.input)?;
        self.input.set_len(job.stdin.len())?;
        Ok(self.stdin.rewind()?)
    }

    fn empty_folder(&self) -> io::Result<()> {
        fs::read_dir(self.folder())?.try_for_each(|entry| match entry? {
            entry if entry.file_type()?.is_dir() => {
                files::remove_tree(&entry.path());
                Ok(())
            }
            entry => files::patiently(|| fs::remove_file(entry.path())),
        })
    }

    pub(super) fn clear_stdout(&mut self) -> io::Result<()> {
        self.stdout.rewind().and_then(|()| self.stdout.set_len(0))
    }

    /// Waits until `server`, or else the warden, has news (true), or the program must be stopped (false).
    pub(super) fn supervise(&mut self, server: Option<&Channel>, watch: &mut Watch) -> io::Result<bool> {
        while watch.exceeded.is_none() && !interrupt::requested() {
            // In this order, a wait that sees the end also sees the last of stderr.
            let source: &dyn Stream = if let Some(server) = server { server } else { &self.warden };
            let ready = os::wait(&[source, &self.stderr.reader], &[], TICK)?;
            if ready[1] {
                self.stderr.drain();
            }
            if ready[0] {
                return Ok(true);
            }
            if watch.is_due() {
                watch.look(false);
                // The system does not stop every program at the limit.
                if self.stdout.metadata()?.len() > watch.limits.output {
                    watch.exceeded = Some(Limit::Output);
                }
            }
        }
        Ok(false)
    }

    /// Kills the warden's program, unless it has `ended`.
    pub(super) fn finish(&mut self, ended: bool, launch: &Launch) -> Result<Exit> {
        let exit = if ended { self.warden.exit(launch) } else { self.warden.kill() };
        self.stderr.drain();
        exit
    }

    pub(super) fn collect(&mut self, watch: &Watch, exit: Option<Exit>) -> Result<Run> {
        let stdout = files::contents(&self.stdout).context("cannot keep a program's output")?;
        Ok(watch.conclude(exit, stdout, self.stderr.take()))
    }

    pub(super) fn with_outputs(&self, mut run: Run, job: Job) -> Result<Run> {
        for &name in job.outputs.iter().filter(|name| self.folder().join(name).is_file()) {
            let content = File::open(self.folder().join(name)).and_then(Blob::collect);
            run.files.push((name.to_owned(), content.with_context(|| format!("cannot read {name}"))?));
        }
        Ok(run)
    }
}
