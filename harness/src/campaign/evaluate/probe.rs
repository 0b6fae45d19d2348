//! Tries a checker on outputs that no sound one accepts.

use anyhow::Result;

use super::Evaluator;
use crate::campaign::remarks::{BadOutput, Warning};
use crate::exec::Runner;
use crate::problem::Marks;
use crate::support::blob::{Blob, EMPTY};
use crate::trial::{Case, Fault};

/// No problem's answer, and no number.
const GARBAGE: &[u8] = b"~garbage~ -?- 0x!\n";

impl BadOutput {
    /// `None` if the answer is too short to spoil in this way.
    fn made_of(self, answer: &Blob) -> Result<Option<Blob>> {
        Ok(match self {
            BadOutput::Empty => Some(EMPTY.clone()),
            BadOutput::Garbage => Some(GARBAGE.into()),
            // Whole words go, since half of a number may be close enough, or another right answer.
            BadOutput::Truncated => {
                let answer = answer.bytes()?;
                let answer = answer.trim_ascii();
                let ends_a_word =
                    |&at: &usize| answer[at].is_ascii_whitespace() && !answer[at - 1].is_ascii_whitespace();
                let ends: Vec<usize> = (1..answer.len()).filter(ends_a_word).collect();
                ends.get(ends.len() / 2).map(|&end| [&answer[..end], b"\n"].concat()[..].into())
            }
        })
    }
}

impl Evaluator<'_, '_> {
    /// Warns of the first of these cases on which the checker accepts such an output, or fails.
    pub fn probe_checker(
        &self,
        runner: &mut Runner,
        output: BadOutput,
        cases: &[(String, Case)],
    ) -> Result<Option<Warning>> {
        let Some(checker) = self.judge.checker() else { return Ok(None) };
        for (name, case) in cases {
            let Some(spoilt) = output.made_of(case.answer.unwrap_or(&EMPTY))? else { continue };
            let (checker, case_name) = (checker.built.name.clone(), name.clone());
            match self.judge.rule_on(runner, case, &spoilt).map_err(anyhow::Error::downcast::<Fault>) {
                Ok(trial) if !trial.passed() => {}
                // A Kattis validator may turn an output down by giving it no points.
                Ok(trial) if matches!(trial.marks, Some(Marks::Points(0.0) | Marks::Share(0.0))) => {}
                Ok(_) => return Ok(Some(Warning::CheckerAccepts { checker, output, case: case_name })),
                Err(Ok(fault)) => {
                    return Ok(Some(Warning::CheckerFails { fault: fault.into(), output, case: case_name }));
                }
                Err(Err(error)) => return Err(error),
            }
        }
        Ok(None)
    }
}
