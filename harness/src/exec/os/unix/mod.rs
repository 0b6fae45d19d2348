//! Linux and macOS. A warden is a helper process here, and `kernel` has what the two do differently.

mod channel;
mod crash;
pub mod files;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod process;
mod serve;
mod signals;
mod warden;

#[cfg(target_os = "linux")]
use linux as kernel;
#[cfg(target_os = "macos")]
use macos as kernel;

use crate::support::shell::Shell;
pub use channel::{Channel, Stream, wait};
pub use crash::{Crash, ending};
pub use kernel::{stack_cap, threads_link_statically};
pub use process::file_size_cap;
pub use serve::serve_if_asked;
pub use signals::{catch_interrupts, time_suspended};
pub use warden::{Probe, Warden};

pub fn users_shell() -> Shell {
    Shell::Posix
}
