//! Finds the setting that would cure a failure which is not the algorithm's. A hint never changes a verdict.

mod files;

use std::path::Path;

use super::evaluate::Evaluator;
use super::failure::Failure;
use super::remarks::Hint;
use crate::compare::Comparison;
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::trial::Judge;
use files::Probe;

pub fn cure(evaluator: &Evaluator, judge: &Judge, source: Option<&Path>, failure: &Failure) -> Option<Hint> {
    looser_checker(failure)
        .or_else(|| Probe { evaluator, judge, failure }.hint(source))
        .or_else(|| interactor(evaluator.harness.problem, failure))
}

/// Each is tried on the output, the strictest first.
fn looser_checker(Failure { trial, answer, .. }: &Failure) -> Option<Hint> {
    let difference = trial.difference.as_ref()?;
    let answer = answer.as_ref()?;
    let output = &trial.run.stdout;
    let accepts = |checker: &str| {
        let comparison = checker.parse::<Comparison>();
        comparison.is_ok_and(|comparison| {
            matches!(comparison.difference(answer.reader(), output.reader()), Ok(None))
        })
    };
    if accepts("tokens") {
        return Some(Hint::OnlySpacingDiffers);
    }
    if accepts("nocase") {
        return Some(Hint::OnlyCaseDiffers);
    }
    // Two large integers are close too, and simply wrong.
    let is_real =
        [(answer, difference.expected), (output, difference.actual)].into_iter().any(|(text, spot)| {
            text.slice(spot.offset, spot.len.min(400))
                .is_ok_and(|token| token.contains(&b'.') || token.contains(&b'e'))
        });
    let checker = ["float:1e-6", "float:1e-3"].into_iter().find(|checker| is_real && accepts(checker))?;
    Some(Hint::NumbersAreClose { checker })
}

/// Nearly every interactive problem marks its queries with `?` and its answer with `!`.
fn interactor(problem: &Problem, Failure { trial, answer, .. }: &Failure) -> Option<Hint> {
    let is_dialogue = |text: &Blob| {
        let start = text.slice(0, 4096).unwrap_or_default();
        start.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"? ") || line.starts_with(b"! "))
    };
    let speaks = answer.iter().chain([&trial.run.stdout]).any(is_dialogue);
    (speaks && problem.interactor.is_none()).then_some(Hint::NeedsInteractor)
}
