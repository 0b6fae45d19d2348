//! Spells the command that shows a failure again.

use std::ffi::OsString;
use std::path::Path;

use super::evidence::Evidence;
use crate::campaign::{Failure, Origin};
use crate::problem::Problem;
use crate::problem::Submission;
use crate::problem::Verdict;
use crate::problem::catalog::Place;

/// The flags that change how one run is built, limited or checked.
const JUDGING: [&str; 9] = [
    "time-limit",
    "memory-limit",
    "output-limit",
    "checker",
    "interactor",
    "file-io",
    "include",
    "debug",
    "local",
];

/// The flags of this run, as they were typed.
#[derive(Clone, Default)]
pub struct Replay {
    pub flags: Vec<(String, Option<OsString>)>,
}

impl Replay {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|(own, _)| own == flag)
    }

    pub fn command(
        &self,
        problem: &Problem,
        submission: &Submission,
        failure: &Failure,
        evidence: &Evidence,
    ) -> String {
        let input = evidence.input.clone().into();
        let can_be_checked = failure.answer_file().is_some() || problem.interactor.is_some();
        let (command, ending, also): (_, Vec<OsString>, &[&str]) = match &failure.origin {
            Origin::Stored(name) => {
                ("test", vec!["--only".into(), globset::escape(name).into()], &["tests", "reference"])
            }
            _ if can_be_checked => ("test", vec!["--tests".into(), input], &[]),
            // `run` would pour the flood onto the screen.
            _ if failure.trial.verdict == Verdict::Ole => ("shrink", vec![input], &["input", "generator"]),
            _ => ("run", vec![input], &[]),
        };

        let mut words = vec!["judge".into(), command.into(), problem.target.word.clone()];
        match (&problem.target.place, &submission.source) {
            (Place::Source(own), Ok(source)) if own == source => {}
            _ if problem.submissions.len() == 1 && !self.has("solution") => {}
            (_, Ok(source)) => {
                words.extend(["--solution".into(), crate::support::paths::tidy(source).into()])
            }
            (_, Err(_)) => {}
        }
        words.extend(ending);
        for (flag, value) in
            self.flags.iter().filter(|(flag, _)| JUDGING.iter().chain(also).any(|kept| kept == flag))
        {
            words.push(format!("--{flag}").into());
            words.extend(value.clone());
        }
        words.iter().map(|word| quoted(word.as_ref())).collect::<Vec<_>>().join(" ")
    }
}

fn quoted(word: &Path) -> String {
    let word = word.to_string_lossy();
    shlex::try_quote(&word).map_or_else(|_| word.to_string(), |quoted| quoted.into_owned())
}
