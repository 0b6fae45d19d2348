//! Tests of the real binary, with real compilers and real processes. One target, so that it links once.

mod builds;
mod cleanup;
mod commands;
mod common;
mod forks;
mod helpers;
mod languages;
mod reader;
mod scale;
mod stress;
mod verdicts;
