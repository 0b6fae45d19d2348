//! `judge`: tests contest solutions, and shrinks their failures.

mod diagnostic;

fn main() {}
