//! Says in words how a run went wrong.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use crate::exec::{Limit, Limits, MB, Run};
use crate::problem::verdict::Verdict;

/// What a runtime prints when it runs out of memory by its own count.
const OUT_OF_MEMORY: [&str; 5] = [
    "java.lang.OutOfMemoryError",
    "heap out of memory",
    "MemoryError",
    "std::bad_alloc",
    "memory allocation of",
];

const LIKELY_CAUSES: [(&str, &str); 12] = [
    ("Assertion", "an assertion failed"),
    ("terminate called", "an exception was not caught"),
    ("AddressSanitizer: ABRT", "it called abort()"),
    ("AddressSanitizer", "AddressSanitizer found a bad memory access"),
    ("runtime error: ", "a run-time check failed"),
    ("has overflowed its stack", "the stack overflowed"),
    ("StackOverflowError", "the stack overflowed"),
    ("Maximum call stack", "the stack overflowed"),
    ("RecursionError", "recursion went past Python's limit, which sys.setrecursionlimit raises"),
    ("panicked at", "the program panicked"),
    ("Traceback (most recent call last)", "an exception was not caught"),
    ("Exception in thread", "an exception was not caught"),
];

/// The verdict and its reason, unless the program ended well.
pub fn mishap(run: &Run, limits: Limits) -> Option<(Verdict, String)> {
    Some(match run.exceeded {
        None if run.status.success() => return None,
        None if ran_out_of_memory(run) => (
            Verdict::Mle,
            format!("could not get the memory that it asked for; the limit is {}", size(limits.memory)),
        ),
        None => (Verdict::Re, crash(run)),
        Some(Limit::Cpu) => (Verdict::Tle, format!("used more than {} of CPU time", time(limits.cpu))),
        Some(Limit::Wall) => {
            (Verdict::Tle, format!("was still asleep or waiting after {}", time(limits.wall)))
        }
        Some(Limit::Memory) => {
            (Verdict::Mle, format!("used more than {} of memory, its stack included", size(limits.memory)))
        }
        Some(Limit::Output) => (Verdict::Ole, format!("wrote more than {}", size(limits.output))),
    })
}

fn ran_out_of_memory(run: &Run) -> bool {
    OUT_OF_MEMORY.iter().any(|sign| last_words(run).contains(sign))
}

/// Whether the input was simply too big for the program, which for a brute force is no fault.
pub fn was_overwhelmed(run: &Run) -> bool {
    let signs = [
        "RecursionError",
        "StackOverflowError",
        "overflowed its stack",
        "Maximum call stack",
        "OverflowError",
        "std::length_error",
    ];
    run.exceeded.is_some_and(|limit| limit != Limit::Output)
        || ran_out_of_memory(run)
        || signs.iter().any(|sign| last_words(run).contains(sign))
}

fn last_words(run: &Run) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(&run.stderr)
}

fn crash(run: &Run) -> String {
    let stderr = last_words(run);
    let stated = LIKELY_CAUSES.iter().find(|(sign, _)| stderr.contains(sign)).map(|(_, cause)| *cause);
    let Some(signal) = run.status.signal() else {
        let cause = stated.unwrap_or("judges accept only exit code 0");
        return format!("exited with code {}: {cause}", run.status.code().unwrap_or_default());
    };
    let usual = match signal {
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
    };
    let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
    format!("killed by {name} (signal {signal}): {}", stated.unwrap_or(usual))
}

pub fn time(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis} ms"),
        millis => format!("{} s", (millis / 10) as f64 / 100.0),
    }
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..104_858 => format!("{} KB", bytes.div_ceil(1024)),
        _ => format!("{} MB", (bytes * 10 + MB / 2).div_euclid(MB) as f64 / 10.0),
    }
}
