//! All platform code, and all unsafe code.

pub mod channel;
pub mod files;
pub mod process;
mod seccomp;
pub mod signals;
pub mod tree;
