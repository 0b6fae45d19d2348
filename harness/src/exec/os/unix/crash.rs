//! The signals that end programs.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crash(i32);

impl Crash {
    /// What our own kill looks like.
    pub const STOPPED: Crash = Crash(libc::SIGKILL);

    pub fn is_for_its_output(self) -> bool {
        self.0 == libc::SIGXFSZ
    }

    /// One that a resident may not make.
    pub fn is_for_a_forbidden_call(self) -> bool {
        self.0 == libc::SIGSYS
    }

    pub fn may_be_stack_overflow(self) -> bool {
        matches!(self.0, libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT)
    }

    pub fn is_trap(self) -> bool {
        matches!(self.0, libc::SIGILL | libc::SIGTRAP)
    }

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

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = signal_hook::low_level::signal_name(self.0).unwrap_or("a signal");
        write!(f, "{name} (signal {})", self.0)
    }
}

/// The code that the program chose, or its crash, from a status of `wait`.
pub fn ending(status: i32) -> Result<i32, Crash> {
    let status = ExitStatus::from_raw(status);
    status.code().ok_or(status.signal().map_or(Crash::STOPPED, Crash))
}
