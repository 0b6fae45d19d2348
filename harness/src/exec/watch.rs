//! Checks a running program against its limits, every few milliseconds.

use std::time::{Duration, Instant};

use super::job::{Run, Termination};
use super::limits::{Limit, Limits, Usage};
use super::os::{self, Crash, Exit, Probe};
use crate::support::blob::Blob;

/// Most runs end sooner, and are never looked at.
pub const TICK: Duration = Duration::from_millis(10);

/// A program that is always ready to run, yet gets this little of a core, is given up on.
const STARVATION_FACTOR: u32 = 20;

pub struct Watch {
    probe: Probe,
    pub limits: Limits,
    last_look: Instant,
    elapsed: Duration,
    blocked: Duration,
    usage: Usage,
    /// What the process had used before this run; `None` until the first look tells.
    earlier_cpu: Option<Duration>,
    /// Whether the program had work to do at the last look.
    pub busy: bool,
    /// How many looks in a row have found it with nothing to do, and found it waiting for input.
    idle_looks: u32,
    reading_looks: u32,
    pub exceeded: Option<Limit>,
}

impl Watch {
    pub fn new(probe: Probe, limits: Limits) -> Watch {
        Watch {
            probe,
            limits,
            last_look: Instant::now(),
            elapsed: Duration::ZERO,
            blocked: Duration::ZERO,
            usage: Usage::default(),
            earlier_cpu: Some(Duration::ZERO),
            busy: true,
            idle_looks: 0,
            reading_looks: 0,
            exceeded: None,
        }
    }

    /// For a run in a process that has had others.
    pub fn from_now(probe: Probe, limits: Limits) -> Watch {
        Watch { earlier_cpu: None, ..Watch::new(probe, limits) }
    }

    pub fn is_due(&self) -> bool {
        self.last_look.elapsed() >= TICK
    }

    /// Takes a sample. While `excused`, the program is rightly waiting for someone else.
    pub fn look(&mut self, excused: bool) {
        // A long gap means that the harness was suspended or starved, which is not the program's doing.
        let step = self.last_look.elapsed().min(TICK * 5);
        self.last_look = Instant::now();
        let sample = self.probe.sample(self.limits.memory);
        let cpu = sample.usage.cpu.saturating_sub(*self.earlier_cpu.get_or_insert(sample.usage.cpu));
        self.usage = self.usage.max(Usage { cpu, ..sample.usage });
        self.busy = sample.busy;
        self.idle_looks = if sample.busy || sample.is_ending { 0 } else { self.idle_looks + 1 };
        self.reading_looks =
            if self.idle_looks > 0 && sample.is_reading { self.reading_looks + 1 } else { 0 };
        self.elapsed += step;
        if !sample.busy && !excused {
            self.blocked += step;
        }
        let wall = self.limits.wall;
        let overdue =
            self.blocked + self.usage.cpu > wall || self.elapsed > wall.saturating_mul(STARVATION_FACTOR);
        self.exceeded =
            self.exceeded.or(self.limits.broken_by(self.usage)).or(overdue.then_some(Limit::Wall));
    }

    /// Notes that it has just been given input.
    pub fn wake(&mut self) {
        (self.busy, self.idle_looks, self.reading_looks) = (true, 0, 0);
    }

    /// One look is not atomic, so it can miss the moment when one thread wakes another.
    pub fn is_idle(&self) -> bool {
        self.idle_looks >= 2
    }

    /// Whether it has dealt with all its input. Where the system does not show that, a long silence must do.
    pub fn wants_input(&self) -> bool {
        self.reading_looks >= 2 || self.idle_looks >= 50
    }

    /// With no `exit`, nobody could wait for the program, and the samples must do.
    pub fn conclude(&self, exit: Option<Exit>, stdout: Blob, stderr: Vec<u8>) -> Run {
        let ending = exit.as_ref().map_or(Err(Crash::STOPPED), |exit| os::ending(exit.status));
        let usage = exit.map_or(self.usage, |exit| self.usage.max(exit.usage));
        let flooded = stdout.len() > self.limits.output || ending.is_err_and(Crash::is_for_its_output);
        let exceeded = flooded.then_some(Limit::Output).or(self.limits.broken_by(usage)).or(self.exceeded);
        // A broken limit outranks the crash, which may be our own doing.
        let termination = match exceeded {
            Some(limit) => Termination::Exceeded(limit),
            None => ending.map_or_else(Termination::Killed, Termination::Exited),
        };
        Run { termination, usage, stdout, stderr, files: Vec::new(), left: Vec::new() }
    }
}
