//! Keeps the start and the end of a program's stderr. It is a pipe, so no amount of it breaks a limit.

use std::fs::File;
use std::io::{self, Read};

use super::os::Channel;

/// Compilers say what matters first, and crashes say it last.
const KEPT_AT_EACH_END: usize = 32 << 10;

pub struct Capture {
    pub reader: Channel,
    pub writer: File,
    kept: Vec<u8>,
    dropped: usize,
}

impl Capture {
    pub fn new() -> io::Result<Capture> {
        let (reader, writer) = Channel::from_program()?;
        Ok(Capture { reader, writer, kept: Vec::new(), dropped: 0 })
    }

    /// Reads what is waiting, but not for so long that an endless writer could keep us here.
    pub fn drain(&mut self) {
        // The only error is an empty pipe, and what came before it is kept.
        let _ = (&self.reader).take(1 << 20).read_to_end(&mut self.kept);
        if let Some(excess) = self.kept.len().checked_sub(2 * KEPT_AT_EACH_END) {
            self.kept.drain(KEPT_AT_EACH_END..KEPT_AT_EACH_END + excess);
            self.dropped += excess;
        }
    }

    pub fn take(&mut self) -> Vec<u8> {
        let mut text = std::mem::take(&mut self.kept);
        if self.dropped > 0 {
            let note = format!("\n[{} bytes left out]\n", std::mem::take(&mut self.dropped));
            text.splice(KEPT_AT_EACH_END..KEPT_AT_EACH_END, note.into_bytes());
        }
        text
    }
}
