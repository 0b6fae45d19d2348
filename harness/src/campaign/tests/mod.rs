//! A campaign's policy, on programs that are closures and a clock that only they move.

mod audits;
mod budgets;
mod rules;
mod scripted;
mod searching;
mod seen_differences;
