//! What a warden is told to start, and what it tells of that program.

use std::ffi::OsString;
use std::io::{self, Read};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::exec::limits::Usage;

/// Tells a resident whether the system guards it, and how to find its streams. `resident/batch.rs` has the form.
pub const RESIDENT_VARIABLE: &str = "JUDGE_RESIDENT";

/// A program, its arguments, and changes to its environment, where `None` removes a variable.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, Option<OsString>)>,
}

/// What a process is started as.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Service {
    OneRun,
    ForkServer,
    Resident,
}

/// A running program, with all that it has started.
#[derive(Default)]
pub struct Sample {
    pub usage: Usage,
    /// Some thread is running, or waiting for a core or a disk.
    pub busy: bool,
    /// The program has exited, and nobody has heard yet.
    pub is_ending: bool,
    /// Some thread is known to wait for a pipe, and none for a timer.
    pub is_reading: bool,
}

/// How a run ended. It is sent as four native 64-bit integers, so that C and Python write it with no library.
pub struct Exit {
    /// As the system gives it, for [`ending`](super::ending) to read.
    pub status: i32,
    pub usage: Usage,
    /// From a warden, the error of a failed start. From a fork server, 1 if it is no longer clean.
    pub trouble: i32,
}

impl Exit {
    pub fn read(mut channel: impl Read) -> io::Result<Exit> {
        let mut fields = [[0; 8]; 4];
        channel.read_exact(fields.as_flattened_mut())?;
        let [status, micros, memory, trouble] = fields.map(i64::from_ne_bytes);
        let usage = Usage { cpu: Duration::from_micros(micros as u64), memory: memory as u64 };
        Ok(Exit { status: status as i32, usage, trouble: trouble as i32 })
    }
}
