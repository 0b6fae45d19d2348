//! Windows 10 and later. A warden is a job object for each run, which dies with our handle to it.

#![allow(unsafe_code)]

mod call;
mod channel;
mod command_line;
mod console;
mod crash;
pub mod files;
mod janitor;
mod job;
mod spawn;
mod warden;

pub use channel::{Channel, Stream, wait};
pub use console::{catch_interrupts, time_suspended, users_shell};
pub use crash::{Crash, ending};
pub use janitor::serve_if_asked;
pub use warden::{Probe, Warden};

/// A program gets its stack when it is linked.
pub fn stack_cap() -> Option<u64> {
    None
}

pub fn file_size_cap() -> Option<u64> {
    None
}

pub fn threads_link_statically() -> bool {
    true
}
