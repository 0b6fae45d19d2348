//! Runs a solution on the stored tests: all of them, each in a new process.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use super::blame::{Blame, blame};
use super::candidate::{Candidate, Examined};
use super::examine::Examiner;
use super::harness::{Event, Harness};
use super::oracle::Wait;
use super::outcome::{Failure, Origin, Outcome, Streams, TestResult};
use crate::exec::{Isolation, Limits, Runner};
use crate::problem::{Placed, StoredTest, Verdict};
use crate::support::blob::Blob;
use crate::support::interrupt::Interrupted;
use crate::trial::{Case, Surroundings, Trial};

/// A solution that is meant to be too slow may run for this many time limits, to show by how much it is.
const TIME_MARGIN: u32 = 2;

/// What one solution's runs have shown of its speed.
#[derive(Default)]
struct Slowness {
    /// Locked while a TLE is repeated, so that only one is.
    is_confirmed: Mutex<bool>,
    /// Until a run uses all of the margin.
    is_measured: AtomicBool,
}

pub fn run(examiner: &Examiner, tests: &[&StoredTest], show: bool, outcome: &mut Outcome) -> Result<()> {
    let Harness { pool, emit, .. } = examiner.harness;
    emit(Event::Stage { doing: "stored tests", total: Some(tests.len() as u64) });
    let (permitted, own_files) = (&outcome.submission.expectation.permitted, &outcome.submission.files);
    // Only one failure is kept whole: the first that was not expected, or else the first.
    let shown: Mutex<Option<((bool, usize), Failure)>> = Mutex::default();
    let abandoned = AtomicBool::new(false);
    let slowness = Slowness { is_measured: permitted.contains(&Verdict::Tle).into(), ..Slowness::default() };
    let numbered: Vec<_> = tests.iter().enumerate().collect();
    let results = pool.map(&numbered, |runner, &(position, test)| {
        if abandoned.load(Relaxed) {
            return Ok(None);
        }
        let (judged, was_stopped) = run_test(examiner, runner, test, own_files, &slowness)
            .inspect_err(|_| abandoned.store(true, Relaxed))?;
        emit(Event::Step);
        let streams = show.then(|| Streams::of(&judged.input, &judged.trial)).transpose()?;
        let result = TestResult { streams, was_stopped, ..TestResult::of(&test.name, &judged.trial) };
        let rank = (permitted.contains(&result.verdict), position);
        if !judged.trial.passed() {
            let mut shown = shown.lock().unwrap();
            *shown = shown.take().into_iter().chain([(rank, judged)]).min_by_key(|(rank, _)| *rank);
        }
        anyhow::Ok(Some(result))
    });
    outcome.failure = shown.into_inner().unwrap().map(|(_, failure)| failure);
    outcome.tests.extend(results.iter().flatten().flatten().cloned());
    results.into_iter().try_for_each(|result| result.map(drop))
}

/// The result is a [`Failure`] in shape, though its trial may have passed. With it comes whether time cut it short.
fn run_test(
    examiner: &Examiner,
    runner: &mut Runner,
    test: &StoredTest,
    own_files: &[Placed],
    slowness: &Slowness,
) -> Result<(Failure, bool)> {
    let Examiner { judge, oracle, solution, .. } = examiner;
    let (input, file) = (Candidate::opaque(Blob::load(&test.input)?), test.input.display());
    let stored = test.answer.as_deref().map(Blob::load).transpose()?;
    let (files, mut note) = (&Surroundings::load(own_files.iter().chain(&test.files))?, None);
    let (answer, trial, was_stopped) = loop {
        let asked = match stored {
            None if !oracle.is_empty() => {
                let answer = oracle.answer(runner, &judge.wiring, &input, Wait::Longest)?;
                Some(
                    answer
                        .with_context(|| format!("{file} has no answer file, and no reference can do it"))?,
                )
            }
            _ => None,
        };
        let answer = stored.clone().or(asked.as_ref().map(|asked| asked.text.clone()));
        let case = Case {
            checker_needs_no_answer: true,
            arguments: &test.args,
            files,
            comparison: test.comparison.as_ref(),
            checker_arguments: &test.checker_args,
            full_marks: test.full_marks,
            ..Case::new(&input.text, answer.as_ref(), limits_for(examiner, test))
        };
        let (was_stopped, trial) =
            settled(examiner, runner, &case, slowness).map_err(|error| match error.is::<Interrupted>() {
                true => error,
                false => error.context(format!("test {}", test.name)),
            })?;
        let examined = Examined { trial, answer: asked, isolation: Isolation::NewProcess };
        if examined.trial.verdict == Verdict::Wa {
            let Blame::Solution(own) = blame(examiner, runner, &input, &examined)? else { continue };
            note = own;
        }
        break (answer, examined.trial, was_stopped);
    };
    if trial.passed() && !trial.checked {
        bail!("{file} has no answer file, so its output cannot be checked");
    }
    let mut failure = Failure::new(Origin::Stored(test.name.clone()), input.text, answer, trial, solution);
    failure.notes.extend(note);
    Ok((failure, was_stopped))
}

fn settled(
    examiner: &Examiner,
    runner: &mut Runner,
    case: &Case,
    slowness: &Slowness,
) -> Result<(bool, Trial)> {
    let as_it_ended = |trial: Trial| (trial.verdict == Verdict::Tle, trial);
    let limits = if slowness.is_measured.load(Relaxed) { with_margin(case.limits) } else { case.limits };
    let first = examiner.judge.attempt(runner, examiner.solution, &Case { limits, ..*case })?;
    let (was_stopped, first) = (first.verdict == Verdict::Tle, first.under(case.limits));
    if first.verdict != Verdict::Tle {
        return examiner.settle(runner, case, first, Isolation::NewProcess).map(as_it_ended);
    }
    let mut is_confirmed = slowness.is_confirmed.lock().unwrap();
    if !*is_confirmed {
        let second = examiner.settle(runner, case, first.clone(), Isolation::NewProcess)?;
        if second.verdict != Verdict::Tle || second.is_flaky {
            return Ok(as_it_ended(second));
        }
    }
    *is_confirmed = true;
    slowness.is_measured.fetch_and(!was_stopped, Relaxed);
    Ok((was_stopped, first))
}

pub fn with_margin(limits: Limits) -> Limits {
    Limits { cpu: limits.cpu * TIME_MARGIN, ..limits }
}

fn limits_for(examiner: &Examiner, test: &StoredTest) -> Limits {
    if test.time_limit.is_none() && test.memory_limit.is_none() {
        return examiner.limits;
    }
    let Limits { cpu, memory, output, .. } = examiner.harness.problem.limits;
    let own = Limits::new(test.time_limit.unwrap_or(cpu), test.memory_limit.unwrap_or(memory), output);
    examiner.harness.problem.allowing_for_debug(own)
}
