//! All platform code, and all unsafe code. Each system has a folder, and gives what is listed here.
//!
//! A [`Warden`] starts, limits and kills one program at a time, and its [`Probe`] measures that program.
//! `harness/tests/systems` holds each implementation to the same behaviour.

pub mod files;
mod launch;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub use launch::{Exit, Launch, Service};
pub use system::{Channel, Stream, wait};
pub use system::{Crash, Probe, Warden, ending, serve_if_asked};
pub use system::{catch_interrupts, time_suspended, users_shell};
pub use system::{file_size_cap, stack_cap, threads_link_statically};
