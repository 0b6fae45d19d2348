//! `judge`: tests contest solutions, and shrinks their failures.

mod diagnostic;
mod interrupt;

fn main() {}
