//! The memory that the harness shares with a resident program. `resident.c`, `resident.py` and
//! `JudgeResident.java` are the other side.
//!
//! A resident has six streams: a channel, this memory, its input to write to, and spare copies of stdin, stdout
//! and stderr. It writes a byte to the channel when it is ready, and after each batch: 0, or 1 if it can take no
//! more. The harness writes a byte when a batch is ready.
//!
//! The variable `JUDGE_RESIDENT` begins with `guarded` if the system ends the process at any call whose effect
//! would last. If it is `unguarded`, the runtime looks for such effects itself. The six streams' numbers follow,
//! unless they are 100 to 105.
//!
//! | At | In native byte order |
//! |---|---|
//! | 0 | Four `u64`: cases ordered, cases finished, where the replies end, peak memory (0 if unknown) |
//! | [`ORDERS`] | For each case two `u32` lengths, then its arguments, each ending in 0, then its input |
//! | [`REPLIES`] | For each case four `u32`: exit code, microseconds, and the lengths of the stdout and the stderr that follow |
//!
//! A resident ends a batch early after 10 ms, or at a reply that does not fit.

use std::fs::File;
use std::io;
use std::time::Duration;

use crate::exec::job::{Run, Termination};
use crate::exec::limits::Usage;
use crate::exec::os::files;

const BYTES: u64 = 2 << 20;
const ORDERS: usize = 64;
const REPLIES: usize = 512 << 10;

/// One case, as it is laid out.
#[derive(Clone, PartialEq, Eq)]
pub struct Request(Vec<u8>);

impl Request {
    pub fn new(arguments: &[u8], input: &[u8]) -> Request {
        let lengths = [arguments, input].map(|part| (part.len() as u32).to_ne_bytes());
        Request([lengths.as_flattened(), arguments, input].concat())
    }
}

pub struct Batch(pub File);

impl Batch {
    pub fn new() -> io::Result<Batch> {
        let file = files::file_in_memory()?;
        file.set_len(BYTES).map(|()| Batch(file))
    }

    /// Lays out as many as fit.
    pub fn order<'a>(&self, requests: impl Iterator<Item = &'a Request>) -> io::Result<()> {
        let mut bytes = vec![0; ORDERS];
        let mut count = 0;
        for Request(request) in requests {
            if bytes.len() + request.len() > REPLIES {
                break;
            }
            bytes.extend(request);
            count += 1;
        }
        bytes[..32].copy_from_slice([count, 0, REPLIES as u64, 0].map(u64::to_ne_bytes).as_flattened());
        files::write_at(&self.0, &bytes, 0)
    }

    fn header(&self) -> io::Result<[u64; 4]> {
        let mut words = [[0; 8]; 4];
        files::read_at(&self.0, words.as_flattened_mut(), 0).map(|()| words.map(u64::from_ne_bytes))
    }

    pub fn finished(&self) -> io::Result<usize> {
        Ok(self.header()?[1] as usize)
    }

    /// The finished cases. A wild pointer can write here too, so nothing is taken on trust.
    pub fn replies(&self, peak_memory: impl FnOnce() -> u64) -> io::Result<Vec<Run>> {
        let [_, finished, end, peak] = self.header()?;
        let mut bytes = vec![0; (end.min(BYTES) as usize).saturating_sub(REPLIES)];
        files::read_at(&self.0, &mut bytes, REPLIES as u64)?;
        let mut rest = &bytes[..];
        let memory = if peak > 0 { peak } else { peak_memory() };
        let next = |_| {
            let fields: [[u8; 4]; 4] = rest.split_off(..16)?.as_chunks().0.try_into().ok()?;
            let [code, micros, lengths @ ..] = fields.map(u32::from_ne_bytes);
            let [stdout, stderr] = lengths.map(|length| rest.split_off(..length as usize));
            Some(Run {
                termination: Termination::Exited(code as i32),
                usage: Usage { cpu: Duration::from_micros(micros.into()), memory },
                stdout: stdout?.into(),
                stderr: stderr?.into(),
                files: Vec::new(),
                left: Vec::new(),
            })
        };
        Ok((0..finished).map_while(next).collect())
    }
}
