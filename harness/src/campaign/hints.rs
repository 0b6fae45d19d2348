//! Names the setting that would cure a failure which is not the algorithm's. A hint never changes a verdict.

use super::outcome::Failure;
use crate::compare::Comparison;
use crate::problem::{Problem, Verdict};
use crate::support::blob::Blob;
use crate::support::paths;
use crate::toolchain::Symptom;

/// Each is tried on the output, the strictest first.
const LOOSER_CHECKERS: [(&str, &str); 4] = [
    ("tokens", "only the spacing differs; if the judge ignores it"),
    ("nocase", "only the letter case differs; if the judge ignores it"),
    ("float:1e-6", "the numbers are close; if the statement allows such an error"),
    ("float:1e-3", "the numbers are close; if the statement allows such an error"),
];

pub fn cure(problem: &Problem, failure: &Failure) -> Option<String> {
    looser_checker(failure).or_else(|| file_io(problem, failure)).or_else(|| interactor(problem, failure))
}

pub fn for_lack_of_tests(problem: &Problem) -> String {
    match problem.target.folder().join("dialogues").is_dir() {
        true if problem.interactor.is_none() => format!("it is interactive, and {}", new_interactor(problem)),
        true => "put the interactor's inputs in tests/, or generate them with --input".into(),
        false => "add some with `judge add` or --tests, or generate them with --input and --reference".into(),
    }
}

fn looser_checker(Failure { trial, answer, .. }: &Failure) -> Option<String> {
    let (difference, answer, output) = (trial.difference.as_ref()?, answer.as_ref()?, &trial.run.stdout);
    // Two large integers are close too, and simply wrong.
    let is_real =
        [(answer, difference.expected), (output, difference.actual)].into_iter().any(|(text, spot)| {
            text.slice(spot.offset, spot.len.min(400))
                .is_ok_and(|token| token.contains(&b'.') || token.contains(&b'e'))
        });
    let accepts = |(name, _): &(&str, _)| {
        (is_real || !name.starts_with("float"))
            && name
                .parse::<Comparison>()
                .is_ok_and(|own| matches!(own.difference(answer.reader(), output.reader()), Ok(None)))
    };
    LOOSER_CHECKERS.into_iter().find(accepts).map(|(name, reason)| format!("{reason}, use --checker {name}"))
}

fn file_io(problem: &Problem, Failure { trial, .. }: &Failure) -> Option<String> {
    let expected = &problem.file_io;
    let written = trial.run.left.iter().find(|name| ![&expected.input, &expected.output].contains(name));
    match written.filter(|_| trial.run.stdout.len() == 0) {
        Some(name) => {
            let setting = match name.rsplit_once('.') {
                Some((stem, "out")) => stem.to_owned(),
                _ if name.contains("out") => format!("{},{name}", name.replacen("out", "in", 1)),
                _ => format!("INPUT,{name}"),
            };
            Some(format!(
                "it wrote the file {name}; if the problem uses files, say so with --file-io {setting}"
            ))
        }
        None if trial.verdict == Verdict::Re
            && trial.signs.shows(&trial.run.stderr, Symptom::MissingFile) =>
        {
            Some("it looked for a file; if the problem uses files, name them with --file-io".into())
        }
        None => None,
    }
}

/// Nearly every interactive problem marks its queries with `?` and its answer with `!`.
fn interactor(problem: &Problem, Failure { trial, answer, .. }: &Failure) -> Option<String> {
    let is_dialogue = |text: &Blob| {
        let start = text.slice(0, 4096).unwrap_or_default();
        start.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"? ") || line.starts_with(b"! "))
    };
    let speaks = answer.iter().chain([&trial.run.stdout]).any(is_dialogue);
    (speaks && problem.interactor.is_none())
        .then(|| format!("this looks like a dialogue; an interactive problem {}", new_interactor(problem)))
}

fn new_interactor(problem: &Problem) -> String {
    let folder = problem.target.folder();
    format!(
        "needs an --interactor, which `judge new {} --interactor` begins",
        paths::or_here(&folder).display()
    )
}
