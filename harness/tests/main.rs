//! Tests of the real binary, with real compilers and real processes. One target, so that it links once.

mod book;
mod bugs;
mod builds;
mod bundle;
mod cargo;
mod cleanup;
mod commands;
mod common;
mod contest;
mod describe;
mod docs;
mod evidence;
mod feedback;
mod forks;
mod helpers;
mod languages;
mod layouts;
mod listen;
mod reader;
mod residents;
mod scale;
mod sg;
mod stress;
mod structure;
mod verdicts;
mod worst;
