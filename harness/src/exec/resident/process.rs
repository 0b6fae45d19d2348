//! One process that runs a program's cases, a batch at a time.

use std::io::{Read, Write};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{Batch, Request};
use crate::exec::job::{Job, Run};
use crate::exec::limits::Limits;
use crate::exec::os::{self, Channel, Crash, Launch, Service, Stream, files};
use crate::exec::watch::{TICK, Watch};
use crate::exec::workspace::Workspace;
use crate::support::blob::EMPTY;
use crate::support::interrupt;

const LONGEST_START: Duration = Duration::from_secs(10);
/// Its cases share an address layout and a hash seed, so it is replaced when that costs only this share.
const STARTS_IN_A_LIFE: u32 = 100;
/// One that dies sooner is not worth starting again.
const FEWEST_CASES: usize = 16;

pub struct Residence {
    channel: Channel,
    batch: Batch,
    born: Instant,
    start_cost: Duration,
    served: usize,
}

/// What became of the process during a batch.
pub enum Fate {
    Ready,
    /// It broke a limit on the case after the finished ones.
    Stopped(Run),
    /// It died on the case after the finished ones.
    Crashed,
    /// It was ended, and another may take its place.
    Gone,
    /// The program cannot be resident.
    Unfit,
}

impl Residence {
    /// The stack and output limits, and the number of arguments, stay those of `job`.
    pub fn start(workspace: &mut Workspace, job: Job, launch: &Launch) -> Result<Option<Residence>> {
        let (born, (channel, theirs)) = (Instant::now(), Channel::both_ways()?);
        let Ok(batch) = Batch::new() else { return Ok(None) };
        workspace.prepare(Job { stdin: &EMPTY, ..job })?;
        let (stdout, stderr) = (files::file_in_memory()?, files::file_in_memory()?);
        let streams: [&dyn Stream; 6] =
            [workspace.streams()[0], &stdout, &stderr, &theirs, &batch.0, &workspace.input];
        workspace.warden.start(
            job.launch_in(workspace.folder(), launch),
            job.limits,
            Service::Resident,
            &streams,
        )?;
        drop(theirs);
        let mut residence = Residence { channel, batch, born, start_cost: Duration::ZERO, served: 0 };
        let limits = Limits { cpu: LONGEST_START, wall: LONGEST_START, ..job.limits };
        let is_ready = matches!(residence.await_news(workspace, |_| limits)?, Fate::Ready);
        // A runtime may greet.
        for mut stream in [&stdout, &stderr] {
            stream.set_len(0).and_then(|()| std::io::Seek::rewind(&mut stream))?;
        }
        residence.start_cost = born.elapsed();
        Ok(is_ready.then_some(residence))
    }

    /// Gives the runs of the first few cases. Unless it is then ready, the process has ended.
    pub fn run(&mut self, workspace: &Workspace, cases: &[(&Request, Limits)]) -> Result<(Vec<Run>, Fate)> {
        self.batch.order(cases.iter().map(|(request, _)| *request))?;
        // A write fails only if it is dead, which the wait then shows.
        let _ = (&self.channel).write(&[0]);
        let mut fate = self.await_news(workspace, |running| cases[running.min(cases.len() - 1)].1)?;
        let mut runs = self.batch.replies(|| workspace.warden.probe().peak_memory())?;
        runs.truncate(cases.len());
        self.served += runs.len();
        // What one case used cannot be told from what the process has kept.
        let is_heavy = runs.first().is_some_and(|run| run.usage.memory > cases[0].1.memory / 4 * 3);
        if matches!(fate, Fate::Ready)
            && (is_heavy || self.born.elapsed() > self.start_cost * STARTS_IN_A_LIFE)
        {
            workspace.warden.kill()?;
            fate = Fate::Gone;
        }
        if is_heavy {
            runs.clear();
        }
        let died_young =
            self.served < FEWEST_CASES && self.born.elapsed() < self.start_cost * STARTS_IN_A_LIFE;
        Ok((runs, if matches!(fate, Fate::Crashed | Fate::Gone) && died_young { Fate::Unfit } else { fate }))
    }

    /// Holds whichever case is running to its own limits.
    fn await_news(&mut self, workspace: &Workspace, limits_of: impl Fn(usize) -> Limits) -> Result<Fate> {
        let warden = &workspace.warden;
        let mut watched: Option<(usize, Watch)> = None;
        while !os::wait(&[&self.channel], &[], TICK)?[0] {
            interrupt::check()?;
            let running = self.batch.finished()?;
            let same = watched.take().filter(|(case, _)| *case == running);
            let (_, watch) = watched.insert(
                same.unwrap_or_else(|| (running, Watch::from_now(warden.probe(), limits_of(running)))),
            );
            watch.look(false);
            if watch.exceeded.is_some() {
                warden.kill()?;
                let is_same_case = self.batch.finished()? == running;
                return Ok(if is_same_case {
                    Fate::Stopped(watch.conclude(None, EMPTY.clone(), Vec::new()))
                } else {
                    Fate::Gone
                });
            }
        }
        let mut news = [0];
        Ok(match (&self.channel).read_exact(&mut news) {
            Ok(()) if news == [0] => Fate::Ready,
            heard => match os::ending(warden.kill()?.status) {
                ending if heard.is_ok() || ending.is_err_and(Crash::is_for_a_forbidden_call) => Fate::Unfit,
                _ => Fate::Crashed,
            },
        })
    }
}
