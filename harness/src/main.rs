//! `judge`: tests contest solutions, and shrinks their failures.

mod bundle;
mod compare;
mod description;
mod diagnostic;
#[cfg(test)]
mod fixture;
mod interrupt;
mod layout;
mod listen;
mod scaffold;
mod sg;
mod text;
mod units;
mod verdict;

fn main() {}
