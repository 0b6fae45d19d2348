//! Looks further into a run that passed, for what neither its limits nor an answer can show.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::Evaluator;
use crate::campaign::evaluation::{Attempt, Detection, Question};
use crate::campaign::remarks::Warning;
use crate::exec::Runner;
use crate::problem::Verdict;
use crate::trial::Trial;

pub enum Scrutinised {
    Clean,
    /// The output was confirmed, so the overflow may well be meant.
    ExcusedOverflow,
    Failed(Box<Attempt>),
}

impl Evaluator<'_, '_> {
    pub(super) fn scrutinise(
        &self,
        runner: &mut Runner,
        question: &Question,
        attempt: &Attempt,
    ) -> Result<Scrutinised> {
        let detection =
            if question.scrutiny.checks { self.check(runner, question, &attempt.trial)? } else { None };
        // A verdict of the plain build outranks what the checks find.
        if question.scrutiny.cases_apart
            && let Some(failure) = self.dependence(runner, question, attempt)?
        {
            return Ok(Scrutinised::Failed(failure.into()));
        }
        let Some(Detection::Check { kind, finding }) = &detection else { return Ok(Scrutinised::Clean) };
        if kind.is_arithmetic() && attempt.is_compared() {
            if let Some(finding) =
                finding.clone().filter(|_| !self.has_excused_an_overflow.swap(true, Relaxed))
            {
                self.warn(Warning::Overflows(finding));
            }
            return Ok(Scrutinised::ExcusedOverflow);
        }
        let message = finding.as_ref().map(ToString::to_string).unwrap_or_default();
        let trial = Trial { verdict: Verdict::Ub, message, close: false, ..attempt.trial.clone() };
        Ok(Scrutinised::Failed(Attempt { trial, detection, ..attempt.clone() }.into()))
    }

    /// Notes whether a second run printed what the first did, and passes that on.
    pub(super) fn note_repeat(&self, was_the_same: bool) -> bool {
        self.has_varied.fetch_or(!was_the_same, Relaxed);
        was_the_same
    }

    /// Outputs of a program that prints something else each time cannot be held against each other.
    pub(super) fn is_unrepeatable(&self) -> bool {
        self.has_varied.load(Relaxed)
    }
}
