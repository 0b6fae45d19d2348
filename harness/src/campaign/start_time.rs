//! What it costs only to start a program, which says nothing of how hard an input is.

use std::time::Duration;

use crate::exec::Isolation;

/// The quickest runs yet, in a resident or a fork and in a new process.
#[derive(Default)]
pub struct StartTime {
    shared: Option<Duration>,
    new_process: Option<Duration>,
}

impl StartTime {
    pub fn note(&mut self, cpu: Duration, isolation: Isolation) {
        let quickest = if isolation == Isolation::Shared { &mut self.shared } else { &mut self.new_process };
        *quickest = Some(quickest.map_or(cpu, |known| known.min(cpu)));
    }

    /// `None` before any run. Where there has been no run of that kind, the other kind stands in.
    pub fn of(&self, isolation: Isolation) -> Option<Duration> {
        if isolation == Isolation::Shared {
            self.shared.or(self.new_process)
        } else {
            self.new_process.or(self.shared)
        }
    }

    /// The part of a run that its start cannot explain, even if the start took thrice as long as it can.
    pub fn work_in(&self, cpu: Duration, isolation: Isolation) -> Duration {
        cpu.saturating_sub(self.of(isolation).unwrap_or(cpu) * 3)
    }
}
