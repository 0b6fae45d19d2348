//! Judges a solution on one input against the oracle: quickly first, and with care if anything looks wrong.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail};

use super::candidate::{Answer, Candidate};
use super::harness::Harness;
use super::oracle::{Oracle, Wait};
use crate::exec::{Ladder, Limits, Rung};
use crate::problem::Verdict;
use crate::toolchain::Program;
use crate::trial::{Case, Fault, Judge, Trial};

pub struct Examiner<'a> {
    pub harness: Harness<'a>,
    pub judge: &'a Judge,
    pub oracle: &'a Oracle,
    pub solution: &'a Program,
    pub limits: Limits,
    pub warnings: Mutex<Vec<String>>,
}

#[derive(Clone)]
pub struct Examined {
    pub trial: Trial,
    pub answer: Option<Answer>,
    /// The least trusted of its runs.
    pub rung: Rung,
}

impl Examiner<'_> {
    /// A first look, which only [`Examiner::confirm`] makes into a verdict.
    pub fn look(&self, ladder: &mut Ladder, input: &Candidate, wait: Wait, rung: Rung) -> Result<Examined> {
        let work = |ladder: &mut Ladder| {
            let ask = || self.oracle.answer(ladder, &self.judge.wiring, input, wait).transpose();
            let answer = input.answer.clone().map(Ok).or_else(ask).transpose()?;
            self.attempt(ladder, input, answer, self.limits)
        };
        ladder.confirmed(rung, work, |_| rung)
    }

    pub fn attempt(
        &self,
        ladder: &mut Ladder,
        input: &Candidate,
        answer: Option<Answer>,
        limits: Limits,
    ) -> Result<Examined> {
        let trial = self.judge.attempt(
            ladder,
            self.solution,
            &Case { limits, ..self.case(input, answer.as_ref()) },
        )?;
        let rung = ladder.lowest_used().min(answer.as_ref().map_or(Rung::Alone, |answer| answer.rung));
        Ok(Examined { trial, answer, rung })
    }

    /// Repeats a failure or a close call, and the answer that it rests on, on the rung that it needs.
    pub fn confirm(&self, ladder: &mut Ladder, input: &Candidate, first: Examined) -> Result<Examined> {
        let (suspected, needed) = (first.trial.verdict, first.trial.needs());
        if needed <= first.rung {
            return Ok(first);
        }
        let mut answer = first.answer;
        let work = |ladder: &mut Ladder| {
            if let Some(Answer { reference, rung: Rung::Quick, .. }) = answer {
                answer = self.oracle.ask(reference, ladder, &self.judge.wiring, input, Wait::Longest)?;
            }
            self.attempt(ladder, input, answer.clone(), self.limits)
        };
        let second = ladder.confirmed(needed, work, |examined| examined.trial.needs())?;
        if second.trial.passed() && !matches!(suspected, Verdict::Ac | Verdict::Tle) {
            self.step_down(suspected);
        }
        Ok(second)
    }

    /// Either a fork changes this program, or it fails only sometimes. New processes will tell.
    fn step_down(&self, suspected: Verdict) {
        self.solution.executable.step_down();
        self.oracle.references.iter().for_each(|reference| reference.built.program.executable.step_down());
        self.warn(format!(
            "a {suspected} did not happen again in a new process, so every later case got a new process; \
             the solution may depend on the clock or on uninitialised memory"
        ));
    }

    /// A solution is not blamed while the references themselves differ about its output.
    pub fn cross_check(&self, ladder: &mut Ladder, input: &Candidate, failed: &Examined) -> Result<()> {
        let (Examined { trial, answer, .. }, wiring) = (failed, &self.judge.wiring);
        let (Verdict::Wa, Some(first), None) = (trial.verdict, answer, wiring.interactor()) else {
            return Ok(());
        };
        let references = &self.oracle.references;
        for other in (0..references.len()).filter(|&other| other != first.reference) {
            let second = self.oracle.ask(other, ladder, wiring, input, Wait::AtLeast(Duration::ZERO))?;
            let mut retrial = Trial { verdict: Verdict::Ac, ..trial.clone() };
            self.judge.check(ladder, &self.case(input, second.as_ref()), &mut retrial)?;
            if second.is_some() && retrial.passed() {
                let cause = format!(
                    "disagrees with the reference {}: {}",
                    references[other].built.name, trial.message
                );
                let fault = references[first.reference].built.fault(&trial.run, Some(&input.text));
                bail!(Fault { cause, stderr: Vec::new(), ..fault });
            }
        }
        Ok(())
    }

    fn case<'c>(&self, input: &'c Candidate, answer: Option<&'c Answer>) -> Case<'c> {
        let case = Case::new(&input.text, answer.map(|answer| &answer.text), self.limits);
        Case { checker_needs_no_answer: self.oracle.is_empty(), ..case }
    }

    pub fn warn(&self, warning: String) {
        let mut warnings = self.warnings.lock().unwrap();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}
