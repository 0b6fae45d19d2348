//! The request to stop early. Everything that waits checks it, and unwinds with [`Interrupted`].

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static CANCELLED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Call before the first spawn: children leave the terminal's session, so Ctrl-C reaches only us.
pub fn install() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&SIGNALLED))?;
    }
    // Under `ulimit -f`, a write should fail with an error that we can report.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

pub fn signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

pub fn requested() -> bool {
    signalled() || CANCELLED.load(Ordering::Relaxed)
}

pub fn check() -> Result<(), Interrupted> {
    if requested() { Err(Interrupted) } else { Ok(()) }
}

/// Stops the work in progress from within, as a new save does under `--watch`.
pub fn cancel() {
    CANCELLED.store(true, Ordering::Relaxed);
}

pub fn resume() {
    CANCELLED.store(false, Ordering::Relaxed);
}
