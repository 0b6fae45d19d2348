//! What a run says of a description that it drafted from a statement.

use std::io::Write;

use super::failure::labelled;
use super::style::{WARNING, paint};
use crate::campaign::{Judgement, Origin};
use crate::problem::Problem;

pub fn shown(problem: &Problem) -> String {
    let draft = problem.drafted.as_ref().map(ToString::to_string).unwrap_or_default();
    labelled("draft", &draft.lines().map(String::from).collect::<Vec<_>>())
}

pub fn print_draft(problem: &Problem) {
    let _ = write!(anstream::stderr(), "{}", shown(problem));
}

/// A generated input that fails may only break a promise that the draft lacks.
pub fn reminder(problem: &Problem, judgement: &Judgement) -> String {
    let is_generated =
        judgement.failure().is_some_and(|failure| !matches!(failure.origin, Origin::Stored(_)));
    match &problem.drafted {
        Some(drafted) if is_generated && !judgement.is_as_expected() && !drafted.unused.is_empty() => {
            format!(
                "\n{} the input may be invalid, since the draft does not use all of the statement\n{}",
                paint(WARNING, "warning:"),
                labelled("unused", &drafted.unused)
            )
        }
        _ => String::new(),
    }
}
