//! From a case that failed to the failure that is reported: smaller, and known to be the solution's.

use std::time::Duration;

use anyhow::Result;

use super::blame::{Blame, blame};
use super::candidate::Examined;
use super::examine::Examiner;
use super::hunt::Catch;
use super::inputs::Inputs;
use super::minimise::{Effort, Shrunk, minimise};
use super::oracle::Wait;
use super::outcome::{Failure, Origin, Subcase};
use crate::exec::Isolation;
use crate::problem::Verdict;
use crate::support::interrupt::Interrupted;

const UNVOUCHED: &str = "shrinking keeps to the description, but cannot vouch for what else the generator promises; \
                         a --validator can";

pub struct Pursued {
    /// `None` if the input was beyond the reference, and no other reference finds fault with the solution.
    pub failure: Option<Failure>,
    /// The caught input's last run.
    pub examined: Examined,
    /// Candidates that a validator rejected.
    pub dropped: u64,
}

pub fn pursue(examiner: &Examiner, inputs: &Inputs, mut catch: Catch, effort: Effort) -> Result<Pursued> {
    let (pool, mut dropped) = (examiner.harness.pool, 0);
    let deadline = pool.now() + effort.time;
    let blamed = |catch: &Catch| match blame(examiner, &mut pool.one(), &catch.input, &catch.examined) {
        // Ctrl-C must not cost what has been found.
        Err(error) if error.is::<Interrupted>() => {
            Ok(Blame::Solution(Some("the reference was not audited".into())))
        }
        blame => blame,
    };
    while !catch.examined.trial.passed() {
        let reference =
            catch.examined.answer.as_ref().map(|answer| &examiner.oracle.references[answer.reference]);
        let is_difference = catch.examined.trial.verdict == Verdict::Wa;
        // An audit may need a build, which a failure that shrinks to a small one is spared. But shrinking
        // an overflow is slow, so the audit comes early at the first sign of one.
        let mut is_wary = is_difference && reference.is_some_and(|own| own.has_checked_build());
        let mut best = Shrunk { catch: catch.clone(), subcase: None, is_finished: false };
        let mut is_due = is_wary && reference.is_some_and(|own| own.has_overflowed());
        let verdict = loop {
            if !std::mem::take(&mut is_due) {
                let next = minimise(
                    examiner,
                    inputs,
                    &best.catch,
                    Effort { time: deadline.saturating_sub(pool.now()), ..effort },
                    std::mem::take(&mut is_wary),
                    &mut dropped,
                )?;
                best = Shrunk { subcase: best.subcase.or(next.subcase), ..next };
            }
            match blamed(&best.catch)? {
                Blame::Solution(_) if !best.is_finished => {}
                blame => break blame,
            }
        };
        let notes = match verdict {
            Blame::Solution(note) => note,
            Blame::Reference if !is_difference => best.catch.examined.answer.take().and(None),
            Blame::Reference => {
                let (runner, input) = (&mut pool.one(), &mut catch.input);
                input.answer = None;
                let again =
                    examiner.look(runner, input, Wait::AtLeast(Duration::ZERO), Isolation::NewProcess)?;
                catch.examined = examiner.confirm(runner, input, again)?;
                continue;
            }
        };
        let mut failure = failure(examiner, &catch, best, notes);
        if inputs.keeps_unchecked_promises() && failure.input.bytes()? != catch.input.text.bytes()? {
            let is_sound = matches!(blamed(&catch)?, Blame::Solution(_));
            let answer = catch.examined.answer.clone().filter(|_| is_sound).map(|answer| answer.text);
            failure.original = Some((catch.input.text.clone(), answer));
            failure.notes.push(UNVOUCHED.into());
        }
        return Ok(Pursued { failure: Some(failure), examined: catch.examined, dropped });
    }
    Ok(Pursued { failure: None, examined: catch.examined, dropped })
}

fn failure(examiner: &Examiner, first: &Catch, best: Shrunk, note: Option<String>) -> Failure {
    let Catch { input, examined: Examined { mut trial, answer, .. }, .. } = best.catch;
    trial.is_flaky |= first.examined.trial.is_flaky;
    let origin = first.input.case.map_or(Origin::Guided, |case| Origin::Generated { case: case + 1 });
    let mut failure =
        Failure::new(origin, input.text, answer.map(|answer| answer.text), trial, examiner.solution);
    failure.shrunk = Some((first.input.values, input.values));
    failure.subcase = best.subcase.map(|number| Subcase { number, of: first.input.subcases, alone: None });
    failure.notes.extend(note);
    if failure.answer.is_none() && examiner.oracle.has_rejected() {
        failure
            .notes
            .push("the reference rejects some inputs, and was too slow to vouch for this one".into());
    }
    failure
}
