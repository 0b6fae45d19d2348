//! One ruling on one run, and whose fault it is if there can be none.

mod case;
pub mod explain;
mod fault;
mod helper;
mod judge;
mod marks;
mod referee;
mod surroundings;
mod wiring;

pub use case::{Case, Trial};
pub use fault::{Exhibit, Fault, Role};
pub use helper::HelperProgram;
pub use judge::Judge;
pub use referee::Referee;
pub use surroundings::Surroundings;
pub use wiring::Wiring;
