//! Where a hunt gets its inputs.

use anyhow::Result;

use crate::campaign::candidate::{Candidate, Examined};
use crate::exec::Ladder;

pub trait InputSource: Sync {
    /// Cases count from 0, and are asked for roughly in order.
    fn make(&self, ladder: &mut Ladder, index: u64) -> Result<Made>;

    /// Tells it what the run of one of its cases showed.
    fn learn(&self, _index: u64, _input: &Candidate, _examined: &Examined) {}
}

pub enum Made {
    Input(Candidate),
    /// A validator or `--set` rules it out.
    Invalid,
    /// There is no such case, and no later one.
    End,
}

/// Spreads neighbouring numbers over 31 bits, and leaves 0 alone.
pub fn scramble(number: u64) -> u64 {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33
}
