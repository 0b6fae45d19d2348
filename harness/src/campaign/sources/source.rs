//! Where a hunt gets its inputs.

use anyhow::Result;

use crate::campaign::candidate::Candidate;
use crate::campaign::evaluation::Attempt;
use crate::exec::Runner;

pub trait InputSource: Sync {
    /// Cases count from 0, and are asked for roughly in order.
    fn make(&self, runner: &mut Runner, index: u64) -> Result<Made>;

    /// Some cases at once, which may be quicker. It stops after an error, or at the end.
    fn make_all(&self, runner: &mut Runner, indices: &[u64]) -> Vec<Result<Made>> {
        until_the_end(indices.iter().map(|&index| runner.quickly(|runner| self.make(runner, index))))
    }

    /// Tells it what the run of one of its cases showed, if that passed.
    fn learn(&self, _index: u64, _input: &Candidate, _attempt: &Attempt) {}

    /// Lets it make runs of its own on the cases that it was told about.
    fn study(&self, _: &mut Runner) {}

    /// How many cases it can make before it must [`InputSource::advance`].
    fn ready(&self) -> u64 {
        u64::MAX
    }

    /// Puts what it has learnt to use.
    fn advance(&self, _: &mut Runner) {}
}

pub enum Made {
    Input(Candidate),
    /// A validator or `--set` rules it out.
    Invalid(Candidate),
    /// There is no such case, and no later one.
    End,
}

pub fn until_the_end(cases: impl Iterator<Item = Result<Made>>) -> Vec<Result<Made>> {
    let mut made = Vec::new();
    for case in cases {
        let is_last = matches!(case, Ok(Made::End) | Err(_));
        made.push(case);
        if is_last {
            break;
        }
    }
    made
}

/// Spreads neighbouring numbers over 31 bits, and leaves 0 alone.
pub fn scramble(number: u64) -> u64 {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33
}
