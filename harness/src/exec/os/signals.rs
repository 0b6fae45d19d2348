//! The signals that end programs, and those that we catch.

use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::{fmt, io};

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use crate::support::interrupt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(i32);

impl Signal {
    pub const KILL: Signal = Signal(libc::SIGKILL);
    pub const FILE_TOO_LARGE: Signal = Signal(SIGXFSZ);

    pub fn usual_cause(self) -> &'static str {
        match self.0 {
            libc::SIGSEGV | libc::SIGBUS => {
                "a segmentation fault, from a bad index or pointer, or too deep a recursion"
            }
            libc::SIGABRT => "it called abort()",
            libc::SIGFPE => "an integer division or remainder by zero",
            libc::SIGILL | libc::SIGTRAP => {
                "an illegal instruction, often from a function that lacks its `return`"
            }
            libc::SIGKILL => "something outside ended it, perhaps for lack of memory",
            libc::SIGPIPE => "it wrote to a closed pipe",
            _ => "a signal that it did not handle",
        }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = signal_hook::low_level::signal_name(self.0).unwrap_or("a signal");
        write!(f, "{name} (signal {})", self.0)
    }
}

/// Reads a status from `wait`.
pub fn exit_code(status: i32) -> Result<i32, Signal> {
    let status = ExitStatus::from_raw(status);
    status.code().ok_or(status.signal().map_or(Signal::KILL, Signal))
}

/// Call before the first spawn: children leave the terminal's session, so Ctrl-C reaches only us.
pub fn catch_interrupts() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupt::SIGNALLED))?;
    }
    // Under `ulimit -f`, a write should fail with an error that we can report.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

/// A socket that can be read when a child ends. Catching the other signals keeps a solution's
/// `kill(getppid(), …)`, or a `pkill`, from ending a warden's watch.
pub fn alarm_on_child_exit() -> io::Result<UnixStream> {
    let (alarm, trigger) = UnixStream::pair()?;
    for signal in [SIGCHLD, SIGINT, SIGTERM, SIGHUP] {
        signal_hook::low_level::pipe::register(signal, trigger.try_clone()?)?;
    }
    Ok(alarm)
}
