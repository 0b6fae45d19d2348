//! Finds which case of a stored test fails, by running ever shorter beginnings of it.
//!
//! The case need not fail alone: the usual bug is state that an earlier one left.

use crate::campaign::candidate::Candidate;
use crate::campaign::evaluate::Evaluator;
use crate::campaign::evaluation::{Certainty, Evaluation, Question, Wait};
use crate::campaign::failure::{Failure, Subcase};
use crate::campaign::policy::{MANY_VALUES, SIDE_SEARCH_TIME};
use crate::description::{Input, Spacing};
use crate::exec::Isolation;
use crate::problem::Verdict;

/// `None` where the description has no `cases`, or the runs do not settle it in time.
pub fn locate_subcase(evaluator: &Evaluator, failure: &Failure) -> Option<Subcase> {
    let pool = evaluator.harness.pool;
    let description = evaluator.harness.problem.description.as_ref()?;
    let whole = description.read(&failure.input.bytes().ok()?, Spacing::Lenient).ok()?;
    let deadline = pool.now() + SIDE_SEARCH_TIME;
    let fails = |count: u64| {
        let beginning = description.keep_subcases(&whole, 0..count).filter(|_| pool.now() < deadline)?;
        shows_failure(evaluator, failure, &beginning)
    };
    let of = whole.subcases();
    if of < 2 || !fails(of)? {
        return None;
    }
    let mut passing = 0;
    let mut failing = of;
    while failing - passing > 1 {
        let middle = passing.midpoint(failing);
        if fails(middle)? { failing = middle } else { passing = middle }
    }
    let alone = description.keep_subcases(&whole, passing..failing).map(|input| input.text().into());
    Some(Subcase { number: failing, of, alone })
}

fn shows_failure(evaluator: &Evaluator, failure: &Failure, beginning: &Input) -> Option<bool> {
    let known = &failure.trial;
    let input = Candidate { is_validated: true, ..Candidate::described(beginning) };
    // Only an endless loop is one case's fault, and a finding has a line to show.
    if known.verdict == Verdict::Tle && input.values >= MANY_VALUES || known.verdict == Verdict::Ub {
        return None;
    }
    let needs_answer = known.verdict == Verdict::Wa && known.difference.is_none();
    let question = Question {
        wait: needs_answer.then_some(Wait::IfPromising),
        needs_answer,
        cpu: evaluator.limits.cpu / if known.verdict == Verdict::Tle { 10 } else { 1 },
        isolation: Isolation::NewProcess,
        certainty: Certainty::Seen,
        ..evaluator.question(&input)
    };
    let evaluation = evaluator.evaluate(&mut evaluator.harness.pool.one(), &question).ok()?;
    let trial = &Evaluation::attempt(&evaluation)?.trial;
    let Some(difference) = &known.difference else { return Some(trial.verdict == known.verdict) };
    // There is no answer for a beginning, but its output shows how much of the whole one is its own.
    let output = trial.run.stdout.bytes().ok()?;
    let output = output.trim_ascii_end();
    known
        .run
        .stdout
        .bytes()
        .ok()?
        .starts_with(output)
        .then_some(output.len() as u64 > difference.actual.offset)
}
