//! What one run showed that another may not have.

use crate::campaign::candidate::Candidate;
use crate::campaign::evaluation::Attempt;
use crate::campaign::sources::literals;
use crate::support::blob::Blob;
use crate::toolchain::Trace;

/// Of each traced run.
const MOST_OPERANDS: usize = 64;
/// Up to here every number is a class of its own.
const SMALL_ANSWER: u128 = 64;

/// A kind of behaviour. The corpus keeps the input with the best score in each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Niche {
    /// An input's values, as a power of two.
    Size(u32),
    /// The sign and the size of the first number printed, and of the last.
    Answer {
        is_last: bool,
        is_negative: bool,
        class: u32,
    },
    /// The first character printed and, as a power of two, how many there were.
    Output {
        first: u8,
        length: u32,
    },
    LargestAnswer,
    SmallestAnswer,
    /// A block ran about so often, as a power of two. The solution is program 0.
    Block {
        program: usize,
        site: i64,
        runs: u32,
    },
    Equal {
        program: usize,
        site: i64,
    },
    /// Operands that differ score by how little.
    Close {
        program: usize,
        site: i64,
    },
}

impl Niche {
    pub fn is_traced(self) -> bool {
        matches!(self, Niche::Block { .. } | Niche::Equal { .. } | Niche::Close { .. })
    }
}

pub struct Observation {
    pub index: u64,
    pub text: Blob,
    pub values: u64,
    /// The program, from 1, that answered it.
    pub reference: Option<usize>,
    /// Whether mutants of it could be judged.
    pub is_of_use: bool,
    pub scores: Vec<(Niche, i128)>,
    pub printed: Vec<i128>,
    pub operands: Vec<[i128; 2]>,
    /// Of its traced runs.
    pub work: u64,
}

impl Observation {
    pub fn new(index: u64, input: &Candidate, attempt: &Attempt, is_of_use: bool) -> Observation {
        let output = &attempt.trial.run.stdout;
        let printed = literals::numbers_printed(output);
        let first = output.in_memory().and_then(<[u8]>::first).copied().unwrap_or_default();
        let mut scores = vec![
            (Niche::Size(input.values.max(1).ilog2()), 0),
            (Niche::Output { first, length: output.len().max(1).ilog2() }, 0),
        ];
        for (is_last, number) in
            [false, true].into_iter().zip(printed.first().into_iter().chain(printed.last()))
        {
            let size = number.unsigned_abs();
            let class = if size <= SMALL_ANSWER { size as u32 } else { SMALL_ANSWER as u32 + size.ilog2() };
            scores.push((Niche::Answer { is_last, is_negative: *number < 0, class }, 0));
        }
        scores.extend(printed.iter().max().map(|&most| (Niche::LargestAnswer, most)));
        scores.extend(printed.iter().min().map(|&least| (Niche::SmallestAnswer, !least)));
        let reference = attempt.answer.as_ref().map(|answer| answer.reference + 1);
        let text = input.text.clone();
        let values = input.values;
        Observation {
            index,
            text,
            values,
            reference,
            is_of_use,
            scores,
            printed,
            operands: Vec::new(),
            work: 0,
        }
    }

    pub fn add(&mut self, program: usize, trace: &Trace) {
        self.work += trace.work;
        for &(site, runs) in &trace.blocks {
            self.scores.push((Niche::Block { program, site, runs: runs.max(1).ilog2() }, 0));
        }
        for compared in &trace.compared {
            let site = compared.site;
            self.scores.extend(compared.was_equal.then_some((Niche::Equal { program, site }, 0)));
            self.scores
                .extend(compared.closest.map(|[a, b]| (Niche::Close { program, site }, -(a - b).abs())));
        }
        let operands = trace.compared.iter().filter_map(|compared| compared.closest);
        // The last comparisons to be reached are those that decide the answer.
        self.operands.extend(operands.rev().take(MOST_OPERANDS));
    }
}
