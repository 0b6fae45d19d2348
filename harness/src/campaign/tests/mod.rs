//! A campaign's policy, on programs that are closures and a clock that only they move.

mod evidence;
mod policy;
mod scripted;
mod searching;
