//! Runs one program at a time in a scratch folder of its own: as a new process, or from a fork server.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};

use super::capture::Capture;
use super::leash::Leash;
use super::watch::{Watch, pause};
use super::wire::{Exit, fork_order};
use super::{Launch, Limit, Limits, Run};
use crate::support::blob::{Blob, EMPTY, unnamed_file};
use crate::support::interrupt;

/// How long a fork server may take to load its program.
const SERVER_START: Duration = Duration::from_secs(10);

/// Forks of one server share its address layout and hash seed, so it is replaced now and then.
const RUNS_PER_SERVER: u32 = 2000;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub launch: &'a Launch,
    /// After those of `launch`.
    pub arguments: &'a [OsString],
    pub limits: Limits,
    pub stdin: &'a Blob,
    /// Put in the working directory first. A name that ends in `/` makes a folder.
    pub files: &'a [(&'a str, &'a Blob)],
}

impl Job<'_> {
    pub(super) fn command(&self) -> Launch {
        Launch { argv: [&self.launch.argv, self.arguments].concat(), env: self.launch.env.clone() }
    }
}

pub struct Runner {
    pub(super) leash: Leash,
    pub(super) stderr: Capture,
    /// Files rather than pipes, which can deadlock and which a stray child can hold open.
    input: File,
    stdin: File,
    stdout: File,
    server: Option<Server>,
}

struct Server {
    socket: UnixStream,
    runs: u32,
}

impl Runner {
    pub fn new() -> Result<Runner> {
        Runner::inside(&std::env::temp_dir())
    }

    pub fn inside(scratch_parent: &Path) -> Result<Runner> {
        let leash = Leash::new(scratch_parent)?;
        let input = unnamed_file()?;
        // Reopened, it is read-only for the program.
        let stdin =
            File::open(format!("/proc/self/fd/{}", input.as_raw_fd())).or_else(|_| input.try_clone())?;
        Ok(Runner { leash, stderr: Capture::new()?, input, stdin, stdout: unnamed_file()?, server: None })
    }

    /// The working directory. What a run wrote there stays until the next one begins.
    pub fn folder(&self) -> &Path {
        &self.leash.folder
    }

    /// A file that the last run wrote, if it did.
    pub fn written(&self, name: &str) -> Result<Option<Blob>> {
        let path = self.folder().join(name);
        let read = || Blob::collect(File::open(&path)?);
        path.is_file().then(read).transpose().with_context(|| format!("cannot read {name}"))
    }

    pub fn run(&mut self, job: Job) -> Result<Run> {
        self.prepare(job)?;
        self.rerun(&job.command(), job.limits)
    }

    /// Runs a further program on the files that are in the folder.
    pub fn rerun(&mut self, launch: &Launch, limits: Limits) -> Result<Run> {
        self.stdout.rewind()?;
        self.stdout.set_len(0)?;
        self.leash.start(launch.clone(), limits, &self.streams())?;
        let mut watch = Watch::new(self.leash.pid(), 1, limits);
        let exit = self.await_exit(launch, &mut watch, limits)?;
        self.collect(&watch, &exit)
    }

    /// Runs with the harness's own stdout and stderr, and with its stdin if `keyboard`.
    pub fn run_live(&mut self, job: Job, keyboard: bool) -> Result<Run> {
        self.prepare(job)?;
        let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        let input = if keyboard { stdin.as_fd() } else { self.stdin.as_fd() };
        // Waiting for the person, or for a pager, is no fault; and our stdout may already be a long file.
        let limits = Limits { wall: Duration::MAX, output: i64::MAX as u64 / 2, ..job.limits };
        self.leash.start(job.command(), limits, &[input, stdout.as_fd(), stderr.as_fd()])?;
        let mut watch = Watch::new(self.leash.pid(), 1, limits);
        let exit = self.await_exit(job.launch, &mut watch, limits)?;
        self.collect(&watch, &exit)
    }

