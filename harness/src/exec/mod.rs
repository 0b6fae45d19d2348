//! Runs programs under limits, measures them, and leaves nothing behind.
//!
//! Every program is started by a [`warden`], a small helper process that also cleans up after it.
//! The thread that asked for the run watches its time and memory meanwhile.

mod capture;
mod dialogue;
mod leash;
pub mod os;
mod runner;
mod sys;
mod tree;
pub mod warden;
mod watch;
mod wire;

use std::ffi::OsString;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use dialogue::{Conversation, Party, converse};
pub use runner::{Job, Runner};
pub use sys::threads_link_statically;

use crate::support::blob::Blob;

pub const MB: u64 = 1 << 20;

/// A program, its arguments, and what to add to its environment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// CPU time plus time spent blocked. Waiting for a free core does not count.
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    pub stack: u64,
    /// Bytes of stdout, and of any one file.
    pub output: u64,
}

impl Limits {
    pub fn new(cpu: Duration, memory: u64, output: u64) -> Limits {
        Limits { cpu, wall: cpu * 2 + Duration::from_secs(1), memory, stack: memory, output }
    }

    fn broken_by(&self, usage: Usage) -> Option<Limit> {
        if usage.memory > self.memory {
            Some(Limit::Memory)
        } else {
            (usage.cpu > self.cpu).then_some(Limit::Cpu)
        }
    }

    /// Whether a slower or hungrier judge might tip this run over.
    pub fn nearly_broken_by(&self, usage: Usage) -> bool {
        usage.cpu > self.cpu / 5 * 4 || usage.memory > self.memory / 5 * 4
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
}

impl Usage {
    pub fn max(self, other: Usage) -> Usage {
        Usage { cpu: self.cpu.max(other.cpu), memory: self.memory.max(other.memory) }
    }
}

/// A finished run.
#[derive(Clone, Debug)]
pub struct Run {
    /// Outranks `status`, since the signal there may be our own kill.
    pub exceeded: Option<Limit>,
    pub status: ExitStatus,
    pub usage: Usage,
    pub stdout: Blob,
    /// The start and the end of stderr.
    pub stderr: Vec<u8>,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.exit_code() == Some(0)
    }

    /// The code that the program chose, if it ended by itself within its limits.
    pub fn exit_code(&self) -> Option<i32> {
        self.status.code().filter(|_| self.exceeded.is_none())
    }
}
