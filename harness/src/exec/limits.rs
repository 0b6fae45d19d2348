//! What a run may use, and what it used.

use std::cmp::Ordering;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MB: u64 = 1 << 20;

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

    /// With more or less CPU time. The time that a program may spend waiting follows it.
    pub fn with_cpu(self, cpu: Duration) -> Limits {
        let wall = match cpu.cmp(&self.cpu) {
            Ordering::Less => self.wall.min(cpu * 5 / 2),
            Ordering::Equal => self.wall,
            Ordering::Greater => self.wall.max(cpu * 2),
        };
        Limits { cpu, wall, ..self }
    }

    pub fn broken_by(&self, usage: Usage) -> Option<Limit> {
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
