//! The request to stop early: a signal stops everything, and a [`Cancellation`] stops one piece of work.
//! Everything that waits checks for both, and unwinds with [`Interrupted`].

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

/// Set by a signal handler.
pub static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

thread_local! {
    static CURRENT: RefCell<Cancellation> = RefCell::default();
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Stops the work that is done inside [`Cancellation::enter`]. Clones stand for the same work.
///
/// A new thread starts outside any, so whoever starts one for such work has it enter too.
#[derive(Clone, Default)]
pub struct Cancellation {
    is_cancelled: Arc<AtomicBool>,
    parent: Option<Arc<Cancellation>>,
}

impl Cancellation {
    /// The one that the calling thread has entered last.
    pub fn current() -> Cancellation {
        CURRENT.with_borrow(Cancellation::clone)
    }

    /// One that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Cancellation {
        Cancellation { is_cancelled: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
            || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    /// Makes this the calling thread's current one until `work` ends.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let _outer = RestoreOnDrop(CURRENT.replace(self.clone()));
        work()
    }
}

/// A pool's thread outlives a task that panics, and must not keep that task's cancellation.
struct RestoreOnDrop(Cancellation);

impl Drop for RestoreOnDrop {
    fn drop(&mut self) {
        CURRENT.set(self.0.clone());
    }
}

pub fn signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

pub fn requested() -> bool {
    signalled() || CURRENT.with_borrow(Cancellation::is_cancelled)
}

pub fn check() -> Result<(), Interrupted> {
    if requested() { Err(Interrupted) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_is_cancelled_with_its_parent_and_not_the_reverse() {
        let parent = Cancellation::default();
        let first = parent.child();
        let second = parent.child();
        first.cancel();
        assert_eq!([&parent, &first, &second].map(|work| work.enter(requested)), [false, true, false]);
        parent.cancel();
        assert!(second.child().enter(requested));
        assert!(!requested());
    }
}
