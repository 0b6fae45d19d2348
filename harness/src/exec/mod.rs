//! Runs programs under limits, measures them, and leaves nothing behind.
//!
//! A [`Runner`] holds one thread's [`Executor`]s. Their programs are started by a [`os::Warden`], which
//! also cleans up, while the thread that asked watches time and memory.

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
mod watch;
mod workspace;

pub use dialogue::{Conversation, Utterance};
pub use executable::Executable;
#[cfg(test)]
pub use job::Executor;
pub use job::{Job, Run, Termination};
pub use limits::{Limit, Limits, MB, Usage};
pub use os::Launch;
pub use pool::{QuickWays, WorkerPool};
pub use runner::{Isolation, Runner};
pub use scratch::ScratchFolder;
pub use workspace::Workspace;
