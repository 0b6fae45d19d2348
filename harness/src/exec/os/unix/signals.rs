//! The signals that we catch.

use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGTSTP, SIGXFSZ};
use rustix::process::{Pid, kill_process};

use super::channel::Channel;
use super::kernel;
use crate::support::interrupt;

/// Call before the first spawn: children leave the terminal's session, so Ctrl-C reaches only us.
pub fn catch_interrupts() -> io::Result<()> {
    // `nohup` asks that a closed terminal end nothing.
    for signal in
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| signal != SIGHUP || !is_ignored(signal))
    {
        signal_hook::flag::register(signal, Arc::clone(&interrupt::SIGNALLED))?;
    }
    if !is_ignored(SIGTSTP) {
        let mut requests = signal_hook::iterator::Signals::new([SIGTSTP])?;
        thread::Builder::new().spawn(move || requests.forever().for_each(|_| suspend()))?;
    }
    // Under `ulimit -f`, a write should fail with an error that we can report.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: `sigaction` is plain data, and with no new action the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

static SUSPENDED_MICROS: AtomicU64 = AtomicU64::new(0);

/// How long Ctrl-Z has had us stopped.
pub fn time_suspended() -> Duration {
    Duration::from_micros(SUSPENDED_MICROS.load(Ordering::Relaxed))
}

/// Stops every descendant and then us, since nobody would hold a program to its limits meanwhile.
fn suspend() {
    let send = |pid, signal| _ = Pid::from_raw(pid).map(|pid| kill_process(pid, signal));
    let us = std::process::id() as i32;
    let began = Instant::now();
    let mut stopped: Vec<i32> = Vec::new();
    loop {
        // A parent is stopped before its children are listed, so it reaps none and no id is reused.
        let mut found: Vec<i32> =
            stopped.iter().chain([&us]).flat_map(|&pid| kernel::children(pid)).collect();
        found.retain(|pid| !stopped.contains(pid));
        if found.is_empty() {
            break;
        }
        found.iter().for_each(|&pid| send(pid, rustix::process::Signal::STOP));
        stopped.extend(found);
        thread::sleep(Duration::from_millis(2));
    }
    let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
    SUSPENDED_MICROS.fetch_add(began.elapsed().as_micros() as u64, Ordering::Relaxed);
    stopped.iter().rev().for_each(|&pid| send(pid, rustix::process::Signal::CONT));
}

/// A socket that can be read when a child ends. Catching the other signals keeps a solution's
/// `kill(getppid(), …)`, or a `pkill`, from ending a warden's watch.
pub fn alarm_on_child_exit() -> io::Result<Channel> {
    let (alarm, trigger) = UnixStream::pair()?;
    for signal in [SIGCHLD, SIGINT, SIGTERM, SIGHUP] {
        signal_hook::low_level::pipe::register(signal, trigger.try_clone()?)?;
    }
    Ok(Channel::of(alarm))
}
