//! What a run says of a description that it drafted from a statement.

use std::io::Write;

use crate::campaign::Judgement;
use crate::cli::report::excerpt::labelled;
use crate::cli::report::style::{WARNING, paint};
use crate::cli::report::wording;
use crate::problem::Problem;
use crate::toolchain::cache::{Cache, Key};

/// Whether there is one, and it is not what was last shown for its statement.
pub fn is_news(problem: &Problem) -> bool {
    let (Some(file), Some(drafted)) = (&problem.stated.file, &problem.stated.drafted) else { return false };
    let statement =
        Key::default().with(file.canonicalize().unwrap_or_default().as_os_str().as_encoded_bytes());
    Cache::open().map_or(true, |cache| cache.is_news(&statement, &drafted.to_string()))
}

pub fn shown(problem: &Problem) -> String {
    let draft = problem.stated.drafted.as_ref().map(ToString::to_string).unwrap_or_default();
    labelled("draft", &draft.lines().map(String::from).collect::<Vec<_>>())
}

pub fn print_draft(problem: &Problem) {
    let _ = write!(anstream::stderr(), "{}", shown(problem));
}

pub fn reminder(problem: &Problem, judgement: &Judgement) -> String {
    match wording::unused_promises(problem, judgement) {
        unused if unused.is_empty() => String::new(),
        unused => format!(
            "{} {}\n{}",
            paint(WARNING, "warning:"),
            wording::MAY_BE_INVALID,
            labelled("unused", &unused)
        ),
    }
}
