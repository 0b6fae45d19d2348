//! Runs the solution's checked build, which sees undefined behaviour that the plain one got away with.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::Evaluator;
use crate::campaign::checked_builds::CheckedBuild;
use crate::campaign::evaluation::{Certainty, Detection, Question};
use crate::campaign::policy::{CHECKED_SLOWDOWN, GRACE, LONG_WAIT, REPLAYS};
use crate::exec::{Isolation, Run, Runner, Termination};
use crate::problem::Verdict;
use crate::support::interrupt;
use crate::toolchain::{Finding, FindingKind, Inspector, Program};
use crate::trial::{Case, Trial};

impl Evaluator<'_, '_> {
    /// The gravest thing that the checks find on an input that the plain build has run. `None` also where
    /// there is no checked build.
    pub(super) fn check(
        &self,
        runner: &mut Runner,
        question: &Question,
        plain: &Trial,
    ) -> Result<Option<Detection>> {
        let Some((build, (program, inspector))) =
            self.checked.and_then(|build| Some((build, build.patterned()?)))
        else {
            return Ok(None);
        };
        let isolation =
            if question.certainty == Certainty::Audited { Isolation::NewProcess } else { Isolation::Shared };
        let Some(run) = self.run_checked(runner, question, program, plain, isolation)? else {
            return Ok(None);
        };
        self.checked_runs.fetch_add(1, Relaxed);
        let kinds = inspector.kinds(&run);
        let fault = kinds.iter().find(|kind| !kind.is_arithmetic());
        // Finding the line is slow, and a step of a search has no use for it.
        let wants_finding = question.certainty > Certainty::Seen;
        let seeks_unset = fault.is_none() && inspector.obeys_fill && question.scrutiny.unset_memory;
        if seeks_unset && self.reads_unset_memory(runner, question, build, plain, &run)? {
            let finding = wants_finding.then(|| build.unset_read().clone().into());
            return Ok(Some(Detection::Check { kind: FindingKind::Unset, finding }));
        }
        let Some(&kind) = fault.or(kinds.first()) else { return Ok(None) };
        let is_excused_again = kind.is_arithmetic()
            && plain.passed()
            && plain.checked
            && self.has_excused_an_overflow.load(Relaxed);
        let findings = if wants_finding && !is_excused_again { inspector.findings(&run) } else { Vec::new() };
        let finding = findings.into_iter().find(|finding| finding.kind == kind).map(Box::new);
        Ok(Some(Detection::Check { kind, finding }))
    }

    /// What the checks find on an input that the plain build has failed.
    pub fn explain(
        &self,
        runner: &mut Runner,
        question: &Question,
        plain: &Trial,
    ) -> Result<Option<Box<Finding>>> {
        Ok(match self.check(runner, question, plain)? {
            Some(Detection::Check { finding, .. }) => finding,
            _ => None,
        })
    }

    /// The evidence is an output that differs between two builds which differ only in what unset memory holds,
    /// while each of them prints the same every time.
    fn reads_unset_memory(
        &self,
        runner: &mut Runner,
        question: &Question,
        build: &CheckedBuild,
        plain: &Trial,
        patterned: &Run,
    ) -> Result<bool> {
        let is_cut_short = |run: &Run| matches!(run.termination, Termination::Exceeded(_));
        // Only a difference from the plain build is worth a second one.
        if is_cut_short(patterned)
            || plain.dialogue.is_some()
            || ends_alike(patterned, &plain.run)
            || self.is_unrepeatable()
        {
            return Ok(false);
        }
        let repeats = |runner: &mut Runner, program: &Program, first: &Run| {
            let again = self.run_checked(runner, question, program, plain, Isolation::NewProcess)?;
            anyhow::Ok(self.note_repeat(again.is_some_and(|again| ends_alike(&again, first))))
        };
        let (program, _) = build.patterned().expect("it has just run");
        let is_a_step = question.certainty == Certainty::Seen;
        if !is_a_step && !repeats(runner, program, patterned)? {
            return Ok(false);
        }
        let Some(zeroed_program) = build.zeroed() else { return Ok(false) };
        let zeroed = self.run_checked(runner, question, zeroed_program, plain, Isolation::Shared)?;
        let Some(zeroed) = zeroed.filter(|zeroed| !is_cut_short(zeroed) && !ends_alike(zeroed, patterned))
        else {
            return Ok(false);
        };
        for _ in 0..if is_a_step { 0 } else { REPLAYS } {
            if !(repeats(runner, zeroed_program, &zeroed)? && repeats(runner, program, patterned)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if an interactor fails, as it may when the checks slow or stop the solution.
    fn run_checked(
        &self,
        runner: &mut Runner,
        question: &Question,
        program: &Program,
        plain: &Trial,
        isolation: Isolation,
    ) -> Result<Option<Run>> {
        // What causes an endless loop, such as a missing `return`, shows at its start.
        let work = if plain.verdict == Verdict::Tle { Default::default() } else { plain.run.usage.cpu };
        let cpu = (GRACE * 2 + work * CHECKED_SLOWDOWN).min(LONG_WAIT);
        let case = Case { limits: Inspector::limits(question.case.limits).with_cpu(cpu), ..question.case };
        match runner.isolated(isolation, |runner| self.judge.wiring.perform(runner, program, &case, false)) {
            Err(_) if self.judge.wiring.interactor().is_some() && !interrupt::requested() => Ok(None),
            result => Ok(Some(result?.0.run)),
        }
    }
}

fn ends_alike(one: &Run, other: &Run) -> bool {
    one.termination == other.termination && one.stdout == other.stdout
}
