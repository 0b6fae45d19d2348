//! Finds which case of a stored test fails, by running ever shorter beginnings of it.
//!
//! The case need not fail alone: the usual bug is state that an earlier one left.

use std::time::Duration;

use anyhow::Result;

use super::candidate::Candidate;
use super::examine::Examiner;
use super::minimise::SMALL;
use super::oracle::Wait;
use super::outcome::{Failure, Subcase};
use crate::description::{Input, Spacing};
use crate::exec::{Limits, Runner};
use crate::problem::Verdict;
use crate::support::interrupt::{self, Interrupted};

const TIME: Duration = Duration::from_secs(3);

/// `None` where the description has no `cases`, or the runs do not settle it in time.
pub fn locate(examiner: &Examiner, failure: &Failure) -> Result<Option<Subcase>, Interrupted> {
    let found = bisect(examiner, failure);
    interrupt::check().map(|()| found)
}

fn bisect(examiner: &Examiner, failure: &Failure) -> Option<Subcase> {
    let description = examiner.harness.problem.description.as_ref()?;
    let whole = description.read(&failure.input.bytes().ok()?, Spacing::Lenient).ok()?;
    let (of, deadline) = (whole.subcases(), examiner.harness.pool.now() + TIME);
    let fails = |count: u64| {
        let beginning = description.keep_subcases(&whole, 0..count)?;
        examiner
            .harness
            .pool
            .one()
            .until(deadline, |runner| shows_failure(examiner, runner, failure, &beginning))
    };
    if of < 2 || !fails(of)? {
        return None;
    }
    let (mut passing, mut failing) = (0, of);
    while failing - passing > 1 {
        let middle = passing.midpoint(failing);
        if fails(middle)? { failing = middle } else { passing = middle }
    }
    let alone = description.keep_subcases(&whole, passing..failing).map(|input| input.text().into());
    Some(Subcase { number: failing, of, alone })
}

fn shows_failure(
    examiner: &Examiner,
    runner: &mut Runner,
    failure: &Failure,
    beginning: &Input,
) -> Option<bool> {
    let (input, known, limits) = (Candidate::described(beginning), &failure.trial, examiner.limits);
    if let Some(difference) = &known.difference {
        // There is no answer for a beginning, but its output shows how much of the whole one is its own.
        let output = examiner.attempt(runner, &input, None, limits).ok()?.trial.run.stdout;
        let (output, whole) = (output.bytes().ok()?, known.run.stdout.bytes().ok()?);
        return whole
            .starts_with(output.trim_ascii_end())
            .then(|| output.trim_ascii_end().len() as u64 > difference.actual.offset);
    }
    let answer = match known.verdict {
        Verdict::Wa => Some(examiner.answer(runner, &input, Wait::IfPromising).ok()??),
        // Only an endless loop is one case's fault.
        Verdict::Tle if input.values >= SMALL => return None,
        _ => None,
    };
    let cpu = if known.verdict == Verdict::Tle { limits.cpu / 10 } else { limits.cpu };
    let limits = Limits { cpu, wall: limits.wall.min(cpu * 3), ..limits };
    Some(examiner.attempt(runner, &input, answer, limits).ok()?.trial.verdict == known.verdict)
}
