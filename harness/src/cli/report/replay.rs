//! Spells the command that shows a failure again.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::files::FailureFiles;
use crate::campaign::{Failure, Origin};
use crate::exec::os;
use crate::problem::catalog::Place;
use crate::problem::{Problem, Submission, Verdict};
use crate::support::paths;

/// The flags that change how one run is built, limited or checked.
const JUDGING: [&str; 12] = [
    "statement",
    "time-limit",
    "memory-limit",
    "output-limit",
    "checker",
    "interactor",
    "file-io",
    "include",
    "debug",
    "local",
    "site",
    "no-checks",
];

/// The flags of this run, as they were typed.
#[derive(Clone, Default)]
pub struct Replay {
    pub flags: Vec<(String, Option<OsString>)>,
}

impl Replay {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|(typed, _)| typed == flag)
    }

    pub fn command(
        &self,
        problem: &Problem,
        submission: &Submission,
        failure: &Failure,
        files: &FailureFiles,
    ) -> String {
        let input = files.input.clone().into();
        let can_be_checked = failure.answer_file().is_some() || problem.interactor.is_some();
        let (command, ending, also): (_, Vec<OsString>, &[&str]) = match &failure.origin {
            Origin::Stored(name) => {
                ("test", with_value("only", globset::escape(name).into()), &["tests", "reference"])
            }
            _ if can_be_checked => ("test", with_value("tests", input), &[]),
            // `run` would pour the flood onto the screen, and has no checked build.
            _ if matches!(failure.trial.verdict, Verdict::Ole | Verdict::Ub) => {
                ("shrink", vec![input], &["input", "generator"])
            }
            _ => ("run", vec![input], &[]),
        };

        let target = Path::new(&problem.target.word);
        let target =
            if looks_like_a_flag(target.as_ref()) { Path::new(".").join(target) } else { target.into() };
        let mut words = vec!["judge".into(), command.into(), target.into()];
        match (&problem.target.place, &submission.source) {
            (Place::Source(named), Ok(source)) if named == source => {}
            _ if problem.submissions.len() == 1 && !self.has("solution") => {}
            (_, Ok(source)) => words.extend(with_value("solution", paths::tidy(source).into())),
            (_, Err(_)) => {}
        }
        words.extend(ending);
        // `run` finds nothing by name, and needs the statement's limits.
        if let Some(found) =
            problem.stated.file.as_ref().filter(|_| command == "run" && !problem.stated.is_named)
        {
            words.extend(with_value("statement", found.into()));
        }
        for (flag, value) in
            self.flags.iter().filter(|(flag, _)| JUDGING.iter().chain(also).any(|kept| kept == flag))
        {
            words.extend(
                value
                    .clone()
                    .map_or_else(|| vec![format!("--{flag}").into()], |value| with_value(flag, value)),
            );
        }
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        os::users_shell().command(words.iter().map(|word| &**word))
    }
}

fn looks_like_a_flag(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn with_value(flag: &str, value: OsString) -> Vec<OsString> {
    let flag = OsString::from(format!("--{flag}"));
    if looks_like_a_flag(&value) { vec![[flag, value].join(OsStr::new("="))] } else { vec![flag, value] }
}
