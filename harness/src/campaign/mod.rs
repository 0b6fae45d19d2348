//! Many verdicts: a solution on stored and generated inputs. It emits events and prints nothing.
//!
//! [`phases`] take inputs from [`sources`] and put each to [`evaluate`]. What comes of them is the
//! [`Evidence`], which alone decides the [`Outcome`].

mod builds;
mod candidate;
mod checked_builds;
mod counts;
mod evaluate;
mod evaluation;
mod events;
mod failure;
mod harness;
mod hints;
mod judgement;
mod options;
mod oracle;
mod outcome;
pub mod pack;
mod phases;
pub mod policy;
mod promises;
mod remarks;
mod run;
mod setup;
mod shrink;
mod slowest;
mod sources;
mod start_time;
mod supply;
mod test_result;
#[cfg(test)]
mod tests;
mod time_limit;

pub use builds::Builds;
pub use candidate::Candidate;
pub use checked_builds::CheckedBuilds;
pub use counts::CaseCounts;
pub use evaluation::Wait;
pub use events::{Event, Stage};
pub use failure::{Failure, Origin, Subcase};
pub use harness::Harness;
pub use judgement::{BrokenPromise, Judgement};
pub use options::{HuntOptions, Shard, Task};
pub use oracle::{NOT_VALID, Oracle, Reply};
pub use outcome::Outcome;
pub use remarks::{BadOutput, Dispute, Hint, Note, Reason, Shortage, Warning};
pub use setup::Campaign;
pub use slowest::{Growth, Slowest};
pub use sources::{InputSource, Inputs, Made, NoDescription, Validators};
pub use supply::Supplier;
pub use test_result::{Opening, Streams, TestResult};
pub use time_limit::Timing;
