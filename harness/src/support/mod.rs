//! Plumbing that knows nothing of judging.

pub mod blob;
pub mod diagnostic;
#[cfg(test)]
pub mod fixture;
pub mod interrupt;
pub mod line_ends;
pub mod paths;
pub mod shapes;
pub mod shell;
pub mod system;
pub mod text;
pub mod units;
