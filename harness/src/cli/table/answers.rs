//! Runs a program on a table's inputs, for as long as it and the user can.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::end::End;
use super::inputs::{Entry, Inputs};
use crate::campaign::{NOT_VALID, Validators};
use crate::exec::{Limits, Runner, WorkerPool};
use crate::problem::Verdict;
use crate::support::blob::Blob;
use crate::support::interrupt;
use crate::toolchain::Program;
use crate::trial::{Case, Wiring};

/// No answer that a table can show is longer.
const LONGEST_OUTPUT: u64 = 64 << 10;

pub struct Row {
    pub input: Entry,
    pub answer: Result<String, Failure>,
}

pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    pub stderr: Vec<u8>,
}

pub struct Tabulator<'a> {
    pub program: &'a Program,
    pub wiring: Wiring,
    pub validators: Validators,
    pub limits: Limits,
}

impl Tabulator<'_> {
    /// The rows are in the order of their numbers, where they have any.
    pub fn run(
        &self,
        pool: &WorkerPool,
        inputs: Inputs,
        budget: Option<Duration>,
    ) -> Result<(Vec<Row>, End)> {
        let began = Instant::now();
        let mut rows = Vec::new();
        let mut waiting = inputs.all.into_iter().peekable();
        let end = 'table: loop {
            if waiting.peek().is_none() {
                break inputs.end;
            }
            if !rows.is_empty() && budget.is_some_and(|budget| began.elapsed() > budget) {
                break End::OutOfTime;
            }
            // One for each worker, so that only one run each is lost once the program is too slow.
            let batch: Vec<Entry> = waiting.by_ref().take(pool.size()).collect();
            let answers = pool.map(&batch, |runner, input| self.answer(runner, input));
            if interrupt::requested() {
                break End::Interrupted;
            }
            for (input, answer) in batch.into_iter().zip(answers) {
                let Some(answer) = answer? else { continue };
                let broke_a_limit = answer.as_ref().is_err_and(|failure| failure.verdict != Verdict::Re);
                rows.push(Row { input, answer });
                if broke_a_limit {
                    break 'table End::BrokenLimit;
                }
            }
        };
        rows.sort_by(|left, right| left.input.numbers.cmp(&right.input.numbers));
        Ok((rows, end))
    }

    /// `None` for an input that a validator or the program rejects.
    fn answer(&self, runner: &mut Runner, input: &Entry) -> Result<Option<Result<String, Failure>>> {
        let input = Blob::from(input.text.as_bytes());
        if self.validators.objection(runner, &input)?.is_some() {
            return Ok(None);
        }
        let case =
            Case::new(&input, None, Limits { output: self.limits.output.min(LONGEST_OUTPUT), ..self.limits });
        let run = |runner: &mut Runner| self.wiring.perform(runner, self.program, &case, true);
        let mut trial = runner.quickly(run)?;
        if trial.run.exit_code() == Some(NOT_VALID) {
            return Ok(None);
        }
        // Only what a new process does is a failure.
        if !trial.passed() {
            trial = run(runner)?;
        }
        if trial.lost_a_thread() {
            trial.fail_for_its_thread();
        }
        Ok(Some(match trial.verdict {
            Verdict::Ac => Ok(String::from_utf8_lossy(&trial.run.stdout.bytes()?).into_owned()),
            verdict => Err(Failure {
                verdict,
                message: trial.message,
                stderr: trial.signs.gist(&trial.run.stderr, 3),
            }),
        }))
    }
}
