//! Runs programs under limits, measures them, and leaves nothing behind.
//!
//! A [`Ladder`] holds one thread's [`Executor`]s. Their programs are started by a [`warden`], a small
//! helper process that also cleans up, while the thread that asked watches time and memory.

mod capture;
mod dialogue;
mod executable;
mod fork;
mod job;
mod ladder;
mod limits;
pub mod os;
mod pool;
mod resident;
mod spawn;
pub mod warden;
mod watch;
mod wire;
mod workspace;

pub use dialogue::Conversation;
pub use executable::Executable;
#[cfg(test)]
pub use job::Executor;
pub use job::{Job, Run, Termination};
pub use ladder::{Ladder, Moot, OutOfTime, Rung};
pub use limits::{Limit, Limits, MB, Usage};
pub use os::process::Launch;
pub use pool::WorkerPool;
pub use workspace::Workspace;
