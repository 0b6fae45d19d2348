//! What the harness and its helper processes say to each other.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::limits::{Limits, Usage};
use super::os::process::{Launch, Service};

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with the program's descriptors, and is answered by one [`Exit`].
    Start(Launch, Limits, Service),
    /// Ignored if the program has already ended.
    Kill,
}

/// How a run ended. Four native 64-bit integers, so that C and Python write it with no library.
pub struct Exit {
    pub status: i32,
    pub usage: Usage,
    /// From a warden, the `errno` of a failed start. From a fork server, 1 if it is no longer clean.
    pub trouble: i32,
}

impl Exit {
    pub fn write(&self, mut socket: impl Write) -> io::Result<()> {
        let Usage { cpu, memory } = self.usage;
        let fields = [self.status.into(), cpu.as_micros() as i64, memory as i64, self.trouble.into()];
        socket.write_all(fields.map(i64::to_ne_bytes).as_flattened())
    }

    pub fn read(mut socket: impl Read) -> io::Result<Exit> {
        let mut fields = [[0; 8]; 4];
        socket.read_exact(fields.as_flattened_mut())?;
        let [status, micros, memory, trouble] = fields.map(i64::from_ne_bytes);
        let usage = Usage { cpu: Duration::from_micros(micros as u64), memory: memory as u64 };
        Ok(Exit { status: status as i32, usage, trouble: trouble as i32 })
    }
}
