//! Loops over a source of inputs under a budget. Each asks the evaluator, and adds to the evidence.

mod backlog;
mod budget;
mod costs;
mod hunt;
mod search;
pub mod stored;
mod subcase;
mod worst;

pub use search::Search;
pub use subcase::locate_subcase;
