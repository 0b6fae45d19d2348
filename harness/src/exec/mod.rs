//! Runs programs under limits, measures them, and leaves nothing behind.
//!
//! A [`Runner`] holds one thread's [`Executor`]s. Their programs are started by a [`warden`], a small
//! helper process that also cleans up, while the thread that asked watches time and memory.

mod capture;
mod dialogue;
mod executable;
mod fork;
mod job;
mod limits;
pub mod os;
mod pool;
mod resident;
mod runner;
mod scratch;
mod spawn;
pub mod warden;
mod watch;
mod wire;
mod workspace;

pub use dialogue::{Conversation, Utterance};
pub use executable::Executable;
#[cfg(test)]
pub use job::Executor;
pub use job::{Job, Run, Termination};
pub use limits::{Limit, Limits, MB, Usage};
pub use os::process::Launch;
pub use pool::WorkerPool;
pub use runner::{Isolation, Runner};
pub use scratch::ScratchFolder;
pub use workspace::Workspace;