    /// Runs a fork of the server that `job.launch` starts. `None` if it cannot serve.
    ///
    /// The stack and output limits, and the number of arguments, stay those of the first job.
    pub fn run_forked(&mut self, job: Job) -> Result<Option<Run>> {
        let Some(order) = fork_order(job.arguments) else { return Ok(None) };
        let Some(mut server) = self.server_for(job)? else { return Ok(None) };
        self.prepare(job)?;
        self.stdout.rewind()?;
        self.stdout.set_len(0)?;
        let mut watch = Watch::new(self.leash.pid(), 2, job.limits);
        let reply = match server.socket.write_all(&order) {
            Ok(()) => self.await_reply(&server.socket, &mut watch, job.limits)?,
            Err(_) => None,
        };
        server.runs += 1;
        match reply {
            Some(Exit { trouble: 0, .. }) if server.runs < RUNS_PER_SERVER => self.server = Some(server),
            _ => self.stop_server()?,
        }
        let exit = reply.or_else(|| watch.exceeded.map(|_| watch.last_seen()));
        exit.map(|exit| self.collect(&watch, &exit)).transpose()
    }

    fn server_for(&mut self, job: Job) -> Result<Option<Server>> {
        if self.server.is_some() {
            return Ok(self.server.take());
        }
        self.prepare(Job { stdin: &EMPTY, ..job })?;
        let (socket, theirs) = UnixStream::pair()?;
        let [stdin, stdout, stderr] = self.streams();
        self.leash.start(job.command(), job.limits, &[stdin, stdout, stderr, theirs.as_fd()])?;
        drop(theirs);
        let limits = Limits { cpu: SERVER_START, wall: SERVER_START, ..job.limits };
        let ready = self.await_reply(&socket, &mut Watch::new(self.leash.pid(), 1, limits), limits)?;
        if ready.is_none() {
            self.stop_server()?;
        }
        self.stderr.take();
        Ok(ready.map(|_| Server { socket, runs: 0 }))
    }

    fn stop_server(&mut self) -> Result<()> {
        self.leash.kill()?;
        self.stderr.drain();
        Ok(())
    }

    fn streams(&self) -> [BorrowedFd<'_>; 3] {
        [self.stdin.as_fd(), self.stdout.as_fd(), self.stderr.writer.as_fd()]
    }

    pub(super) fn prepare(&mut self, job: Job) -> Result<()> {
        interrupt::check()?;
        self.leash.tidy().with_context(|| format!("cannot empty {}", self.folder().display()))?;
        for (name, content) in job.files {
            let path = self.folder().join(name);
            if name.ends_with('/') { std::fs::create_dir(path)? } else { content.save(&path)? }
        }
        self.input.rewind()?;
        job.stdin.write_to(&self.input)?;
        self.input.set_len(job.stdin.len())?;
        Ok(self.stdin.rewind()?)
    }

    fn await_exit(&mut self, launch: &Launch, watch: &mut Watch, limits: Limits) -> Result<Exit> {
        let ended = supervise(&self.leash.socket, &mut self.stderr, &self.stdout, watch, limits)?;
        let exit = if ended { self.leash.exit(launch)? } else { self.leash.kill()? };
        self.stderr.drain();
        interrupt::check()?;
        Ok(exit)
    }

    fn await_reply(
        &mut self,
        server: &UnixStream,
        watch: &mut Watch,
        limits: Limits,
    ) -> Result<Option<Exit>> {
        let ended = supervise(server, &mut self.stderr, &self.stdout, watch, limits)?;
        if interrupt::requested() {
            self.stop_server()?;
            return Err(interrupt::Interrupted.into());
        }
        Ok(ended.then(|| Exit::read(server).ok()).flatten())
    }

    fn collect(&mut self, watch: &Watch, exit: &Exit) -> Result<Run> {
        let stdout = Blob::copy_of(&self.stdout, self.stdout.metadata()?.len())?;
        Ok(watch.conclude(exit, stdout, self.stderr.take()))
    }
}

/// Waits until `news` has something to say (true), or until the program must be stopped (false).
fn supervise(
    news: &UnixStream,
    stderr: &mut Capture,
    stdout: &File,
    watch: &mut Watch,
    limits: Limits,
) -> io::Result<bool> {
    while watch.exceeded.is_none() && !interrupt::requested() {
        // In this order, a poll that sees the end also sees the last of stderr.
        let mut events = [PollFd::new(news, PollFlags::IN), PollFd::new(&stderr.reader, PollFlags::IN)];
        pause(&mut events)?;
        let [ended, wrote] = events.map(|event| !event.revents().is_empty());
        if wrote {
            stderr.drain();
        }
        if ended {
            return Ok(true);
        }
        if watch.is_due() {
            watch.look(false);
            // Python and the JVM ignore the signal that stops other programs at the limit.
            if stdout.metadata()?.len() > limits.output {
                watch.exceeded = Some(Limit::Output);
            }
        }
    }
    Ok(false)
}
