//! What a run says of a description that it drafted from a statement.

use std::io::Write;

use super::failure::labelled;
use super::style::{WARNING, paint};
use crate::campaign::{Judgement, Origin, Reason};
use crate::problem::Problem;

pub fn shown(problem: &Problem) -> String {
    let draft = problem.stated.drafted.as_ref().map(ToString::to_string).unwrap_or_default();
    labelled("draft", &draft.lines().map(String::from).collect::<Vec<_>>())
}

pub fn print_draft(problem: &Problem) {
    let _ = write!(anstream::stderr(), "{}", shown(problem));
}

/// A generated input on which a program fails may only break a promise that the draft lacks.
pub fn reminder(problem: &Problem, judgement: &Judgement) -> String {
    let Some(drafted) = &problem.stated.drafted else { return String::new() };
    let is_generated =
        judgement.failure().is_some_and(|failure| !matches!(failure.origin, Origin::Stored(_)));
    let has_reference_failed =
        matches!(judgement.reason(), Some(Reason::ReferenceFails(_) | Reason::BothCrash(_)));
    // A verdict that stands in spite of the doubts has had them settled.
    let is_open = |sentence: &&String| has_reference_failed || !drafted.doubts.contains(sentence);
    let open: Vec<String> = drafted.unused.iter().filter(is_open).cloned().collect();
    if open.is_empty() || judgement.is_as_expected() || !is_generated && !has_reference_failed {
        return String::new();
    }
    format!(
        "\n{} the input may be invalid, since the draft does not use all of the statement\n{}",
        paint(WARNING, "warning:"),
        labelled("unused", &open)
    )
}
