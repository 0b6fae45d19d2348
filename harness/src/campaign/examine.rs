//! Judges a solution on one generated input: quickly first, and with care if anything looks wrong.

use anyhow::Result;

use super::Campaign;
use super::oracle::{Answer, Patience};
use super::supply::Candidate;
use crate::problem::verdict::Verdict;
use crate::support::blob::Blob;
use crate::toolchain::Program;
use crate::trial::{Case, Fault, Role, Start, Trial, Worker};

/// Above this size a fork saves nothing that matters, and a new process measures more truly.
const LARGEST_FORKED_INPUT: u64 = 256 << 10;

#[derive(Clone)]
pub struct Examined {
    pub trial: Trial,
    pub answer: Option<Answer>,
    pub start: Start,
}

impl Campaign<'_> {
    pub(super) fn start_for(&self, input: &Blob) -> Start {
        if self.plan.fresh_process || input.len() > LARGEST_FORKED_INPUT {
            Start::Fresh
        } else {
            Start::Forked
        }
    }

    pub(super) fn case<'a>(&self, input: &'a Candidate, answer: Option<&'a Answer>) -> Case<'a> {
        let case = Case::new(&input.text, answer.map(|answer| &answer.text), self.limits);
        Case { checker_needs_no_answer: self.oracle.references.is_empty(), ..case }
    }

    pub(super) fn examine(
        &self,
        worker: &mut Worker,
        solution: &Program,
        input: &Candidate,
        patience: Patience,
        start: Start,
    ) -> Result<Examined> {
        let answer = self.oracle.answer(worker, &self.rules, input, patience, start)?;
        let trial = self.rules.attempt(worker, solution, &self.case(input, answer.as_ref()), start)?;
        Ok(Examined { trial, answer, start })
    }

    /// Repeats a failure or a close call in new processes, and a TLE with the machine to itself.
    pub(super) fn confirm(
        &self,
        worker: &mut Worker,
        solution: &Program,
        input: &Candidate,
        first: Examined,
    ) -> Result<Examined> {
        let Examined { mut trial, mut answer, start } = first;
        let suspected = trial.verdict;
        if start == Start::Forked && suspected != Verdict::Tle {
            if let Some(Answer { reference, .. }) = answer {
                answer =
                    self.oracle.ask(reference, worker, &self.rules, input, Patience::Full, Start::Fresh)?;
            }
            trial = self.rules.attempt(worker, solution, &self.case(input, answer.as_ref()), Start::Fresh)?;
            if trial.passed() && suspected != Verdict::Ac && solution.server().is_some() {
                self.give_up_forking(solution, suspected);
            }
        }
        if trial.verdict == Verdict::Tle {
            trial = self.rules.attempt(worker, solution, &self.case(input, answer.as_ref()), Start::Alone)?;
        }
        Ok(Examined { trial, answer, start: Start::Fresh })
    }

    /// Either a fork changes this program, or it fails only sometimes. New processes will tell.
    fn give_up_forking(&self, solution: &Program, suspected: Verdict) {
        solution.distrust_server();
        self.oracle.references.iter().for_each(|reference| reference.program.distrust_server());
        self.warn(format!(
            "a {suspected} did not happen again in a new process, so every later case got a new process; \
             the solution may depend on the clock or on uninitialised memory"
        ));
    }

    /// A solution is not blamed while the references themselves differ about its output.
    pub(super) fn cross_check(
        &self,
        worker: &mut Worker,
        input: &Candidate,
        failed: &Examined,
    ) -> Result<()> {
        let (Verdict::Wa, Some(first), None) = (failed.trial.verdict, &failed.answer, &self.rules.interactor)
        else {
            return Ok(());
        };
        for other in (0..self.oracle.references.len()).filter(|&other| other != first.reference) {
            let Some(second) =
                self.oracle.ask(other, worker, &self.rules, input, Patience::Brief, Start::Fresh)?
            else {
                continue;
            };
            let mut retrial = Trial { verdict: Verdict::Ac, ..failed.trial.clone() };
            self.rules.check(worker, &self.case(input, Some(&second)), &mut retrial, Start::Fresh)?;
            if retrial.passed() {
                let [name, other] =
                    [first.reference, other].map(|index| self.oracle.references[index].name.clone());
                let cause = format!("disagrees with the reference {other}: {}", failed.trial.message);
                return Err(Fault {
                    role: Role::Reference,
                    name,
                    cause,
                    input: Some(input.text.clone()),
                    stderr: Vec::new(),
                }
                .into());
            }
        }
        Ok(())
    }
}
