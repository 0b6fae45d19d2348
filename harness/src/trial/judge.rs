//! Runs a solution on one input, and rules on its output.

use anyhow::Result;

use super::case::{Case, Trial};
use super::fault::Role;
use super::referee::Referee;
use super::wiring::Wiring;
use crate::compare::Comparison;
use crate::exec::{Run, Runner};
use crate::problem::{Checker, Problem, Protocol};
use crate::support::blob::Blob;
use crate::toolchain::{Builder, Program, Signs};

pub struct Judge {
    pub wiring: Wiring,
    /// `None` unless the problem names a built-in checker.
    comparison: Option<Comparison>,
    checker: Option<Referee>,
    /// An output that differs from the answer may be right too, and there is no checker to tell.
    has_other_answers: bool,
}

impl Judge {
    pub fn new(problem: &Problem, builder: &dyn Builder) -> Result<Judge> {
        let program = problem.checker.as_ref().and_then(Checker::program);
        let checker = || program.map(|helper| Referee::new(Role::Checker, helper, problem, builder));
        let (checker, wiring) = rayon::join(checker, || Wiring::new(problem, builder));
        let comparison = match &problem.checker {
            Some(Checker::BuiltIn(comparison)) => Some(comparison.clone()),
            _ => None,
        };
        Ok(Judge {
            checker: checker.transpose()?,
            wiring: wiring?,
            comparison,
            has_other_answers: problem.stated.latitude.is_some(),
        })
    }

    pub fn checker(&self) -> Option<&Referee> {
        self.checker.as_ref()
    }

    pub fn attempt(&self, runner: &mut Runner, solution: &Program, case: &Case) -> Result<Trial> {
        let trial = self.wiring.perform(runner, solution, case, false)?;
        self.conclude(runner, case, trial)
    }

    /// Rules on a run whose output has not been checked.
    pub fn conclude(&self, runner: &mut Runner, case: &Case, mut trial: Trial) -> Result<Trial> {
        if trial.passed() {
            self.check(runner, case, &mut trial)?;
        }
        if trial.lost_a_thread() && !(trial.passed() && trial.checked) {
            trial.fail_for_its_thread();
        }
        Ok(trial)
    }

    /// What would come of a run that ended well and gave this output.
    pub fn rule_on(&self, runner: &mut Runner, case: &Case, output: &Blob) -> Result<Trial> {
        let mut trial = Trial::of(Run::printing(output.clone()), case.limits, Signs::default());
        self.check(runner, case, &mut trial)?;
        Ok(trial)
    }

    fn check(&self, runner: &mut Runner, case: &Case, trial: &mut Trial) -> Result<()> {
        let comparison = case.comparison.or(self.comparison.as_ref());
        // A Kattis interactor is the whole judge. After a testlib one, only a checker that was asked for runs.
        let has_ruled = |interactor: &Referee| {
            interactor.protocol == Protocol::Kattis || self.checker.is_none() && comparison.is_none()
        };
        if self.wiring.interactor().is_some_and(has_ruled) {
            return Ok(());
        }
        let output = &trial.run.stdout;
        match (&self.checker, case.answer) {
            (Some(checker), answer) if answer.is_some() || case.checker_needs_no_answer => {
                let ruling = checker.check(runner, case, output)?;
                trial.accept(ruling);
            }
            (None, Some(answer)) => {
                let identical = answer.in_memory().is_some_and(|answer| Some(answer) == output.in_memory());
                let compare =
                    || comparison.cloned().unwrap_or_default().difference(answer.reader(), output.reader());
                trial.difference = if identical { None } else { compare()? };
                match &trial.difference {
                    Some(_) if self.has_other_answers => trial.checked = false,
                    difference => trial.accept(difference.as_ref().map(|at| at.message.clone()).into()),
                }
            }
            _ => trial.checked = false,
        }
        Ok(())
    }
}
