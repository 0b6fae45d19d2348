//! The request to stop early. Everything that waits checks it, and unwinds with [`Interrupted`].

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

/// Set by a signal handler.
pub static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static CANCELLED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static UNWANTED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub fn signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

pub fn requested() -> bool {
    let is_unwanted = || UNWANTED.with(|own| own.get().is_some_and(|flag| flag.load(Ordering::Relaxed)));
    signalled() || CANCELLED.load(Ordering::Relaxed) || is_unwanted()
}

/// Lets `flag` stop the work of the calling thread alone.
pub fn also_on(flag: &Arc<AtomicBool>) {
    UNWANTED.with(|own| _ = own.set(Arc::clone(flag)));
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
