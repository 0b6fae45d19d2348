//! The executor that loads each program once, as a server, and has that fork for each job.

use std::collections::HashMap;
use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use super::executable::Executable;
use super::job::{Executor, Job, LARGEST_QUICK_INPUT, Run};
use super::limits::Limits;
use super::os::{Channel, Exit, Launch, Service};
use super::watch::Watch;
use super::workspace::Workspace;
use crate::support::blob::EMPTY;
use crate::support::interrupt;

/// How long a server may take to load its program.
const SERVER_START: Duration = Duration::from_secs(10);
/// Forks of one server share its address layout and hash seed, so it is replaced now and then.
const RUNS_PER_SERVER: u32 = 2000;
/// The size of a server's buffer.
const LONGEST_ORDER: usize = 4096;

#[derive(Default)]
pub struct Forker(HashMap<u64, ForkServer>);

impl Executor for Forker {
    fn run(&mut self, job: Job) -> Result<Option<Run>> {
        let Some(launch) = job.program.fork_server().filter(|_| job.input_bytes() <= LARGEST_QUICK_INPUT)
        else {
            return Ok(None);
        };
        let mut server = match self.0.remove(&job.program.id) {
            Some(server) => server,
            None => ForkServer { workspace: Workspace::new()?, channel: None, runs: 0 },
        };
        let run = server.run(job, launch)?;
        match run {
            Some(_) => drop(self.0.insert(job.program.id, server)),
            None => job.program.step_down(),
        }
        Ok(run)
    }

    fn dismiss(&mut self, program: &Executable) {
        self.0.remove(&program.id);
    }
}

/// The stack and output limits, and the number of arguments, stay those of the job that started it.
struct ForkServer {
    workspace: Workspace,
    channel: Option<Channel>,
    runs: u32,
}

impl ForkServer {
    /// `None` if it cannot serve.
    fn run(&mut self, job: Job, launch: &Launch) -> Result<Option<Run>> {
        let Some(order) = self.order(job) else { return Ok(None) };
        let running = self.channel.take().map(Ok).or_else(|| self.start(job, launch).transpose());
        let Some(channel) = running.transpose()? else { return Ok(None) };
        self.workspace.prepare(job)?;
        self.workspace.clear_stdout()?;
        let mut watch = Watch::new(self.workspace.warden.probe_of_forks(), job.limits);
        let reply =
            if (&channel).write_all(&order).is_ok() { self.reply(&channel, &mut watch)? } else { None };
        self.runs += 1;
        match reply {
            Some(Exit { trouble: 0, .. }) if self.runs < RUNS_PER_SERVER => self.channel = Some(channel),
            _ => _ = self.workspace.finish(false, launch)?,
        }
        if reply.is_none() && watch.exceeded.is_none() {
            return Ok(None);
        }
        let run = self.workspace.collect(&watch, reply)?;
        self.workspace.with_outputs(run, job).map(Some)
    }

    /// A count, and then that many C strings. `None` if they do not fit.
    fn order(&self, job: Job) -> Option<Vec<u8>> {
        let mut order = vec![i8::try_from(job.paths.len() + job.arguments.len()).ok()? as u8];
        order.extend(job.packed_arguments(self.workspace.folder()));
        (order.len() <= LONGEST_ORDER).then_some(order)
    }

    fn start(&mut self, job: Job, launch: &Launch) -> Result<Option<Channel>> {
        self.workspace.prepare(Job { stdin: &EMPTY, ..job })?;
        let (channel, theirs) = Channel::both_ways()?;
        let [stdin, stdout, stderr] = self.workspace.streams();
        let launch = job.launch_in(self.workspace.folder(), launch);
        self.workspace.warden.start(
            launch,
            job.limits,
            Service::ForkServer,
            &[stdin, stdout, stderr, &theirs],
        )?;
        drop(theirs);
        let limits = Limits { cpu: SERVER_START, wall: SERVER_START, ..job.limits };
        let ready = self.reply(&channel, &mut Watch::new(self.workspace.warden.probe(), limits))?;
        self.workspace.stderr.take();
        self.runs = 0;
        Ok(ready.map(|_| channel))
    }

    fn reply(&mut self, channel: &Channel, watch: &mut Watch) -> Result<Option<Exit>> {
        let ended = self.workspace.supervise(Some(channel), watch)?;
        interrupt::check()?;
        Ok(ended.then(|| Exit::read(channel).ok()).flatten())
    }
}
