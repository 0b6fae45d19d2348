//! The exit statuses that the system gives a program, and not the program itself.

use std::fmt;

use windows_sys::Win32::Foundation as nt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crash(pub(super) i32);

/// Each with its name, and its usual cause.
const KNOWN: [(i32, &str, &str); 11] = [
    (nt::STATUS_ACCESS_VIOLATION, "an access violation", "a bad index or pointer"),
    (nt::STATUS_STACK_OVERFLOW, "a stack overflow", "too deep a recursion, or too large a local array"),
    (nt::STATUS_INTEGER_DIVIDE_BY_ZERO, "a division by zero", "an integer division or remainder by zero"),
    (nt::STATUS_INTEGER_OVERFLOW, "an integer overflow", "the least integer was divided by -1"),
    (nt::STATUS_ILLEGAL_INSTRUCTION, "an illegal instruction", "often a function that lacks its `return`"),
    (nt::STATUS_BREAKPOINT, "a breakpoint", "often a function that lacks its `return`"),
    (nt::STATUS_STACK_BUFFER_OVERRUN, "a fast fail", "it called abort(), or wrote past a local array"),
    (nt::STATUS_HEAP_CORRUPTION, "heap corruption", "it wrote outside an array, or freed memory twice"),
    (nt::STATUS_NO_MEMORY, "a lack of memory", "it could not get the memory that it needs to start"),
    (nt::STATUS_DLL_NOT_FOUND, "a missing DLL", "link it with -static, or put the DLL's folder in PATH"),
    (
        nt::STATUS_ENTRYPOINT_NOT_FOUND,
        "a wrong DLL",
        "link it with -static, or put its own DLLs first in PATH",
    ),
];

impl Crash {
    /// What our own kill looks like: an error, from the range that is left to applications.
    pub const STOPPED: Crash = Crash(0xe000_0009_u32 as i32);

    pub fn may_be_stack_overflow(self) -> bool {
        self.0 == nt::STATUS_STACK_OVERFLOW
    }

    pub fn is_trap(self) -> bool {
        matches!(self.0, nt::STATUS_ILLEGAL_INSTRUCTION | nt::STATUS_BREAKPOINT)
    }

    /// The system does not stop a program for the size of its output.
    pub fn is_for_its_output(self) -> bool {
        false
    }

    /// Nor for a call that a resident may not make.
    pub fn is_for_a_forbidden_call(self) -> bool {
        false
    }

    pub fn usual_cause(self) -> &'static str {
        self.known().map_or("an exception that it did not handle", |(.., cause)| cause)
    }

    fn known(self) -> Option<(i32, &'static str, &'static str)> {
        KNOWN.into_iter().find(|(status, ..)| *status == self.0)
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({:#010X})", self.known().map_or("an exception", |(_, name, _)| name), self.0)
    }
}

/// The code that the program chose, or its crash. A status begins with its severity, which `exit(-1)` has too.
pub fn ending(status: i32) -> Result<i32, Crash> {
    match status as u32 >> 24 {
        0x80 | 0xc0 | 0xe0 => Err(Crash(status)),
        _ => Ok(status),
    }
}
