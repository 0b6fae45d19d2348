//! A campaign's policy, on programs that are closures and a clock that only they move.

mod policy;
mod scripted;
